#include "sema/flow/quantity.h"

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "sema/flow/summary.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool isBuiltinNamed(const DerivativeFlow::Callee& callee, std::initializer_list<std::string_view> names) {
    return callee.decl != nullptr && isInLibrary(callee.decl) &&
           std::find(names.begin(), names.end(), callee.decl->name.text()) != names.end();
}

std::vector<bool> followedOperands(const Body& body) {
    const ValueGraph graph(body);
    const DerivativeFlow flow(graph);
    std::vector<NodeId> outputs;
    for (const Exit& exit : graph.exits) {
        outputs.push_back(exit.result);
        for (size_t index = 0; index < graph.parameters.size(); ++index) {
            if (graph.parameters[index].signature.direction != Direction::In) outputs.push_back(exit.parameters[index]);
        }
    }
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        const bool stores = node.kind == NodeKind::Write && node.variable == nullptr;
        if (stores || (node.kind == NodeKind::Result && is(node.type, BuiltinType::Void))) outputs.push_back(id);
    }
    const Reach reach = graph.backwardFrom(outputs, [&](const Edge& edge) { return passesQuantity(flow, edge); });
    std::vector<bool> followed;
    for (const ValueGraph::Parameter& parameter : graph.parameters)
        followed.push_back(graph.isApproximate || reach.has(parameter.node));
    // A constructor's body has a `this`, which its callers do not pass.
    if (body.function->kind == DeclKind::Constructor && followed.size() > parametersOf(body.function).size())
        followed.erase(followed.begin());
    return followed;
}

}  // namespace

bool isIntegral(Type type) {
    const std::optional<ScalarKind> kind = type != nullptr ? scalarKindOf(componentType(type)) : std::nullopt;
    return kind && !isFloat(*kind);
}

bool reinterpretsBits(const DerivativeFlow::Callee& callee) {
    return isBuiltinNamed(callee, {"asuint", "asint", "asfloat", "asdouble", "asuint16", "asint16", "asfloat16",
                                   "bit_cast", "reinterpret", "f32tof16", "f16tof32"});
}

bool isStepFunction(const DerivativeFlow::Callee& callee) {
    return isBuiltinNamed(callee, {"floor", "ceil", "round", "trunc", "rint", "sign", "step"});
}

bool passesQuantity(const DerivativeFlow& flow, const Edge& edge) {
    const ValueGraph& graph = flow.graph;
    const Node& to = graph.nodes[edge.to];
    if (to.isUnderNoDiff || to.kind == NodeKind::Outside || graph.isCondition(edge)) return false;
    const bool isFromInteger = isIntegral(graph.nodes[edge.from].type);
    if (to.kind == NodeKind::Call) {
        const DerivativeFlow::Callee& callee = flow.calleeAt(edge.to);
        return reinterpretsBits(callee) || (!callee.isDetach && !isStepFunction(callee) && !isFromInteger);
    }
    if (to.kind != NodeKind::Operation) return true;
    if (to.expr->kind == ExprKind::Index && edge.operand != 0) return false;
    if (to.expr->kind == ExprKind::Conditional && edge.operand == 0) return false;
    return to.expr->kind == ExprKind::Field || isFromInteger == isIntegral(to.type);
}

bool followsOperand(Decl* function, size_t operand) {
    const BodySummary* summary = isInLibrary(function) || function->isSynthesized ? nullptr : summaryOf(function);
    if (summary == nullptr || summary->hasErrors) return summary == nullptr;
    if (summary->followedOperands.empty()) summary->followedOperands = followedOperands(*bodyOf(function));
    return operand >= summary->followedOperands.size() || summary->followedOperands[operand];
}

}  // namespace slanglens::sema::flow
