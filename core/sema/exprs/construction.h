// Casts and constructor calls.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// `type(arguments)` or `(type) argument`. A constructor's reference goes to `nameRange`.
const Expr* construct(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range);
/// A vector or a matrix from exactly its components, or a splat. Null when the arguments are not that.
const Expr* tryConstructNumeric(Context& context, Type type, Operands arguments, SourceRange range);
/// Whether `(to) from` needs no constructor.
bool hasBuiltinCast(Context& context, Type from, Type to);
Group constructorsOf(Context& context, Type type, SourceRange nameRange);
/// The call of a written constructor that needs no arguments, or null.
const Expr* tryDefaultConstructor(Context& context, Type type, SourceRange range);

}  // namespace slanglens::sema::exprs
