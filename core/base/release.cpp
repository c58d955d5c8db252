#include "base/release.h"

#include <charconv>

namespace slanglens {

std::string Release::text() const { return std::to_string(year) + '.' + std::to_string(number); }

std::optional<Release> parseRelease(std::string_view text) {
    if (text.starts_with('v')) text.remove_prefix(1);
    if (text.size() < 6 || !text.starts_with("20") || text[4] != '.' || text[5] == '-') return std::nullopt;
    Release release;
    const char* dot = &text[4];
    const char* end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(dot + 1, end, release.number);
    if (std::from_chars(&text.front(), dot, release.year).ptr != dot || error != std::errc()) return std::nullopt;
    return rest == end || *rest == '.' ? std::optional(release) : std::nullopt;
}

}  // namespace slanglens
