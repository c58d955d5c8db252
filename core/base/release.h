// A release of Slang, such as 2025.10.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace slanglens {

struct Release {
    /// The default is later than every release.
    int year = 9999;
    int number = 0;

    auto operator<=>(const Release&) const = default;
    std::string text() const;
};

/// Takes `2025.10`, `v2025.10.4` and the like. It drops the third number.
std::optional<Release> parseRelease(std::string_view text);

}  // namespace slanglens
