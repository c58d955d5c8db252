// What a call of `fwd_diff` or `bwd_diff` reaches that it does not treat as its author would expect.
#include <algorithm>
#include <array>
#include <functional>

#include "base/diagnostics/autodiff.h"
#include "base/diagnostics/flow.h"
#include "base/diagnostics/miscompiled.h"
#include "base/hash.h"
#include "sema/differentiation.h"
#include "sema/flow/checks.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/walk.h"

namespace slanglens::sema::flow {
namespace {

using Path = std::vector<BodySummary::Call>;
using Test = std::function<bool(Decl*)>;

/// Finds a chain of calls to a function that is wanted, through those that may be entered.
class CallSearch {
public:
    CallSearch(Test isWanted, Test mayEnter) : isWanted_(std::move(isWanted)), mayEnter_(std::move(mayEnter)) {}

    /// It starts with `call`, and is empty when there is none.
    Path from(BodySummary::Call call) {
        Path path;
        extend(path, call);
        return path;
    }

private:
    bool extend(Path& path, BodySummary::Call call) {
        constexpr size_t deepest = 64;
        if (isInLibrary(call.callee) || path.size() == deepest || !fruitless_.insert(call.callee).second) return false;
        path.push_back(call);
        bool isFound = isWanted_(call.callee);
        if (const BodySummary* summary = !isFound && mayEnter_(call.callee) ? summaryOf(call.callee) : nullptr) {
            isFound = std::any_of(summary->calls.begin(), summary->calls.end(),
                                  [&](BodySummary::Call inner) { return extend(path, inner); });
        }
        if (isFound)
            fruitless_.erase(call.callee);
        else
            path.pop_back();
        return isFound;
    }

    Test isWanted_;
    Test mayEnter_;
    /// With those that are being searched.
    HashSet<Decl*> fruitless_;
};

void noteSteps(Diagnostic& diagnostic, const Path& path) {
    for (size_t index = 1; index < path.size(); ++index)
        diagnostic.note(path[index].range, fmt::format("it calls '{}'", displayName(path[index].callee)));
}

/// Finds a function whose summary marks some place in it.
class MarkSearch {
public:
    MarkSearch(SourceRange BodySummary::* mark, const Test& mayEnter)
        : mark_(mark),
          search_(
              [mark, mayEnter](Decl* function) {
                  const BodySummary* summary = mayEnter(function) ? summaryOf(function) : nullptr;
                  return summary != nullptr && (summary->*mark).valid();
              },
              mayEnter) {}

    bool finds(BodySummary::Call call) { return !search_.from(call).empty(); }

    void report(BodySummary::Call call, const DiagnosticKind& kind, const char* what, Diagnostics& diagnostics) {
        const Path path = search_.from(call);
        if (path.empty()) return;
        Diagnostic& diagnostic = diagnostics.report(call.range, kind, displayName(call.callee));
        noteSteps(diagnostic, path);
        diagnostic.note(summaryOf(path.back().callee)->*mark_, what);
    }

private:
    SourceRange BodySummary::* mark_;
    CallSearch search_;
};

bool hasOnlyBackwardRule(Module& module, Decl* function) {
    const auto has = [&](RuleKind kind) { return writtenRuleOf(&module, selfRef(function), kind) != nullptr; };
    for (const AttributeKind kind : {AttributeKind::Differentiable, AttributeKind::ForwardDifferentiable,
                                     AttributeKind::BackwardDifferentiable, AttributeKind::TreatAsDifferentiable}) {
        if (hasAttribute(function, kind)) return false;
    }
    return has(RuleKind::Backward) && !has(RuleKind::Forward) && !has(RuleKind::PrimalSubstitute);
}

bool outlivesFunction(const Expr* place) {
    while (const Expr* whole = enclosingPlace(*place)) place = whole;
    if (place->kind == ExprKind::Storage) {
        // A differentiable setter, such as a tensor's, has a rule that says what happens.
        const DeclRef setter = accessorFor(*place, true);
        return setter != nullptr && isInLibrary(setter->decl) &&
               differentiabilityOf(nullptr, setter) == Differentiability::None;
    }
    return place->kind == ExprKind::Global || place->kind == ExprKind::Dereference || place->kind == ExprKind::Index;
}

}  // namespace

bool hasSideEffect(const Expr& expr) {
    if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Update) return outlivesFunction(expr.operands[0]);
    if (expr.kind != ExprKind::Call || expr.term->kind != TermKind::Ref || expr.operands.empty()) return false;
    const Decl* callee = expr.term->decl;
    if (!isInLibrary(callee)) return callee->has(AttributeKind::Mutating) && outlivesFunction(expr.operands[0]);
    return callee->role == FunctionRole::Atomic || callee->role == FunctionRole::BufferWrite;
}

void checkDerivativeCalls(Module& module, const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics) {
    const auto runsItsBody = [&](Decl* function) {
        return writtenRuleOf(&module, selfRef(function), RuleKind::Backward) == nullptr;
    };
    const auto isLinearized = [&](Decl* function) {
        return asksForDerivative(function) && writtenRuleOf(&module, selfRef(function), RuleKind::Forward) == nullptr;
    };
    MarkSearch effects(&BodySummary::sideEffect, runsItsBody);
    MarkSearch unsetTangents(&BodySummary::unsetTangent, isLinearized);
    MarkSearch mixedSizes(&BodySummary::mixedSizes, isLinearized);
    MarkSearch setters(&BodySummary::activeSetter,
                       [&](Decl* function) { return asksForDerivative(function) && runsItsBody(function); });
    MarkSearch obstacles(&BodySummary::secondOrderObstacle, isLinearized);
    CallSearch secondOrders(
        [&](Decl* function) {
            const BodySummary* summary = isLinearized(function) ? summaryOf(function) : nullptr;
            return summary != nullptr && std::ranges::any_of(summary->activeForwardCalls, [&](BodySummary::Call call) {
                       return obstacles.finds(call);
                   });
        },
        isLinearized);
    CallSearch backwardOnly([&](Decl* function) { return hasOnlyBackwardRule(module, function); },
                            isDifferentiatedFromBody);
    const auto checkSecondOrder = [&](BodySummary::Call outer) {
        const Path path = secondOrders.from(outer);
        for (const BodySummary::Call& inner : path.empty() ? Path() : summaryOf(path.back().callee)->activeForwardCalls)
            obstacles.report({inner.callee, outer.range}, diag::slangcLacksSecondOrder, "such a call", diagnostics);
    };
    for (const BodySummary* summary : summaries) {
        for (const BodySummary::Call& call : summary->secondOrderCalls)
            obstacles.report(call, diag::slangcLacksSecondOrder, "such a call", diagnostics);
        for (const BodySummary::Call& call : summary->backwardCalls) {
            effects.report(call, diag::slangcSkipsEffects, "the side effect", diagnostics);
            checkSecondOrder(call);
            // It takes a function in between, whose context must be kept.
            const BodySummary* outer = runsItsBody(call.callee) ? summaryOf(call.callee) : nullptr;
            if (outer == nullptr) continue;
            const auto inner = std::ranges::find_if(outer->calls, [&](auto each) { return setters.finds(each); });
            if (inner != outer->calls.end())
                setters.report({inner->callee, call.range}, diag::slangcMiscompilesSetter, "the write", diagnostics);
        }
        for (const BodySummary::Call& call : summary->forwardCalls) {
            unsetTangents.report(call, diag::slangcLeavesTangentUnset, "the local", diagnostics);
            mixedSizes.report(call, diag::slangcDropsSmallerType, "the second type", diagnostics);
            checkSecondOrder(call);
            const Path path = backwardOnly.from(call);
            if (path.empty()) continue;
            Decl* last = path.back().callee;
            Diagnostic& diagnostic = diagnostics.report(
                call.range, path.size() == 1 ? diag::noForwardDerivative : diag::forwardOfBackwardRule,
                displayName(last));
            noteSteps(diagnostic, path);
            diagnostic.note(writtenRuleOf(&module, selfRef(last), RuleKind::Backward)->decl->range,
                            "its backward derivative");
        }
    }
}

}  // namespace slanglens::sema::flow
