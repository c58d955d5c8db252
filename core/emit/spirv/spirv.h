#pragma once

#include "emit/emit.h"

namespace slanglens::emit::spirv {

/// A module of SPIR-V 1.5 for Vulkan. Roots with no stage are exported from a library.
Code emitSpirv(ir::Module& module, const Options& options, Diagnostics& diagnostics);
/// Starts to load the validator on another thread, so that it is ready when the module is.
void prepareValidator();

}  // namespace slanglens::emit::spirv
