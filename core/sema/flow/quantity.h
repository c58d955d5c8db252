// Along which edges a value goes on as a quantity, so that calculus would give it a derivative, whatever Slang does.
#pragma once

#include "sema/flow/derivative_flow.h"

namespace slanglens::sema::flow {

bool isIntegral(Type type);
/// Such as `asuint` and `f32tof16`.
bool reinterpretsBits(const DerivativeFlow::Callee& callee);
/// Such as `floor` and `sign`, whose derivative is zero.
bool isStepFunction(const DerivativeFlow::Callee& callee);

/// Conditions, indices and counts are meant to have no derivative, and so is what `detach` and `no_diff` cover.
bool passesQuantity(const DerivativeFlow& flow, const Edge& edge);
/// Whether the function's result, what it writes to an argument, or what it stores follows this operand as a
/// quantity. `self` is the first operand. True when there is no body to ask, and false when it has errors.
bool followsOperand(Decl* function, size_t operand);

}  // namespace slanglens::sema::flow
