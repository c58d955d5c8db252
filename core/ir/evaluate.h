// One component of a by-component instruction, for the constant folder and the interpreter alike.
#pragma once

#include <optional>

#include "ir/inst.h"

namespace slanglens::ir {

/// Whether `evaluate` covers it: an operator, Convert, or mathematics that is not composite.
bool isEvaluable(Op op);
/// `result` is the kind that a conversion gives. Nothing comes of an integer division by zero.
std::optional<Scalar> evaluate(Op op, ScalarKind result, Scalar first, Scalar second);

}  // namespace slanglens::ir
