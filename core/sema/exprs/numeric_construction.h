// The constructors of vectors and matrices that take several pieces.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Whether exactly one takes this many pieces.
bool hasOneConstructorOf(Context& context, Type type, size_t count);
/// Null unless one constructor fits best.
const Expr* tryConstructFromPieces(Context& context, Type type, Operands pieces, SourceRange range);
/// Reports why none does.
const Expr* constructFromPieces(Context& context, Type type, Operands pieces, SourceRange range);

}  // namespace slanglens::sema::exprs
