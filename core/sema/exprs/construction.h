// Casts and constructor calls.
#pragma once

#include "sema/exprs/context.h"
#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

/// `type(arguments)` or `(type) argument`. A constructor's reference goes to `nameRange`.
const Expr* construct(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range);
/// The call of the constructor that fits best, at no more than this cost. Null when there is none.
const Expr* tryConstructors(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range,
                            Cost most = cost::impossible - 1);
/// Says why there is none.
const Expr* reportNoConstructor(Context& context, Type type, Operands arguments, SourceRange nameRange,
                                SourceRange range);
/// The cast of a number to a scalar, a vector or a matrix. Null when there is none.
const Expr* tryConvertNumber(Context& context, Type type, const Operand& argument, SourceRange range);
/// A number, a pointer, an array or a tuple. The library declares them as structs, but they do not act as such.
bool isBuiltinValue(Type type);
Group constructorsOf(Context& context, Type type, SourceRange nameRange);
/// Those in its body and its extensions, or that its constraints require.
Group writtenConstructorsOf(Context& context, Type type, SourceRange nameRange);
/// What a variable of the type starts as when it has no initializer, or null.
const Expr* tryDefaultConstructor(Context& context, Type type, SourceRange range);

}  // namespace slanglens::sema::exprs
