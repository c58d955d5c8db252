// Checks that the initializer of a global constant can be computed with nothing from the host or from a run.
#include "base/diagnostics/constants.h"
#include "base/diagnostics/declarations.h"
#include "sema/body.h"
#include "sema/decls/checks/checks.h"
#include "sema/header.h"
#include "sema/tree.h"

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
        if (isInLibrary(decl) && decl->name == "getCount") return nullptr;
        const bool isUsers =
            decl->kind == DeclKind::Function && !decl->isSynthesized && !isInLibrary(decl) && !isRequirement(decl);
        if (isUsers && decl->attribute("__readNone") == nullptr) return expr;
    }
    for (const Expr* operand : expr->operands) {
        if (const Expr* found = firstRunTimePart(operand)) return found;
    }
    return nullptr;
}

}  // namespace

void checkGlobalConstant(Decl* variable) {
    const Expr* initializer = initializerOf(variable);
    const Expr* part = initializer != nullptr ? firstRunTimePart(initializer) : nullptr;
    if (part == nullptr) return;
    if (part->kind == ExprKind::Call) {
        report(variable, diag::constantCallsFunction, variable->name, part->term->decl->name);
    } else {
        report(variable, diag::globalConstantNotConstant, variable->name);
    }
}

}  // namespace slanglens::sema
