// An interface variable has no type until it is assigned to.
#pragma once

#include "lower/context.h"

namespace slanglens::lower {

/// Reports the first use of each of these variables that a path can reach with nothing stored in it.
void reportUnsetInterfaces(Context& context, const ir::Function* function, const std::vector<ir::Inst*>& variables);

}  // namespace slanglens::lower
