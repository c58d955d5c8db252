// Finding declarations by name. `site` is the innermost declaration or Block around the use: it decides which
// locals, constraints, imports and extensions are in view.
#pragma once

#include <functional>
#include <vector>

#include "sema/decl.h"

namespace slanglens::sema {

struct Found {
    Decl* decl = nullptr;
    /// The arguments for the generic parameters of its parents. Its own are still to be given or inferred.
    Terms outerArguments;
    /// For a member, the type that it is a member of: the one that was searched, or a base struct of it.
    /// `lookup` sets it too, for a member of an enclosing type, which needs an implicit `this`.
    Type owner = nullptr;
    /// For a field of a `cbuffer`, which is in scope by its bare name: the buffer's variable.
    Decl* through = nullptr;
    /// Lower is nearer: an inner scope, a derived type, a member as against the requirement that it satisfies.
    uint16_t distance = 0;
    /// False when it is private or internal to somewhere else. It is returned so that the error can say so.
    bool isAccessible = true;
};

using LookupResult = std::vector<Found>;

/// Searches outwards. It stops at the first scope with a match, unless all matches so far can be overloaded.
LookupResult lookup(Decl* site, Name name);
/// Searches a type's own and synthesized members, its bases, constraints and extensions. Constructors are `__init`
/// and subscripts `__subscript`. For an interface type, `This` is that type, with a DynamicWitness.
LookupResult lookupMember(Decl* site, Type type, Name name);
/// Searches every visible block of the namespace.
LookupResult lookupInNamespace(Decl* site, Decl* space, Name name);
LookupResult lookupGlobal(Decl* site, Name name);

/// For completion and for suggestions: all that the three searches above could find.
using FoundVisitor = std::function<void(const Found&)>;
/// Passing over a name is far cheaper than finding its meanings.
void forEachVisible(Decl* site, const std::function<bool(std::string_view)>& wantsName, const FoundVisitor& visit);
void forEachMember(Decl* site, Type type, const FoundVisitor& visit);
void forEachInNamespace(Decl* site, Decl* space, const FoundVisitor& visit);

}  // namespace slanglens::sema
