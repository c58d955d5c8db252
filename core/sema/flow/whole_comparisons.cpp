#include "sema/whole_comparisons.h"

#include <algorithm>

#include "base/diagnostics/operators.h"
#include "sema/conformance.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// By the operator, and not by a cast.
bool isFilledFromScalar(const Expr* operand) {
    return operand->kind == ExprKind::Convert && operand->syntax == nullptr &&
           operand->operands[0]->type == componentType(operand->type);
}

/// `all(a == b)` and `any(a != b)` say the same of wholes as of components.
const Expr* reducedComparison(const Expr& call) {
    if (call.kind != ExprKind::Call || call.operands.size() != 1 || call.operands[0]->kind != ExprKind::Binary)
        return nullptr;
    const Decl* callee = flow::calleeOf(call);
    if (callee == nullptr || !isInLibrary(callee)) return nullptr;
    const auto op = static_cast<BinaryOp>(call.operands[0]->op);
    const bool agrees = callee->role == FunctionRole::All
                            ? op == BinaryOp::Equal
                            : callee->role == FunctionRole::Any && op == BinaryOp::NotEqual;
    return agrees ? call.operands[0] : nullptr;
}

}  // namespace

bool comparesWholes(Decl* site, const Expr& expr) {
    const auto op = static_cast<BinaryOp>(expr.op);
    if (expr.kind != ExprKind::Binary || !isComparison(op)) return false;
    const Type type = expr.operands[0]->type;
    const Type component = componentType(type);
    if (component == type || !component->hasParameters || std::ranges::any_of(expr.operands, isFilledFromScalar))
        return false;
    const auto conformsTo = [&](BuiltinType interface) {
        return findWitness(site, component, builtinType(site->program(), interface)) != nullptr;
    };
    const bool isEquality = op == BinaryOp::Equal || op == BinaryOp::NotEqual;
    return conformsTo(BuiltinType::IBuiltinFloat) ||
           (isEquality && is(type, BuiltinType::Vector) && conformsTo(BuiltinType::IBuiltinInteger));
}

void checkWholeComparisons(const Body& body, Diagnostics& diagnostics) {
    if (genericParameters(body.function).empty() || isInLibrary(body.function)) return;
    const Expr* harmless = nullptr;
    flow::forEachExpr(body.root, [&](const Expr& expr) {
        if (const Expr* reduced = reducedComparison(expr)) harmless = reduced;
        if (&expr == harmless || !comparesWholes(body.function, expr)) return;
        const auto op = static_cast<BinaryOp>(expr.op);
        const bool isEquality = op == BinaryOp::Equal || op == BinaryOp::NotEqual;
        diagnostics.report(expr.range, diag::slangcComparesWholes,
                           isEquality ? "all components" : "the first components", spelling(op));
    });
}

}  // namespace slanglens::sema
