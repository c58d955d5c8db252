// Whether a global constant's initializer can be known at compile time.
#pragma once

#include "base/diagnostic.h"
#include "sema/decl.h"

namespace slanglens::sema {

/// For a numeric `static const` global: its initializer reads a shader parameter.
bool dependsOnShaderParameter(Decl* variable, bool followsCalls);

/// Reports a constant that does so only through a call. That depends on bodies, so it is no part of the header's
/// check, whose results outlive an edit to one. Takes any declaration.
void checkConstantCalls(Decl* decl, Diagnostics& diagnostics);

}  // namespace slanglens::sema
