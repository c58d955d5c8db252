// Undeclared names that a missing file is unlikely to declare.
#pragma once

#include "workspace/module_graph.h"

namespace slanglens::workspace {

/// Whether the name is used and spelt as locals are: no call, no type, no `MACRO`, no `gGlobal` and no `kConstant`.
bool isPlainValue(const syntax::Token& name, const syntax::Token& next);

/// Those of `found` that are about a plain value which the module names once, and that are likely mistakes: it is a
/// slight misspelling of what its function uses, or the only one in a long module, and no shader declares it.
HashSet<const Diagnostic*> loneValuesIn(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& found);

}  // namespace slanglens::workspace
