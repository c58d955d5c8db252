// Runs a shader on the processor.
#pragma once

#include "server/run/shader.h"

namespace slanglens::server {

/// The module is differentiated and optimized, and is changed. Null after an error.
std::unique_ptr<Shader> makeEngineShader(const RunOptions& options, ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::server
