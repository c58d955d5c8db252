// Upper and lower case. Only ASCII letters have a case here, whatever the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace slanglens {

constexpr char lowerLetter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char upperLetter(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool isSameLetter(char left, char right) { return lowerLetter(left) == lowerLetter(right); }

constexpr bool equalsIgnoringCase(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, isSameLetter);
}

inline std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = lowerLetter(c);
    return result;
}

inline std::string upperCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = upperLetter(c);
    return result;
}

inline std::string capitalized(std::string text) {
    if (!text.empty()) text[0] = upperLetter(text[0]);
    return text;
}

/// Only the letters and digits, in lower case, so that `r11f_g11f` and `R11fG11f` are the same.
inline std::string plainLetters(std::string_view text) {
    std::string result = lowerCase(text);
    std::erase_if(result, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return result;
}

}  // namespace slanglens
