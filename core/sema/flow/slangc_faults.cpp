#include "sema/flow/slangc_faults.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics/slangc_faults.h"
#include "base/hash.h"
#include "sema/check.h"
#include "sema/first_value.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// Whether the type, or one inside it, passes the test.
bool holds(Type type, bool (*test)(Type), HashSet<Type>& seen) {
    constexpr size_t mostTypes = 256;
    type = withoutNoDiff(type);
    if (seen.size() > mostTypes || !seen.insert(type).second) return false;
    if (test(type)) return true;
    const auto isIn = [&](Type part) { return holds(part, test, seen); };
    if (type->kind == TermKind::Pack) return std::ranges::any_of(type->arguments, isIn);
    if (is(type, BuiltinType::Array) || is(type, BuiltinType::Tuple)) return isIn((*type)[0]);
    return isRefTo(type, DeclKind::Struct) && std::ranges::any_of(fieldsOf(type->decl), [&](Decl* field) {
               return isIn(typeOf(makeRef(field, type->arguments)));
           });
}

bool isOptional(Type type) { return is(type, BuiltinType::Optional); }

bool hasGenericInitializer(Type type) {
    if (!isRefTo(type, DeclKind::Struct) || type->arguments.empty() || isBuiltin(type->decl)) return false;
    return std::ranges::any_of(fieldsOf(type->decl), initializerNamesGenericValue);
}

void checkWrite(const Expr& place, Diagnostics& diagnostics) {
    if (place.kind == ExprKind::Swizzle && place.operands[0]->kind == ExprKind::Swizzle &&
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
    HashSet<Type> seen;
    if (holds(expr.type, hasGenericInitializer, seen))
        diagnostics.report(expr.range, diag::slangcCrashesOnGenericDefault);
}

/// As a parameter, or as what it captures.
bool isLambdaGivenInterface(Decl* function) {
    const auto isInterface = [](Decl* variable) {
        HashSet<Type> seen;
        return holds(typeOf(variable), isInterfaceType, seen);
    };
    return isClosure(function->parent) && (std::ranges::any_of(parametersOf(function), isInterface) ||
                                           std::ranges::any_of(fieldsOf(function->parent), isInterface));
}

/// slangc takes `float2(1)` for a call that is not differentiable, and infers that into a tuple's type.
void checkTupleParts(const Expr* value, Diagnostics& diagnostics) {
    if (value == nullptr || value->kind != ExprKind::Call || !is(value->type, BuiltinType::Tuple) ||
        value->operands.size() != 1 || !isBuiltin(calleeOf(*value)))
        return;
    for (const Expr* part : value->operands[0]->operands) {
        if (part->kind != ExprKind::Convert || part->syntax == nullptr || part->syntax->operands.empty() ||
            !is(part->type, BuiltinType::Vector))
            continue;
        // A literal has the component's type by now.
        const syntax::Expr* written = part->syntax->operands.back();
        const std::optional<ScalarKind> filler =
            written->kind == syntax::ExprKind::Literal ? written->value.kind : scalarKindOf(part->operands[0]->type);
        if (filler && filler != scalarKindOf(componentType(part->type)))
            diagnostics.report(part->range, diag::slangcMarksTuplePart, toString(part->type));
    }
}

const Stmt* lastOf(const Stmt* stmt) {
    const bool isList = stmt->kind == StmtKind::Block || stmt->kind == StmtKind::Case;
    return isList && !stmt->statements.empty() ? lastOf(stmt->statements.back()) : stmt;
}

bool doesNothing(const Stmt* stmt) {
    const bool isList = stmt->kind == StmtKind::Block || stmt->kind == StmtKind::Case;
    return stmt->kind == StmtKind::Break || (isList && std::ranges::all_of(stmt->statements, doesNothing));
}

void checkCases(const Stmt& choice, Diagnostics& diagnostics) {
    for (size_t index = 1; index < choice.statements.size(); ++index) {
        const Stmt* earlier = choice.statements[index - 1];
        const Stmt* later = choice.statements[index];
        const bool endsThere = lastOf(later)->target == &choice || index + 1 == choice.statements.size();
        if (lastOf(earlier)->kind == StmtKind::Expression && doesNothing(later) && endsThere)
            diagnostics.report(lastOf(earlier)->range, diag::slangcMisjoinsCases);
    }
}

void checkExpr(const Expr& expr, Diagnostics& diagnostics) {
    switch (expr.kind) {
    case ExprKind::Assign: checkTupleParts(expr.operands[1], diagnostics); [[fallthrough]];
    case ExprKind::Update: return checkWrite(*expr.operands[0], diagnostics);
    case ExprKind::Field: return checkField(expr, diagnostics);
    case ExprKind::Default: return checkDefault(expr, diagnostics);
    case ExprKind::Zero:
        if (!is(expr.type, BuiltinType::Optional)) return;
        if (HashSet<Type> seen; holds((*expr.type)[0], isOptional, seen))
            diagnostics.report(expr.range, diag::slangcCrashesOnNestedNone, toString(expr.type));
        return;
    case ExprKind::Call:
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            const Expr& operand = *expr.operands[index];
            const auto isInterface = [](const Expr* part) { return isInterfaceType(part->type); };
            if (is(expr.type, BuiltinType::Tuple) && operand.type->kind == TermKind::Pack &&
                std::ranges::any_of(operand.operands, isInterface))
                diagnostics.report(expr.range, diag::slangcOpensTupleParts);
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
    if (isBuiltin(body.function)) return;
    std::vector<const Expr*> voidTries;
    bool mayDispatch = isLambdaGivenInterface(body.function);
    forEachExpr(body.root, [&](const Expr& expr) {
        checkExpr(expr, diagnostics);
        if (expr.kind == ExprKind::Open && std::exchange(mayDispatch, false))
            diagnostics.report(expr.range, diag::slangcCrashesOnLambdaDispatch);
        if (expr.kind == ExprKind::Try && is(expr.type, BuiltinType::Void)) voidTries.push_back(&expr);
    });
    bool usesErrors = !voidTries.empty() && signatureOf(selfRef(body.function)).error != nullptr;
    forEachStmt(body.root, [&](const Stmt& stmt) {
        if (stmt.kind == StmtKind::Switch) checkCases(stmt, diagnostics);
        const bool hasWrittenType =
            stmt.kind == StmtKind::Variable && stmt.decl->syntax != nullptr && stmt.decl->syntax->type != nullptr;
        if (hasWrittenType || stmt.kind == StmtKind::Return) checkTupleParts(stmt.expr, diagnostics);
        if (stmt.kind != StmtKind::Catch) return;
        usesErrors = usesErrors || stmt.decl != nullptr;
        forEachStmt(stmt.body, [&](const Stmt& inner) {
            if (inner.kind == StmtKind::Defer) diagnostics.report(inner.range, diag::slangcDefersPastCatch);
        });
    });
    for (const Expr* attempt : voidTries) {
        if (usesErrors) diagnostics.report(attempt->range, diag::slangcLosesError);
    }
}

}  // namespace slanglens::sema::flow
