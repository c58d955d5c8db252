// Gathering all that is wrong with a module into what its user sees.
#pragma once

#include "workspace/module_graph.h"

namespace slanglens::workspace {

/// `WithImports` adds one error to each import of a module that has errors.
enum class Depth : uint8_t { Own, WithImports };

/// Sorted by position, each once, with `#pragma warning` applied.
Diagnostics collectDiagnostics(ModuleGraph& graph, LoadedModule& loaded, Depth depth);
/// See `Workspace::earlyDiagnosticsOf`.
Diagnostics collectEarlyDiagnostics(ModuleGraph& graph, LoadedModule& loaded, FileId file);

}  // namespace slanglens::workspace
