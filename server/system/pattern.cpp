#include "server/system/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/file_names.h"
#include "base/paths.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t mostAlternatives = 1024;
constexpr size_t mostBytes = 4096;

using Parts = std::vector<std::string_view>;

/// The length of the `[...]` that `text` starts with, or zero. A `]` that comes first is one of its members.
size_t classLength(std::string_view text) {
    if (!text.starts_with('[')) return 0;
    const size_t end = text.find_first_of("]/", text.starts_with("[!") || text.starts_with("[^") ? 3 : 2);
    return end != none && text[end] == ']' ? end + 1 : 0;
}

/// A `{`, the commas that belong to it and its `}`.
using Group = std::vector<size_t>;

/// The first group to close that has a comma, or nothing. Other braces are plain characters.
Group innermostGroup(std::string_view text) {
    std::vector<Group> open;
    for (size_t at = 0; at < text.size(); at += std::max<size_t>(classLength(text.substr(at)), 1)) {
        if (text[at] == '{') open.emplace_back();
        if (open.empty() || std::string_view("{,}").find(text[at]) == none) continue;
        open.back().push_back(at);
        if (text[at] != '}') continue;
        if (open.back().size() > 2) return open.back();
        open.pop_back();
    }
    if (std::ranges::any_of(open, [](const Group& group) { return group.size() > 1; }))
        throw PatternError("has a '{' that is not closed");
    return {};
}

std::vector<std::string> withoutBraces(std::string text) {
    std::vector<std::string> done;
    std::vector<std::string> waiting{std::move(text)};
    while (!waiting.empty()) {
        const std::string next = std::move(waiting.back());
        waiting.pop_back();
        const Group group = innermostGroup(next);
        if (group.empty()) done.push_back(next);
        for (size_t index = 1; index < group.size(); ++index) {
            const size_t begin = group[index - 1] + 1;
            waiting.push_back(next.substr(0, group.front()) + next.substr(begin, group[index] - begin) +
                              next.substr(group.back() + 1));
        }
        if (done.size() + waiting.size() > mostAlternatives)
            throw PatternError(fmt::format("has more than {} alternatives", mostAlternatives));
    }
    return done;
}

/// Characters, or with `keepsClasses` also whole classes.
Parts partsOf(std::string_view text, bool keepsClasses) {
    Parts parts;
    while (!text.empty()) {
        const size_t length = std::max(keepsClasses ? classLength(text) : 0, bytesOfUnits(text, 1, Encoding::Utf32));
        parts.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return parts;
}

bool matchesCharacter(std::string_view wanted, std::string_view character) {
    if (classLength(wanted) == 0) return wanted == "?" || wanted == character;
    const bool isNegated = wanted[1] == '!' || wanted[1] == '^';
    const Parts members = partsOf(wanted.substr(0, wanted.size() - 1).substr(isNegated ? 2 : 1), false);
    for (size_t at = 0; at < members.size(); ++at) {
        const std::string_view first = members[at];
        if (at + 2 < members.size() && members[at + 1] == "-") at += 2;
        // UTF-8 sorts as the characters do.
        if (first <= character && character <= members[at]) return !isNegated;
    }
    return isNegated;
}

/// Wildcard matching with one point to return to, so no pattern takes exponential time.
template <typename Pattern, typename Matches>
bool matchesWildcards(const Pattern& pattern, const Parts& items, std::string_view wildcard, Matches matches) {
    size_t at = 0;
    size_t star = pattern.size();
    size_t resume = 0;
    for (size_t item = 0; item < items.size();) {
        if (at < pattern.size() && pattern[at] == wildcard) {
            star = at++;
            resume = item;
        } else if (at < pattern.size() && matches(pattern[at], items[item])) {
            ++at;
            ++item;
        } else if (star < pattern.size()) {
            at = star + 1;
            item = ++resume;
        } else {
            return false;
        }
    }
    while (at < pattern.size() && pattern[at] == wildcard) ++at;
    return at == pattern.size();
}

bool matchesName(std::string_view pattern, std::string_view name) {
    // A folder that is called `[old]` can be named as it is.
    if (pattern == name) return true;
    return pattern.find_first_of("*?[") != none &&
           matchesWildcards(partsOf(pattern, true), partsOf(name, false), "*", matchesCharacter);
}

}  // namespace

PathPattern::PathPattern(std::string_view text, std::string_view folder)
    : folder_(fileKey(folder)), isNegated_(text.starts_with('!')) {
    std::string rest = fileKey(text.substr(isNegated_ ? 1 : 0));
    std::ranges::replace(rest, '\\', '/');
    // The part of an absolute pattern that spells out `folder_`, or a folder above it, holds no wildcards.
    std::string base = isAbsolutePath(rest) ? folder_ : "";
    while (!base.empty() && !isWithin(rest, base)) base = parentPath(base);
    try {
        if (rest.size() > mostBytes) throw PatternError(fmt::format("is longer than {} bytes", mostBytes));
        for (const std::string& each : withoutBraces(rest.substr(base.size()))) add(base + each);
    } catch (const PatternError& error) {
        throw PatternError(fmt::format("the pattern '{}' {}", text.substr(0, 80), error.what()));
    }
}

void PathPattern::add(std::string_view text) {
    while (text.ends_with('/')) text.remove_suffix(1);
    const auto addBelow = [&](std::string base, std::string_view rest) -> Alternative& {
        const Parts names = namesInPath(rest);
        alternatives_.push_back({std::move(base), {names.begin(), names.end()}});
        alternatives_.back().names.emplace_back("**");
        return alternatives_.back();
    };
    if (namesInPath(text).empty()) return;
    if (isAbsolutePath(text) || text.starts_with("../")) {
        const std::string whole = joinPath(folder_, text);
        std::string base = folder_;
        while (!base.empty() && !isWithin(whole, base)) base = parentPath(base);
        addBelow(base, std::string_view(whole).substr(base.size()));
    }
    // As in `.gitignore`, a `/` at the start also ties a pattern to its own folder.
    Alternative& relative = addBelow(folder_, text);
    relative.matchesAtAnyDepth = text.find('/') == none || text.starts_with("**/");
    if (relative.matchesAtAnyDepth) relative.names.insert(relative.names.begin(), "**");
}

std::optional<bool> PathPattern::selects(std::string_view path) const {
    const std::string folded = fileNamesIgnoreCase ? fileKey(path) : "";
    if (fileNamesIgnoreCase) path = folded;
    for (const auto& [base, names, matchesAtAnyDepth] : alternatives_) {
        const bool isBelow = isWithin(path, base);
        if (!isBelow && !base.empty() && !matchesAtAnyDepth) continue;
        if (matchesWildcards(names, namesInPath(path.substr(isBelow ? base.size() : 0)), "**", matchesName))
            return !isNegated_;
    }
    return std::nullopt;
}

std::optional<bool> selects(const std::vector<PathPattern>& patterns, std::string_view path) {
    std::optional<bool> verdict;
    for (const PathPattern& pattern : patterns) {
        if (const std::optional<bool> own = pattern.selects(path)) verdict = own;
    }
    return verdict;
}

}  // namespace slanglens::server
