// One cause, one message: setting aside the errors that follow from a missing file, an unknown value or an older Slang.
#pragma once

#include "workspace/module_graph.h"

namespace slanglens::workspace {

struct Verdicts {
    Diagnostics shown;
    /// They still keep their code from being compiled.
    Diagnostics excused;
    /// What was assumed, each once, and what is wrong in the branches that were not taken.
    Diagnostics remarks;
};

/// `found` is sorted by position.
Verdicts excuse(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& found);

}  // namespace slanglens::workspace
