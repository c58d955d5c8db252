// Where the error of a `try` or a `throw` goes.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

const Expr* checkTry(Context& context, const syntax::Expr& expr);
/// The Catch that takes an error of this type, or null for the caller. Reports when neither does.
const Stmt* findHandler(Context& context, Type error, bool isThrow, SourceRange range);

}  // namespace slanglens::sema::exprs
