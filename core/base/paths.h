// Paths as text. They are UTF-8 and use `/` on every system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slanglens {

bool isAbsolutePath(std::string_view path);
/// The names between the slashes, without `.`.
std::vector<std::string_view> namesInPath(std::string_view path);
/// `path` seen from the folder `base`. It keeps `..`, whose meaning depends on the links before it.
std::string appendPath(std::string_view base, std::string_view path);
/// `path` seen from the folder `base`, with no `.` or `..` left.
std::string joinPath(std::string_view base, std::string_view path);
/// Empty for a root, and for a path with no folder, such as that of an unsaved buffer.
std::string parentPath(std::string_view path);
std::string_view fileName(std::string_view path);
/// With its dot, or empty.
std::string_view extensionOf(std::string_view path);
/// Whether `path` is `folder` or is somewhere below it.
bool isWithin(std::string_view path, std::string_view folder);
/// `path` unchanged when it is not below `folder`.
std::string_view relativePath(std::string_view path, std::string_view folder);

}  // namespace slanglens
