// Statements.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// In the current scope. Nothing is lowered after a statement that control cannot get past.
void lowerStatements(Frame& frame, sema::Stmts statements);
/// In a scope of its own. It may be null.
void lowerBranch(Frame& frame, const sema::Stmt* stmt);
/// Passes the statement's attributes on, such as `[unroll]` and `[branch]`.
void annotateControl(Frame& frame, ir::Inst* control, const sema::Stmt* stmt);

}  // namespace slanglens::lower
