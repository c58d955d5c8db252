#include "base/paths.h"

#include <algorithm>
#include <cctype>

namespace slanglens {
namespace {

/// The length of `/`, `C:/` or a network share's `//`.
size_t rootLength(std::string_view path) {
    if (path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path.substr(1, 2) == ":/")
        return 3;
    if (path.starts_with("//")) return 2;
    return path.starts_with('/') ? 1 : 0;
}

}  // namespace

std::vector<std::string_view> namesInPath(std::string_view path) {
    std::vector<std::string_view> names;
    while (!path.empty()) {
        const size_t end = std::min(path.find('/'), path.size());
        if (end > 0 && path.substr(0, end) != ".") names.push_back(path.substr(0, end));
        path.remove_prefix(std::min(end + 1, path.size()));
    }
    return names;
}

bool isAbsolutePath(std::string_view path) { return rootLength(path) > 0; }

std::string appendPath(std::string_view base, std::string_view path) {
    if (isAbsolutePath(path) || base.empty()) return std::string(path);
    return std::string(base).append(base.ends_with('/') ? "" : "/").append(path);
}

std::string joinPath(std::string_view base, std::string_view path) {
    std::string whole(path);
    std::replace(whole.begin(), whole.end(), '\\', '/');
    whole = appendPath(base, whole);
    const size_t root = rootLength(whole);
    std::vector<std::string_view> kept;
    for (const std::string_view name : namesInPath(std::string_view(whole).substr(root))) {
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

}  // namespace slanglens
