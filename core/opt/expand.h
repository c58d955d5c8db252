// Composite operations in terms of simpler ones: one definition for the interpreter, for derivatives that have no
// rule of their own, and for targets that lack the operation.
#pragma once

#include <functional>

#include "ir/builder.h"

namespace slanglens::opt {

/// Emits the same value from simpler operations, which may be composite themselves.
ir::Inst* expandComposite(ir::Builder& builder, ir::Inst* inst);
/// Emits a by-component operation once for each row of a matrix, or each component of a vector.
ir::Inst* expandByParts(ir::Builder& builder, ir::Inst* inst);
/// Expands every composite operation that `wanted` picks, until none is left.
void expandComposites(ir::Module& module, ir::Function* function, const std::function<bool(const ir::Inst*)>& wanted);

}  // namespace slanglens::opt
