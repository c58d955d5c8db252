// Written derivatives that leave a gradient out, or that never run.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "base/diagnostics/miscompiled.h"
#include "base/hash.h"
#include "sema/differentiation.h"
#include "sema/flow/checks.h"
#include "sema/flow/quantity.h"
#include "sema/flow/rule_finder.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// The index of the primal's operand that the rule's `pair` stands for. Pairs come in order.
std::optional<size_t> operandFor(const RuleLink& link, const Decl* pair) {
    size_t earlier = 0;
    for (Decl* parameter : parametersOf(link.rule).first(pair->index))
        earlier += is(typeOf(parameter), BuiltinType::DifferentialPair) ? 1 : 0;
    const std::vector<SignatureParameter> operands = operandsOf(selfRef(link.primal));
    for (size_t index = 0; index < operands.size(); ++index) {
        const SignatureParameter& operand = operands[index];
        const bool isPaired = !operand.isNoDiff && differentialOf(link.primal, operand.type) != nullptr &&
                              (link.kind == RuleKind::Forward || operand.direction != Direction::Out);
        if (isPaired && earlier-- == 0) return index;
    }
    return std::nullopt;
}

bool isInOut(const RuleLink& link, size_t operand) {
    return operandsOf(selfRef(link.primal))[operand].direction == Direction::InOut;
}

/// Whether that operand can affect the primal's outputs. The gradient of an `inout` that is left alone passes through.
bool matters(const RuleLink& link, const Decl* pair) {
    const std::optional<size_t> operand = operandFor(link, pair);
    return !operand ||
           (!(link.kind == RuleKind::Backward && isInOut(link, *operand)) && followsOperand(link.primal, *operand));
}

/// Whether the read takes only the value of a pair: `x.p` or `x.getPrimal()`.
bool readsOnlyValue(const ValueGraph& graph, NodeId read) {
    const std::span<const Edge> uses = graph.usesOf(read);
    return std::all_of(uses.begin(), uses.end(), [&](const Edge& use) {
        const Expr* user = graph.nodes[use.to].expr;
        const Decl* member = user != nullptr && user->term != nullptr ? user->term->decl : nullptr;
        return member != nullptr && use.operand == 0 && member->role == FunctionRole::PairPrimal;
    });
}

/// Whether it makes a pair whose derivative is computed from its pairs. A rule that gives zero or a number from a
/// buffer, or that hands one derivative straight through, is no chain rule and does not mean to be one.
bool computesDerivative(const ValueGraph& graph, const std::vector<NodeId>& pairs) {
    const Reach fromPairs = graph.forwardFrom(pairs, [&](const Edge& edge) { return !graph.isCondition(edge); });
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        const bool isCall = node.kind == NodeKind::Call && node.expr->kind == ExprKind::Call;
        if (!isCall || !is(node.expr->type, BuiltinType::DifferentialPair) || node.expr->operands.size() != 2) continue;
        const Expr* derivative = node.expr->operands[1];
        if (derivative->term != nullptr && derivative->term->decl != nullptr &&
            derivative->term->decl->role == FunctionRole::PairDifferential)
            continue;
        bool varies = false;
        for (const Edge& input : graph.inputsOf(id)) varies |= input.operand == 1 && fromPairs.has(input.from);
        if (varies) return true;
    }
    return false;
}

}  // namespace

std::vector<Decl*> unwrittenPairsOf(const ValueGraph& graph) {
    std::vector<Decl*> pairs;
    for (const ValueGraph::Parameter& parameter : graph.parameters) {
        const bool isPair = parameter.signature.direction == Direction::InOut &&
                            is(parameter.signature.type, BuiltinType::DifferentialPair);
        if (isPair && parameter.signature.decl != nullptr) pairs.push_back(graph.nodes[parameter.node].variable);
    }
    if (pairs.empty() || graph.isApproximate) return {};
    const size_t count = pairs.size();
    bool hasEffects = false;
    bool computes = false;
    for (const Node& node : graph.nodes) {
        if (node.kind == NodeKind::Write) std::erase(pairs, node.variable);
        hasEffects = hasEffects || (node.kind == NodeKind::Write && node.variable == nullptr) ||
                     (node.kind == NodeKind::Result && is(node.type, BuiltinType::Void));
        computes = computes || node.kind == NodeKind::Write;
    }
    // A rule that is empty, or that only stores gradients elsewhere, means to leave its pairs alone.
    return pairs.size() < count || (computes && !hasEffects) ? pairs : std::vector<Decl*>();
}

std::vector<BodySummary::Call> readPairsOf(const ValueGraph& graph) {
    std::vector<BodySummary::Call> reads;
    for (const auto& [signature, parameter] : graph.parameters) {
        if (signature.direction != Direction::InOut || signature.decl == nullptr ||
            !is(signature.type, BuiltinType::DifferentialPair))
            continue;
        for (const Edge& read : graph.usesOf(parameter)) {
            const std::span<const Edge> uses = graph.usesOf(read.to);
            const Expr* user =
                graph.nodes[read.to].kind == NodeKind::Read && !uses.empty() ? graph.nodes[uses[0].to].expr : nullptr;
            const Decl* member = user != nullptr && user->term != nullptr ? user->term->decl : nullptr;
            if (member == nullptr || member->role != FunctionRole::PairDifferential) continue;
            reads.push_back({graph.nodes[parameter].variable, user->range});
            break;
        }
    }
    return reads;
}

std::vector<Decl*> unreadDerivativesOf(const ValueGraph& graph) {
    std::vector<NodeId> pairs;
    for (const ValueGraph::Parameter& parameter : graph.parameters) {
        if (is(parameter.signature.type, BuiltinType::DifferentialPair)) pairs.push_back(parameter.node);
    }
    if (pairs.empty() || graph.isApproximate || !computesDerivative(graph, pairs)) return {};
    std::vector<Decl*> unread;
    for (const ValueGraph::Parameter& parameter : graph.parameters) {
        if (parameter.signature.decl != nullptr && parameter.signature.direction == Direction::In)
            unread.push_back(parameter.signature.decl);
    }
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.kind == NodeKind::Read &&
            (!is(node.type, BuiltinType::DifferentialPair) || !readsOnlyValue(graph, id)))
            std::erase(unread, node.variable);
    }
    return unread;
}

void checkWrittenRules(Module& module, Diagnostics& diagnostics) {
    for (const RuleLink& link : ruleLinksOf(&module)) {
        const bool isOwn = link.kind != RuleKind::PrimalSubstitute && link.rule->module == &module;
        const BodySummary* summary = isOwn ? summaryOf(link.rule) : nullptr;
        if (summary == nullptr) continue;
        const auto warn = [&](const Decl* parameter, const DiagnosticKind& kind, const char* part) {
            diagnostics.report(parameter->range, kind, displayName(link.primal), parameter->name.str() + part)
                .note(link.primal->range, "the function that it is for");
        };
        const bool isBackward = link.kind == RuleKind::Backward;
        for (const Decl* pair : summary->unwrittenPairs) {
            if (isBackward && matters(link, pair)) warn(pair, diag::ruleSkipsParameter, "");
        }
        for (const auto& [pair, range] : summary->readPairs) {
            const std::optional<size_t> operand = isBackward ? operandFor(link, pair) : std::nullopt;
            if (operand && !isInOut(link, *operand))
                diagnostics.report(range, diag::slangcLeavesPairUnset, pair->name, displayName(link.primal));
        }
        for (Decl* parameter : summary->unreadDerivatives) {
            const Signature primal = signatureOf(selfRef(link.primal));
            const bool isAdjoint = parameter == parametersOf(link.rule).back() && !primal.isResultNoDiff &&
                                   differentialOf(link.primal, primal.result) != nullptr;
            if (isBackward && isAdjoint) warn(parameter, diag::ruleIgnoresDerivative, "");
            if (!isBackward && is(typeOf(parameter), BuiltinType::DifferentialPair) && matters(link, parameter))
                warn(parameter, diag::ruleIgnoresDerivative, ".d");
        }
    }
}

void checkOpaqueCalls(Module& module, const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics) {
    RuleFinder finder(module);
    for (const BodySummary* summary : summaries) {
        for (const BodySummary::Call& call : summary->opaqueCalls) {
            const std::vector<BodySummary::Call> path = finder.pathFrom(call.callee);
            if (path.empty()) continue;
            Diagnostic& diagnostic = diagnostics.report(call.range, diag::ruleNeverRuns, displayName(call.callee),
                                                        displayName(path.back().callee));
            for (const BodySummary::Call& step : path)
                diagnostic.note(step.range, fmt::format("it calls '{}'", displayName(step.callee)));
        }
    }
}

}  // namespace slanglens::sema::flow
