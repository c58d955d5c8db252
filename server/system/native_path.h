#pragma once

#include <filesystem>
#include <string>

namespace slanglens::server {

/// Our text is UTF-8, whatever the system's code page.
inline std::filesystem::path pathOfText(std::string_view text) { return {std::u8string(text.begin(), text.end())}; }

inline std::string textOfPath(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// For opening a stream. On Windows it is in the form that has no limit of length.
std::filesystem::path nativePath(const std::string& path);

}  // namespace slanglens::server
