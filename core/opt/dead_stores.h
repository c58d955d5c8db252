#pragma once

#include "ir/module.h"

namespace slanglens::opt {

/// Removes stores to variables that are overwritten or go out of use before any read. Returns whether there was one.
bool removeDeadStores(ir::Function* function);

}  // namespace slanglens::opt
