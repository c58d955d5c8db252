// Checks that the initializer of a global constant can be computed with nothing from the host or from a run.
#include <algorithm>

#include "base/diagnostics/constants.h"
#include "base/diagnostics/declarations.h"
#include "sema/body.h"
#include "sema/constant_rules.h"
#include "sema/decls/checks/checks.h"
#include "sema/header.h"
#include "sema/tree.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// The first use of a shader parameter or a changing variable, or call of a user's function. Null when there is none.
const Expr* firstRunTimePart(const Expr* expr) {
    const Decl* decl = expr->term != nullptr ? expr->term->decl : nullptr;
    if (expr->kind == ExprKind::AddressOf) return nullptr;
    if (expr->kind == ExprKind::Global && decl != nullptr) {
        const bool varies =
            isShaderParameter(decl) ? !isSpecializationConstant(decl) : expr->isMutable && isGlobalScope(decl->parent);
        return varies ? expr : nullptr;
    }
    if (expr->kind == ExprKind::Call && decl != nullptr) {
        // The length of an array is known whatever it holds.
        if (decl->role == FunctionRole::ArrayLength) return nullptr;
        const bool isUsers =
            decl->kind == DeclKind::Function && !decl->isSynthesized && !isInLibrary(decl) && !isRequirement(decl);
        if (isUsers && !decl->has(AttributeKind::ReadNone)) return expr;
    }
    for (const Expr* operand : expr->operands) {
        if (const Expr* found = firstRunTimePart(operand)) return found;
    }
    return nullptr;
}

bool namesSpecializationConstant(const Expr* expr) {
    const Decl* decl = expr->kind == ExprKind::Global ? expr->term->decl : nullptr;
    return (decl != nullptr && isSpecializationConstant(decl)) ||
           std::ranges::any_of(expr->operands, namesSpecializationConstant);
}

/// slangc keeps a specialization constant only in what could also be the length of an array.
bool foldsAsInteger(Decl* variable, const Expr* initializer) {
    const bool isInteger = isRefTo(initializer->type, DeclKind::Enum) ? initializer->kind != ExprKind::Convert
                                                                      : is(initializer->type, BuiltinType::Scalar);
    return isInteger && obstacleToFolding(variable, initializer).empty();
}

}  // namespace

void checkGlobalConstant(Decl* variable) {
    const Expr* initializer = initializerOf(variable);
    if (initializer == nullptr || initializer->type->hasError) return;
    const Expr* part = firstRunTimePart(initializer);
    if (part == nullptr) {
        if (namesSpecializationConstant(initializer) && !foldsAsInteger(variable, initializer))
            report(variable, diag::constantFromSpecialization, variable->name);
    } else if (part->kind == ExprKind::Call) {
        report(variable, diag::constantCallsFunction, variable->name, part->term->decl->name);
    } else {
        report(variable, diag::globalConstantNotConstant, variable->name);
    }
}

}  // namespace slanglens::sema
