// An interface value has a field for each type that it may hold. In registers the unused ones cost nothing, but in an
// array each is written to memory.
#pragma once

#include "ir/module.h"

namespace slanglens::legalize {

/// Makes those types share their scalars, in each interface value that is an element of an array of the shader's own.
/// It runs after differentiation, and leaves much for `opt::simplify`.
void overlayMembers(ir::Module& module);

}  // namespace slanglens::legalize
