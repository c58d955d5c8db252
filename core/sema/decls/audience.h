// Who may see a declaration of the built-in library.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

enum class Audience : uint8_t {
    Everyone,
    Glsl,     ///< it is in a file `glsl_*`, for the modules that import `glsl`
    Library,  ///< it is `internal`: a helper that slangc lacks
};

/// `Everyone` for a declaration outside the library.
Audience audienceOf(const Decl* decl);
/// When it is not, lookup goes on as if it were not declared.
bool isInAudience(const Decl* site, Audience audience);

}  // namespace slanglens::sema
