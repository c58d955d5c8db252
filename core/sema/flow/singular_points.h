// The operations of a body that are not finite for some operand, and what a condition says at such a point.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

struct SingularPoint {
    /// The operation's value.
    NodeId node = 0;
    /// The operand that a guard must replace, and a value at which the operation is harmless.
    const Expr* operand = nullptr;
    int safeValue = 1;
    /// It completes "where ...".
    std::string_view description;
    /// The point is where these all have `value`.
    std::vector<NodeId> causes = {};
    double value = 0;
    /// Its own rule is finite there, so only a later product spreads its NaN.
    bool needsProduct = false;
};

/// One for each cause: a product is zero where any factor is. An operand that has been made safe has none.
std::vector<SingularPoint> singularPointsOf(const ValueGraph& graph, NodeId node);

/// Nothing when the point does not decide it. `isSpoiled` says which nodes depend on the operation's value.
std::optional<bool> truthAt(const ValueGraph& graph, const SingularPoint& point, NodeId condition,
                            const std::function<bool(NodeId)>& isSpoiled);

/// The name of the built-in function of which the node is the result, or nothing.
std::string_view builtinAt(const ValueGraph& graph, NodeId node);
/// Of an Operation or of a Result.
NodeId operandOf(const ValueGraph& graph, NodeId node, size_t index);
bool isBinary(const ValueGraph& graph, NodeId node, BinaryOp op);

}  // namespace slanglens::sema::flow
