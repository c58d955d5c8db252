// Everything that gives a type its members and conformances, as seen from one place.
#pragma once

#include "sema/decls/state.h"

namespace slanglens::sema {

/// A struct, an enum, an extension or an interface that applies to a type.
struct Facet {
    Decl* container = nullptr;
    /// For the generic parameters that its members see.
    Terms arguments;
    /// The type itself, or the base struct that this facet comes from.
    Type owner = nullptr;
    /// These two are set for an interface.
    Type interface = nullptr;
    Witness witness = nullptr;
    uint16_t distance = 0;
};

/// A type's facets stop one interface past this. The bases of `I<T> : I<A<T>>, I<B<T>>` double at each step.
inline constexpr size_t interfaceLimit = 1024;

/// An interface appears once. Its witness is the first that the type's own declaration gives, else the first that a
/// constraint gives from the outside in, else an extension's. So one conformance is one term wherever it is proved.
std::span<const Facet> facetsOf(Decl* site, Type type);

/// Whether reading either side of the constraint would run into a computation that is in progress.
bool isConstraintOpen(Decl* constraint);

/// Drops what is known about the unit's types, after one of them has gained a conformance.
void forgetFacets(Unit& unit);

/// The extensions in the module that name this struct or enum.
std::vector<Decl*> extensionsOf(Module& module, Decl* target);

/// The equalities and conformances that an interface demands of its associated types.
std::vector<Decl*> associatedConstraintsOf(Decl* interface);

}  // namespace slanglens::sema
