#include "server/system/paths.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace slanglens::server {
namespace {

/// The length of `/`, `C:/` or a network share's `//`.
size_t rootLength(std::string_view path) {
    if (path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path.substr(1, 2) == ":/")
        return 3;
    if (path.starts_with("//")) return 2;
    return path.starts_with('/') ? 1 : 0;
}

std::vector<std::string_view> namesOf(std::string_view path) {
    std::vector<std::string_view> names;
    while (!path.empty()) {
        const size_t end = std::min(path.find('/'), path.size());
        if (end > 0 && path.substr(0, end) != ".") names.push_back(path.substr(0, end));
        path.remove_prefix(std::min(end + 1, path.size()));
    }
    return names;
}

/// Wildcard matching with one point to return to, so no pattern takes exponential time.
template <typename Items, typename IsStar, typename Matches>
bool matchesWildcards(const Items& pattern, const Items& items, IsStar isStar, Matches matches) {
    size_t at = 0;
    size_t star = pattern.size();
    size_t resume = 0;
    for (size_t item = 0; item < items.size();) {
        if (at < pattern.size() && isStar(pattern[at])) {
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
    while (at < pattern.size() && isStar(pattern[at])) ++at;
    return at == pattern.size();
}

bool matchesName(std::string_view pattern, std::string_view name) {
    return matchesWildcards(
        pattern, name, [](char c) { return c == '*'; },
        [](char wanted, char c) { return wanted == '?' || wanted == c; });
}

}  // namespace

bool isAbsolutePath(std::string_view path) { return rootLength(path) > 0; }

std::string joinPath(std::string_view base, std::string_view path) {
    std::string whole(path);
    std::replace(whole.begin(), whole.end(), '\\', '/');
    if (!isAbsolutePath(whole) && !base.empty()) whole = std::string(base) + (base.ends_with('/') ? "" : "/") + whole;
    const size_t root = rootLength(whole);
    std::vector<std::string_view> kept;
    for (const std::string_view name : namesOf(std::string_view(whole).substr(root))) {
        if (name != "..") {
            kept.push_back(name);
        } else if (!kept.empty()) {
            kept.pop_back();
        }
    }
    std::string result = whole.substr(0, root);
    for (const std::string_view name : kept) {
        if (result.size() > root) result += '/';
        result += name;
    }
    return result;
}

std::string parentPath(std::string_view path) {
    const size_t root = rootLength(path);
    const size_t slash = path.rfind('/');
    if (path.size() <= root || slash == std::string_view::npos) return {};
    return std::string(path.substr(0, std::max(slash, root)));
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extensionOf(std::string_view path) {
    const std::string_view name = fileName(path);
    return name.substr(std::min(name.rfind('.'), name.size()));
}

bool isWithin(std::string_view path, std::string_view folder) {
    if (folder.empty() || !path.starts_with(folder)) return false;
    return path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/';
}

std::string_view relativePath(std::string_view path, std::string_view folder) {
    if (!isWithin(path, folder) || path.size() == folder.size()) return path;
    return path.substr(folder.size() + (folder.ends_with('/') ? 0 : 1));
}

bool matchesPattern(std::string_view pattern, std::string_view path) {
    while (pattern.ends_with('/')) pattern.remove_suffix(1);
    std::vector<std::string_view> wanted = namesOf(pattern);
    if (wanted.empty()) return false;
    if (pattern.find('/') == std::string_view::npos) wanted.insert(wanted.begin(), "**");
    wanted.emplace_back("**");
    return matchesWildcards(wanted, namesOf(path), [](std::string_view name) { return name == "**"; }, matchesName);
}

}  // namespace slanglens::server
