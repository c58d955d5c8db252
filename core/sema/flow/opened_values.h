// slangc opens an interface value wherever it is an operand, to find the type inside. That has effects of its own.
#pragma once

#include "base/diagnostic.h"
#include "sema/body.h"

namespace slanglens::sema::flow {

/// The interface value that slangc opens for this operand, or null.
const Expr* openedOperand(const Expr& expr, size_t index);

/// Refuses the lists in which slangc cannot open a value, and warns where it remembers a variable's type for too long.
void checkOpenedValues(const Body& body, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
