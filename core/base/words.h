// Lists of words in one string, as tables hold them.
#pragma once

#include <algorithm>
#include <string_view>

namespace slanglens {

/// The words are separated by single spaces.
template <typename Visit>
constexpr void forEachWord(std::string_view words, const Visit& visit) {
    while (!words.empty()) {
        const size_t end = std::min(words.find(' '), words.size());
        visit(words.substr(0, end));
        words.remove_prefix(std::min(end + 1, words.size()));
    }
}

constexpr bool isListed(std::string_view word, std::string_view words) {
    bool isFound = false;
    forEachWord(words, [&](std::string_view each) { isFound = isFound || each == word; });
    return isFound;
}

}  // namespace slanglens
