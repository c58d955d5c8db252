#include "lower/body/unroll_rules.h"

#include <algorithm>

#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "lower/context.h"
#include "sema/body.h"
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

/// Of the library's free functions slangc folds only the operators, and the few that stand for one.
bool isNeverFolded(const sema::Decl* function) {
    using enum FunctionRole;
    constexpr FunctionRole folded[] = {Logical, BitCast, Product, Select};
    return function != nullptr && sema::isInLibrary(function) && function->parent->kind == sema::DeclKind::Module &&
           !function->name.text().starts_with("operator") &&
           std::ranges::find(folded, function->role) == std::end(folded);
}

bool isUsersConstant(const sema::Term* global) {
    return global->kind == sema::TermKind::Ref && global->decl->has(syntax::Modifier::Const) &&
           !sema::isInLibrary(global->decl);
}

/// Finds what a loop's test depends on that has no constant value in slangc: a built-in function or a parameter.
class UnfoldedSearch {
public:
    UnfoldedSearch(Frame& frame, const sema::Decl* counter) : frame_(frame), counter_(counter) {}

    const sema::Decl* in(const sema::Expr* test) {
        pending_ = {test};
        while (!pending_.empty() && found_ == nullptr) {
            const sema::Expr* next = pending_.back();
            pending_.pop_back();
            if (next != nullptr) sema::flow::forEachExpr(next, [&](const sema::Expr& expr) { visit(expr); });
        }
        return found_;
    }

private:
    void visit(const sema::Expr& expr) {
        if (expr.kind == ExprKind::Call && isNeverFolded(sema::flow::calleeOf(expr))) {
            found_ = sema::flow::calleeOf(expr);
        } else if (expr.kind == ExprKind::Global && isUsersConstant(expr.term) &&
                   seen_.insert(expr.term->decl).second) {
            pending_.push_back(sema::initializerOf(expr.term->decl));
        } else if (expr.kind == ExprKind::Local && (expr.decl == counter_ || !frame_.usage.isWritten(expr.decl)) &&
                   seen_.insert(expr.decl).second) {
            follow(expr.decl);
        }
    }

    void follow(const sema::Decl* local) {
        if (local->kind == sema::DeclKind::Parameter && local->has(syntax::Modifier::ConstExpr)) found_ = local;
        const sema::Body* body = frame_.shape != nullptr ? sema::bodyOf(frame_.decl) : nullptr;
        if (body == nullptr) return;
        sema::flow::forEachStmt(body->root, [&](const sema::Stmt& stmt) {
            if (stmt.kind == sema::StmtKind::Variable && stmt.decl == local) pending_.push_back(stmt.expr);
        });
    }

    Frame& frame_;
    const sema::Decl* counter_;
    std::vector<const sema::Expr*> pending_;
    HashSet<const sema::Decl*> seen_;
    const sema::Decl* found_ = nullptr;
};

/// Then a constant test in the body may end the loop.
bool hasOtherExit(const sema::Stmt* loop) {
    bool found = false;
    sema::flow::forEachStmt(loop->body, [&](const sema::Stmt& stmt) {
        found = found || stmt.kind == sema::StmtKind::Return || stmt.kind == sema::StmtKind::Break;
    });
    return found;
}

}  // namespace

void checkUnrolling(Frame& frame, const sema::Stmt* loop) {
    const sema::Decl* own = counterOf(loop);
    // With several tests, a constant one may end the loop.
    if (frame.isLibrary || infoOf(frame.context.request.target).isInterpreted() || own == nullptr ||
        loop->expr == nullptr || loop->expr->kind != ExprKind::Binary)
        return;
    if (const sema::Decl* cause = hasOtherExit(loop) ? nullptr : UnfoldedSearch(frame, own).in(loop->expr))
        frame.context.diagnostics.report(loop->range, diag::unrollBoundNotFolded, cause->name);
    // slangc unrolls an inner loop first, so its trips cannot depend on the counter of an outer one.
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
