// Gathering all that is wrong with a module into what its user sees.
#pragma once

#include "workspace/loaded_module.h"

namespace slanglens::workspace {

/// Sorted by position, each once, with `#pragma warning` applied. An import of a module with errors gets one error.
Diagnostics collectDiagnostics(const SourceManager& sources, LoadedModule& loaded);

}  // namespace slanglens::workspace
