// Gathering all that is wrong with a module into what its user sees.
#pragma once

#include "workspace/module_graph.h"
#include "workspace/obstacle.h"

namespace slanglens::workspace {

/// Whether the bodies that are checked stay in memory, or only while there is room.
enum class Bodies : uint8_t { Kept, Spared };

/// Sorted by position, each once, with `#pragma warning` applied.
Diagnostics collectDiagnostics(ModuleGraph& graph, LoadedModule& loaded, Bodies bodies);
std::vector<Obstacle> collectObstacles(ModuleGraph& graph, LoadedModule& loaded);
/// See `Workspace::earlyDiagnosticsOf`.
Diagnostics collectEarlyDiagnostics(ModuleGraph& graph, LoadedModule& loaded, FileId file);

}  // namespace slanglens::workspace
