// Runs our SPIR-V on the Vulkan device, with the same bindings as the engine takes.
#pragma once

#include "server/run/shader.h"

namespace slanglens::server {

/// The module is optimized for SPIR-V, and is changed. Null after an error.
std::unique_ptr<Shader> makeDeviceShader(std::shared_ptr<vulkan::Remote> device, ir::Module& module,
                                         const pipeline::Selection& selection, Diagnostics& diagnostics);

}  // namespace slanglens::server
