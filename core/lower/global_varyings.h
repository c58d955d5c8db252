// Global `in` and `out` variables, which are the inputs and outputs of each entry point that uses them.
#pragma once

#include "lower/context.h"

namespace slanglens::lower {

/// Gives the entry point a parameter for each, and copies between the two at its start and at its returns.
void passGlobalVaryings(Context& context, ir::Function* entry);

}  // namespace slanglens::lower
