#include "workspace/paths.h"

#include <algorithm>

namespace slanglens::workspace {
namespace {

constexpr std::string_view extension = ".slang";

}  // namespace

std::string_view folderOf(std::string_view path) {
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? std::string_view() : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view fileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string joinPath(std::string_view folder, std::string_view relative) {
    if (relative.starts_with('/') || (relative.size() > 2 && relative[1] == ':')) return std::string(relative);
    return std::string(folder) + (folder.ends_with('/') ? "" : "/") + std::string(relative);
}

std::vector<std::string> pathsNamedBy(const syntax::Decl& reference) {
    std::string path = reference.name.str();
    std::replace(path.begin(), path.end(), reference.isQuoted ? '\\' : '.', '/');
    if (!path.ends_with(extension)) path += extension;
    std::vector<std::string> paths{path};
    std::replace(path.begin(), path.end(), '_', '-');
    if (path != paths.front()) paths.push_back(path);
    return paths;
}

std::string moduleKeyOf(const syntax::Decl& reference) { return moduleKeyOfPath(pathsNamedBy(reference).front()); }

std::string moduleKeyOfPath(std::string_view path) {
    std::string key(fileNameOf(path));
    if (key.ends_with(extension)) key.resize(key.size() - extension.size());
    std::replace(key.begin(), key.end(), '-', '_');
    return key;
}

}  // namespace slanglens::workspace
