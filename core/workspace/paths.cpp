#include "workspace/paths.h"

#include <algorithm>

#include "base/file_names.h"

namespace slanglens::workspace {
namespace {

constexpr std::string_view extension = ".slang";

}  // namespace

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
    std::string key(fileName(path));
    if (hasExtension(key, extension)) key.resize(key.size() - extension.size());
    std::replace(key.begin(), key.end(), '-', '_');
    return key;
}

std::string ownerKeyOf(std::string_view path) { return fileKey(moduleKeyOfPath(path)); }

}  // namespace slanglens::workspace
