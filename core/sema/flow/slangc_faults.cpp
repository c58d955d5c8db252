#include "sema/flow/slangc_faults.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "base/hash.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool holdsOptional(Type type, HashSet<Type>& seen) {
    constexpr size_t mostTypes = 256;
    type = withoutNoDiff(type);
    if (is(type, BuiltinType::Optional)) return true;
    if (seen.size() > mostTypes || !seen.insert(type).second) return false;
    const auto holds = [&](Type part) { return holdsOptional(part, seen); };
    if (type->kind == TermKind::Pack) return std::ranges::any_of(type->arguments, holds);
    if (is(type, BuiltinType::Array) || is(type, BuiltinType::Tuple)) return holds((*type)[0]);
    return isRefTo(type, DeclKind::Struct) && std::ranges::any_of(fieldsOf(type->decl), [&](Decl* field) {
               return holds(typeOf(makeRef(field, type->arguments)));
           });
}

void checkWrite(const Expr& place, Diagnostics& diagnostics) {
    if (place.kind == ExprKind::Swizzle && place.indices.size() > 1 && place.operands[0]->kind == ExprKind::Swizzle &&
        is(place.operands[0]->type, BuiltinType::Vector) &&
        is(place.operands[0]->operands[0]->type, BuiltinType::Vector)) {
        diagnostics.report(place.range, diag::slangcMiswritesSwizzle);
    }
}

void checkField(const Expr& read, Diagnostics& diagnostics) {
    const Decl* field = read.term->decl;
    if (field->syntax == nullptr || field->syntax->initializer == nullptr || isBuiltin(field)) return;
    if (field->syntax->bitWidth != nullptr) {
        diagnostics.report(read.range, diag::slangcIgnoresInitializer, field->name,
                           "a bit field; assign to it in an '__init'");
    } else if (field->has(syntax::Modifier::Const)) {
        diagnostics.report(read.range, diag::slangcIgnoresInitializer, field->name, "'const'; make it 'static const'");
    }
}

void checkDefault(const Expr& expr, Diagnostics& diagnostics) {
    Type element = expr.type;
    while (is(element, BuiltinType::Array)) element = (*element)[0];
    if (is(element, BuiltinType::Optional)) diagnostics.report(expr.range, diag::slangcMisfillsOptionals);
}

void checkExpr(const Expr& expr, Diagnostics& diagnostics) {
    switch (expr.kind) {
    case ExprKind::Assign:
    case ExprKind::Update: return checkWrite(*expr.operands[0], diagnostics);
    case ExprKind::Field: return checkField(expr, diagnostics);
    case ExprKind::Default: return checkDefault(expr, diagnostics);
    case ExprKind::Try:
        if (const Decl* callee = is(expr.type, BuiltinType::Void) ? calleeOf(*expr.operands[0]) : nullptr)
            diagnostics.report(expr.range, diag::slangcLosesError, callee->name);
        return;
    case ExprKind::Zero:
        if (!is(expr.type, BuiltinType::Optional)) return;
        if (HashSet<Type> seen; holdsOptional((*expr.type)[0], seen))
            diagnostics.report(expr.range, diag::slangcCrashesOnNestedNone, toString(expr.type));
        return;
    case ExprKind::Call:
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            const Expr& operand = *expr.operands[index];
            if (operand.kind == ExprKind::Swizzle && operand.operands[0]->kind == ExprKind::Swizzle &&
                operandsOf(expr.term)[index].direction != Direction::In) {
                checkWrite(operand, diagnostics);
            }
        }
        return;
    default: return;
    }
}

}  // namespace

void warnOfSlangcFaults(const Body& body, Diagnostics& diagnostics) {
    if (!isBuiltin(body.function)) forEachExpr(body.root, [&](const Expr& expr) { checkExpr(expr, diagnostics); });
}

}  // namespace slanglens::sema::flow
