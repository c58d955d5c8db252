#include "sema/exprs/error_handling.h"

#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema::exprs {

const Expr* checkTry(Context& context, const syntax::Expr& expr) {
    const Override current(context.triedCall, expr.operands[0]);
    const Expr* call = checkValue(context, expr.operands[0]);
    if (call->type->hasError) return call;
    if (call->kind != ExprKind::Call || expr.operands[0]->kind == syntax::ExprKind::Parenthesized) {
        context.report(expr.range, diag::tryNeedsCall);
        return call;
    }
    const Type error = signatureOf(call->term).error;
    if (error == nullptr) {
        context.report(expr.range, diag::tryOnNonThrowing);
        return call;
    }
    findHandler(context, error, false, expr.range);
    return context.make(ExprKind::Try, call->type, expr.range, {call});
}

const Stmt* findHandler(Context& context, Type error, bool isThrow, SourceRange range) {
    if (error->hasError) return nullptr;
    const Frame* frame = context.frame;
    for (size_t i = frame != nullptr ? frame->enclosing.size() : 0; i-- > 0;) {
        const Stmt* statement = frame->enclosing[i].statement;
        if (statement->kind == StmtKind::Defer) {
            context.report(range, isThrow ? diag::throwLeavesDefer : diag::tryLeavesDefer);
            return nullptr;
        }
        if (statement->kind == StmtKind::Catch &&
            (statement->decl == nullptr || isSameType(context, typeOf(statement->decl), error))) {
            return statement;
        }
    }
    if (frame == nullptr || frame->error == nullptr) {
        context.report(range, isThrow ? diag::uncaughtThrow : diag::uncaughtTry, toString(error));
    } else if (!frame->error->hasError && !isSameType(context, frame->error, error)) {
        context.report(range, isThrow ? diag::throwTypeMismatch : diag::tryTypeMismatch,
                       toStringBeside(error, frame->error), toStringBeside(frame->error, error));
    }
    return nullptr;
}

}  // namespace slanglens::sema::exprs
