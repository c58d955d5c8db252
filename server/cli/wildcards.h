// Wildcards in a command's paths, which the shells of Windows leave to the program.
#pragma once

#include <string>
#include <vector>

namespace slanglens::server {

/// The canonical paths of the Slang files that `named` matches, or of those with the extension that it ends in.
std::vector<std::string> expandWildcards(const std::string& named);

}  // namespace slanglens::server
