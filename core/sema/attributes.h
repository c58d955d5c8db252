// A declaration's attributes as values. Each argument is checked once, against its parameter in `attributes.def` or
// its field in a user's struct, so their readers check nothing and look nothing up.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

struct AttributeArgument {
    /// A number, a `bool` or an enum case, which may be symbolic. Null for anything else.
    const Term* constant = nullptr;
    /// A string's text. Otherwise the name that is written, if the argument is one.
    Name text;
    bool isString = false;
    /// The function that the string of `[patchconstantfunc]` names.
    Decl* function = nullptr;
};

struct CheckedAttribute {
    AttributeKind kind = AttributeKind::Custom;
    SourceRange range;
    /// For a user's attribute, its struct or its `attribute_syntax`.
    Decl* declared = nullptr;
    std::span<const AttributeArgument> arguments;
};

/// In the written order, without unknown ones. A `layout(...)` has become the attributes that its items stand for.
std::span<const CheckedAttribute> checkedAttributesOf(Decl* decl);
/// The first of that kind, or null.
const CheckedAttribute* checkedAttribute(Decl* decl, AttributeKind kind);

/// `c0.y` as one name.
Name wordOf(const syntax::Expr* expr);

}  // namespace slanglens::sema
