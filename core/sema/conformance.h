// Which types conform to which interfaces, and with what.
#pragma once

#include <optional>
#include <vector>

#include "sema/decl.h"

namespace slanglens::sema {

/// Null when `type` does not conform to the one interface. A pack gets a pack of witnesses.
Witness findWitness(Decl* site, Type type, Type interface);

/// It rests on a `where optional` constraint, so it may be used only under a test of that constraint.
bool isOptionalWitness(Witness witness);

struct Conformance {
    Type interface = nullptr;
    Witness witness = nullptr;
};
/// Every interface that the type conforms to, inherited ones included.
std::vector<Conformance> conformancesOf(Decl* site, Type type);

/// What satisfies a Ref to a requirement whose witness is concrete: a type, a value, a witness, or a function or an
/// accessor with exactly the requirement's signature. Null while the witness is abstract, and when the
/// requirement's own default body serves.
const Term* resolve(DeclRef requirement);

/// Replaces each reference to a link-time declaration by its `export` among the modules that `root` reaches, or
/// else by its default. One with neither stays.
const Term* link(Module* root, const Term* term);

/// Matches `pattern`, in the context of `generic`, against `actual`, and fills null entries of `arguments`, which
/// has one for each of `genericParameters(generic)`. It is exact: no conversions.
bool unify(Decl* generic, const Term* pattern, const Term* actual, std::vector<const Term*>& arguments);

/// Fills the null entries of `arguments` with defaults and witnesses. Returns the generic parameter that has no
/// argument or the Constraint that fails, or null when all is well.
Decl* completeArguments(Decl* site, Decl* generic, std::vector<const Term*>& arguments);

/// Tries the type's unmet `where optional` constraints again, for what a generic alias names.
Type reproveOptional(Type type);

/// `type<written...>` for a built-in type, completed likewise. An error type when that fails.
Type applyGeneric(Decl* site, BuiltinType type, Terms written);

/// Whether `to(value)` is a valid cast or construction for a value of the type `from`.
bool convertsExplicitly(Decl* site, Type from, Type to);

/// The type with the `where T == U` constraints around `site` applied, for comparing it with another.
Type applyEqualities(Decl* site, Type type);

}  // namespace slanglens::sema
