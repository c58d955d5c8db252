#include "sema/flow/value_graph.h"

#include <algorithm>

#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {

NodeId Reach::startOf(NodeId node) const {
    while (via_[node] != node) node = via_[node];
    return node;
}

ValueGraph::ValueGraph(const Body& body) : function(body.function), signature(signatureOf(selfRef(body.function))) {
    const std::vector<Edge> edges = buildGraph(*this, body);
    inputs_.build(edges, nodes.size(), &Edge::to);
    uses_.build(edges, nodes.size(), &Edge::from);
    for (const Parameter& parameter : parameters) {
        if (parameter.signature.direction != Direction::In) inMemory_.insert(nodes[parameter.node].variable);
    }
    for (NodeId id = 0; id < nodes.size(); ++id) {
        if (nodes[id].kind != NodeKind::Write || nodes[id].variable == nullptr) continue;
        if (inputsOf(id).size() > 1 || nodes[inputsOf(id)[0].from].kind == NodeKind::Output)
            inMemory_.insert(nodes[id].variable);
    }
}

bool ValueGraph::isLiteral(NodeId id, int depth) const {
    constexpr int deepest = 12;
    const Node& node = nodes[id];
    if (node.kind == NodeKind::Literal || depth == deepest) return node.kind == NodeKind::Literal;
    const bool passes =
        node.kind == NodeKind::Operation ? scalarKindOf(node.type) || isRefTo(node.type, DeclKind::Enum)
        : node.kind == NodeKind::Merge
            ? inputsOf(id).size() == 1
            : (node.kind == NodeKind::Read || node.kind == NodeKind::Write) && !isInMemory(node.variable);
    return passes && !inputsOf(id).empty() &&
           std::ranges::all_of(inputsOf(id), [&](const Edge& edge) { return isLiteral(edge.from, depth + 1); });
}

Decl* ValueGraph::noDiffFieldAt(const Edge& edge) const {
    const Node& to = nodes[edge.to];
    const Decl* callee = to.kind == NodeKind::Call ? calleeOf(*to.expr) : nullptr;
    const bool isMemberwise = callee != nullptr
                                  ? callee->kind == DeclKind::Constructor && callee->isSynthesized
                                  : to.kind == NodeKind::Operation && to.expr->kind == ExprKind::Aggregate;
    if (!isMemberwise || !isRefTo(to.expr->type, DeclKind::Struct) || isInLibrary(to.expr->type->decl)) return nullptr;
    const Decls fields = fieldsOf(to.expr->type->decl);
    const bool isAligned = fields.size() == to.expr->operands.size() && baseStructOf(to.expr->type) == nullptr;
    return isAligned && isNoDiff(fields[edge.operand]) ? fields[edge.operand] : nullptr;
}

void ValueGraph::Adjacency::build(const std::vector<Edge>& all, size_t nodeCount, NodeId Edge::* end) {
    starts.assign(nodeCount + 2, 0);
    for (const Edge& edge : all) ++starts[edge.*end + 2];
    for (size_t index = 2; index < starts.size(); ++index) starts[index] += starts[index - 1];
    edges.resize(all.size());
    for (const Edge& edge : all) edges[starts[edge.*end + 1]++] = edge;
}

std::span<const Edge> ValueGraph::inputsOf(NodeId node) const {
    return {inputs_.edges.data() + inputs_.starts[node], inputs_.starts[node + 1] - inputs_.starts[node]};
}

std::span<const Edge> ValueGraph::usesOf(NodeId node) const {
    return {uses_.edges.data() + uses_.starts[node], uses_.starts[node + 1] - uses_.starts[node]};
}

Reach ValueGraph::search(const std::vector<NodeId>& starts, const EdgeFilter& follows, bool isForward) const {
    Reach reach(nodes.size());
    std::vector<NodeId> queue = starts;
    for (const NodeId start : starts) reach.via_[start] = start;
    for (size_t index = 0; index < queue.size(); ++index) {
        const NodeId node = queue[index];
        for (const Edge& edge : isForward ? usesOf(node) : inputsOf(node)) {
            const NodeId next = isForward ? edge.to : edge.from;
            if (reach.has(next) || !follows(edge)) continue;
            reach.via_[next] = node;
            queue.push_back(next);
        }
    }
    return reach;
}

Reach ValueGraph::forwardFrom(const std::vector<NodeId>& starts, const EdgeFilter& follows) const {
    return search(starts, follows, true);
}

Reach ValueGraph::backwardFrom(const std::vector<NodeId>& starts, const EdgeFilter& follows) const {
    return search(starts, follows, false);
}

}  // namespace slanglens::sema::flow
