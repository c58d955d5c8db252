// CUDA converts texels in the code, so each access must know the declaration that its texture comes from.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::emit {

/// Inlines the calls that pass or return a texture that may have a `[format]`, and reports each access to one whose
/// declaration is still not known.
void exposeSurfaceFormats(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::emit
