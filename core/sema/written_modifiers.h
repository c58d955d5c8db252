// Modifiers such as `row_major` and `unorm`. They are no part of a type here, so they are read from the declaration.
#pragma once

#include <optional>

#include "sema/decl.h"

namespace slanglens::sema {

/// The one that is written anywhere in the type of a variable or a parameter, or in an alias that the type names.
std::optional<syntax::Modifier> writtenMatrixOrderOf(Decl* variable);
/// Likewise `unorm` or `snorm`.
std::optional<syntax::Modifier> writtenNormalizationOf(Decl* variable);
/// The type of the count of a mesh shader's output: `uint`, or that of the length in `out vertices T name[length]`.
Type writtenCountTypeOf(Decl* parameter);

}  // namespace slanglens::sema
