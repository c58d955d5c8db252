// Paths as text. They are UTF-8 and use `/` on every system.
#pragma once

#include <string>
#include <string_view>

namespace slanglens::server {

bool isAbsolutePath(std::string_view path);
/// `path` seen from the folder `base`, with no `.` or `..` left.
std::string joinPath(std::string_view base, std::string_view path);
/// Empty for a root.
std::string parentPath(std::string_view path);
std::string_view fileName(std::string_view path);
/// With its dot, or empty.
std::string_view extensionOf(std::string_view path);
/// Whether `path` is `folder` or is somewhere below it.
bool isWithin(std::string_view path, std::string_view folder);
/// `path` unchanged when it is not below `folder`.
std::string_view relativePath(std::string_view path, std::string_view folder);

/// Matches a relative path, or a folder above it, as `.gitignore` does: `*` and `?` stay within a name, `**` crosses
/// folders, and a pattern with no `/` inside it matches at any depth.
bool matchesPattern(std::string_view pattern, std::string_view path);

}  // namespace slanglens::server
