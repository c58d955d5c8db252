// What the checks of attributes share with their values.
#pragma once

#include "sema/attributes.h"
#include "sema/tree.h"

namespace slanglens::sema {

/// A user's attribute takes a value for each field of its struct.
Decls parametersOfAttribute(Decl* declared);
/// Null for a parameter that takes a name and not an expression.
Type typeOfArgument(Decl* declared, size_t index);
/// An attribute's argument, or the value of a `layout(...)` item, checked on first use.
const Expr* checkedArgument(Decl* decl, const syntax::Expr* written, Type expected);

/// The attribute that an item of `layout(...)` stands for, which for both `binding` and `set` is Binding. It is
/// Layout for a word that changes nothing, and Custom for an unknown one.
AttributeKind meaningOfLayoutItem(const syntax::Expr* item);
/// As GLSL spells it.
bool isImageFormat(std::string_view word);

}  // namespace slanglens::sema
