#include "lower/body/slangc_order.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "lower/body/usage.h"
#include "lower/context.h"
#include "sema/check.h"
#include "sema/flow/checks.h"
#include "sema/flow/opened_values.h"
#include "sema/flow/summary.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::ExprKind;

/// slangc evaluates these before the rest of their statement. It only gives a variable another name.
const sema::Expr* hoistedOperand(const sema::Expr& expr, size_t index) {
    const sema::Expr* value = sema::flow::openedOperand(expr, index);
    return value != nullptr && value->kind != ExprKind::Local && value->kind != ExprKind::Global ? value : nullptr;
}

/// The user's function or getter that this node calls, or null.
sema::Decl* userCalleeOf(const sema::Expr& expr) {
    const sema::DeclRef getter = expr.kind == ExprKind::Storage ? sema::flow::accessorFor(expr, false) : nullptr;
    sema::Decl* callee = getter != nullptr ? getter->decl : nullptr;
    if (expr.kind == ExprKind::Call) callee = sema::flow::calleeOf(expr);
    return callee != nullptr && !sema::isInLibrary(callee) ? callee : nullptr;
}

class OrderChecker {
public:
    explicit OrderChecker(Frame& frame) : frame_(frame) {}

    void check(const sema::Expr* expr, bool isConditional) {
        if (expr == nullptr) return;
        const size_t before = earlier_.size();
        const bool branches = expr->kind == ExprKind::Conditional || expr->kind == ExprKind::ShortCircuit;
        for (size_t index = 0; index < expr->operands.size(); ++index) {
            const sema::Expr* operand = expr->operands[index];
            const bool mayBeSkipped = isConditional || (branches && index > 0);
            if (const sema::Expr* hoisted = hoistedOperand(*expr, index)) {
                checkHoisted(hoisted, mayBeSkipped);
                checkReadTwice(hoisted);
                OrderChecker(frame_).check(hoisted, false);
                continue;
            }
            if (expr->kind == ExprKind::Call && sema::flow::writesOperand(*expr, index)) checkOutput(operand);
            if (expr->kind != ExprKind::Assign || index > 0) checkMatrixRead(operand);
            check(operand, mayBeSkipped);
            if (index + 1 == expr->operands.size()) break;
            const bool isAssigned = index == 0 && (expr->kind == ExprKind::Assign || expr->kind == ExprKind::Update);
            if (!isAssigned) earlier_.push_back(operand);
            for (; isAssigned && operand != nullptr; operand = sema::flow::enclosingPlace(*operand)) {
                if (operand->kind == ExprKind::Index || operand->kind == ExprKind::Storage)
                    earlier_.insert(earlier_.end(), operand->operands.begin() + 1, operand->operands.end());
            }
        }
        earlier_.resize(before);
    }

    /// slangc reads a matrix anew for each component of a swizzle.
    void checkMatrixRead(const sema::Expr* value) {
        if (value != nullptr && value->kind == ExprKind::Swizzle && value->indices.size() > 1 &&
            sema::is(value->operands[0]->type, sema::BuiltinType::Matrix))
            checkReadTwice(value);
    }

    void checkReadTwice(const sema::Expr* place) {
        while (place != nullptr && place->kind != ExprKind::Storage) place = sema::flow::enclosingPlace(*place);
        if (place != nullptr && sema::accessorOf(place->term->decl, "set") != nullptr &&
            writesMemory(userCalleeOf(*place)))
            frame_.context.diagnostics.report(place->range, diag::slangcGetsTwice);
    }

private:
    /// `reads` and `writes` are of memory that a callee can see.
    struct Effects {
        bool reads = false;
        bool writes = false;
        std::vector<const sema::Decl*> locals;
        Usage usage;

        bool changes(const std::vector<const sema::Decl*>& variables) const {
            return std::ranges::any_of(variables, [&](const sema::Decl* each) { return usage.isWritten(each); });
        }
    };

    /// slangc finds the place of an interface value once to open it, and again to pass it.
    void checkOutput(const sema::Expr* place) {
        if (!sema::isInterfaceType(place->type)) return;
        const Effects own = effectsOf(place, true);
        if (own.writes || own.changes(own.locals))
            frame_.context.diagnostics.report(place->range, diag::slangcHoistsValue, "twice");
    }

    void checkHoisted(const sema::Expr* value, bool mayBeSkipped) {
        if (earlier_.empty() && !mayBeSkipped) return;
        const Effects own = effectsOf(value, true);
        const auto conflicts = [&](const sema::Expr* expr) {
            const Effects other = effectsOf(expr, false);
            return (other.writes && own.reads) || (other.reads && own.writes) || own.changes(other.locals) ||
                   other.changes(own.locals);
        };
        if (mayBeSkipped && (own.writes || own.changes(own.locals))) {
            frame_.context.diagnostics.report(value->range, diag::slangcHoistsValue, "even if the condition skips it");
        } else if (std::ranges::any_of(earlier_, conflicts)) {
            frame_.context.diagnostics.report(value->range, diag::slangcHoistsValue, "before the operands on its left");
        }
    }

    Effects effectsOf(const sema::Expr* root, bool withHoisted) {
        Effects effects;
        effects.usage.scan(root);
        for (std::vector<const sema::Expr*> pending{root}; !pending.empty();) {
            const sema::Expr& expr = *pending.back();
            pending.pop_back();
            sema::Decl* callee = userCalleeOf(expr);
            effects.writes = effects.writes || sema::flow::hasSideEffect(expr) || writesMemory(callee);
            effects.reads = effects.reads || callee != nullptr ||
                            (expr.isMutable && (expr.kind == ExprKind::Global || expr.kind == ExprKind::Storage));
            if (expr.kind == ExprKind::Local && !expr.decl->name.empty()) effects.locals.push_back(expr.decl);
            for (size_t index = 0; index < expr.operands.size(); ++index) {
                if (withHoisted || hoistedOperand(expr, index) == nullptr) pending.push_back(expr.operands[index]);
            }
        }
        return effects;
    }

    bool writesMemory(sema::Decl* root) {
        HashSet<sema::Decl*> seen;
        for (std::vector<sema::Decl*> pending{root}; !pending.empty();) {
            sema::Decl* function = pending.back();
            pending.pop_back();
            if (function == nullptr || sema::isInLibrary(function) || !seen.insert(function).second) continue;
            if (sema::isRequirement(function)) addNamesakes(function, pending);
            const sema::BodySummary* summary = sema::flow::summaryOf(function);
            if (summary == nullptr) continue;
            if (summary->sideEffect.valid()) return true;
            for (const sema::BodySummary::Call& call : summary->calls) pending.push_back(call.callee);
        }
        return false;
    }

    /// Which type is inside is not known here, so any method of that name may be the one.
    void addNamesakes(const sema::Decl* requirement, std::vector<sema::Decl*>& functions) const {
        sema::forEachDecl(frame_.decl->module->root, [&](sema::Decl* decl) {
            if (decl->kind == sema::DeclKind::Function && decl->name == requirement->name && !sema::isRequirement(decl))
                functions.push_back(decl);
        });
    }

    Frame& frame_;
    /// The operands that come before the current one in the text.
    std::vector<const sema::Expr*> earlier_;
};

}  // namespace

void warnOfSlangcOrder(Frame& frame, const sema::Stmt* stmt) {
    if (frame.isLibrary) return;
    OrderChecker checker(frame);
    checker.check(stmt->expr, false);
    checker.check(stmt->step, false);
    checker.checkMatrixRead(stmt->expr);
    if (stmt->kind == sema::StmtKind::Throw) checker.checkReadTwice(stmt->expr);
}

}  // namespace slanglens::lower
