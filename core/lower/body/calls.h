// Calls: choosing the instance, and passing arguments by value, by copy or by pointer.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Evaluates a Call's or a Storage's operands, one for each slot of the callable's Shape.
Places lowerArguments(Frame& frame, const sema::Term* callable, sema::Exprs operands);
/// For what a variable or a parameter starts as. slangc stores an `Atomic` atomically, which a local does not allow.
void refuseAtomicCopy(Frame& frame, sema::Decl* variable, const sema::Expr* value);
/// Gives what the Shape says is `returned`, or a pointer for a `ref` accessor and for one that `givesPointer`.
ir::Inst* call(Frame& frame, const sema::Term* callable, const Places& arguments);
/// Calls a `functype` value.
ir::Inst* callValue(Frame& frame, const sema::Expr* expr);

/// An accessor that is an instruction which finds an element in memory.
bool givesPointer(const sema::Decl* accessor);

}  // namespace slanglens::lower
