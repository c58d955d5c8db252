// Implicit conversions.
#pragma once

#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

/// `cost::impossible` when there is no implicit conversion.
Cost conversionCost(Context& context, const Operand& from, Type to);
/// Converts implicitly, or reports why not.
const Expr* coerce(Context& context, const Operand& from, Type to);
/// Likewise, but a number is tested against zero without a warning.
const Expr* coerceCondition(Context& context, const Operand& from);
/// A built-in conversion that is known to exist. It never warns.
const Expr* convertBuiltin(Context& context, const Expr* value, Type to);
/// The part of a struct that is its base `to`, or null when it has no such base.
const Expr* toBase(Context& context, const Expr* value, Type to);
/// Whether two types are one, given the `where` clauses in force.
bool isSameType(Context& context, Type left, Type right);
/// The type with the `where` clauses in force applied.
Type equalTypeOf(Context& context, Type type);
/// A value of the type that stands for any, to ask what converts.
const Expr* placeholder(Context& context, Type type);

}  // namespace slanglens::sema::exprs
