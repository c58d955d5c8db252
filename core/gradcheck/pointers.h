// The interpreter binds buffers by name, but not pointers, which are what a `TensorView` holds.
#pragma once

#include "ir/module.h"

namespace slanglens::gradcheck {

/// A function with the same parameters and result, which points each pointer in them at a buffer and calls the given
/// one. The buffers are further parameters, named as the pointers are. It is for the interpreter only.
ir::Function* withPointersBound(ir::Module& module, ir::Function* function);

}  // namespace slanglens::gradcheck
