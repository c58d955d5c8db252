// Replaces a requirement by what satisfies it.
#include <algorithm>

#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/satisfy.h"
#include "sema/decls/synthesize.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

bool isDifferential(const Decl* decl) {
    return decl->kind == DeclKind::AssociatedType && decl->parent->builtin == BuiltinType::IDifferentiable;
}

/// Completes a member that has no generic parameters of its own.
const Term* termOf(const Found& found) { return makeRef(found.decl, found.outerArguments); }

const Term* satisfyType(const Claim& claim, Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    for (const Found& found : candidatesFor(claim, requirement)) {
        const DeclKind kind = found.decl->kind;
        const bool isType = kind == DeclKind::Struct || kind == DeclKind::Enum || kind == DeclKind::TypeAlias ||
                            kind == DeclKind::AssociatedType;
        satisfaction.nearMiss = found.decl;
        if (isType && ownGenericParameters(found.decl).empty()) return termOf(found);
    }
    if (isDifferential(requirement)) return synthesizeDifferential(claim);
    if (requirement->parent->builtin == BuiltinType::IEnum && isRefTo(claim.self, DeclKind::Enum)) {
        return underlyingTypeOf(claim.self->decl);
    }
    return nullptr;
}

const Term* satisfyConstant(const Claim& claim, Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    const Type wanted = substitute(requirement->program(), typeOf(requirement), claim.arguments);
    for (const Found& found : candidatesFor(claim, requirement)) {
        satisfaction.nearMiss = found.decl;
        if (found.decl->kind != DeclKind::Variable || !isStatic(found.decl) ||
            !found.decl->has(syntax::Modifier::Const))
            continue;
        const DeclRef ref = intern(requirement->program(), TermKind::Ref, found.decl, found.outerArguments);
        const Type type = typeOf(ref);
        if (type->hasError || wanted->hasError || isSame(type, wanted)) return ref;
    }
    return nullptr;
}

const Term* satisfyConstraint(const Claim& claim, Decl* requirement) {
    Program& program = requirement->program();
    const ConstraintInfo info = constraintOf(requirement);
    const Type subject = substitute(program, info.subject, claim.arguments);
    const Type bound = substitute(program, info.bound, claim.arguments);
    Witness witness = intern(program, TermKind::TrivialWitness, nullptr, {});
    if (subject->hasError || bound->hasError) return errorType(program);
    if (info.kind == syntax::Constraint::Kind::Conforms) {
        witness = findWitness(claim.owner(), subject, bound);
    } else if (info.kind == syntax::Constraint::Kind::Equals &&
               !isSame(applyEqualities(claim.owner(), subject), applyEqualities(claim.owner(), bound))) {
        witness = nullptr;
    }
    return witness == nullptr && info.isOptional ? intern(program, TermKind::AbsentWitness, nullptr, {}) : witness;
}

const Term* satisfy(const Claim& claim, Satisfaction& satisfaction) {
    const DeclKind kind = satisfaction.requirement->kind;
    if (isCallable(satisfaction.requirement)) return satisfyCallable(claim, satisfaction);
    const Term* term = kind == DeclKind::AssociatedType ? satisfyType(claim, satisfaction)
                       : kind == DeclKind::Variable     ? satisfyConstant(claim, satisfaction)
                                                        : satisfyConstraint(claim, satisfaction.requirement);
    if (term != nullptr) return term;
    satisfaction.flaw = satisfaction.nearMiss != nullptr ? Satisfaction::Flaw::Signature : Satisfaction::Flaw::Missing;
    return errorType(claim.inheritance->program());
}

/// The one witness that stands for all the ways to reach a base interface.
Witness canonicalBase(DeclRef base) {
    if (runsInto(programOf(base), stateOf(base->decl).type.openAt)) return nullptr;
    const Witness root = rootOf(base);
    if (root->kind == TermKind::AbsentWitness || isError(root)) return root;
    const Type interface = typeOf(base);
    for (const Facet& facet : facetsOf(siteOf(base), selfArgumentOf(base))) {
        if (facet.container == interface->decl && facet.interface != nullptr && isSame(facet.interface, interface)) {
            return facet.witness != base ? facet.witness : nullptr;
        }
    }
    return nullptr;
}

/// The equalities in the interfaces of `T` that say what `T.A` is.
Type equalOf(DeclRef associated) {
    Program& program = programOf(associated);
    for (Type step = associated; isRefTo(step, DeclKind::AssociatedType) && isRequirement(step->decl);) {
        step = selfArgumentOf(step);
        for (const Facet& facet : facetsOf(siteOf(associated), step)) {
            if (facet.interface == nullptr) continue;
            for (Decl* constraint : associatedConstraintsOf(facet.container)) {
                DeclState& state = stateOf(constraint);
                if (constraintKindOf(constraint) != syntax::Constraint::Kind::Equals || state.constraint->isOptional ||
                    state.type.openAt != 0 || state.value.openAt != 0) {
                    continue;
                }
                const Type subject = subjectOf(constraint);
                const Type bound = typeOf(constraint);
                if (subject->decl != associated->decl || state.isBeingApplied) continue;
                state.isBeingApplied = true;
                const bool applies = isSame(substitute(program, subject, facet.arguments), associated);
                const Type result = applies ? substitute(program, bound, facet.arguments) : nullptr;
                state.isBeingApplied = false;
                if (result != nullptr && result != associated) return result;
            }
        }
    }
    return nullptr;
}

const Term* resolveAbstract(DeclRef requirement) {
    Decl* decl = requirement->decl;
    Program& program = decl->program();
    const Type self = selfArgumentOf(requirement);
    const bool isDynamic = isInterfaceType(self);
    const bool isOfDifferential = isRefTo(self, DeclKind::AssociatedType) && isDifferential(self->decl);
    if (isDifferential(decl)) {
        if (isOfDifferential) return self;
        if (isDynamic) return selfRef(decl->parent);
    } else if (decl->kind == DeclKind::Inheritance && isDifferential(decl->parent)) {
        if (isOfDifferential) return witnessArgumentOf(requirement);
        const Term* parts[] = {selfRef(decl->parent->parent), selfRef(decl->parent->parent)};
        if (isDynamic) return intern(program, TermKind::DynamicWitness, nullptr, parts);
    }
    if (decl->kind == DeclKind::AssociatedType) return equalOf(requirement);
    if (decl->kind != DeclKind::Inheritance || constraintKindOf(decl) != syntax::Constraint::Kind::Conforms ||
        stateOf(decl).value.openAt != 0 || stateOf(decl).type.openAt != 0) {
        return nullptr;
    }
    // When an equality has replaced the associated type, the witness is that of its replacement.
    const Type subject = substitute(program, subjectOf(decl), requirement->arguments);
    if (subject->decl == subjectOf(decl)->decl) return nullptr;
    const Witness witness = findWitness(siteOf(requirement), subject, typeOf(requirement));
    return witness != requirement ? witness : nullptr;
}

}  // namespace

bool inherits(Decl* interface, Decl* base) {
    const std::span<const Facet> facets = facetsOf(interface, thisTypeOf(interface));
    return std::ranges::any_of(facets, [&](const Facet& facet) { return facet.container == base; });
}

bool isConcrete(Witness witness) {
    const Witness root = rootOf(witness);
    return isRefTo(root, DeclKind::Inheritance) && isTypeScope(root->decl->parent) && !isLinkTime(root->decl->parent);
}

Claim claimOf(Witness witness) {
    Decl* decl = witness->decl;
    Program& program = decl->program();
    Claim claim;
    if (decl->parent->kind == DeclKind::Interface) {
        claim = claimOf(witnessArgumentOf(witness));
        claim.witness = intern(program, TermKind::Ref, decl, claim.arguments);
    } else {
        claim.inheritance = decl;
        claim.self = thisTypeOf(decl->parent);
        claim.witness = intern(program, TermKind::Ref, decl, innerArguments(decl->parent));
    }
    claim.interface = typeOf(claim.witness);
    claim.arguments.assign(claim.interface->arguments.begin(), claim.interface->arguments.end());
    claim.arguments.push_back(claim.self);
    claim.arguments.push_back(claim.witness);
    return claim;
}

const Satisfaction& satisfactionOf(const Claim& claim, Decl* requirement) {
    std::vector<Satisfaction*>& known = stateOf(claim.inheritance).satisfactions;
    const auto found = std::ranges::find_if(known, [&](const Satisfaction* each) {
        return each->requirement == requirement && each->witness == claim.witness;
    });
    Satisfaction* satisfaction = found != known.end() ? *found : nullptr;
    if (satisfaction == nullptr) {
        satisfaction = known.emplace_back(claim.inheritance->unit->arena.make<Satisfaction>());
        satisfaction->witness = claim.witness;
        satisfaction->requirement = requirement;
    }
    force(claim.inheritance, satisfaction->term, [&] { return satisfy(claim, *satisfaction); });
    return *satisfaction;
}

bool canSatisfy(Decl* member, Witness witness, Decl* requirement) {
    if (member == requirement) return false;
    if (!isConcrete(witness) || !isRequirement(member)) return true;
    // The default body of a user's interface serves only its own requirement.
    if (member->kind != DeclKind::Function || !hasBody(member) || !isInLibrary(member)) return false;
    return !hasBody(requirement) ||
           (member->parent != requirement->parent && inherits(member->parent, requirement->parent));
}

LookupResult candidatesFor(const Claim& claim, Decl* requirement) {
    LookupResult result;
    const auto add = [&](Decl* member, Terms arguments, Type owner, uint16_t distance) {
        result.push_back({member, arguments, owner, nullptr, distance});
    };
    const bool isConstructor = requirement->kind == DeclKind::Constructor;
    const auto addFacet = [&](const Facet& facet) {
        if (isConstructor && facet.owner != claim.self) return;
        for (const Entry* entry = containerOf(facet.container).find(requirement->name); entry != nullptr;
             entry = entry->next) {
            if (facet.witness == nullptr || canSatisfy(entry->decl, facet.witness, requirement)) {
                add(entry->decl, facet.arguments, facet.owner, facet.distance);
            }
        }
        // slangc makes a struct's constructors only after it has checked the conformances.
        if (!isConstructor || !isInLibrary(claim.owner())) return;
        for (Decl* made : synthesizedConstructorsOf(facet.container)) add(made, facet.arguments, facet.owner, 2);
    };
    addFacet({claim.owner(), innerArguments(claim.owner()), claim.self});
    for (const Facet& facet : facetsOf(claim.owner(), claim.self)) {
        if (facet.container != claim.owner()) addFacet(facet);
    }
    sortByDistance(result);
    return result;
}

const Term* resolve(DeclRef requirement) {
    if (requirement->kind != TermKind::Ref || !isRequirement(requirement->decl)) return nullptr;
    Decl* decl = requirement->decl;
    Program& program = decl->program();
    const size_t outerCount = innerParameters(interfaceOf(decl)).size();
    if (requirement->arguments.size() < outerCount) return nullptr;
    const Witness witness = witnessArgumentOf(requirement);
    if (requirement->hasError) return isCallable(decl) ? nullptr : errorType(program);
    if (decl->kind == DeclKind::Inheritance && decl->parent->kind == DeclKind::Interface) {
        return canonicalBase(requirement);
    }
    if (!isConcrete(witness)) return isCallable(decl) ? nullptr : resolveAbstract(requirement);

    const bool isStorage = decl->kind == DeclKind::Property || decl->kind == DeclKind::Subscript;
    const Witness root = rootOf(witness);
    if (runsInto(program, stateOf(root->decl).type.openAt)) return nullptr;
    const Term* term = satisfactionOf(claimOf(witness), isStorage ? membersOf(decl).front() : decl).term.value;
    if (term == nullptr) return isCallable(decl) || isStorage ? nullptr : errorType(program);
    std::vector<const Term*> arguments(root->arguments.begin(), root->arguments.end());
    const Terms own = requirement->arguments.subspan(outerCount);
    arguments.insert(arguments.end(), own.begin(), own.end());

    // A type may define an associated type by that of a larger instance of itself.
    uint32_t openAt = 0;
    const Attempt attempt(program, openAt);
    if (attempt.isTooDeep()) return reportDepth(root->decl);
    term = substitute(program, term, arguments);
    if (isStorage && term->kind == TermKind::Ref) return makeRef(term->decl->parent, term->arguments);
    const Term* further = term->kind == TermKind::Ref && isCallable(term->decl) ? resolve(term) : nullptr;
    return further != nullptr ? further : term;
}

}  // namespace slanglens::sema
