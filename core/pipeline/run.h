#pragma once

#include "interp/interpreter.h"
#include "pipeline/views.h"

namespace slanglens::pipeline {

/// Compiles the selected compute entry point and runs it in the interpreter.
interp::DispatchResult run(workspace::Workspace& workspace, const Selection& selection, const interp::Dispatch& input,
                           const interp::Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
