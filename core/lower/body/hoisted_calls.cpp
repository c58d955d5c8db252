#include "lower/body/hoisted_calls.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "lower/context.h"
#include "sema/flow/summary.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::ExprKind;

bool writesMemory(sema::Decl* function, HashSet<sema::Decl*>& seen) {
    if (function == nullptr || sema::flow::isBuiltin(function) || !seen.insert(function).second) return false;
    const sema::BodySummary* summary = sema::flow::summaryOf(function);
    return summary != nullptr &&
           (summary->sideEffect.valid() ||
            std::ranges::any_of(summary->calls, [&](const auto& call) { return writesMemory(call.callee, seen); }));
}

struct Effects {
    bool reads = false;
    bool writes = false;
};

/// On memory that a callee can see.
Effects effectsOf(const sema::Expr* root) {
    Effects effects;
    HashSet<sema::Decl*> seen;
    sema::flow::forEachExpr(root, [&](const sema::Expr& expr) {
        sema::Decl* callee = expr.kind == ExprKind::Call ? sema::flow::calleeOf(expr) : nullptr;
        const bool callsUser = callee != nullptr && !sema::flow::isBuiltin(callee);
        effects.reads = effects.reads || callsUser || (expr.kind == ExprKind::Global && expr.isMutable);
        effects.writes = effects.writes || (callsUser && writesMemory(callee, seen));
    });
    return effects;
}

/// The call that an operand starts with, if it gives an interface value.
const sema::Expr* hoistedCallOf(const sema::Expr* expr) {
    while (expr->kind != ExprKind::Call || !sema::isInterfaceType(expr->type)) {
        if (expr->operands.empty()) return nullptr;
        expr = expr->operands[0];
    }
    return expr;
}

}  // namespace

void warnIfHoisted(Frame& frame, const sema::Expr* expr) {
    if (expr->kind != ExprKind::Call && expr->kind != ExprKind::Binary && expr->kind != ExprKind::Construct) return;
    for (size_t index = 1; index < expr->operands.size(); ++index) {
        const sema::Expr* call = hoistedCallOf(expr->operands[index]);
        if (call == nullptr) continue;
        const Effects own = effectsOf(call);
        const auto conflicts = [&](const sema::Expr* earlier) {
            if (earlier->type->hasOpened || sema::isInterfaceType(earlier->type)) return false;
            const Effects other = effectsOf(earlier);
            return other.writes || (other.reads && own.writes);
        };
        if (std::ranges::any_of(expr->operands.first(index), conflicts))
            frame.context.diagnostics.report(call->range, diag::slangcHoistsCall);
    }
}

}  // namespace slanglens::lower
