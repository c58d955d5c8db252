// The instruction that computes an IR operation on components of one kind. Zero means that there is none.
#pragma once

#include "ir/inst.h"

namespace slanglens::emit::spirv {

uint32_t coreOpcode(ir::Op op, ScalarKind kind);
/// Of GLSL.std.450.
uint32_t extendedInstruction(ir::Op op, ScalarKind kind);

}  // namespace slanglens::emit::spirv
