// Bounding the memory of a compiler that goes through many files.
#pragma once

#include <span>

#include "workspace/module_graph.h"

namespace slanglens::workspace {

/// See `Workspace::trim`. Returns whether it freed a module.
bool trimModules(ModuleGraph& graph, FileStore& store, std::span<const FileId> kept);

}  // namespace slanglens::workspace
