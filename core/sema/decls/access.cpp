#include "sema/decls/access.h"

#include "sema/decls/state.h"

namespace slanglens::sema {
namespace {

/// A generic extension has parameters of its own, so its type is never that of the struct.
bool declareOneType(Decl* first, Decl* second) {
    const auto isKnown = [](Decl* scope) { return isTypeScope(scope) && stateOf(scope).type.openAt == 0; };
    return first == second || (isKnown(first) && isKnown(second) && typeOf(first) == typeOf(second));
}

}  // namespace

bool isAccessible(Decl* site, Decl* decl) {
    const Visibility visibility = visibilityOf(decl);
    if (visibility == Visibility::Public) return true;
    if (visibility == Visibility::Internal) return decl->module == site->module;
    Decl* owner = decl->parent;
    while (!isTypeScope(owner) && !isGlobalScope(owner)) owner = owner->parent;
    if (isGlobalScope(owner)) return decl->module == site->module;
    for (Decl* scope = site; scope != nullptr; scope = scope->parent) {
        if (declareOneType(scope, owner)) return true;
    }
    return false;
}

}  // namespace slanglens::sema
