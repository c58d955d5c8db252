// Counting, cutting and joining text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::server {

/// What a column counts.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// A byte that is not valid UTF-8 counts as one character, as it does in an editor that reads Latin-1.
size_t countUnits(std::string_view text, Encoding encoding);
/// How many bytes the first `units` take; all of them when the text is shorter.
size_t bytesOfUnits(std::string_view text, size_t units, Encoding encoding);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& items, std::string_view separator);
/// `1 error`, `2 errors`.
std::string counted(size_t count, std::string_view noun);

inline bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}
inline bool isIdentifier(std::string_view text) {
    for (const char c : text) {
        if (!isWordCharacter(c)) return false;
    }
    return !text.empty() && (text[0] < '0' || text[0] > '9');
}

}  // namespace slanglens::server
