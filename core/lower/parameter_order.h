// The order in which global parameters get their bindings and offsets.
#pragma once

#include <vector>

#include "sema/decl.h"

namespace slanglens::lower {

/// The global variables of the module and of all that it imports but the library, in slangc's order. That is breadth
/// first twice over: across the imports, and in each module across its namespaces and its further files.
std::vector<sema::Decl*> globalsInBindingOrder(const sema::Module& main);

}  // namespace slanglens::lower
