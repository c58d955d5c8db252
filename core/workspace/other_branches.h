// Mistakes in the branches that only another value of a host's macro takes.
//
// Those branches are not parsed, since each would need a reading of the module and its imports, under values that may
// not fit together. So only what is wrong under every value is sought: a name that nothing declares, and a call with
// more arguments than any function of its name takes.
#pragma once

#include <span>

#include "workspace/guessed_branches.h"
#include "workspace/module_graph.h"

namespace slanglens::workspace {

/// Whether one of the module's own conditionals has such a branch.
bool hasOtherBranches(const LoadedModule& loaded);

/// `modules` are the module and then all that it imports, and `skipped` is of them all.
Diagnostics checkOtherBranches(ModuleGraph& graph, std::span<const LoadedModule* const> modules,
                               const SkippedCode& skipped, bool lacksFile);

}  // namespace slanglens::workspace
