// The parts of an expression as they are written, and their check.
#pragma once

#include "eval/expression.h"
#include "sema/exprs/context.h"

namespace slanglens::eval {

struct Clauses {
    const syntax::Expr* value = nullptr;
    const syntax::Expr* expected = nullptr;
    const syntax::Expr* tolerance = nullptr;
    /// Those of `where`. Each is an Assign, unless it has an error.
    std::vector<const syntax::Expr*> items;
};

/// Fills in the expression, whose function is the context's site.
void checkClauses(sema::exprs::Context& context, const Clauses& clauses, std::span<const Local> locals,
                  Expression& expression);

/// A static function with no parameters and no result yet, which lookup does not find.
sema::Decl* makeFunction(sema::Unit& unit, sema::Decl* scope, SourceRange range);
sema::Decl* addParameter(sema::Decl* function, const sema::SignatureParameter& like, SourceRange range);
void setDirection(sema::Decl* parameter, sema::Direction direction);

}  // namespace slanglens::eval
