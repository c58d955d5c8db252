// Expressions, as values and as places.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Null for void.
ir::Inst* lowerValue(Frame& frame, const sema::Expr* expr);
/// Any expression; one that is not a place gives a Value.
const Place* lowerPlace(Frame& frame, const sema::Expr* expr);
/// For its effects only.
void lowerIgnored(Frame& frame, const sema::Expr* expr);

/// Makes the local stand for the value, in a variable if it is ever written.
void bind(Frame& frame, const sema::Decl* local, ir::Inst* value);
/// Likewise for what the place holds now.
void bind(Frame& frame, const sema::Decl* local, const Place* place);
/// Makes the local a variable with no value yet.
const Place* declare(Frame& frame, const sema::Decl* local, const ir::Type* type);

}  // namespace slanglens::lower
