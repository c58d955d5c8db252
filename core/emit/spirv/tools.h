// Checking and showing a module, through SPIRV-Tools.
#pragma once

#include "emit/emit.h"

namespace slanglens::emit::spirv {

/// Whether the linked SPIRV-Tools can read the module. If not, it says why in a warning.
bool toolsCanRead(const Code& code, Diagnostics& diagnostics);
/// By Vulkan's rules, or by SPIR-V's own for a library.
void validate(const Code& code, bool isLibrary, Diagnostics& diagnostics);
MappedText disassemble(const Code& code);
/// Of what `withPortableExtensions` made of a module that the tools can read.
MappedText disassemblePortable(const Code& portable, const Code& vendors, Diagnostics& diagnostics);

}  // namespace slanglens::emit::spirv
