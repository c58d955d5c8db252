#include "lower/body/nested_unrolling.h"

#include "base/diagnostics/target_rules.h"
#include "lower/context.h"
#include "sema/flow/walk.h"

namespace slanglens::lower {
namespace {

using sema::ExprKind;

/// The local that a `for` steps, or null.
const sema::Decl* counterOf(const sema::Stmt* loop) {
    if (loop == nullptr || loop->kind != sema::StmtKind::Loop || loop->step == nullptr) return nullptr;
    const bool steps = loop->step->kind == ExprKind::Update || loop->step->kind == ExprKind::Assign;
    return steps && loop->step->operands[0]->kind == ExprKind::Local ? loop->step->operands[0]->decl : nullptr;
}

bool reads(const sema::Expr* root, const sema::Decl* local) {
    bool found = false;
    sema::flow::forEachExpr(
        root, [&](const sema::Expr& expr) { found = found || (expr.kind == ExprKind::Local && expr.decl == local); });
    return found;
}

}  // namespace

void checkNestedUnrolling(Frame& frame, const sema::Stmt* loop) {
    const sema::Decl* own = counterOf(loop);
    // With several tests, a constant one may end the loop.
    if (frame.isLibrary || frame.context.request.target == Target::Interpreter || own == nullptr ||
        loop->expr == nullptr || loop->expr->kind != ExprKind::Binary)
        return;
    for (const Scope& scope : frame.scopes) {
        const sema::Decl* outer = scope.stmt != loop ? counterOf(scope.stmt) : nullptr;
        if (outer == nullptr) continue;
        bool depends = reads(loop->expr, outer);
        sema::flow::forEachStmt(scope.stmt->body, [&](const sema::Stmt& stmt) {
            const bool startsOwn = stmt.kind == sema::StmtKind::Variable && stmt.decl == own && stmt.expr != nullptr;
            depends = depends || (startsOwn && reads(stmt.expr, outer));
        });
        if (depends) frame.context.diagnostics.report(loop->range, diag::unrollDependsOnOuter, outer->name);
    }
}

}  // namespace slanglens::lower
