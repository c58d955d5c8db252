#include "server/project/project.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/diagnostics/server.h"
#include "base/paths.h"
#include "server/project/installed.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

void sortUnique(std::vector<std::string>& paths) {
    std::sort(paths.begin(), paths.end());
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

}  // namespace

Project::Project(Options options) : options_(std::move(options)) {}

void Project::setRoots(std::vector<std::string> roots) {
    const std::lock_guard lock(mutex_);
    options_.roots = std::move(roots);
    clientLayers_.clear();
    nearest_.clear();
    ++version_;
}

std::vector<std::string> Project::roots() {
    const std::lock_guard lock(mutex_);
    return options_.roots;
}

void Project::setClientSettings(std::map<std::string, std::string> settings) {
    const std::lock_guard lock(mutex_);
    if (settings == clientSettings_) return;
    clientSettings_ = std::move(settings);
    clientLayers_.clear();
    ++version_;
}

void Project::selectProfile(std::optional<std::string> name) {
    const std::lock_guard lock(mutex_);
    profile_ = std::move(name);
    ++version_;
}

std::string Project::rootOf(const std::string& path) const {
    std::string innermost;
    for (const std::string& root : options_.roots) {
        if (isWithin(path, root) && root.size() > innermost.size()) innermost = root;
    }
    return innermost;
}

std::shared_ptr<const SettingsFile> Project::nearestSettings(const std::string& folder) {
    if (folder.empty() || !options_.readsSettingsFiles) return nullptr;
    if (const auto known = nearest_.find(folder); known != nearest_.end()) return known->second;
    const std::string path = joinPath(folder, settingsFileName);
    const uint64_t stamp = fileStamp(path);
    if (stamp == 0) return nearest_[folder] = nearestSettings(parentPath(folder));

    std::string workspace = rootOf(path);
    if (!options_.isEditor && isWithin(path, currentFolder()) && workspace.empty()) workspace = currentFolder();
    const std::optional<std::string> read = readText(path);
    std::string text = read.value_or("");
    SettingsLayer layer = parseSettings(text, {folder, workspace.empty() ? folder : workspace});
    if (!read) layer.problems.push_back({Diagnostics().report({}, diag::brokenSettings, "it cannot be read")});
    return nearest_[folder] =
               std::make_shared<SettingsFile>(SettingsFile{path, std::move(text), std::move(layer), stamp});
}

std::vector<const SettingsLayer*> Project::layersFor(const std::string& path) {
    std::vector<const SettingsLayer*> layers{&options_.editorSettings};
    std::string root = rootOf(path);
    if (root.empty()) root = options_.roots.empty() ? parentPath(path) : options_.roots.front();
    if (const auto text = clientSettings_.find(clientSettings_.contains(root) ? root : "");
        text != clientSettings_.end()) {
        const auto [layer, isNew] = clientLayers_.try_emplace(root);
        if (isNew) layer->second = parseSettings(text->second, {root, root});
        layers.push_back(&layer->second);
    }
    if (const auto file = nearestSettings(isAbsolutePath(path) ? parentPath(path) : root))
        layers.push_back(&file->layer);
    layers.push_back(&options_.flags);
    return layers;
}

Settings Project::settingsFor(const std::string& path) {
    const std::lock_guard lock(mutex_);
    const std::vector<const SettingsLayer*> layers = layersFor(path);
    const auto resolve = [&](const std::string& profile) {
        Settings settings;
        for (const SettingsLayer* layer : layers) {
            for (const SettingsChange& change : layer->changes) change(settings, path);
            const auto chosen = layer->profiles.find(profile);
            if (chosen == layer->profiles.end()) continue;
            for (const SettingsChange& change : chosen->second) change(settings, path);
        }
        if (profile_ || !profile.empty()) settings.profile = profile;
        return settings;
    };
    // Any layer may name the profile, so it is known only after one round.
    Settings settings = resolve(profile_.value_or(""));
    return profile_ || settings.profile.empty() ? settings : resolve(settings.profile);
}

std::vector<std::string> Project::profilesFor(const std::string& path) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    for (const SettingsLayer* layer : layersFor(path)) {
        for (const auto& profile : layer->profiles) names.push_back(profile.first);
    }
    sortUnique(names);
    return names;
}

std::vector<std::shared_ptr<const SettingsFile>> Project::settingsFiles() {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<const SettingsFile>> files;
    for (const auto& [folder, file] : nearest_) {
        if (file != nullptr && parentPath(file->path) == folder) files.push_back(file);
    }
    return files;
}

void Project::refreshSettingsFiles() {
    const std::lock_guard lock(mutex_);
    const bool isStale = std::any_of(nearest_.begin(), nearest_.end(), [](const auto& entry) {
        const std::string path = joinPath(entry.first, settingsFileName);
        return fileStamp(path) != (entry.second != nullptr && entry.second->path == path ? entry.second->stamp : 0);
    });
    if (!isStale) return;
    nearest_.clear();
    ++version_;
}

std::shared_ptr<const FileTree> Project::treeOf(const std::string& root) {
    const std::lock_guard lock(treesMutex_);
    std::shared_ptr<const FileTree>& tree = trees_[root];
    if (tree == nullptr) tree = std::make_shared<FileTree>(root);
    return tree;
}

std::vector<std::string> Project::searchRoots(const std::string& from) {
    const bool isAskedFor = settingsFor(from).searchEverywhere.value_or(false);
    const std::lock_guard lock(mutex_);
    if (!options_.roots.empty() && (options_.isEditor || !rootOf(from).empty())) return options_.roots;
    const auto file = nearestSettings(parentPath(from));
    if (isAskedFor && file != nullptr) return {parentPath(file->path)};
    return {};
}

std::vector<std::string> Project::ownFiles() {
    std::vector<std::string> files;
    for (const std::string& root : roots()) {
        const auto tree = treeOf(root);
        files.insert(files.end(), tree->ownFiles().begin(), tree->ownFiles().end());
    }
    sortUnique(files);
    std::erase_if(files, [&](const std::string& path) { return settingsFor(path).isExcluded; });
    return files;
}

std::vector<std::string> Project::allSources() {
    std::vector<std::string> files;
    for (const std::string& root : roots()) {
        const auto tree = treeOf(root);
        for (const std::string& path : tree->sources()) files.push_back(canonicalPath(path));
    }
    return files;
}

std::vector<std::string> Project::findBySuffix(const std::string& from, const std::string& suffix) {
    if (std::string standard = findStandardModule(suffix); !standard.empty()) return {std::move(standard)};
    std::vector<std::string> found;
    if (!settingsFor(from).searchEverywhere.value_or(true)) return found;
    const std::vector<std::string> roots = searchRoots(from);
    for (const std::string& root : roots) treeOf(root)->findBySuffix(suffix, found);
    if (found.empty() && (!roots.empty() || options_.isEditor)) {
        for (const std::string& folder : pythonPackageFolders()) treeOf(folder)->findBySuffix(suffix, found);
    }
    for (std::string& path : found) path = canonicalPath(path);
    sortUnique(found);
    return found;
}

std::vector<std::string> Project::importableFiles(const std::string& from) {
    std::vector<std::string> files;
    if (!settingsFor(from).searchEverywhere.value_or(true)) return files;
    for (const std::string& root : searchRoots(from)) treeOf(root)->appendAll(files);
    for (const std::string& folder : pythonPackageFolders()) treeOf(folder)->appendAll(files);
    return files;
}

std::vector<std::shared_ptr<const std::vector<std::string>>> Project::possibleOwners(const std::string& path) {
    std::vector<std::shared_ptr<const std::vector<std::string>>> lists;
    bool isCovered = false;
    for (const std::string& root : searchRoots(path)) {
        const auto tree = treeOf(root);
        lists.emplace_back(tree, &tree->ownFiles());
        isCovered = isCovered || std::binary_search(tree->ownFiles().begin(), tree->ownFiles().end(), path);
    }
    if (options_.isEditor && !isCovered && isAbsolutePath(path)) {
        std::vector<std::string> neighbours;
        for (const std::string& folder : {parentPath(path), parentPath(parentPath(path))}) {
            for (const FolderEntry& entry : listFolder(folder)) {
                if (!entry.isFolder && isSlangFile(entry.name)) neighbours.push_back(joinPath(folder, entry.name));
            }
        }
        lists.push_back(std::make_shared<const std::vector<std::string>>(std::move(neighbours)));
    }
    return lists;
}

void Project::refreshFiles(const std::vector<std::string>& paths) {
    const std::lock_guard lock(treesMutex_);
    version_ += std::erase_if(trees_, [&](const auto& entry) {
        return std::any_of(paths.begin(), paths.end(), [&](const std::string& path) {
            return entry.second->covers(path) && entry.second->contains(path) != isFile(path);
        });
    });
}

void Project::refreshAllFiles() {
    std::unique_lock lock(treesMutex_);
    const auto known = trees_;
    lock.unlock();
    for (const auto& [root, tree] : known) {
        auto fresh = std::make_shared<const FileTree>(root);
        if (*fresh == *tree) continue;
        const std::lock_guard relock(treesMutex_);
        trees_[root] = std::move(fresh);
        ++version_;
    }
}

}  // namespace slanglens::server
