// Checking `[require]` against what a declaration uses, extends and implements.
#pragma once

#include "base/diagnostic.h"
#include "sema/program.h"

namespace slanglens::sema::flow {

/// The `module` declaration, if it has a `[require]`.
const syntax::Decl* moduleRequirementsOf(const Module& module);
void checkCapabilities(Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
