// GLSL's texture functions.
#include "emit/text/textures.h"

#include <algorithm>
#include <utility>

#include "base/letters.h"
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

/// The function that also says whether the texels were resident.
std::string sparseName(const std::string& name) {
    return "sparse" + capitalized(name) + (name.ends_with("ARB") ? "" : "ARB");
}

/// With `texel`, the sparse form, which writes to that variable.
Text sample(GlslDialect& dialect, const Inst* inst, const std::string& texel = {}) {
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
        fmt::format("{}({})", texel.empty() ? name : sparseName(name),
                    join({sampled(dialect, inst), coordinate, compare, extra(textureLevel), extra(textureGradient),
                          extra(textureGradient, 1), extra(textureOffset), offsets, extra(textureMinLevel), texel,
                          extra(textureBias), compares ? "" : extra(textureComponent)}));
    return (compares && !gathers) || !texel.empty() ? Text(text) : fromFourComponents(dialect, inst, text);
}

std::string levelOf(GlslDialect& dialect, const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    if (info.access != TextureAccess::Read || info.isMultisampled || info.shape == TextureShape::Buffer) return {};
    const Inst* level = textureOperand(inst, textureLevel);
    return level != nullptr ? signedCoordinate(dialect, level) : "0";
}

std::string texelArguments(GlslDialect& dialect, const Inst* inst) {
    return join({dialect.operand(inst, 0), signedCoordinate(dialect, inst->operand(1)), levelOf(dialect, inst),
                 optionalOperand(dialect, inst, textureOffset), optionalOperand(dialect, inst, textureSampleIndex)});
}

std::string loadName(const Inst* load) {
    if (layout::isWritable(load->operand(0)->type)) return "imageLoad";
    return (load->immediate & textureOffset) != 0 ? "texelFetchOffset" : "texelFetch";
}

Text residency(GlslDialect& dialect, const Inst* read) {
    if ((read->op != Op::TextureSample && read->op != Op::TextureGather && read->op != Op::TextureLoad) ||
        textureInfo(read->operand(0)->type).shape == TextureShape::D1)
        return dialect.output.refuse("the status of this read");
    dialect.enable("ARB_sparse_texture2");
    Module& module = dialect.output.module;
    const bool isDepth = read->op == Op::TextureSample && (read->immediate & textureCompare) != 0;
    const Type* type = module.vectorType(sampledKind(read->type), isDepth ? 1 : 4);
    const std::string texel = dialect.output.nameOf(&type->element, "unusedTexel");
    dialect.output.helper(dialect.declarator(type, texel) + ";");
    if (read->op != Op::TextureLoad) return fmt::format("uint({})", sample(dialect, read, texel).text);
    return fmt::format("uint({}({}, {}))", sparseName(loadName(read)), texelArguments(dialect, read), texel);
}

}  // namespace

Text glslTextureOperation(GlslDialect& dialect, const Inst* inst) {
    if (inst->op == Op::TextureStatus) return residency(dialect, inst->operand(0));
    const Type* type = inst->operand(0)->type;
    const TextureInfo info = textureInfo(type);
    const bool isImage = info.access != TextureAccess::Read;
    if (inst->op == Op::TextureSample || inst->op == Op::TextureGather) return sample(dialect, inst);
    if (inst->op == Op::TextureQueryLod)
        return fmt::format("textureQueryLod({}, {})", sampled(dialect, inst), dialect.value(coordinateOf(inst)).text);
    if (!isImage && !info.isCombined) dialect.enable("EXT_samplerless_texture_functions");
    const std::string texture = dialect.operand(inst, 0);
    switch (inst->op) {
    case Op::TextureSize:
        return fmt::format("{}({}Size({}))", dialect.typeName(inst->type), isImage ? "image" : "texture",
                           join({texture, levelOf(dialect, inst)}));
    case Op::TextureLevels: return isImage ? "1u" : fmt::format("uint(textureQueryLevels({}))", texture);
    case Op::TextureSamples: return fmt::format("uint({}Samples({}))", isImage ? "image" : "texture", texture);
    default: break;
    }
    const bool isWide = bitWidth(type->element->scalar) == 64 && !type->element->hasFloats();
    if (inst->op == Op::TextureStore)
        return fmt::format(
            "imageStore({}, {})", texelArguments(dialect, inst),
            toFourComponents(dialect, inst->operand(2), isWide ? type->element->scalar : sampledKind(type->element)));
    return fromFourComponents(dialect, inst, fmt::format("{}({})", loadName(inst), texelArguments(dialect, inst)));
}

}  // namespace slanglens::emit
