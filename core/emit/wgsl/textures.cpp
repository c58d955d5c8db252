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

Text fromDepth(Dialect& dialect, const Inst* inst, const std::string& depth) {
    if (inst->type == dialect.output.module.floatType()) return depth;
    return fromFourComponents(dialect, inst, fmt::format("vec4f({}, 0, 0, 1)", depth));
}

Text sample(Dialect& dialect, const Inst* inst) {
    const auto extra = [&](TextureOperand which, size_t next = 0) {
        return optionalOperand(dialect, inst, which, next);
    };
    const bool isDepth = textureInfo(inst->operand(0)->type).isShadow;
    const bool compares = (inst->immediate & textureCompare) != 0;
    const bool gathers = inst->op == Op::TextureGather;
    const Inst* offset = textureOperand(inst, textureOffset);
    if (offset != nullptr && !isConstant(offset)) return dialect.output.refuse("an offset that is not constant");
    if ((inst->immediate & textureMinLevel) != 0) return dialect.output.refuse("sampling with a least level");
    if (isDepth && (inst->immediate & (textureBias | textureGradient)) != 0)
        return dialect.output.refuse("sampling a depth texture with a bias or gradients");
    const Inst* given = textureOperand(inst, textureLevel);
    if (compares && given != nullptr && (given->op != Op::Constant || given->value.truth()))
        return dialect.output.refuse("a comparison in any mip level but the first");
    if (compares && !isDepth)
        return dialect.output.refuse("a comparison on an array of textures that are not DepthTextures");
    std::string level = extra(textureLevel);
    const std::string name = fmt::format("texture{}{}{}{}{}", gathers ? "Gather" : "Sample", compares ? "Compare" : "",
                                         level.empty() ? "" : "Level", extra(textureBias).empty() ? "" : "Bias",
                                         extra(textureGradient).empty() ? "" : "Grad");
    if (isDepth && !level.empty()) level = compares ? "" : "i32(" + level + ")";
    const auto callAt = [&](const Inst* shift) {
        return fmt::format("{}({})", name,
                           join({gathers && !isDepth ? std::to_string(gatherComponent(inst)) : "",
                                 dialect.operand(inst, 0), dialect.operand(inst, 1), coordinates(dialect, inst),
                                 extra(textureCompare), extra(textureBias), level, extra(textureGradient),
                                 extra(textureGradient, 1), shift != nullptr ? dialect.value(shift).text : ""}));
    };
    if ((inst->immediate & textureOffsets) != 0) return gatherAtFourOffsets(dialect, inst, callAt);
    const std::string text = callAt(offset);
    return isDepth && !gathers ? fromDepth(dialect, inst, text) : fromFourComponents(dialect, inst, text);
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
    if (level.empty() && info.access == TextureAccess::Read && !info.isMultisampled) level = "0";
    const std::string text = fmt::format("textureLoad({})", join({texture, coordinates(dialect, inst), level,
                                                                  optionalOperand(dialect, inst, textureSampleIndex)}));
    return info.isShadow ? fromDepth(dialect, inst, text) : fromFourComponents(dialect, inst, text);
}

}  // namespace slanglens::emit
