// Integers divided by a zero that the function itself states.
#include "base/diagnostics/expressions.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// slangc looks no further than the function, so a global constant is no known zero.
bool dividesByZero(Program& program, const Expr& expr) {
    const auto op = static_cast<BinaryOp>(expr.op);
    if (expr.kind != ExprKind::Binary || (op != BinaryOp::Divide && op != BinaryOp::Remainder)) return false;
    const std::optional<ScalarKind> kind = scalarKindOf(expr.type);
    const Expr* divisor = withoutConversions(expr.operands[1]);
    if (!kind || !isInteger(*kind) || (divisor->kind != ExprKind::Literal && divisor->kind != ExprKind::Local))
        return false;
    const Term* value = foldConstant(program, divisor);
    return value != nullptr && integerValue(value) == 0;
}

/// Whether a constant condition may keep the division from running, as in `N > 0 ? x / N : 0`.
bool isGuarded(const Body& body, const Expr& division) {
    bool found = false;
    const auto consider = [&](const Expr* condition, SourceRange whole) {
        const bool encloses = whole.first <= division.range.first && division.range.last <= whole.last;
        found = found || (encloses && foldConstant(body.function->program(), condition) != nullptr);
    };
    forEachStmt(body.root, [&](const Stmt& stmt) {
        // An early `return` guards all that follows it.
        if (stmt.kind == StmtKind::If && stmt.range.first <= division.range.first)
            consider(stmt.expr, body.root->range);
        if ((stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::Switch) && stmt.expr != nullptr)
            consider(stmt.expr, stmt.range);
    });
    forEachExpr(body.root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::Conditional || expr.kind == ExprKind::ShortCircuit)
            consider(expr.operands[0], expr.range);
    });
    return found;
}

}  // namespace

void checkDivision(const Body& body, const Expr& expr, Diagnostics& diagnostics) {
    if (dividesByZero(body.function->program(), expr) && !isGuarded(body, expr))
        diagnostics.report(expr.range, diag::constantDivisionByZero);
}

}  // namespace slanglens::sema::flow
