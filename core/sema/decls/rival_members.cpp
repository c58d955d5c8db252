#include "sema/decls/rival_members.h"

#include <algorithm>

#include "sema/decls/satisfy.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

bool isInPlainExtension(const Found& found) {
    return found.decl->parent->kind == DeclKind::Extension && ownGenericParameters(found.decl->parent).empty();
}

}  // namespace

void preferPlainExtension(LookupResult& members) {
    const Found& nearest = members.front();
    if (nearest.decl->parent->kind != DeclKind::Extension || isCallable(nearest.decl)) return;
    const auto plain = std::ranges::find_if(
        members, [&](const Found& each) { return each.distance == nearest.distance && isInPlainExtension(each); });
    if (plain != members.end()) std::rotate(members.begin(), plain, plain + 1);
}

bool areRivalMembers(const Found& nearest, const Found& other) {
    Decl* first = nearest.decl->parent;
    Decl* second = other.decl->parent;
    if (nearest.owner != other.owner || first->kind != second->kind || isCallable(nearest.decl) ||
        isCallable(other.decl) || (isInLibrary(first) && isInLibrary(second))) {
        return false;
    }
    if (first->kind == DeclKind::Extension) {
        const auto isBlanket = [](Decl* extension) { return typeOf(extension)->kind == TermKind::Parameter; };
        return first != second && isInPlainExtension(nearest) == isInPlainExtension(other) &&
               (nearest.distance == other.distance || (isBlanket(first) && isBlanket(second)));
    }
    if (first->kind != DeclKind::Interface || isConcrete(nearest.outerArguments.back())) return false;
    if (first == second) return !std::ranges::equal(nearest.outerArguments, other.outerArguments, isSame);
    return !inherits(first, second) && !inherits(second, first);
}

}  // namespace slanglens::sema
