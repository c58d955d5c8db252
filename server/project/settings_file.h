// Writing `slangdconfig.json`.
#pragma once

#include <string>
#include <string_view>

#include "server/project/project.h"

namespace slanglens::server {

/// Writes what the folder's files say as a new settings file, and returns its path. Throws `FileError` if there is one.
std::string writeFoundSettings(const std::string& folder);

/// Adds to a list in the settings file that applies to `path`, or in a new one, and returns that file's path. Its
/// comments and layout stay. Throws `FileError`.
std::string addToSetting(Project& project, const std::string& path, std::string_view key, const std::string& value);

}  // namespace slanglens::server
