// Where a derivative ends: the errors that slangc also gives, and warnings where it says nothing.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "sema/decls/rules.h"
#include "sema/flow/checks.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/quantity.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/slangc_view.h"
#include "sema/flow/tensors.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

using Callee = DerivativeFlow::Callee;

Type withoutArrays(Type type) {
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    return type;
}

/// A tuple with no derivative, or a struct of the user's that could have been `IDifferentiable`.
bool isPlainStruct(DerivativeFlow& flow, Type type) {
    type = withoutArrays(type);
    return isRefTo(type, DeclKind::Struct) && (!isInLibrary(type->decl) || is(type, BuiltinType::Tuple)) &&
           !isClosure(type->decl) && !flow.hasDerivative(type);
}

const DiagnosticKind& lossIn(Type type) {
    return is(type, BuiltinType::Tuple) ? diag::lostInTuple : diag::lostInStruct;
}

void noteDeclaration(Diagnostic& diagnostic, Type type) {
    if (!isInLibrary(type->decl))
        diagnostic.note(type->decl->range, fmt::format("'{}' is declared here", type->decl->name));
}

class LostDerivatives {
public:
    LostDerivatives(const ValueGraph& graph, BodySummary& summary, Diagnostics& diagnostics)
        : graph_(graph),
          flow_(graph),
          slangc_(flow_),
          summary_(summary),
          diagnostics_(diagnostics),
          loud_(graph.forwardFrom(
              flow_.sources,
              [this](const Edge& edge) { return flow_.passes(edge) && !graph_.nodes[edge.to].isUnderNoDiff; })),
          smooth_(graph.forwardFrom(flow_.sources, [this](const Edge& edge) { return keepsSlope(edge); })),
          influential_(
              graph.backwardFrom(flow_.sinks, [this](const Edge& edge) { return passesQuantity(flow_, edge); })) {}

    void check() {
        // Beside a written rule the body loses nothing, but slangc's errors hold.
        const bool warns = isDifferentiatedFromBody(graph_.function);
        if (warns) checkAgainstSlangc(flow_, diagnostics_);
        if (warns) checkMiscompiles(flow_, summary_, diagnostics_);
        if (warns) checkPlainTensors(flow_, diagnostics_);
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const Node& node = graph_.nodes[id];
            const bool isRefused = (node.kind == NodeKind::Write && refusesWrite(id)) ||
                                   (node.kind == NodeKind::Call && refusesCall(id, warns));
            if (warns && !isRefused) checkLosses(id);
        }
    }

private:
    void checkLosses(NodeId id) {
        const Node& node = graph_.nodes[id];
        if (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::NoDiff) checkNoDiff(id);
        if (node.isUnderNoDiff) return;
        if (node.kind == NodeKind::Write) checkWrite(id);
        if (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Aggregate)
            checkConstruction(id, node.type);
        if (node.kind == NodeKind::Operation || node.kind == NodeKind::Call) checkNoDiffFields(id);
        if (node.kind != NodeKind::Call || flow_.calleeAt(id).decl == nullptr) return;
        if (flow_.calleeAt(id).isDifferentiable) {
            checkDifferentiableCall(id);
        } else {
            checkOpaqueCall(id);
        }
    }

    bool keepsSlope(const Edge& edge) const {
        const Node& to = graph_.nodes[edge.to];
        return flow_.passes(edge) && !to.isUnderNoDiff &&
               (to.kind != NodeKind::Call || !isStepFunction(flow_.calleeAt(edge.to)));
    }

    /// A warning about the operand of a call, which holds if the callee uses that.
    template <typename... Arguments>
    BodySummary::Suspicion& suspect(const Edge& operand, SourceRange range, const DiagnosticKind& kind,
                                    const Arguments&... arguments) {
        Diagnostics one;
        trace(one.report(range, kind, arguments...), operand.from);
        summary_.suspicions.push_back({one.items().front(), {}});
        Decl* callee = flow_.calleeAt(operand.to).decl;
        // A local function dies with this body, and has no summary of its own.
        if (callee->unit == &callee->module->unit)
            summary_.suspicions.back().uses.emplace_back(callee, operand.operand);
        return summary_.suspicions.back();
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
                            fmt::format("it passes through '{}'", graph_.nameOf(graph_.nodes[*step].variable)));
        }
    }

    std::string sourceName(NodeId source) const {
        const Node& node = graph_.nodes[source];
        return node.kind == NodeKind::Call ? displayName(flow_.calleeAt(source).decl) : graph_.nameOf(node.variable);
    }

    std::optional<Edge> firstInput(NodeId node, const Reach& reach) const {
        for (const Edge& edge : graph_.inputsOf(node)) {
            if (reach.has(edge.from)) return edge;
        }
        return std::nullopt;
    }

    NodeId resultOf(NodeId call) const { return graph_.usesOf(call).back().to; }

    bool refusesWrite(NodeId id) {
        const Node& node = graph_.nodes[id];
        const NodeId value = graph_.inputsOf(id)[0].from;
        if (graph_.nodes[value].kind == NodeKind::Output) {
            const NodeId call = graph_.inputsOf(value)[0].from;
            if (!slangc_.differentiates(call) || !flow_.canCarry(value) || flow_.obstacleAt(id).empty()) return false;
            diagnostics_.report(node.expr->range, diag::argumentLosesDerivative,
                                displayName(flow_.calleeAt(call).decl));
            return true;
        }
        const bool isSwizzled =
            node.expr != nullptr && node.expr->kind == ExprKind::Swizzle && node.expr->indices.size() > 1;
        const std::string obstacle = slangc_.carries(value) && !isSwizzled ? flow_.obstacleAt(id) : "";
        if (!obstacle.empty())
            trace(diagnostics_.report(node.expr->range, diag::storeLosesDerivative, obstacle), value);
        return !obstacle.empty();
    }

    /// Where only we can make the derivative, and it is needed, another warning says so.
    bool refusesCall(NodeId id, bool isWarnedOf) {
        const Callee& callee = flow_.calleeAt(id);
        if (graph_.nodes[id].isUnderNoDiff || callee.decl == nullptr) return false;
        const std::optional<size_t> operand = slangc_.refusedOperand(id);
        if (!operand || (isWarnedOf && callee.isDifferentiable && flow_.active.has(id) && flow_.useful.has(id)))
            return false;
        const bool isOnlyForward = !callee.isDifferentiable && callee.differentiability == Differentiability::Forward;
        const bool isUsers = !isInLibrary(callee.decl) && !callee.isDifferentiable;
        Diagnostic& diagnostic =
            diagnostics_.report(graph_.nodes[id].range, diag::callLosesDerivative, displayName(callee.decl),
                                isOnlyForward             ? "backward-differentiable"
                                : callee.isDifferentiable ? "differentiable in slangc"
                                                          : "differentiable",
                                isUsers ? "add '[Differentiable]' to it, or " : "");
        if (const std::optional<Edge> lost = lostArgument(id)) {
            trace(diagnostic, lost->from);
        } else {
            diagnostic.note(graph_.nodes[id].expr->operands[*operand]->range,
                            "any argument of a differentiable type counts, unless it is a scalar literal");
        }
        if (isUsers)
            diagnostic.note(callee.decl->range, fmt::format("'{}' is declared here", displayName(callee.decl)));
        return true;
    }

    void checkWrite(NodeId id) {
        const NodeId value = graph_.inputsOf(id)[0].from;
        if (!smooth_.has(value) || graph_.nodes[value].kind == NodeKind::Output) return;
        if (const std::string obstacle = flow_.obstacleAt(id); !obstacle.empty())
            reportEnd(graph_.nodes[id].expr->range, value, obstacle + " cannot hold it");
    }

    void reportEnd(SourceRange range, NodeId value, const std::string& reason) {
        trace(diagnostics_.report(range, diag::lostInCall, sourceName(smooth_.startOf(value)), reason), value);
    }

    void checkConstruction(NodeId id, Type type) {
        if (!isRefTo(type, DeclKind::Struct) || !isPlainStruct(flow_, type)) return;
        const std::optional<Edge> input = firstInput(id, smooth_);
        if (!input || !influential_.has(id)) return;
        Diagnostic& diagnostic = diagnostics_.report(graph_.nodes[id].range, lossIn(type), toString(type));
        trace(diagnostic, input->from);
        noteDeclaration(diagnostic, type);
    }

    std::optional<Edge> lostArgument(NodeId call) {
        for (const Edge& edge : graph_.inputsOf(call)) {
            if (loud_.has(edge.from) && takesDerivative(flow_.calleeAt(call), edge)) return edge;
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
        if (lost && isResultUseful && smooth_.has(lost->from))
            return reportEnd(node.range, lost->from,
                             fmt::format("'{}' is not differentiable", displayName(callee.decl)));
        if (callee.decl->kind == DeclKind::Constructor) checkConstruction(id, node.expr->type);
        if (isInLibrary(callee.decl)) return;
        if (callee.decl->kind != DeclKind::Constructor) checkPlainResult(id);
        if (lost && smooth_.has(lost->from) && isIntegral(node.expr->type)) checkPacking(*lost);

        // A helper with no result matters if it is given a derivative to store, or a tensor to take one from.
        const bool isStatement = is(node.expr->type, BuiltinType::Void);
        const auto isTensor = [](const SignatureParameter& parameter) {
            return is(parameter.type, KnownType::DiffTensorView);
        };
        const bool movesTensors = std::count_if(callee.parameters.begin(), callee.parameters.end(), isTensor) > 1;
        bool isUsed = isResultUseful || (isStatement && (firstInput(id, smooth_) || movesTensors)) ||
                      (isPlainStruct(flow_, node.expr->type) && influential_.has(resultOf(id)));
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

    void checkPlainResult(NodeId id) {
        const Node& node = graph_.nodes[id];
        const Type type = withoutArrays(node.expr->type);
        if (!isPlainStruct(flow_, type) || !influential_.has(resultOf(id))) return;
        for (const Edge& edge : graph_.inputsOf(id)) {
            if (smooth_.has(edge.from))
                noteDeclaration(suspect(edge, node.range, lossIn(type), toString(type)).warning, type);
        }
    }

    /// One helper takes the value to its bits, and `asfloat` or another helper brings it back.
    void checkPacking(const Edge& operand) {
        const auto takesBits = [this](const Edge& edge) {
            const Node& to = graph_.nodes[edge.to];
            const Decl* callee = to.kind == NodeKind::Call ? flow_.calleeAt(edge.to).decl : nullptr;
            return callee != nullptr && !to.isUnderNoDiff && !isInLibrary(callee) &&
                   callee->unit == &callee->module->unit && !isRequirement(callee) &&
                   isIntegral(graph_.nodes[edge.from].type);
        };
        const Reach back = graph_.backwardFrom(
            flow_.sinks, [&](const Edge& edge) { return passesQuantity(flow_, edge) || takesBits(edge); });
        const NodeId result = resultOf(operand.to);
        if (!back.has(result) || isRequirement(flow_.calleeAt(operand.to).decl)) return;
        BodySummary::Suspicion& suspicion = suspect(operand, graph_.nodes[operand.to].range, diag::lostInBits,
                                                    displayName(flow_.calleeAt(operand.to).decl));
        for (NodeId id = result; back.via(id) != id; id = back.via(id)) {
            for (const Edge& use : graph_.usesOf(id)) {
                if (use.to == back.via(id) && takesBits(use))
                    suspicion.uses.emplace_back(flow_.calleeAt(use.to).decl, use.operand);
            }
        }
    }

    /// Whether the call is the only way from the operand's source to the outputs. `no_diff` and the like are their
    /// author's choice, so they count only then.
    bool isOnlyWay(const Edge& operand) const {
        const NodeId source = smooth_.startOf(operand.from);
        const Reach others = graph_.forwardFrom({source}, [&](const Edge& edge) {
            const Decl* callee = graph_.nodes[edge.to].kind == NodeKind::Call ? flow_.calleeAt(edge.to).decl : nullptr;
            return flow_.passes(edge) && (callee == nullptr || !isDeclaredZero(callee)) &&
                   graph_.noDiffFieldAt(edge) == nullptr;
        });
        return std::none_of(flow_.sinks.begin(), flow_.sinks.end(), [&](NodeId sink) { return others.has(sink); });
    }

    void checkNoDiffFields(NodeId id) {
        for (const Edge& edge : graph_.inputsOf(id)) {
            const Decl* field = smooth_.has(edge.from) ? graph_.noDiffFieldAt(edge) : nullptr;
            bool isRead = false;
            for (NodeId other = id; field != nullptr && other < graph_.nodes.size(); ++other) {
                const Node& read = graph_.nodes[other];
                isRead |= read.kind == NodeKind::Operation && read.expr->kind == ExprKind::Field &&
                          read.expr->term->decl == field && influential_.has(other);
            }
            if (!isRead || !flow_.hasDerivative(graph_.nodes[id].expr->type) || !isOnlyWay(edge)) continue;
            reportEnd(graph_.nodes[edge.from].range, edge.from,
                      fmt::format("the field '{}' is 'no_diff'", field->name));
        }
    }

    static bool isDeclaredZero(const Decl* callee) {
        return !isInLibrary(callee) && callee->has(AttributeKind::TreatAsDifferentiable) && !isRequirement(callee);
    }

    void checkDifferentiableCall(NodeId id) {
        const Callee& callee = flow_.calleeAt(id);
        const Type result = graph_.nodes[id].expr->type;
        if (isInLibrary(callee.decl) && is(result, BuiltinType::Tuple)) checkConstruction(id, result);
        if (isInLibrary(callee.decl) || callee.decl->isSynthesized) return;
        checkPlainResult(id);
        if (!influential_.has(id) || isPlainStruct(flow_, result)) return;
        // Beside a texture or a tensor, an operand with no derivative is the position to read at.
        const auto isHandle = [this](const SignatureParameter& parameter) {
            const Type type = withoutNoDiff(parameter.type);
            return isRefTo(type, DeclKind::Struct) && isInLibrary(type->decl) && !isIntegral(type) &&
                   !is(type, BuiltinType::Array) && !flow_.hasDerivative(type);
        };
        if (std::any_of(callee.parameters.begin(), callee.parameters.end(), isHandle)) return;
        for (const Edge& edge : graph_.inputsOf(id)) {
            if (smooth_.has(edge.from) && edge.operand < callee.parameters.size()) checkOperand(edge);
        }
    }

    void checkOperand(const Edge& edge) {
        const Callee& callee = flow_.calleeAt(edge.to);
        const SignatureParameter& parameter = callee.parameters[edge.operand];
        const std::string source = sourceName(smooth_.startOf(edge.from));
        const std::string name = displayName(callee.decl);
        const SourceRange call = graph_.nodes[edge.to].range;
        const auto endsAtCall = [&](const std::string& reason) {
            suspect(edge, call, diag::lostInCall, source, reason)
                .warning.note(callee.decl->range, fmt::format("'{}' is declared here", name));
        };
        // Such a call is a sink itself: the store of a tensor that is meant to have no gradient.
        const bool onlyStores = std::count(flow_.sinks.begin(), flow_.sinks.end(), edge.to) > 0;
        const Type declared = parameter.decl != nullptr ? typeOf(parameter.decl) : nullptr;
        if (!flow_.passes(edge) && declared != nullptr && declared->kind == TermKind::Parameter &&
            !isNoDiff(parameter.decl)) {
            endsAtCall(
                fmt::format("'{}' of '{}' is not constrained to be 'IDifferentiable'", toString(declared), name));
        } else if (!flow_.passes(edge) && parameter.decl != nullptr && isOnlyWay(edge)) {
            suspect(edge, graph_.nodes[edge.from].range, diag::lostInParameter, source, parameter.name, name)
                .warning.note(parameter.decl->range, "it ends at this parameter");
        } else if (!flow_.passes(edge)) {
            if (callee.decl->has(AttributeKind::NoDiffThis) && parameter.decl == nullptr && isOnlyWay(edge))
                endsAtCall(fmt::format("'{}' is '[NoDiffThis]'", name));
        } else if (isDeclaredZero(callee.decl) && !callee.hasRule && !onlyStores && isOnlyWay(edge)) {
            endsAtCall(fmt::format("'{}' is '[TreatAsDifferentiable]', which makes its derivative zero", name));
        } else if (callee.isResultNoDiff && influential_.has(resultOf(edge.to)) && isOnlyWay(edge)) {
            endsAtCall(fmt::format("the result of '{}' is 'no_diff'", name));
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
    SlangcView slangc_;
    BodySummary& summary_;
    Diagnostics& diagnostics_;
    /// Active, and not by way of a `no_diff`.
    Reach loud_;
    /// Loud, and not by way of a function such as `floor`.
    Reach smooth_;
    /// A sink depends on it as a quantity, with or without a derivative.
    Reach influential_;
};

}  // namespace

void checkDerivatives(const ValueGraph& graph, BodySummary& summary, Diagnostics& diagnostics) {
    LostDerivatives(graph, summary, diagnostics).check();
}

void checkPlainThis(const ValueGraph& graph, Diagnostics& diagnostics) {
    Decl* function = graph.function;
    const Type self = thisTypeOf(function);
    const auto has = [&](AttributeKind kind) { return hasAttribute(function, kind); };
    if (self == nullptr || !isMarkedDifferentiable(function) || has(AttributeKind::NoDiffThis) ||
        has(AttributeKind::TreatAsDifferentiable) || isClosure(function->parent) || !isRefTo(self, DeclKind::Struct) ||
        differentialOf(function, self) != nullptr)
        return;
    HashSet<const Decl*> reported;
    forEachExpr(bodyOf(function)->root, [&](const Expr& expr) {
        const bool isMember = expr.kind == ExprKind::Field ||
                              (expr.kind == ExprKind::Storage && expr.term->decl->kind == DeclKind::Property);
        if (isMember && !expr.operands.empty() && expr.operands[0]->kind == ExprKind::This &&
            differentialOf(function, expr.type) != nullptr && reported.insert(expr.term->decl).second)
            diagnostics.report(expr.range, diag::memberHasNoDerivative, expr.term->decl->name, toString(self));
    });
}

void confirmSuspicions(const BodySummary& summary, Diagnostics& diagnostics) {
    const Diagnostic* last = nullptr;
    for (const auto& [warning, uses] : summary.suspicions) {
        const auto isUsed = [](const auto& use) { return followsOperand(use.first, use.second); };
        // One call gets one warning, however many of its operands end there.
        const bool isRepeated = last != nullptr && last->range == warning.range;
        if (isRepeated || !std::all_of(uses.begin(), uses.end(), isUsed)) continue;
        diagnostics.add(warning);
        last = &warning;
    }
}

}  // namespace slanglens::sema::flow
