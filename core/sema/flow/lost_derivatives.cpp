// Where a derivative ends: the errors that slangc also gives, and warnings where it says nothing.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "sema/flow/checks.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

using Callee = DerivativeFlow::Callee;

bool isIntegral(Type type) {
    const std::optional<ScalarKind> kind = type != nullptr ? scalarKindOf(componentType(type)) : std::nullopt;
    return kind && !isFloat(*kind);
}

bool reinterpretsBits(const Callee& callee) {
    if (callee.decl == nullptr || !isBuiltin(callee.decl)) return false;
    constexpr std::string_view names[] = {"asuint",    "asint",    "asfloat",     "asdouble", "asuint16", "asint16",
                                          "asfloat16", "bit_cast", "reinterpret", "f32tof16", "f16tof32"};
    return std::find(std::begin(names), std::end(names), callee.decl->name.text()) != std::end(names);
}

std::string nameOf(const ValueGraph& graph, const Decl* variable) {
    return variable == graph.function ? "this" : variable->name.str();
}

class LostDerivatives {
public:
    LostDerivatives(const ValueGraph& graph, BodySummary& summary, Diagnostics& diagnostics)
        : graph_(graph),
          flow_(graph),
          summary_(summary),
          diagnostics_(diagnostics),
          loud_(graph.forwardFrom(
              flow_.sources,
              [this](const Edge& edge) { return flow_.passes(edge) && !graph_.nodes[edge.to].isUnderNoDiff; })),
          varying_(graph.forwardFrom(flow_.sources, [this](const Edge& edge) { return !graph_.isCondition(edge); })),
          influential_(graph.backwardFrom(flow_.sinks, [this](const Edge& edge) { return influences(edge); })) {}

    void check() {
        checkAgainstSlangc(flow_, diagnostics_);
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const Node& node = graph_.nodes[id];
            if (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::NoDiff) checkNoDiff(id);
            if (node.isUnderNoDiff) continue;
            if (node.kind == NodeKind::Write) checkWrite(id);
            if (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Aggregate)
                checkConstruction(id, node.type);
            if (node.kind != NodeKind::Call || flow_.calleeAt(id).decl == nullptr) continue;
            if (flow_.calleeAt(id).isDifferentiable) {
                checkNoDiffParameters(id);
            } else {
                checkOpaqueCall(id);
            }
        }
    }

private:
    /// Whether the value goes on as a quantity. Conditions, indices and counts are meant to have no derivative, and
    /// so is what `detach` and `no_diff` cover.
    bool influences(const Edge& edge) const {
        const Node& to = graph_.nodes[edge.to];
        if (to.isUnderNoDiff || to.kind == NodeKind::Outside || graph_.isCondition(edge)) return false;
        const bool isFromInteger = isIntegral(graph_.nodes[edge.from].type);
        if (to.kind == NodeKind::Call)
            return reinterpretsBits(flow_.calleeAt(edge.to)) || (!flow_.calleeAt(edge.to).isDetach && !isFromInteger);
        if (to.kind != NodeKind::Operation) return true;
        if (to.expr->kind == ExprKind::Index && edge.operand != 0) return false;
        if (to.expr->kind == ExprKind::Conditional && edge.operand == 0) return false;
        return to.expr->kind == ExprKind::Field || isFromInteger == isIntegral(to.type);
    }

    /// Adds the way that the derivative took to `end`.
    void trace(Diagnostic& diagnostic, NodeId end) const {
        constexpr size_t mostSteps = 8;
        if (!flow_.active.has(end)) return;
        std::vector<NodeId> steps;
        for (NodeId id = end; flow_.active.via(id) != id; id = flow_.active.via(id)) {
            const Node& node = graph_.nodes[id];
            if (node.kind == NodeKind::Write && node.variable != nullptr && !node.variable->name.empty())
                steps.push_back(id);
        }
        const NodeId start = flow_.active.startOf(end);
        diagnostic.note(graph_.nodes[start].range, fmt::format("the derivative starts at '{}'", sourceName(start)));
        steps.resize(std::min(steps.size(), mostSteps));
        for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
            diagnostic.note(graph_.nodes[*step].range,
                            fmt::format("it passes through '{}'", nameOf(graph_, graph_.nodes[*step].variable)));
        }
    }

    std::string sourceName(NodeId source) const {
        const Node& node = graph_.nodes[source];
        return node.kind == NodeKind::Call ? displayName(flow_.calleeAt(source).decl) : nameOf(graph_, node.variable);
    }

    std::optional<Edge> firstInput(NodeId node, const Reach& reach) const {
        for (const Edge& edge : graph_.inputsOf(node)) {
            if (reach.has(edge.from)) return edge;
        }
        return std::nullopt;
    }

    NodeId resultOf(NodeId call) const { return graph_.usesOf(call).back().to; }

    void checkWrite(NodeId id) {
        const Node& node = graph_.nodes[id];
        const NodeId value = graph_.inputsOf(id)[0].from;
        if (graph_.nodes[value].kind == NodeKind::Output) {
            const Edge& edge = graph_.inputsOf(value)[0];
            const Callee& callee = flow_.calleeAt(edge.from);
            const bool isWrittenParameter = callee.parameters[edge.operand].decl != nullptr;
            if (!callee.isDifferentiable || isBuiltin(callee.decl) || !isWrittenParameter || !flow_.canCarry(value))
                return;
            if (!flow_.obstacleAt(id).empty())
                diagnostics_.report(node.expr->range, diag::argumentLosesDerivative, displayName(callee.decl));
        } else if (loud_.has(value) && !graph_.nodes[value].isUnderNoDiff) {
            const std::string obstacle = flow_.obstacleAt(id);
            if (!obstacle.empty())
                trace(diagnostics_.report(node.expr->range, diag::storeLosesDerivative, obstacle), value);
        }
    }

    void checkConstruction(NodeId id, Type type) {
        if (!isRefTo(type, DeclKind::Struct) || isBuiltin(type->decl) || isClosure(type->decl) ||
            flow_.hasDerivative(type))
            return;
        const std::optional<Edge> input = firstInput(id, loud_);
        if (!input || !influential_.has(id)) return;
        Diagnostic& diagnostic = diagnostics_.report(graph_.nodes[id].range, diag::lostInStruct, toString(type));
        trace(diagnostic, input->from);
        diagnostic.note(type->decl->range, fmt::format("'{}' is declared here", type->decl->name));
    }

    /// slangc counts a call whose argument has a differentiable type and depends on an input in any way. The marks in
    /// the built-in library are our own, so there only a derivative that is really lost counts.
    std::optional<Edge> lostArgument(NodeId call) {
        const Callee& callee = flow_.calleeAt(call);
        if (const std::optional<Edge> input = firstInput(call, loud_); input && takesDerivative(callee, *input))
            return input;
        if (isBuiltin(callee.decl)) return std::nullopt;
        for (const Edge& edge : graph_.inputsOf(call)) {
            if (varying_.has(edge.from) && takesDerivative(callee, edge)) return edge;
        }
        return std::nullopt;
    }

    bool takesDerivative(const Callee& callee, const Edge& edge) {
        return edge.operand < callee.parameters.size() && !callee.parameters[edge.operand].isNoDiff &&
               flow_.hasDerivative(callee.parameters[edge.operand].type);
    }

    void checkOpaqueCall(NodeId id) {
        const Node& node = graph_.nodes[id];
        const Callee& callee = flow_.calleeAt(id);
        const std::optional<Edge> lost = lostArgument(id);
        const bool isResultUseful = flow_.useful.has(resultOf(id));
        if (reinterpretsBits(callee) && !isResultUseful) {
            if (!lost || !isIntegral(node.expr->type) || !influential_.has(id)) return;
            return trace(diagnostics_.report(node.range, diag::lostInBits, callee.decl->name), lost->from);
        }
        if (lost && isResultUseful) return reportOpaqueCall(id, *lost);
        if (callee.decl->kind == DeclKind::Constructor) checkConstruction(id, node.expr->type);
        if (isBuiltin(callee.decl)) return;

        bool isUsed = isResultUseful;
        for (const Edge& use : graph_.usesOf(id)) {
            const Node& output = graph_.nodes[use.to];
            if (output.kind != NodeKind::Output || !flow_.useful.has(use.to)) continue;
            isUsed = true;
            if (!lost || !loud_.has(lost->from)) continue;
            const Name name = callee.parameters[use.operand].name;
            return trace(diagnostics_.report(node.range, diag::lostInOutArgument, displayName(callee.decl),
                                             name.empty() ? "this" : name.text()),
                         lost->from);
        }
        if (isUsed && callee.decl->unit == &callee.decl->module->unit)
            summary_.opaqueCalls.push_back({callee.decl, node.range});
    }

    void reportOpaqueCall(NodeId id, const Edge& lost) {
        const Callee& callee = flow_.calleeAt(id);
        const char* lacking =
            callee.differentiability == Differentiability::Forward ? "backward-differentiable" : "differentiable";
        const char* remedy = isBuiltin(callee.decl) ? "" : "add '[Differentiable]' to it, or ";
        Diagnostic& diagnostic = diagnostics_.report(graph_.nodes[id].range, diag::callLosesDerivative,
                                                     displayName(callee.decl), lacking, remedy);
        trace(diagnostic, lost.from);
        if (!isBuiltin(callee.decl))
            diagnostic.note(callee.decl->range, fmt::format("'{}' is declared here", displayName(callee.decl)));
    }

    /// A `no_diff` parameter is its author's choice, so it counts only when the input has no other way out.
    void checkNoDiffParameters(NodeId id) {
        const Callee& callee = flow_.calleeAt(id);
        if (isBuiltin(callee.decl) || !flow_.useful.has(id)) return;
        // Beside a texture or a tensor, it is the position to read at.
        const auto isHandle = [this](const SignatureParameter& parameter) {
            const Type type = withoutNoDiff(parameter.type);
            return isRefTo(type, DeclKind::Struct) && isBuiltin(type->decl) && !isIntegral(type) &&
                   !is(type, BuiltinType::Array) && !flow_.hasDerivative(type);
        };
        if (std::any_of(callee.parameters.begin(), callee.parameters.end(), isHandle)) return;
        for (const Edge& edge : graph_.inputsOf(id)) {
            if (!loud_.has(edge.from) || flow_.passes(edge) || edge.operand >= callee.parameters.size()) continue;
            const NodeId source = flow_.active.startOf(edge.from);
            const Decl* parameter = callee.parameters[edge.operand].decl;
            if (parameter == nullptr || flow_.useful.has(source) || graph_.nodes[source].kind != NodeKind::Parameter)
                continue;
            Diagnostic& diagnostic = diagnostics_.report(graph_.nodes[edge.from].range, diag::lostInParameter,
                                                         sourceName(source), parameter->name, displayName(callee.decl));
            trace(diagnostic, edge.from);
            diagnostic.note(parameter->range, "it ends at this parameter");
        }
    }

    void checkNoDiff(NodeId id) {
        const NodeId result = graph_.inputsOf(id)[0].from;
        if (graph_.nodes[result].kind != NodeKind::Result || !flow_.active.has(id) || !flow_.useful.has(id)) return;
        const Callee& callee = flow_.calleeAt(graph_.inputsOf(result)[0].from);
        trace(diagnostics_.report(graph_.nodes[id].range, diag::noDiffPassesDerivative, displayName(callee.decl)),
              result);
    }

    const ValueGraph& graph_;
    DerivativeFlow flow_;
    BodySummary& summary_;
    Diagnostics& diagnostics_;
    /// Active, and not by way of a `no_diff`.
    Reach loud_;
    /// Computed from a source in any way.
    Reach varying_;
    /// A sink depends on it as a quantity, with or without a derivative.
    Reach influential_;
};

}  // namespace

void checkDerivatives(const ValueGraph& graph, BodySummary& summary, Diagnostics& diagnostics) {
    LostDerivatives(graph, summary, diagnostics).check();
}

}  // namespace slanglens::sema::flow
