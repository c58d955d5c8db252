// Takes texture instructions apart, and makes one texture type from another.
#pragma once

#include "ir/module.h"

namespace slanglens::ir {

/// An optional operand's values: two gradients, four offsets, or one of any other kind. Empty when it is not given.
Insts textureOperands(const Inst* inst, TextureOperand which);
/// The inverse of `textureInfo`, for a texture with the same texels.
const Type* withTextureInfo(Module& module, const Type* texture, const TextureInfo& info);
const Type* asDepthTexture(Module& module, const Type* texture);

}  // namespace slanglens::ir
