// Who may name a private or an internal declaration.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

bool isAccessible(Decl* site, Decl* decl);

}  // namespace slanglens::sema
