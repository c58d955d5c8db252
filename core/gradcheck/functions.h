// Which functions there are to check, and their IR.
#pragma once

#include <memory>

#include "pipeline/views.h"

namespace slanglens::gradcheck {

/// The differentiable ones that the file declares, and those of other modules for which it has rules.
std::vector<sema::Decl*> functionsOf(workspace::Workspace& workspace, sema::Module* module, const std::string& path);

/// Generic arguments for `lowerDerivative`, one list for each instance that the modules use, and for each case of the
/// function's `bool` and enum parameters. The first is empty, and stands for the instance that a view shows.
std::vector<std::vector<const sema::Term*>> variantsOf(std::span<sema::Module* const> modules, sema::Decl* function);

/// For when the default instance cannot be run: each integer parameter at 1, as one may be an index below another.
std::vector<std::vector<const sema::Term*>> smallerVariantsOf(sema::Decl* function);

/// Its root is the backward derivative, or else the forward one, not yet generated. Null when it reported an error.
std::unique_ptr<ir::Module> lowerDerivative(workspace::Workspace& workspace, const pipeline::Selection& selection,
                                            Diagnostics& diagnostics, sema::Terms arguments = {});

}  // namespace slanglens::gradcheck
