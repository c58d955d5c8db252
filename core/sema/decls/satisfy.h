// What satisfies each requirement of a conformance.
#pragma once

#include "sema/decls/state.h"
#include "sema/lookup.h"

namespace slanglens::sema {

/// One interface of a written conformance, in the generic context of the declaration that claims it.
struct Claim {
    /// The Inheritance that `witness` follows from.
    Decl* inheritance = nullptr;
    Type self = nullptr;
    Type interface = nullptr;
    Witness witness = nullptr;
    /// For the generic parameters that the interface's members see.
    std::vector<const Term*> arguments;

    Decl* owner() const { return inheritance->parent; }
};

bool inherits(Decl* interface, Decl* base);
/// It follows from an Inheritance of a type whose members are known.
bool isConcrete(Witness witness);
/// The claim that a concrete witness is an instance of.
Claim claimOf(Witness witness);

const Satisfaction& satisfactionOf(const Claim& claim, Decl* requirement);

/// Whether a member of another interface, which the type conforms to by `witness`, may stand for the requirement.
bool canSatisfy(Decl* member, Witness witness, Decl* requirement);
/// The type's members of the requirement's name, those of the claim's owner first.
LookupResult candidatesFor(const Claim& claim, Decl* requirement);
/// Keeps the order of those that are equally near.
void sortByDistance(LookupResult& found);
/// Whether it is the thunk by which a constructor with parameters meets a required `__init()`.
bool isUndefinedInSlangc(Decl* function);
/// For a function, a constructor or an accessor. Fills in the rest of `satisfaction` too.
const Term* satisfyCallable(const Claim& claim, Satisfaction& satisfaction);

}  // namespace slanglens::sema
