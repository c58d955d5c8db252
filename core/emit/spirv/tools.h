// Checking and showing a module, through SPIRV-Tools.
#pragma once

#include "emit/emit.h"

namespace slanglens::emit::spirv {

/// The module, validated and disassembled as the options ask: by Vulkan's rules, or by SPIR-V's own for a library.
/// `vendors` is the same module with the vendors' extensions, which older tools know, or else has no words.
Code inspected(Code code, const Code& vendors, bool isLibrary, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit::spirv
