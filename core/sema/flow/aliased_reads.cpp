#include "sema/flow/aliased_reads.h"

#include <algorithm>

#include "base/diagnostics/miscompiled.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

constexpr size_t mostCompared = 64;

bool isSameExpr(const Expr* left, const Expr* right) {
    return left->kind == right->kind && left->op == right->op && left->term == right->term &&
           left->decl == right->decl && left->value == right->value &&
           std::ranges::equal(left->indices, right->indices) &&
           std::ranges::equal(left->operands, right->operands, isSameExpr);
}

/// `i` for `i + 1`, `i - 1` and `(i + 1) % 3`, which are taken to differ from it and from each other.
const Expr* withoutOffset(const Expr* index) {
    index = withoutConversions(index);
    const auto op = static_cast<BinaryOp>(index->op);
    if (index->kind != ExprKind::Binary || withoutConversions(index->operands[1])->kind != ExprKind::Literal)
        return index;
    if (op == BinaryOp::Add || op == BinaryOp::Subtract) return withoutConversions(index->operands[0]);
    const Expr* inner = withoutOffset(index->operands[0]);
    return op == BinaryOp::Remainder && inner != withoutConversions(index->operands[0]) ? inner : index;
}

/// The value of the variable that the node is a part of.
NodeId versionOf(const ValueGraph& graph, NodeId id) {
    while (graph.nodes[id].kind == NodeKind::Operation && !graph.inputsOf(id).empty()) id = graph.inputsOf(id)[0].from;
    return graph.nodes[id].kind == NodeKind::Read ? graph.inputsOf(id)[0].from : id;
}

bool isWrittenOut(const ValueGraph& graph, NodeId version) {
    if (graph.nodes[version].kind != NodeKind::Write || graph.inputsOf(version).size() > 1) return false;
    const Node& value = graph.nodes[graph.inputsOf(version)[0].from];
    return value.kind == NodeKind::Operation &&
           (value.expr->kind == ExprKind::Aggregate || value.expr->kind == ExprKind::Construct);
}

/// A read of an element, as slangc sees it once it has unrolled loops and moved what it can out of the others.
struct ElementRead {
    NodeId node = 0;
    NodeId version = 0;
    /// How many loops it stays in.
    uint8_t depth = 0;
    bool hasKnownIndex = true;
    /// An unrolled loop repeats it, with an index that slangc cannot work out and that may repeat too.
    bool mayMeetItself = false;
};

bool staysWhereItIs(const ValueGraph& graph, NodeId id) {
    const Node& node = graph.nodes[id];
    if (node.kind == NodeKind::Merge) return graph.inputsOf(id).size() > 1;
    if (node.kind == NodeKind::Call) return node.expr->kind == ExprKind::Storage || !isInLibrary(calleeOf(*node.expr));
    return node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Conditional;
}

ElementRead describe(const ValueGraph& graph, NodeId id) {
    ElementRead read{.node = id, .version = versionOf(graph, id)};
    const auto stayWith = [&](const Node& node) {
        const int depth =
            std::min(node.loopDepth - node.unrolledDepth, graph.nodes[id].loopDepth - graph.nodes[id].unrolledDepth);
        read.depth = std::max(read.depth, static_cast<uint8_t>(depth));
    };
    if (graph.inputsOf(read.version).size() > 1) stayWith(graph.nodes[read.version]);
    const bool isFolded = foldConstant(graph.function->program(), graph.nodes[id].expr->operands[1]) != nullptr;
    std::vector<NodeId> sources;
    if (!isFolded) sources.push_back(graph.inputsOf(id).back().from);
    for (size_t at = 0; at < sources.size() && at < mostCompared; ++at) {
        const Node& node = graph.nodes[sources[at]];
        const bool stays = staysWhereItIs(graph, sources[at]);
        if (stays) stayWith(node);
        const bool isVariable = node.kind == NodeKind::Outside && node.expr->isMutable;
        if (isVariable || node.kind == NodeKind::Call || node.kind == NodeKind::Parameter ||
            (stays && node.kind == NodeKind::Merge && node.unrolledDepth == 0))
            read.hasKnownIndex = false;
        read.mayMeetItself = read.mayMeetItself || (node.kind == NodeKind::Call && node.unrolledDepth > 0);
        for (const Edge& input : graph.inputsOf(sources[at])) {
            if (!graph.isCondition(input) && std::ranges::find(sources, input.from) == sources.end())
                sources.push_back(input.from);
        }
    }
    read.mayMeetItself = read.mayMeetItself && graph.nodes[id].unrolledDepth > 0 &&
                         (graph.nodes[read.version].unrolledDepth == 0 || graph.inputsOf(read.version).size() == 1);
    return read;
}

bool mayBeOneElement(const ValueGraph& graph, const ElementRead& first, const ElementRead& second) {
    const Expr& left = *graph.nodes[first.node].expr;
    const Expr& right = *graph.nodes[second.node].expr;
    if (first.version != second.version || first.depth != second.depth ||
        !isSameExpr(left.operands[0], right.operands[0]) ||
        isSameExpr(withoutOffset(left.operands[1]), withoutOffset(right.operands[1])))
        return false;
    if (first.hasKnownIndex == second.hasKnownIndex) return !first.hasKnownIndex;
    // A known element of a list is taken straight from the list.
    return !isWrittenOut(graph, first.version);
}

}  // namespace

void checkAliasedReads(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    const ValueGraph& graph = flow.graph;
    std::vector<ElementRead> reads;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.kind != NodeKind::Operation || node.expr->kind != ExprKind::Index || !flow.active.has(id) ||
            !flow.useful.has(id))
            continue;
        if (!reads.empty() && graph.nodes[reads.back().node].run != node.run) reads.clear();
        const ElementRead read = describe(graph, id);
        const auto other =
            std::ranges::find_if(reads, [&](const ElementRead& each) { return mayBeOneElement(graph, each, read); });
        if (other != reads.end()) {
            diagnostics.report(node.range, diag::slangcDropsAliasedRead)
                .note(graph.nodes[other->node].range, "the other read");
        } else if (read.mayMeetItself) {
            diagnostics.report(node.range, diag::slangcDropsAliasedRead)
                .note(node.range, "the other read is this one, in another trip of the unrolled loop");
        } else if (reads.size() < mostCompared) {
            reads.push_back(read);
        }
    }
}

}  // namespace slanglens::sema::flow
