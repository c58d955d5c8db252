#pragma once

#include <filesystem>
#include <string>

namespace slanglens::server {

/// For opening a stream. On Windows it is in the form that has no limit of length.
std::filesystem::path nativePath(const std::string& path);

}  // namespace slanglens::server
