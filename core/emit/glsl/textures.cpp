// GLSL's texture functions.
#include "emit/text/textures.h"

#include <algorithm>
#include <utility>

#include "emit/glsl/glsl.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string sampled(GlslDialect& dialect, const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    if (textureInfo(type).isCombined) return dialect.operand(inst, 0);
    const bool isShadow = inst->operand(1)->type->is(OpaqueKind::SamplerComparisonState);
    return fmt::format("{}({}, {})", glslTextureName(type, true, isShadow), dialect.operand(inst, 0),
                       dialect.operand(inst, 1));
}

Text sample(GlslDialect& dialect, const Inst* inst) {
    const auto extra = [&](TextureOperand which, size_t next = 0) {
        return optionalOperand(dialect, inst, which, next);
    };
    const bool gathers = inst->op == Op::TextureGather;
    std::string coordinate = dialect.value(coordinateOf(inst)).text;
    std::string compare = extra(textureCompare);
    const bool compares = !compare.empty();
    const uint32_t count = coordinateOf(inst)->type->count;
    if (compares && !gathers && count < 4)
        coordinate = fmt::format("vec{}({}{}, {})", std::max(count, 2U) + 1, coordinate, count == 0 ? ", 0.0" : "",
                                 std::exchange(compare, ""));
    std::string name = gathers ? "textureGather" : "texture";
    std::string offsets;
    if (!extra(textureLevel).empty()) name += "Lod";
    if (!extra(textureLevel).empty() && compares) dialect.enable("EXT_texture_shadow_lod");
    if (!extra(textureGradient).empty()) name += "Grad";
    if (!extra(textureOffset).empty()) name += "Offset";
    if (!extra(textureOffsets).empty()) {
        name += "Offsets";
        offsets = fmt::format("ivec2[]({}, {}, {}, {})", extra(textureOffsets), extra(textureOffsets, 1),
                              extra(textureOffsets, 2), extra(textureOffsets, 3));
    }
    if (!extra(textureMinLevel).empty()) {
        dialect.enable("ARB_sparse_texture_clamp");
        name += "ClampARB";
    }
    const std::string text =
        fmt::format("{}({})", name,
                    join({sampled(dialect, inst), coordinate, compare, extra(textureLevel), extra(textureGradient),
                          extra(textureGradient, 1), extra(textureOffset), offsets, extra(textureMinLevel),
                          extra(textureBias), compares ? "" : extra(textureComponent)}));
    return compares && !gathers ? Text(text) : fromFourComponents(dialect, inst, text);
}

}  // namespace

Text glslTextureOperation(GlslDialect& dialect, const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    const TextureInfo info = textureInfo(type);
    const bool isImage = info.access != TextureAccess::Read;
    if (inst->op == Op::TextureSample || inst->op == Op::TextureGather) return sample(dialect, inst);
    if (inst->op == Op::TextureQueryLod)
        return fmt::format("textureQueryLod({}, {})", sampled(dialect, inst), dialect.value(coordinateOf(inst)).text);
    if (!isImage && !info.isCombined) dialect.enable("EXT_samplerless_texture_functions");
    const std::string texture = dialect.operand(inst, 0);
    std::string level = optionalOperand(dialect, inst, textureLevel);
    level = isImage || info.isMultisampled || info.shape == TextureShape::Buffer ? ""
            : level.empty()                                                      ? "0"
                                                                                 : "int(" + level + ")";
    switch (inst->op) {
    case Op::TextureSize:
        return fmt::format("{}({}Size({}))", dialect.typeName(inst->type), isImage ? "image" : "texture",
                           join({texture, level}));
    case Op::TextureLevels: return isImage ? "1u" : fmt::format("uint(textureQueryLevels({}))", texture);
    case Op::TextureSamples: return fmt::format("uint({}Samples({}))", isImage ? "image" : "texture", texture);
    default: break;
    }
    const std::string arguments =
        join({texture, signedCoordinate(dialect, inst->operand(1)), level,
              optionalOperand(dialect, inst, textureOffset), optionalOperand(dialect, inst, textureSampleIndex)});
    if (inst->op == Op::TextureStore)
        return fmt::format("imageStore({}, {})", arguments,
                           toFourComponents(dialect, inst->operand(2), sampledKind(type->element)));
    const std::string_view name = isImage                                  ? "imageLoad"
                                  : (inst->immediate & textureOffset) != 0 ? "texelFetchOffset"
                                                                           : "texelFetch";
    return fromFourComponents(dialect, inst, fmt::format("{}({})", name, arguments));
}

}  // namespace slanglens::emit
