// A guard that drops a value only after it has been computed. slangc then multiplies a zero adjoint by an infinity.
#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "sema/flow/singular_points.h"

namespace slanglens::sema::flow {

struct LateGuard {
    const Expr* operation = nullptr;
    SingularPoint point;
    const Expr* condition = nullptr;
    /// What the condition is at the point.
    bool dropsWhen = false;
    /// The condition has the same value at the operation, and nothing else uses the value when it is dropped.
    bool isConditionRepeatable = false;
    /// The operand can be written twice, and the guard does not count on the NaN.
    bool isOperandTestable = false;
};

std::vector<LateGuard> lateGuardsOf(const ValueGraph& graph);
void warnOfLateGuards(const ValueGraph& graph, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
