#include "server/project/file_tree.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

bool isSkipped(std::string_view folder) {
    return folder == ".git" || folder == ".hg" || folder == ".svn" || folder == "node_modules" ||
           folder == "__pycache__";
}

bool isInstalled(std::string_view folder) { return folder.starts_with('.') || folder == "site-packages"; }

}  // namespace

bool isSlangFile(std::string_view path) { return path.ends_with(".slang") || path.ends_with(".slangh"); }

bool isShaderSource(std::string_view path) {
    constexpr std::array<std::string_view, 6> others{".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".ush"};
    return isSlangFile(path) || std::ranges::find(others, extensionOf(path)) != others.end();
}

bool isShaderFile(std::string_view path) {
    const std::string_view extension = extensionOf(path);
    return isShaderSource(path) || extension == ".h" || extension == ".inc" || extension == ".glsl";
}

FileTree::FileTree(std::string root) : root_(std::move(root)) {
    std::vector<std::string> links;
    scan(root_, true, links);
    // A linked folder is entered once, and only if it adds something, so that loops end.
    std::vector<std::string> entered{root_};
    while (!links.empty()) {
        const std::string link = std::move(links.back());
        links.pop_back();
        const std::string target = canonicalPath(link);
        const auto overlaps = [&](const std::string& folder) {
            return isWithin(target, folder) || isWithin(folder, target);
        };
        if (std::any_of(entered.begin(), entered.end(), overlaps)) continue;
        entered.push_back(target);
        scan(link, false, links);
    }
    std::sort(ownFiles_.begin(), ownFiles_.end());
    std::erase_if(sources_, [&](const std::string& path) {
        return std::ranges::any_of(split(relativePath(path, root_), '/'), isInstalled);
    });
}

void FileTree::scan(const std::string& folder, bool isOwn, std::vector<std::string>& links) {
    const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
    const std::vector<FolderEntry> entries = listFolder(folder);
    // An unreadable folder stands in for the files that it may hold, so that a command names it as it would them.
    if (isOwn && entries.empty() && !canListFolder(folder)) ownFiles_.push_back(folder);
    for (const FolderEntry& entry : entries) {
        if (entry.isFolder) {
            if (isSkipped(entry.name)) continue;
            if (entry.isLink) {
                links.push_back(prefix + entry.name);
            } else {
                scan(prefix + entry.name, isOwn && !isInstalled(entry.name), links);
            }
        } else if (isShaderFile(entry.name) && (!entry.isLink || isFile(prefix + entry.name))) {
            byName_[entry.name].push_back(prefix + entry.name);
            if (isShaderSource(entry.name)) sources_.push_back(prefix + entry.name);
            if (isOwn && isSlangFile(entry.name)) ownFiles_.push_back(prefix + entry.name);
        }
    }
}

void FileTree::findBySuffix(const std::string& suffix, std::vector<std::string>& found) const {
    const auto named = byName_.find(std::string(fileName(suffix)));
    if (named == byName_.end()) return;
    const std::string ending = '/' + suffix;
    for (const std::string& path : named->second) {
        if (path.ends_with(ending)) found.push_back(path);
    }
}

void FileTree::appendAll(std::vector<std::string>& found) const {
    for (const auto& [name, paths] : byName_) found.insert(found.end(), paths.begin(), paths.end());
}

bool FileTree::contains(const std::string& path) const {
    const auto named = byName_.find(std::string(fileName(path)));
    return named != byName_.end() && std::find(named->second.begin(), named->second.end(), path) != named->second.end();
}

bool FileTree::covers(const std::string& path) const {
    if (!isWithin(path, root_) || !isShaderFile(path)) return false;
    const std::vector<std::string_view> names = split(relativePath(path, root_), '/');
    return std::none_of(names.begin(), names.end(), isSkipped);
}

}  // namespace slanglens::server
