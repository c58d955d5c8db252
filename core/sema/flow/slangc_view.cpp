#include "sema/flow/slangc_view.h"

#include <algorithm>
#include <array>

#include "sema/flow/slangc_differences.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// The built-in functions that are no calls to slangc.
constexpr std::array operations{FunctionRole::Assemble, FunctionRole::BitCast, FunctionRole::Detach,
                                FunctionRole::Reinterpret, FunctionRole::Select};

bool isUsersStruct(Type type) { return isRefTo(type, DeclKind::Struct) && !isInLibrary(type->decl); }

}  // namespace

SlangcView::SlangcView(DerivativeFlow& flow) : flow_(flow), graph_(flow.graph), expected_(0), carrying_(0) {
    std::vector<NodeId> wanted;
    std::vector<NodeId> carriers;
    for (const Exit& exit : graph_.exits) {
        if (flow_.hasDerivative(graph_.signature.result) && !graph_.signature.isResultNoDiff)
            wanted.push_back(exit.result);
    }
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
        if (startsCarrying(id)) carriers.push_back(id);
        if (graph_.nodes[id].kind != NodeKind::Call || graph_.nodes[id].isUnderNoDiff || !differentiates(id) ||
            isOperation(id))
            continue;
        for (const Edge& edge : graph_.inputsOf(id)) {
            if (takesDerivative(id, edge.operand)) wanted.push_back(edge.from);
        }
    }
    expected_ = graph_.backwardFrom(wanted, [this](const Edge& edge) { return isExpectedThrough(edge); });
    carrying_ = graph_.forwardFrom(carriers, [this](const Edge& edge) { return isCarriedThrough(edge); });
}

bool SlangcView::differentiates(NodeId call) const {
    return flow_.calleeAt(call).isDifferentiable && !onlyWeDifferentiate(*graph_.nodes[call].expr, graph_.function);
}

bool SlangcView::isOperation(NodeId call) const {
    const Decl* callee = flow_.calleeAt(call).decl;
    return callee != nullptr && isInLibrary(callee) &&
           ((callee->kind == DeclKind::Constructor && flow_.calleeAt(call).isDifferentiable) ||
            std::ranges::find(operations, callee->role) != operations.end());
}

bool SlangcView::hasDerivative(NodeId node) {
    const NodeKind kind = graph_.nodes[node].kind;
    return kind == NodeKind::Merge || kind == NodeKind::Call || flow_.hasDerivative(graph_.nodes[node].type);
}

bool SlangcView::takesDerivative(NodeId call, size_t operand) {
    const std::vector<SignatureParameter>& parameters = flow_.calleeAt(call).parameters;
    return operand < parameters.size() && !parameters[operand].isNoDiff &&
           flow_.hasDerivative(parameters[operand].type);
}

bool SlangcView::isExpectedThrough(const Edge& edge) {
    const Node& to = graph_.nodes[edge.to];
    if (!hasDerivative(edge.from) || graph_.isCondition(edge) || graph_.noDiffFieldAt(edge) != nullptr) return false;
    if (to.kind == NodeKind::Read) return !graph_.isInMemory(to.variable);
    return to.kind == NodeKind::Call ? isOperation(edge.to) : to.kind != NodeKind::Outside;
}

bool SlangcView::startsCarrying(NodeId id) {
    const Node& node = graph_.nodes[id];
    switch (node.kind) {
    case NodeKind::Parameter: return flow_.canCarry(id);
    case NodeKind::Read:
        return graph_.isInMemory(node.variable) && !flow_.isNoDiffParameter(node.variable) && hasDerivative(id);
    case NodeKind::Operation:
        return node.expr->kind == ExprKind::Aggregate && isUsersStruct(node.type) && hasDerivative(id);
    case NodeKind::Call: {
        // Any other call may read a derivative from memory, whatever its arguments are.
        const Decl* callee = flow_.calleeAt(id).decl;
        if (!differentiates(id) || node.isUnderNoDiff) return false;
        if (!isInLibrary(callee)) return !callee->has(AttributeKind::ReadNone);
        const Exprs operands = node.expr->operands;
        return !operands.empty() && is(operands[0]->type, KnownType::DiffTensorView);
    }
    default: return false;
    }
}

bool SlangcView::isCarriedThrough(const Edge& edge) {
    const Node& to = graph_.nodes[edge.to];
    if (!hasDerivative(edge.to) || graph_.isCondition(edge)) return false;
    switch (to.kind) {
    case NodeKind::Read: {
        // A variable's `no_diff` counts only where paths meet.
        const bool isBlocked =
            graph_.nodes[edge.from].kind == NodeKind::Merge && to.variable != graph_.function && isNoDiff(to.variable);
        return !isBlocked && !graph_.isInMemory(to.variable);
    }
    case NodeKind::Result: return !flow_.calleeAt(edge.from).isResultNoDiff;
    case NodeKind::Call: return differentiates(edge.to) && !to.isUnderNoDiff && !flow_.calleeAt(edge.to).isDetach;
    case NodeKind::Operation: {
        if (to.expr->kind != ExprKind::Field || !isNoDiff(to.expr->term->decl)) return true;
        const Expr* root = to.expr;
        while (const Expr* outer = enclosingPlace(*root)) root = outer;
        return !graph_.isInMemory(root->kind == ExprKind::This ? graph_.function : root->decl);
    }
    default: return to.kind == NodeKind::Write || to.kind == NodeKind::Merge;
    }
}

std::optional<size_t> SlangcView::refusedOperand(NodeId call) {
    const NodeId result = graph_.usesOf(call).back().to;
    const DerivativeFlow::Callee& callee = flow_.calleeAt(call);
    if (!expected_.has(result) || !hasDerivative(result) || callee.isResultNoDiff || differentiates(call) ||
        isOperation(call))
        return std::nullopt;
    if (callee.decl->parent->kind == DeclKind::Subscript && isRequirement(callee.decl->parent)) return std::nullopt;
    const std::span<const Edge> inputs = graph_.inputsOf(call);
    for (size_t operand = 0; operand < callee.parameters.size(); ++operand) {
        if (!takesDerivative(call, operand)) continue;
        const auto input = std::ranges::find(inputs, operand, &Edge::operand);
        if (input == inputs.end() || !graph_.isLiteral(input->from)) return operand;
    }
    return std::nullopt;
}

}  // namespace slanglens::sema::flow
