// `row_major`, `column_major`, `unorm` and `snorm` as a part of a type. They travel with it through aliases, associated
// types and the arguments of users' generics, so `Box<row_major float3x4>` is a type of its own. A variable sheds them:
// its `typeOf` has none, and neither has any expression's type.
#pragma once

#include <optional>

#include "sema/decl.h"

namespace slanglens::sema {

struct TypeModifiers {
    std::optional<Modifier> order;
    std::optional<Modifier> normalization;
};

/// With those of the four that are among `modifiers`.
Type withTypeModifiers(Type type, const syntax::Modifiers& modifiers);
/// With the ones that `model` itself has.
Type withTypeModifiersOf(Type type, Type model);
/// Values of such types convert to each other.
bool differOnlyInTypeModifiers(Type left, Type right);

/// Remembers the type as the variable was declared with it.
void setDeclaredType(Decl* variable, Type type);
/// Those of a variable, a field or a parameter, and of the elements of the arrays and resources that it is.
TypeModifiers typeModifiersOf(Decl* variable, Terms arguments);

}  // namespace slanglens::sema
