// `spirv_asm` as ordinary IR, for the interpreter. It covers arithmetic, conversions, loads and stores.
#pragma once

#include "lower/emitter.h"

namespace slanglens::lower {

/// Gives the value named `result`, if there is one. Fails, naming the instruction, for what it does not cover.
ir::Inst* translateAssembly(Emitter& out, std::span<const ir::AsmPiece> pieces, const Values& operands);

}  // namespace slanglens::lower
