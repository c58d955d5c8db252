// WGSL's texture functions.
#include "emit/text/textures.h"

#include "emit/wgsl/wgsl.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The position, then the layer.
std::string coordinates(Dialect& dialect, const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const Inst* coordinate = coordinateOf(inst);
    const std::string position = dialect.components(coordinate, 0, coordinateCount(info));
    if (!info.isArray) return position;
    const std::string layer = dialect.components(coordinate, coordinateCount(info), 1);
    return position + ", " + (coordinate->type->hasFloats() ? "i32(round(" + layer + "))" : layer);
}

Text sample(Dialect& dialect, const Inst* inst) {
    const auto extra = [&](TextureOperand which, size_t next = 0) {
        return optionalOperand(dialect, inst, which, next);
    };
    const bool isDepth = textureInfo(inst->operand(0)->type).isShadow;
    const bool compares = (inst->immediate & textureCompare) != 0;
    const bool gathers = inst->op == Op::TextureGather;
    if ((inst->immediate & (textureOffsets | textureMinLevel)) != 0)
        return dialect.output.refuse("this form of sampling");
    if (compares && !isDepth) return dialect.output.refuse("a comparison on a texture that is not a DepthTexture");
    std::string level = extra(textureLevel);
    const std::string name = fmt::format("texture{}{}{}{}{}", gathers ? "Gather" : "Sample", compares ? "Compare" : "",
                                         level.empty() ? "" : "Level", extra(textureBias).empty() ? "" : "Bias",
                                         extra(textureGradient).empty() ? "" : "Grad");
    if (isDepth && !level.empty()) level = compares ? "" : "i32(" + level + ")";
    // HLSL leaves sampling under a varying branch to the programmer.
    dialect.output.require("diagnostic(off, derivative_uniformity);");
    const std::string text = fmt::format(
        "{}({})", name,
        join({gathers && !isDepth ? std::to_string(gatherComponent(inst)) : "", dialect.operand(inst, 0),
              dialect.operand(inst, 1), coordinates(dialect, inst), extra(textureCompare), extra(textureBias), level,
              extra(textureGradient), extra(textureGradient, 1), extra(textureOffset)}));
    return isDepth && !gathers ? Text(text) : fromFourComponents(dialect, inst, text);
}

}  // namespace

Text wgslTextureOperation(Dialect& dialect, const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    const TextureInfo info = textureInfo(type);
    const std::string texture = dialect.operand(inst, 0);
    switch (inst->op) {
    case Op::TextureSample:
    case Op::TextureGather: return sample(dialect, inst);
    case Op::TextureQueryLod: return dialect.output.refuse("a query of the level of detail");
    case Op::TextureLevels: return info.access == TextureAccess::Read ? "textureNumLevels(" + texture + ")" : "1u";
    case Op::TextureSamples: return "textureNumSamples(" + texture + ")";
    case Op::TextureStore:
        return fmt::format("textureStore({}, {}, {})", texture, coordinates(dialect, inst),
                           toFourComponents(dialect, inst->operand(2), sampledKind(type->element)));
    default: break;
    }
    std::string level = info.access == TextureAccess::Read ? optionalOperand(dialect, inst, textureLevel) : "";
    if (inst->op == Op::TextureSize) {
        const std::string size = fmt::format("textureDimensions({})", join({texture, level}));
        return info.isArray ? fmt::format("vec3u({}, textureNumLayers({}))", size, texture) : size;
    }
    if ((inst->immediate & textureOffset) != 0) return dialect.output.refuse("an offset in a texture load");
    if (level.empty() && info.access == TextureAccess::Read && !info.isMultisampled) level = "0";
    const std::string text = fmt::format("textureLoad({})", join({texture, coordinates(dialect, inst), level,
                                                                  optionalOperand(dialect, inst, textureSampleIndex)}));
    return info.isShadow ? Text(text) : fromFourComponents(dialect, inst, text);
}

}  // namespace slanglens::emit
