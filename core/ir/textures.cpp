#include "ir/textures.h"

namespace slanglens::ir {
namespace {

size_t operandWidth(int64_t bit) {
    if (bit == textureGradient) return 2;
    return bit == textureOffsets ? 4 : 1;
}

}  // namespace

Insts textureOperands(const Inst* inst, TextureOperand which) {
    if ((inst->immediate & which) == 0) return {};
    size_t first = inst->operandCount();
    for (int64_t bit = textureComponent; bit >= which; bit >>= 1) {
        if ((inst->immediate & bit) != 0) first -= operandWidth(bit);
    }
    return inst->operands().subspan(first, operandWidth(which));
}

Inst* textureOperand(const Inst* inst, TextureOperand which) {
    const Insts operands = textureOperands(inst, which);
    return operands.empty() ? nullptr : operands[0];
}

const Type* withTextureInfo(Module& module, const Type* texture, const TextureInfo& info) {
    std::vector<int64_t> arguments{
        static_cast<int64_t>(info.shape),  info.isArray,  info.isMultisampled, info.sampleCount,
        static_cast<int64_t>(info.access), info.isShadow, info.isCombined,     info.format};
    arguments.resize(texture->arguments.size());
    return module.opaqueType(OpaqueKind::Texture, texture->element, std::move(arguments), texture->name);
}

const Type* asDepthTexture(Module& module, const Type* texture) {
    TextureInfo info = textureInfo(texture);
    info.isShadow = true;
    return withTextureInfo(module, texture, info);
}

}  // namespace slanglens::ir
