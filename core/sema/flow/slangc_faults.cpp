#include "sema/flow/slangc_faults.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "base/hash.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/differentiation.h"
#include "sema/first_value.h"
#include "sema/flow/opened_values.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/program.h"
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
    if (!isRefTo(type, DeclKind::Struct) || type->arguments.empty() || isInLibrary(type->decl)) return false;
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
    if (field->syntax == nullptr || field->syntax->initializer == nullptr || isInLibrary(field)) return;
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

/// slangc takes `float2(1)` for a call that is not differentiable, and keeps that in a type that it infers.
bool isMarkedNoDiff(const Expr* value) {
    if (value == nullptr) return false;
    if (value->kind == ExprKind::Call)
        return !isInLibrary(calleeOf(*value)) && calleeOf(*value)->has(syntax::Modifier::NoDiff);
    if (value->kind != ExprKind::Convert || value->syntax == nullptr || value->syntax->operands.empty() ||
        !is(value->type, BuiltinType::Vector))
        return false;
    // A literal has the component's type by now.
    const syntax::Expr* written = value->syntax->operands.back();
    const std::optional<ScalarKind> filler =
        written->kind == syntax::ExprKind::Literal ? written->value.kind : scalarKindOf(value->operands[0]->type);
    return filler && filler != scalarKindOf(componentType(value->type));
}

void checkTupleParts(const Expr* value, Diagnostics& diagnostics) {
    if (value == nullptr || value->kind != ExprKind::Call || !is(value->type, BuiltinType::Tuple) ||
        value->operands.size() != 1 || !isInLibrary(calleeOf(*value)))
        return;
    for (const Expr* part : value->operands[0]->operands) {
        if (isMarkedNoDiff(part))
            diagnostics.report(part->range, diag::slangcMarksNoDiff, toString(part->type), "tuple");
    }
}

/// A lambda that is only called needs no more than that its results agree.
void checkLambdaResults(Type closure, bool isPassed, Diagnostics& diagnostics) {
    const Decl* method = membersOf(closure->decl)[0];
    if (method->syntax->type != nullptr || method->body == nullptr) return;
    const Expr* marked = nullptr;
    bool hasPlain = false;
    forEachStmt(method->body->root, [&](const Stmt& stmt) {
        if (stmt.kind != StmtKind::Return) return;
        if (isMarkedNoDiff(stmt.expr))
            marked = stmt.expr;
        else
            hasPlain = true;
    });
    if (marked != nullptr && isPassed != hasPlain)
        diagnostics.report(marked->range, diag::slangcMarksNoDiff, toString(marked->type), "lambda");
}

void checkLambdaOperands(const Expr& user, Diagnostics& diagnostics) {
    for (const Expr* operand : user.operands) {
        const bool isCalled = user.kind == ExprKind::Call && calleeOf(user)->parent == operand->type->decl;
        if (isLambda(operand->type) && !isCalled) checkLambdaResults(operand->type, true, diagnostics);
    }
}

void checkBase(const Expr& base, Diagnostics& diagnostics) {
    const Expr* whole = base.operands[0];
    while (whole->kind == ExprKind::Field || whole->kind == ExprKind::Swizzle) whole = whole->operands[0];
    if (whole->kind == ExprKind::Storage && !isInLibrary(calleeOf(*whole)) &&
        accessorOf(calleeOf(*whole), "set") != nullptr)
        diagnostics.report(base.range, diag::slangcCrashesOnBaseOfProperty, displayName(calleeOf(*whole)));
}

const Stmt* lastOf(const Stmt* stmt) {
    const bool isList = stmt->kind == StmtKind::Block || stmt->kind == StmtKind::Case;
    return isList && !stmt->statements.empty() ? lastOf(stmt->statements.back()) : stmt;
}

bool isJump(const Stmt& stmt) {
    return stmt.kind == StmtKind::Break || stmt.kind == StmtKind::Continue || stmt.kind == StmtKind::Return ||
           stmt.kind == StmtKind::Throw || stmt.kind == StmtKind::Discard;
}

/// Those from before the statement.
HashSet<const Decl*> localsChangedBy(const Stmt* root) {
    HashSet<const Decl*> changed;
    forEachExpr(root, [&](const Expr& expr) {
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            if (!writesOperand(expr, index)) continue;
            const Expr* place = expr.operands[index];
            while (const Expr* whole = enclosingPlace(*place)) place = whole;
            if (place->kind == ExprKind::Local && !place->decl->name.empty()) changed.insert(place->decl);
        }
    });
    forEachStmt(root, [&](const Stmt& stmt) { changed.erase(stmt.decl); });
    return changed;
}

/// slangc breaks the structure of a switch to carry a local's new value through a case that leaves it alone.
void checkCases(const Stmt& choice, Diagnostics& diagnostics) {
    HashSet<const Decl*> carried;
    const Stmt* fallsFrom = nullptr;
    for (const Stmt* each : choice.statements) {
        const Stmt* last = lastOf(each);
        const bool falls = !isJump(*last) && each != choice.statements.back();
        if (!falls && carried.empty()) continue;
        const HashSet<const Decl*> changed = localsChangedBy(each);
        if (falls) {
            carried.insert(changed.begin(), changed.end());
            if (!changed.empty()) fallsFrom = last;
            continue;
        }
        const bool reachesEnd = !isJump(*last) || last->target == &choice;
        if (reachesEnd && !std::ranges::all_of(carried, [&](const Decl* local) { return changed.contains(local); }))
            diagnostics.report(fallsFrom->range, diag::slangcMisjoinsCases);
        carried.clear();
    }
}

void checkExpr(const Expr& expr, Diagnostics& diagnostics) {
    switch (expr.kind) {
    case ExprKind::Assign: checkTupleParts(expr.operands[1], diagnostics); [[fallthrough]];
    case ExprKind::Update: return checkWrite(*expr.operands[0], diagnostics);
    case ExprKind::Field: return checkField(expr, diagnostics);
    case ExprKind::Base: return checkBase(expr, diagnostics);
    case ExprKind::Erase: return checkLambdaOperands(expr, diagnostics);
    case ExprKind::Aggregate:
        if (isLambda(expr.type)) checkLambdaResults(expr.type, false, diagnostics);
        return;
    case ExprKind::Try:
        if (isInterfaceType(expr.type)) diagnostics.report(expr.range, diag::slangcCrashesOnTriedInterface);
        return;
    case ExprKind::Default: return checkDefault(expr, diagnostics);
    case ExprKind::Zero:
        if (!is(expr.type, BuiltinType::Optional)) return;
        if (HashSet<Type> seen; holds((*expr.type)[0], isOptional, seen))
            diagnostics.report(expr.range, diag::slangcCrashesOnNestedNone, toString(expr.type));
        return;
    case ExprKind::Call:
        checkLambdaOperands(expr, diagnostics);
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            const Expr& operand = *expr.operands[index];
            if (expr.term->arguments.empty()) checkTupleParts(&operand, diagnostics);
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

void checkStaticValue(Decl* variable, const Expr* value, Diagnostics& diagnostics) {
    if (value != nullptr && value->kind == ExprKind::Swizzle && is(value->operands[0]->type, BuiltinType::Tuple) &&
        value->operands[0]->kind == ExprKind::Call && variable->has(syntax::Modifier::Static) &&
        !variable->has(syntax::Modifier::Const))
        diagnostics.report(value->range, diag::slangcCrashesOnStatic, "is a part of a call's tuple");
}

bool isChoice(const Expr& expr) { return expr.kind == ExprKind::Conditional || expr.kind == ExprKind::ShortCircuit; }

void checkDeferred(const Body& body, const Stmt& deferred, Diagnostics& diagnostics) {
    forEachExpr(deferred.body, [&](const Expr& expr) {
        if (!isChoice(expr) || foldConstant(body.function->program(), expr.operands[0]) == nullptr) return;
        bool nests = false;
        for (const Expr* side : expr.operands.subspan(1))
            forEachExpr(side, [&](const Expr& inner) { nests = nests || isChoice(inner); });
        if (nests) diagnostics.report(expr.range, diag::slangcCrashesOnDeferredChoice);
    });
}

/// Whether the variable is used other than for one of its parts.
bool isUsedWhole(const Body& body, const Decl* variable) {
    int uses = 0;
    forEachExpr(body.root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::Local && expr.decl == variable) ++uses;
        if (expr.kind == ExprKind::Swizzle && expr.operands[0]->decl == variable) --uses;
    });
    return uses > 0;
}

void checkVariable(const Body& body, const Stmt& stmt, Diagnostics& diagnostics) {
    if (stmt.decl->syntax == nullptr) return;
    checkStaticValue(stmt.decl, stmt.expr, diagnostics);
    Diagnostics found;
    checkTupleParts(stmt.expr, found);
    if (found.size() > 0 && (stmt.decl->syntax->type != nullptr || isUsedWhole(body, stmt.decl)))
        diagnostics.append(found);
}

void checkInitializer(Decl* variable, Diagnostics& diagnostics) {
    if (variable->body == nullptr || variable->syntax == nullptr) return;
    const Expr* initializer = initializerOf(variable);
    bool hasErrors = false;
    forEachExpr(initializer, [&](const Expr& expr) { hasErrors = hasErrors || expr.type->hasError; });
    if (hasErrors) return;
    checkStaticValue(variable, initializer, diagnostics);
    if (variable->syntax->type != nullptr) checkTupleParts(initializer, diagnostics);
    forEachExpr(initializer, [&](const Expr& expr) { checkExpr(expr, diagnostics); });
}

/// slangc looks for the fields of a `Differential` only in the declaration that conforms.
void checkExtension(Decl* extension, Diagnostics& diagnostics) {
    const Type self = thisTypeOf(extension);
    if (basesOf(extension).empty() || self == nullptr || !isRefTo(self, DeclKind::Struct)) return;
    const Type differentiable = selfRef(extension->program().builtin(BuiltinType::IDifferentiable));
    const Term* witness = findWitness(extension, self, differentiable);
    while (witness != nullptr && witness->decl != nullptr && witness->decl->parent->kind == DeclKind::Interface &&
           !witness->arguments.empty())
        witness = witness->arguments.back();
    if (witness == nullptr || witness->decl == nullptr || witness->decl->parent != extension) return;
    const auto isLost = [&](Decl* field) {
        return derivativeFieldOf(field) != nullptr && !field->has(AttributeKind::DerivativeMember) &&
               std::ranges::find(membersOf(extension), field->name, &Decl::name) == membersOf(extension).end();
    };
    if (std::ranges::any_of(fieldsOf(self->decl), isLost))
        diagnostics.report(witness->decl->range, diag::slangcIgnoresFields, toString(self));
}

}  // namespace

void warnOfSlangcFaults(Decl* decl, Diagnostics& diagnostics) {
    if (decl->kind == DeclKind::Variable) checkInitializer(decl, diagnostics);
    for (Decl* parameter : decl->syntax != nullptr && !decl->syntax->parameters.empty() ? parametersOf(decl) : Decls())
        checkInitializer(parameter, diagnostics);
    if (decl->kind == DeclKind::Extension && !isInLibrary(decl)) checkExtension(decl, diagnostics);
}

void warnOfSlangcFaults(const Body& body, Diagnostics& diagnostics) {
    if (isInLibrary(body.function)) return;
    std::vector<const Expr*> voidTries;
    bool usesInterface = false;
    forEachExpr(body.root, [&](const Expr& expr) {
        checkExpr(expr, diagnostics);
        usesInterface = usesInterface || isInterfaceType(expr.type);
        if (expr.kind == ExprKind::Try && is(expr.type, BuiltinType::Void)) voidTries.push_back(&expr);
    });
    if (usesInterface) checkOpenedValues(body, diagnostics);
    bool usesErrors = !voidTries.empty() && signatureOf(selfRef(body.function)).error != nullptr;
    forEachStmt(body.root, [&](const Stmt& stmt) {
        if (stmt.kind == StmtKind::Switch) checkCases(stmt, diagnostics);
        if (stmt.kind == StmtKind::Variable) checkVariable(body, stmt, diagnostics);
        if (stmt.kind == StmtKind::Return) checkTupleParts(stmt.expr, diagnostics);
        if (stmt.kind == StmtKind::Defer) checkDeferred(body, stmt, diagnostics);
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
