#include "sema/exprs/rivals.h"

#include <algorithm>

#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"

namespace slanglens::sema::exprs {
namespace {

bool isFunction(const Found& found) { return isCallable(found.decl); }

bool isType(const Found& found) {
    switch (found.decl->kind) {
    case DeclKind::Struct:
    case DeclKind::Interface:
    case DeclKind::Enum:
    case DeclKind::TypeAlias:
    case DeclKind::AssociatedType: return true;
    default: return false;
    }
}

Operand meaning(Context& context, const Operand& name, LookupResult chosen) {
    Group group = *name.group;
    group.candidates = std::move(chosen);
    Operand result = resolveName(context, std::move(group), name.range);
    result.syntax = name.syntax;
    return result;
}

Operand ambiguous(Context& context, const Operand& name, Name word, const LookupResult& rivals) {
    context.refer(Reference::Role::Read, name.group->nameRange, name.group->candidates[0].decl, nullptr, nullptr);
    context.report(name.range, diag::ambiguousName, word)
        .note(rivals[0].decl->range, "it may be this")
        .note(rivals[1].decl->range, "or this");
    return context.error(name.range);
}

template <typename Test>
LookupResult those(const Operand& name, const Test& test) {
    LookupResult kept = name.group->candidates;
    std::erase_if(kept, [&](const Found& found) { return !test(found); });
    return kept;
}

LookupResult membersNamed(Context& context, const Found& owner, Name member) {
    if (owner.decl->kind == DeclKind::Namespace) return lookupInNamespace(context.site, owner.decl, member);
    if (!isType(owner) || !ownGenericParameters(owner.decl).empty()) return {};
    return lookupMember(context.site, makeRef(owner.decl, owner.outerArguments), member);
}

}  // namespace

bool hasRivals(const LookupResult& candidates) {
    return candidates.size() > 1 && !std::ranges::all_of(candidates, isFunction);
}

Operand chooseValue(Context& context, const Operand& name) {
    return ambiguous(context, name, name.group->name, name.group->candidates);
}

Operand chooseType(Context& context, const Operand& name) {
    const LookupResult types = those(name, isType);
    if (types.size() == 1) return meaning(context, name, types);
    return ambiguous(context, name, name.group->name, types.empty() ? name.group->candidates : types);
}

Operand chooseCallee(Context& context, const Operand& name) {
    if (LookupResult functions = those(name, isFunction); !functions.empty())
        return meaning(context, name, std::move(functions));
    const LookupResult types = those(name, isType);
    // The module's own type has the nearer constructors.
    const bool isNearest = types.size() == 1 || (!types.empty() && types[0].distance < types[1].distance);
    return isNearest ? meaning(context, name, {types[0]}) : chooseValue(context, name);
}

Operand chooseOwnerOf(Context& context, const Operand& name, Name member) {
    const LookupResult owners = those(name, [&](const Found& found) {
        return std::ranges::any_of(membersNamed(context, found, member), &Found::isAccessible);
    });
    if (owners.empty()) {
        const LookupResult scopes =
            those(name, [](const Found& found) { return isType(found) || found.decl->kind == DeclKind::Namespace; });
        return scopes.size() == name.group->candidates.size() ? meaning(context, name, {scopes[0]})
                                                              : chooseValue(context, name);
    }
    if (owners.size() > 1) {
        const LookupResult members{membersNamed(context, owners[0], member)[0],
                                   membersNamed(context, owners[1], member)[0]};
        const bool isNearer = isFunction(members[0]) && owners[0].distance < owners[1].distance;
        if (members[0].decl != members[1].decl && !isNearer) return ambiguous(context, name, member, members);
    }
    return meaning(context, name, {owners[0]});
}

}  // namespace slanglens::sema::exprs
