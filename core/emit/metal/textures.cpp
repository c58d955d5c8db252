// Metal's texture methods.
#include "emit/text/textures.h"

#include <array>

#include "emit/metal/metal.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The position, then the layer.
std::string coordinates(Dialect& dialect, const Inst* inst, bool areIndices) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const uint32_t count = coordinateCount(info);
    const Inst* coordinate = coordinateOf(inst);
    std::string text = dialect.components(coordinate, 0, count);
    if (const Inst* offset = inst->op == Op::TextureLoad ? textureOperand(inst, textureOffset) : nullptr)
        text = fmt::format("({}) + {}", text, dialect.value(offset).primary());
    if (areIndices)
        text =
            fmt::format("{}({})", dialect.typeName(dialect.output.module.vectorType(ScalarKind::UInt32, count)), text);
    if (!info.isArray || inst->op == Op::TextureQueryLod) return text;
    return fmt::format("{}, uint({}{})", text, dialect.components(coordinate, count, 1), areIndices ? "" : " + 0.5f");
}

std::string sampleArguments(Dialect& dialect, const Inst* inst, const Inst* movedBy) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const auto option = [&](std::string_view name, TextureOperand which) {
        const std::string text = optionalOperand(dialect, inst, which);
        if (text.empty() || info.shape == TextureShape::D1) return std::string();
        return fmt::format("{}({})", name,
                           which == textureGradient ? text + ", " + optionalOperand(dialect, inst, which, 1) : text);
    };
    std::string offset = movedBy != nullptr && info.shape != TextureShape::D1 ? dialect.value(movedBy).text : "";
    if (movedBy != nullptr && offset.empty()) return dialect.output.refuse("an offset in a texture of one dimension");
    std::string component;
    if (gatherComponent(inst) != 0) {
        component = fmt::format("component::{}", "xyzw"[gatherComponent(inst)]);
        if (offset.empty() && info.shape != TextureShape::Cube) offset = "int2(0)";
    }
    const std::string_view gradient = info.shape == TextureShape::Cube ? "gradientcube"
                                      : info.shape == TextureShape::D3 ? "gradient3d"
                                                                       : "gradient2d";
    return join({dialect.operand(inst, 1), coordinates(dialect, inst, false),
                 optionalOperand(dialect, inst, textureCompare), option("bias", textureBias),
                 option("level", textureLevel), option(gradient, textureGradient),
                 option("min_lod_clamp", textureMinLevel), offset, component});
}

std::string size(Dialect& dialect, const Inst* inst, const std::string& texture) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    std::vector<std::string> sizes;
    for (uint32_t axis = 0; axis + (info.isArray ? 1 : 0) < sizeCount(info); ++axis) {
        sizes.push_back(
            fmt::format("{}.get_{}({})", texture, std::array{"width", "height", "depth"}[axis],
                        info.shape == TextureShape::D1 ? "" : optionalOperand(dialect, inst, textureLevel)));
    }
    if (info.isArray) sizes.push_back(texture + ".get_array_size()");
    return fmt::format("{}({})", dialect.typeName(inst->type), join(sizes));
}

}  // namespace

ScalarKind metalTexelKind(const Type* texture) {
    const ScalarKind kind = texture->element->scalar;
    return kind == ScalarKind::Half || kind == ScalarKind::UInt64 ? kind : sampledKind(texture->element);
}

Text metalTexelAtomic(Dialect& dialect, const Inst* inst, std::string_view operation) {
    const Inst* texel = inst->operand(0);
    const std::string start = fmt::format("{}.atomic_{}({}", dialect.value(texel->operand(0)).primary(), operation,
                                          coordinates(dialect, texel, true));
    const std::string four = dialect.typeName(dialect.output.module.vectorType(texel->type->element->scalar, 4));
    if (inst->op == Op::AtomicLoad) return start + ").x";
    const std::string given = fmt::format("{}({})", four, dialect.operand(inst, inst->operandCount() - 1));
    if (inst->op != Op::AtomicCompareExchange)
        return fmt::format("{}, {}){}", start, given,
                           operation.starts_with("fetch") || inst->op == Op::AtomicExchange ? ".x" : "");
    const std::string old = dialect.locals.scope.claim("old");
    return fmt::format("{0} {1} = {2};\nwhile (!{3}, &{1}, {4}) && {1}.x == {2}) {{}}\n{5} = {1}.x", four, old,
                       dialect.value(inst->operand(1)).primary(), start, given,
                       dialect.declarator(inst->type, std::string(dialect.nameOf(inst))));
}

Text metalTextureOperation(Dialect& dialect, const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    const TextureInfo info = textureInfo(type);
    std::string texture = dialect.value(inst->operand(0)).primary();
    const bool compares = (inst->immediate & textureCompare) != 0;
    const auto texel = [&](const std::string& text) {
        return (info.isShadow || compares) && inst->op != Op::TextureGather
                   ? Text(text)
                   : fromFourComponents(dialect, inst, text, true);
    };
    switch (inst->op) {
    case Op::TextureSize: return size(dialect, inst, texture);
    case Op::TextureLevels: return texture + ".get_num_mip_levels()";
    case Op::TextureSamples: return texture + ".get_num_samples()";
    case Op::TextureQueryLod:
        return fmt::format("float2({0}.calculate_clamped_lod({1}, {2}), {0}.calculate_unclamped_lod({1}, {2}))",
                           texture, dialect.operand(inst, 1), coordinates(dialect, inst, false));
    case Op::TextureStore:
        return fmt::format("{}.write({}, {})", texture,
                           toFourComponents(dialect, inst->operand(2), metalTexelKind(type)),
                           coordinates(dialect, inst, true));
    case Op::TextureLoad:
        return texel(
            fmt::format("{}.read({})", texture,
                        join({coordinates(dialect, inst, true),
                              info.shape == TextureShape::D1 ? "" : optionalOperand(dialect, inst, textureLevel),
                              optionalOperand(dialect, inst, textureSampleIndex)})));
    default: break;
    }
    if (compares && !info.isShadow) {
        // HLSL has one type for colours and depths, and only Metal's depth textures compare.

        texture =
            fmt::format("(*({} thread*)&{})", dialect.typeName(asDepthTexture(dialect.output.module, type)), texture);
    }
    const auto call = [&](const Inst* offset) {
        return texel(fmt::format("{}.{}{}({})", texture, inst->op == Op::TextureGather ? "gather" : "sample",
                                 compares ? "_compare" : "", sampleArguments(dialect, inst, offset)))
            .text;
    };
    if ((inst->immediate & textureOffsets) != 0) return gatherAtFourOffsets(dialect, inst, call);
    return call(textureOperand(inst, textureOffset));
}

}  // namespace slanglens::emit
