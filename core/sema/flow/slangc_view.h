// A differentiable body as slangc's checks see it, which decides what is an error and what only a warning. They follow
// values, and lose sight of them in a variable that stays in memory.
#pragma once

#include <optional>

#include "sema/flow/derivative_flow.h"

namespace slanglens::sema::flow {

class SlangcView {
public:
    explicit SlangcView(DerivativeFlow& flow);

    /// A derivative is expected of the Call's result, its callee has none, and some argument could have one: that is
    /// any of a differentiable type but a scalar literal. Returns the index of the first such operand.
    std::optional<size_t> refusedOperand(NodeId call);
    /// Whether the node may not be stored where a derivative cannot go.
    bool carries(NodeId node) const { return carrying_.has(node); }
    bool differentiates(NodeId call) const;

private:
    bool isOperation(NodeId call) const;
    bool hasDerivative(NodeId node);
    bool takesDerivative(NodeId call, size_t operand);
    bool isExpectedThrough(const Edge& edge);
    bool isCarriedThrough(const Edge& edge);
    bool startsCarrying(NodeId id);

    DerivativeFlow& flow_;
    const ValueGraph& graph_;
    Reach expected_;
    Reach carrying_;
};

}  // namespace slanglens::sema::flow
