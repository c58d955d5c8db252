// Comparing the names of files, where letter case may not count.
#pragma once

#include <string>
#include <string_view>

#include "base/letters.h"

namespace slanglens {

/// As on Windows and macOS. WebAssembly learns it from its host, before any thread starts.
#if defined(_WIN32) || defined(__APPLE__)
inline bool fileNamesIgnoreCase = true;
#else
inline bool fileNamesIgnoreCase = false;
#endif

/// The same for all spellings of one name or path.
inline std::string fileKey(std::string_view name) { return fileNamesIgnoreCase ? lowerCase(name) : std::string(name); }

/// In any case on every system, so that a project has the same shaders on each.
constexpr bool hasExtension(std::string_view path, std::string_view extension) {
    return path.size() >= extension.size() &&
           equalsIgnoringCase(path.substr(path.size() - extension.size()), extension);
}

}  // namespace slanglens
