#pragma once

#include "emit/emit.h"

namespace slanglens::emit::spirv {

/// A module of SPIR-V 1.5 for Vulkan, from IR that has been through the target's passes.
/// Roots with no stage are exported from a library.
Code writeSpirv(ir::Module& module, const Options& options, Diagnostics& diagnostics);
/// Starts to load the validator on another thread, so that it is ready when the module is.
void prepareValidator();

}  // namespace slanglens::emit::spirv
