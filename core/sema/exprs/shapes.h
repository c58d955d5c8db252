// Checking `__shapeConcat` and its kin.
#pragma once

#include "sema/exprs/context.h"
#include "sema/terms/shapes.h"

namespace slanglens::sema::exprs {

const Expr* checkShapeOperation(Context& context, const syntax::Expr& expr, ShapeOperation operation);
/// Reports an operation in the term, or among the arguments of the type, whose arguments are known not to fit.
void checkShapesFit(Context& context, const Term* term, SourceRange range);

}  // namespace slanglens::sema::exprs
