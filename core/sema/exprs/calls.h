// Calls: checking the callee and the arguments, and building the call of the chosen overload.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

struct Candidate;

const Expr* checkCall(Context& context, const syntax::Expr& expr);
/// Resolves the overloads and builds a Call, or a Storage for a subscript. Reports when none fits.
const Expr* callGroup(Context& context, const Group& group, Operands arguments, SourceRange range);
const Expr* buildCall(Context& context, const Group& group, const Candidate& chosen, Operands arguments,
                      SourceRange range);
/// Records the references of a function's name and of the derivative keywords around it.
void referToCallable(Context& context, const Group& group, const Term* callable, Reference::Role role);
/// The end of a message that says why a place cannot be assigned to.
std::string whyImmutable(const Expr* place);

}  // namespace slanglens::sema::exprs
