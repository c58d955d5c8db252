// The members that a type has without writing them.
#pragma once

#include "sema/decls/satisfy.h"

namespace slanglens::sema {

/// For a struct with no written constructor: one for each number of its fields that may be given.
Decls synthesizedConstructorsOf(Decl* decl);

/// The type itself when that can hold its derivative, and otherwise a new struct. Null when it is not a struct.
Type synthesizeDifferential(const Claim& claim);
/// Gives the stand-in for `dzero` or `dadd` a body.
bool synthesizeDerivativeOperation(const Claim& claim, Decl* standIn);

}  // namespace slanglens::sema
