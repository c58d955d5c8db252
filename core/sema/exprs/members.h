// Members, swizzles and subscripts.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand checkMember(Context& context, const syntax::Expr& expr);
/// `base.name`. An invalid `nameRange` records no reference.
Operand memberOfValue(Context& context, const Expr* base, Name name, SourceRange nameRange, SourceRange range);
/// Opens or dereferences `base` until it has such a member.
LookupResult findMember(Context& context, const Expr*& base, Name name);
Operand checkIndex(Context& context, const syntax::Expr& expr);

const Expr* fieldOf(Context& context, const Expr* base, DeclRef field, SourceRange range);
/// An element of a tuple or a pack whose length is known.
const Expr* elementOf(Context& context, const Expr* base, size_t index, SourceRange range);
/// What a pointer or a buffer of constants holds, or null for any other value.
const Expr* dereference(Context& context, const Expr* value, SourceRange range);
/// An interface value as the unknown type inside it. Any other value is left as it is.
const Expr* opened(Context& context, const Expr* value);
/// The fields of a class can be written through any reference to it.
bool isClass(Type type);
/// Whether the property or subscript can be written through `self`, which is null for a static one.
bool isStorageMutable(Decl* storage, const Expr* self);

}  // namespace slanglens::sema::exprs
