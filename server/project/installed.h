// Slang code that is installed on this machine, and not part of the workspace. Only files are looked at.
#pragma once

#include <string>
#include <vector>

namespace slanglens::server {

/// Where the active Python environment keeps packages, some of which ship Slang modules.
const std::vector<std::string>& pythonPackageFolders();
/// The file of a standard module, such as `slang/neural.slang`, in the first Slang that has it: that of `slangc` on
/// the PATH, the Vulkan SDK's, or slangpy's. Empty when there is none.
std::string findStandardModule(const std::string& relative);

}  // namespace slanglens::server
