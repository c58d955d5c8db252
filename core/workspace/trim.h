// Bounding the memory of a compiler that goes through many files.
#pragma once

#include <span>

#include "workspace/module_graph.h"

namespace slanglens::workspace {

/// See `Workspace::trim`.
void trimModules(ModuleGraph& graph, std::span<const FileId> kept);

}  // namespace slanglens::workspace
