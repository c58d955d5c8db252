// Leaving scopes: `break`, `continue`, `return` and errors, each of which first runs what was deferred.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Lowers in a new scope, and runs what that defers when control reaches its end.
void inScope(Frame& frame, Scope scope, const std::function<void()>& write);
/// Lowers into a new Block, which `write` is given. A Block that nothing leaves is taken away again.
void inBlock(Frame& frame, const std::function<void(ir::Inst* block)>& write);
/// Closes the region when control cannot get past the Control instruction that now ends it.
void closeIfDeadEnd(Frame& frame, ir::Inst* control);

void breakOutOf(Frame& frame, ir::Inst* target);
void lowerBreak(Frame& frame, const sema::Stmt* stmt);
void lowerContinue(Frame& frame, const sema::Stmt* stmt);
/// The value is null for void, and in a constructor for `this`.
void returnValue(Frame& frame, ir::Inst* value);
void lowerReturn(Frame& frame, const sema::Stmt* stmt);

/// Goes to the nearest Catch that takes the error, or to the caller.
void throwError(Frame& frame, ir::Inst* error, sema::Type type);
/// The result in a throwing call's outcome, after passing its error on.
ir::Inst* unwrapOutcome(Frame& frame, ir::Inst* outcome, sema::Type errorType);

}  // namespace slanglens::lower
