// Checking any expression, and taking the result as a value, a type or a constant.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand check(Context& context, const syntax::Expr* expr);
std::vector<Operand> checkAll(Context& context, syntax::Exprs exprs);

/// These report an operand of another kind.
const Expr* toValue(Context& context, const Operand& operand);
Type toType(Context& context, const Operand& operand);
/// A type, a pack or a constant, as a generic argument holds it.
const Term* toTerm(Context& context, const Operand& operand);

inline const Expr* checkValue(Context& context, const syntax::Expr* expr) {
    return toValue(context, check(context, expr));
}
inline Type checkTypeName(Context& context, const syntax::Expr* expr) { return toType(context, check(context, expr)); }

/// For messages: the type of a value, or what else the operand is.
std::string describe(const Operand& operand);
std::string describe(Operands operands);

}  // namespace slanglens::sema::exprs
