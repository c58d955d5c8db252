// A call computes in double precision. This makes it round each result as a device would.
#pragma once

#include "ir/module.h"

namespace slanglens::gradcheck {

/// Rewrites all that the roots reach into the engine's instructions, each followed by a cast to its bits and back.
void roundToOwnPrecision(ir::Module& module, std::span<ir::Function* const> roots);
/// Whether it is one of those casts.
bool isRoundingCast(const ir::Inst* inst);
/// The value that those casts round, or else itself.
const ir::Inst* unrounded(const ir::Inst* value);

}  // namespace slanglens::gradcheck
