// Matching functions that have no body with their definitions.
#pragma once

#include "base/hash.h"
#include "sema/lookup.h"

namespace slanglens::sema {

class Prototypes {
public:
    explicit Prototypes(const LookupResult& overloads) : overloads_(overloads) {}

    /// The one of the overloads that stands for `function`: itself, its definition, or its first prototype.
    Decl* definitionOf(Decl* function);

private:
    /// The overloads that may have its signature.
    const LookupResult& rivalsOf(Decl* function);

    const LookupResult& overloads_;
    HashMap<size_t, LookupResult> bySignature_;
};

}  // namespace slanglens::sema
