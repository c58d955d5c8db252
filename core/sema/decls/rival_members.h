// Members of one name that are not functions, and so cannot be overloaded.
#pragma once

#include "sema/lookup.h"

namespace slanglens::sema {

/// Of equally near members, puts that of an extension without generic parameters first.
void preferPlainExtension(LookupResult& members);
/// Whether `nearest` fails to hide `other`: they come from two like extensions, or from two unrelated interfaces.
bool areRivalMembers(const Found& nearest, const Found& other);

}  // namespace slanglens::sema
