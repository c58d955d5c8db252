#include "server/features/support/matching.h"

#include <algorithm>
#include <cctype>

#include "base/letters.h"

namespace slanglens::server {
namespace {

bool startsWord(std::string_view name, size_t at) {
    if (at == 0) return true;
    const auto before = static_cast<unsigned char>(name[at - 1]);
    const auto here = static_cast<unsigned char>(name[at]);
    return std::isalnum(before) == 0 || (std::isupper(before) == 0 && std::islower(here) == 0);
}

/// Whether the letters are in the name in order, and each starts a word or follows the one before it.
bool hasWordStarts(std::string_view query, std::string_view name) {
    size_t matched = 0;
    bool follows = false;
    for (size_t at = 0; at < name.size() && matched < query.size(); ++at) {
        follows = isSameLetter(name[at], query[matched]) && (follows || startsWord(name, at));
        if (follows) ++matched;
    }
    return matched == query.size();
}

}  // namespace

bool hasLettersOf(std::string_view query, std::string_view name) {
    size_t matched = 0;
    for (size_t at = 0; at < name.size() && matched < query.size(); ++at)
        matched += isSameLetter(name[at], query[matched]) ? 1 : 0;
    return matched == query.size();
}

std::optional<Match> matchName(std::string_view query, std::string_view name) {
    if (name.starts_with(query)) return name.size() == query.size() ? Match::Whole : Match::Prefix;
    if (!hasLettersOf(query, name)) return std::nullopt;
    const auto at = std::search(name.begin(), name.end(), query.begin(), query.end(), isSameLetter) - name.begin();
    if (at == 0) return Match::PrefixInOtherCase;
    if (hasWordStarts(query, name)) return Match::WordStarts;
    return at < std::ssize(name) ? Match::Part : Match::Letters;
}

}  // namespace slanglens::server
