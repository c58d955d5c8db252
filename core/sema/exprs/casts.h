// Explicit conversions between numbers, enums and pointers.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Whether `to(value)` needs no constructor, for some value of the type `from`.
bool hasBuiltinCast(Context& context, Type from, Type to);
/// Null when there is no such cast.
const Expr* tryNumericCast(Context& context, const Expr* value, Type to, SourceRange range);
/// Reports a cast that is missing because one side is a generic number. Null for any other.
const Expr* tryRefuseGenericCast(Context& context, const Expr* value, Type to, SourceRange range);

}  // namespace slanglens::sema::exprs
