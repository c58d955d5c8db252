#include "server/features/support/matching.h"

#include <algorithm>
#include <cctype>

namespace slanglens::server {

std::optional<unsigned> matchQuality(std::string_view query, std::string_view name) {
    if (name.starts_with(query)) return name.size() == query.size() ? 0 : 1;
    const auto isSameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    const auto at = std::search(name.begin(), name.end(), query.begin(), query.end(), isSameLetter) - name.begin();
    if (at < std::ssize(name)) return at == 0 ? 2 : 3;
    size_t matched = 0;
    for (const char c : name) {
        if (matched < query.size() && isSameLetter(c, query[matched])) ++matched;
    }
    return matched == query.size() ? std::optional(4U) : std::nullopt;
}

}  // namespace slanglens::server
