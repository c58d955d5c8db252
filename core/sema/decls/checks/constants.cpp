// Looks for shader parameters and changing variables in the initializers of global constants.
#include "sema/decls/checks/constants.h"

#include <algorithm>

#include "sema/body.h"
#include "sema/decls/checks/checks.h"

namespace slanglens::sema {
namespace {

class ParameterSearch {
public:
    explicit ParameterSearch(bool followsCalls) : followsCalls_(followsCalls) {}

    bool finds(const Stmt* statement) {
        const auto findsIn = [this](const auto* part) { return part != nullptr && finds(part); };
        return findsIn(statement->expr) || findsIn(statement->step) || findsIn(statement->body) ||
               findsIn(statement->other) || std::ranges::any_of(statement->statements, findsIn);
    }

    bool finds(const Expr* expr) {
        Decl* decl = expr->term != nullptr ? expr->term->decl : nullptr;
        if (expr->kind == ExprKind::Global && decl != nullptr) {
            return isShaderParameter(decl) ? !isSpecializationConstant(decl)
                                           : expr->isMutable && isGlobalScope(decl->parent);
        }
        // The length of an array is known whatever it holds.
        if (expr->kind == ExprKind::Call && decl != nullptr && isInLibrary(decl) && decl->name == "getCount")
            return false;
        if (followsCalls_ && expr->kind == ExprKind::Call && decl != nullptr && !isInLibrary(decl) &&
            called_.size() < Attempt::depthLimit && called_.insert(decl).second) {
            const Body* body = bodyOf(decl);
            if (body != nullptr && body->root != nullptr && finds(body->root)) return true;
        }
        return std::ranges::any_of(expr->operands, [this](const Expr* operand) { return finds(operand); });
    }

private:
    bool followsCalls_;
    HashSet<const Decl*> called_;
};

}  // namespace

bool dependsOnShaderParameter(Decl* variable, bool followsCalls) {
    const Expr* initializer = initializerOf(variable);
    Type type = typeOf(variable);
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    return initializer != nullptr && scalarKindOf(componentType(type)) &&
           ParameterSearch(followsCalls).finds(initializer);
}

void checkConstantCalls(Decl* decl, Diagnostics& diagnostics) {
    if (decl->kind != DeclKind::Variable || !isGlobalScope(decl->parent) || !isStatic(decl) ||
        !decl->has(syntax::Modifier::Const))
        return;
    if (dependsOnShaderParameter(decl, true) && !dependsOnShaderParameter(decl, false)) {
        diagnostics.report(decl->range, diag::globalConstantNotConstant, decl->name);
    }
}

}  // namespace slanglens::sema
