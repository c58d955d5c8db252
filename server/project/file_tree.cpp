#include "server/project/file_tree.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/file_names.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

bool isSkipped(std::string_view folder) {
    return folder == ".git" || folder == ".hg" || folder == ".svn" || folder == "node_modules" ||
           folder == "__pycache__";
}

}  // namespace

bool isInstalledFolder(std::string_view name) { return name.starts_with('.') || name == "site-packages"; }

bool isSlangFile(std::string_view path) { return hasExtension(path, ".slang") || hasExtension(path, ".slangh"); }

bool isShaderSource(std::string_view path) {
    constexpr std::array<std::string_view, 7> others{".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".ush", ".vfx"};
    return isSlangFile(path) ||
           std::ranges::any_of(others, [&](std::string_view other) { return hasExtension(path, other); });
}

bool isShaderFile(std::string_view path) {
    constexpr std::array<std::string_view, 4> shared{".h", ".inc", ".inl", ".glsl"};
    return isShaderSource(path) ||
           std::ranges::any_of(shared, [&](std::string_view other) { return hasExtension(path, other); });
}

FileTree::FileTree(std::string root) : root_(std::move(root)) {
    std::vector<std::pair<std::string, Origin>> links;
    scan(root_, Origin::Own, links);
    // A linked folder is entered once, and only if it adds something, so that loops end.
    std::vector<std::string> entered{root_};
    while (!links.empty()) {
        const auto [link, origin] = std::move(links.back());
        links.pop_back();
        const std::string target = canonicalPath(link);
        const auto overlaps = [&](const std::string& folder) {
            return isWithin(target, folder) || isWithin(folder, target);
        };
        if (std::any_of(entered.begin(), entered.end(), overlaps)) continue;
        entered.push_back(target);
        if (origin == Origin::Linked) linkedFolders_.emplace_back(target, link);
        scan(link, origin, links);
    }
    std::ranges::sort(ownFiles_);
    std::ranges::sort(sources_);
}

void FileTree::scan(const std::string& folder, Origin origin, std::vector<std::pair<std::string, Origin>>& links) {
    Folder record{folder.ends_with('/') ? folder : folder + '/', "/", origin == Origin::Installed};
    const std::string& prefix = record.path;
    const std::vector<FolderEntry> entries = listFolder(folder);
    // An unreadable folder stands in for the files that it may hold, so that a command names it as it would them.
    if (origin == Origin::Own && entries.empty() && !canListFolder(folder)) ownFiles_.push_back(folder);
    for (const FolderEntry& entry : entries) {
        if (entry.isFolder) {
            if (isSkipped(entry.name)) continue;
            const Origin inner = isInstalledFolder(entry.name) ? Origin::Installed : origin;
            if (entry.isLink) {
                links.emplace_back(prefix + entry.name, inner == Origin::Own ? Origin::Linked : inner);
            } else {
                scan(prefix + entry.name, inner, links);
            }
        } else if (!entry.isLink || isFile(prefix + entry.name)) {
            record.names.append(entry.name).push_back('/');
            if (!isShaderFile(entry.name)) continue;
            byName_[fileKey(entry.name)].push_back(prefix + entry.name);
            if (origin != Origin::Installed && isShaderSource(entry.name)) sources_.push_back(prefix + entry.name);
            if (origin == Origin::Own && isSlangFile(entry.name)) ownFiles_.push_back(prefix + entry.name);
        }
    }
    if (record.names.size() > 1) folders_.push_back(std::move(record));
}

std::vector<std::string> FileTree::filesNamed(const std::function<bool(std::string_view)>& isWanted) const {
    std::vector<std::string> paths;
    for (const Folder& folder : folders_) {
        if (folder.isInstalled) continue;
        for (const std::string_view name : split(folder.names, '/')) {
            if (!name.empty() && isWanted(name)) paths.push_back(folder.path + std::string(name));
        }
    }
    return paths;
}

void FileTree::findBySuffix(const std::string& suffix, std::vector<std::string>& found) const {
    const std::string name(fileName(suffix));
    const std::string ending = '/' + suffix;
    if (!isShaderFile(name)) {
        const std::string listed = '/' + name + '/';
        for (const Folder& folder : folders_) {
            if (folder.names.find(listed) != std::string::npos && (folder.path + name).ends_with(ending))
                found.push_back(folder.path + name);
        }
    } else if (const auto named = byName_.find(fileKey(name)); named != byName_.end()) {
        for (const std::string& path : named->second) {
            if (fileKey(path).ends_with(fileKey(ending))) found.push_back(path);
        }
    }
}

void FileTree::appendAll(std::vector<std::string>& found) const {
    for (const auto& [name, paths] : byName_) found.insert(found.end(), paths.begin(), paths.end());
}

bool FileTree::contains(const std::string& path) const {
    const auto named = byName_.find(fileKey(fileName(path)));
    return named != byName_.end() && std::find(named->second.begin(), named->second.end(), path) != named->second.end();
}

bool FileTree::covers(const std::string& path) const {
    if (!isWithin(path, root_) || !isShaderFile(path)) return false;
    const std::vector<std::string_view> names = split(relativePath(path, root_), '/');
    return std::none_of(names.begin(), names.end(), isSkipped);
}

}  // namespace slanglens::server
