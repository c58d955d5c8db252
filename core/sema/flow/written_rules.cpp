// Written derivatives that leave a gradient out, or that never run.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "base/hash.h"
#include "sema/differentiation.h"
#include "sema/flow/checks.h"
#include "sema/flow/rule_finder.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool isUsedIn(Decl* function, size_t parameterIndex) {
    const Body* body = bodyOf(function);
    if (body == nullptr) return true;
    bool isUsed = false;
    forEachExpr(body->root, [&](const Expr& expr) {
        isUsed = isUsed || (expr.kind == ExprKind::Local && expr.decl == parametersOf(function)[parameterIndex]);
    });
    return isUsed;
}

/// Whether the primal's parameter that `pair` stands for can affect the result, as far as their names tell.
bool matters(Decl* primal, const Decl* pair) {
    for (const Decl* parameter : parametersOf(primal)) {
        if (parameter->name == pair->name) return isUsedIn(primal, parameter->index);
    }
    return true;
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

void checkForwardCall(Decl* site, const Expr& call, Diagnostics& diagnostics) {
    const DeclRef primal = (*call.term)[0];
    if (primal->kind != TermKind::Ref || isBuiltin(primal->decl)) return;
    for (const char* name :
         {"Differentiable", "ForwardDifferentiable", "BackwardDifferentiable", "TreatAsDifferentiable"}) {
        if (primal->decl->attribute(name) != nullptr) return;
    }
    const DeclRef backward = writtenRuleOf(site->module, primal, RuleKind::Backward);
    if (backward == nullptr || writtenRuleOf(site->module, primal, RuleKind::Forward) != nullptr ||
        writtenRuleOf(site->module, primal, RuleKind::PrimalSubstitute) != nullptr)
        return;
    diagnostics.report(call.range, diag::forwardOfBackwardRule, displayName(primal->decl))
        .note(backward->decl->range, "its backward derivative");
}

void checkWrittenRules(Module& module, Diagnostics& diagnostics) {
    for (const RuleLink& link : ruleLinksOf(&module)) {
        const bool isOwn = link.kind == RuleKind::Backward && link.rule->module == &module;
        const BodySummary* summary = isOwn ? summaryOf(link.rule) : nullptr;
        if (summary == nullptr) continue;
        for (const Decl* pair : summary->unwrittenPairs) {
            if (!matters(link.primal, pair)) continue;
            diagnostics.report(pair->range, diag::ruleSkipsParameter, displayName(link.primal), pair->name)
                .note(link.primal->range, "the function that it is for");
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
