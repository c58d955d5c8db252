// Functions that set the scene for the one under test. They are for the interpreter only.
#pragma once

#include "ir/module.h"

namespace slanglens::gradcheck {

/// The interpreter binds buffers by name, but not pointers, which are what a `TensorView` holds. This is a function
/// with the same parameters and result, which points each pointer in them at a buffer and calls the given one. The
/// buffers are further parameters, named as the pointers are.
ir::Function* withPointersBound(ir::Module& module, ir::Function* function);
/// The element of the buffer that is bound to a buffer or a pointer. `owner` is the struct that holds it, or null.
const ir::Type* boundElementOf(ir::Module& module, const ir::Type* type, const ir::Type* owner);

/// Like `backward`, but it calls the primal first, as training does. A rule may count on what that leaves in memory.
ir::Function* withPrimalFirst(ir::Module& module, ir::Function* primal, ir::Function* backward);
/// Whether the backward derivative has a parameter in the place of this `out` parameter.
bool takesAdjoint(const ir::Inst* output);

}  // namespace slanglens::gradcheck
