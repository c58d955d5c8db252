// Choosing among copies of a file, and why a file may be missing.
#pragma once

#include <string>
#include <vector>

namespace slanglens::server {

/// By the `.gitignore` files from `root` down.
bool isIgnoredByGit(const std::string& path, const std::string& root);

/// A folder near `from` in which `suffix` is a file, or empty. `root` may be empty.
std::string likelyFolder(const std::string& from, const std::string& suffix, const std::string& root);

/// The path, from `root`, of a submodule that is not checked out and probably holds `suffix`, or empty.
std::string emptySubmoduleFor(const std::string& suffix, const std::vector<std::string>& folders,
                              const std::string& root);

}  // namespace slanglens::server
