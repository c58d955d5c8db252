// Visits of all names in view that pass over most of them by their spelling alone, before any other work.
#pragma once

#include "sema/lookup.h"

namespace slanglens::sema {

class NameSieve {
public:
    virtual ~NameSieve() = default;
    virtual bool wants(std::string_view name) const = 0;
    /// Gets each meaning of the name that was wanted last.
    virtual void take(const Found& found) = 0;
};

void siftVisible(Decl* site, NameSieve& sieve);
void siftMembers(Decl* site, Type type, NameSieve& sieve);
void siftNamespace(Decl* site, Decl* space, NameSieve& sieve);

}  // namespace slanglens::sema
