#include "sema/flow/summary.h"

#include "base/hash.h"
#include "sema/flow/checks.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/late_guards.h"
#include "sema/flow/places.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/slangc_faults.h"
#include "sema/flow/walk.h"
#include "sema/whole_comparisons.h"

namespace slanglens::sema::flow {
namespace {

void noteDerivativeCall(const Expr& call, BodySummary& summary) {
    Decl* primal = calleeOf(call);
    if (call.term->kind == TermKind::Ref || primal == nullptr || primal->unit != &primal->module->unit) return;
    const Term* innermost = call.term;
    while ((*innermost)[0]->kind != TermKind::Ref) innermost = (*innermost)[0];
    if (innermost->kind == TermKind::Forward) summary.forwardCalls.push_back({primal, call.range});
    if (innermost != call.term && innermost->kind == TermKind::Forward)
        summary.secondOrderCalls.push_back({primal, call.range});
    if (call.term->kind == TermKind::Backward) summary.backwardCalls.push_back({primal, call.range});
}

/// Notes the body's calls, and whether it has an error that was reported elsewhere.
void scan(const Body& body, BodySummary& summary, HashSet<Decl*>& seen) {
    const auto addCall = [&](Decl* callee, SourceRange range) {
        const bool isLocal = callee == nullptr || callee->unit != &callee->module->unit;
        if (!isLocal && seen.insert(callee).second) summary.calls.push_back({callee, range});
    };
    forEachExpr(body.root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::Error || expr.type == nullptr || expr.type->hasError ||
            (expr.term != nullptr && expr.term->hasError)) {
            summary.hasErrors = true;
            return;
        }
        if (!summary.sideEffect.valid() && hasSideEffect(expr)) summary.sideEffect = expr.range;
        if (expr.kind == ExprKind::Binary) checkDivision(body, expr, body.unit->diagnostics);
        if (expr.kind == ExprKind::Call || expr.kind == ExprKind::Erase)
            checkPassedLambdas(expr, body.function, body.unit->diagnostics);
        if (expr.kind == ExprKind::Call) {
            checkDerivativeOperator(expr, body.function, body.unit->diagnostics);
            addCall(calleeOf(expr), expr.range);
            noteDerivativeCall(expr, summary);
        } else if (expr.kind == ExprKind::Storage) {
            for (const char* which : {"get", "set", "ref"}) addCall(accessorOf(calleeOf(expr), which), expr.range);
        }
    });
}

void checkFlow(const Body& body, BodySummary& summary, Diagnostics& diagnostics) {
    const ValueGraph graph(body);
    checkUnreachable(body, diagnostics);
    checkWholeComparisons(body, diagnostics);
    checkReturns(graph, diagnostics);
    checkInitialization(graph, diagnostics);
    noteUnsetGlobals(graph, summary);
    checkConstantArguments(graph, diagnostics);
    checkPlaces(body, diagnostics);
    warnOfSlangcFaults(body, diagnostics);
    if (body.summary == &summary) {
        summary.unwrittenPairs = unwrittenPairsOf(graph);
        summary.readPairs = readPairsOf(graph);
        summary.unreadDerivatives = unreadDerivativesOf(graph);
    }
    checkPlainThis(graph, diagnostics);
    checkNoDiffResult(body, diagnostics);
    if (!asksForDerivative(body.function)) return;
    checkLoopBounds(graph, body, diagnostics);
    checkDerivatives(graph, summary, diagnostics);
    warnOfLateGuards(graph, diagnostics);
}

}  // namespace

const BodySummary* summaryOf(Decl* function) {
    Body* body = bodyOf(function);
    if (body == nullptr || body->summary != nullptr) return body != nullptr ? body->summary : nullptr;
    BodySummary& summary = *(body->summary = body->unit->arena.make<BodySummary>());
    std::vector<const Body*> bodies{body};
    for (const Decl* nested : body->nested) bodies.push_back(nested->body);
    HashSet<Decl*> seen;
    for (const Body* each : bodies) scan(*each, summary, seen);
    summary.hasErrors = summary.hasErrors || body->unit->diagnostics.hasErrors();
    if (summary.hasErrors || function->isSynthesized) return &summary;
    summary.capabilityUses = capabilityUsesOf(*body);
    for (const CapabilityUse& use : summary.capabilityUses) {
        if (use.set != nullptr) summary.ownPlaces = summary.ownPlaces & use.set->places();
        if (!use.cases.empty()) summary.ownPlaces = {};
    }
    for (const Body* each : bodies) checkFlow(*each, summary, body->unit->diagnostics);
    return &summary;
}

}  // namespace slanglens::sema::flow
