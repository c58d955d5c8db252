#pragma once

#include "pipeline/views.h"

namespace slanglens::pipeline {

/// The selected compute entry point, as the only root of a module that the engine can run. Null after an error.
std::unique_ptr<ir::Module> compileToRun(workspace::Workspace& workspace, const Selection& selection,
                                         Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
