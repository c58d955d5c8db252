// Lambdas, which are structs of what they capture, and functions that are passed as values.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

const Expr* checkLambda(Context& context, const syntax::Expr& expr);
/// A local of `owner`, or its `this` when `variable` is null, as the current function sees it: lambdas in between
/// capture it.
const Expr* capture(Context& context, Decl* owner, Decl* variable, const Expr* value);

Type functionTypeOf(Program& program, const Signature& signature);
/// The `operator()` of a lambda's type, or null for any other type.
DeclRef closureMethodOf(Type type);
/// A function of the group as a value. `wanted` picks among overloads, and may be null. Null when none fits.
const Expr* tryFunctionValue(Context& context, const Group& group, Type wanted, SourceRange range);
/// A lambda that captures nothing, with its result converted.
const Expr* withResultType(Context& context, const Expr* lambda, Type result);

}  // namespace slanglens::sema::exprs
