#include "server/project/project.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/server.h"
#include "base/file_names.h"
#include "base/paths.h"
#include "server/project/installed.h"
#include "server/project/missing.h"
#include "server/project/survey/survey.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

void sortUnique(std::vector<std::string>& paths) {
    std::sort(paths.begin(), paths.end());
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

/// The project that a command's folder lies in, as `shaders` does in `slanglens check shaders`. It reaches no further
/// than the current folder.
std::string projectAround(const std::string& root) {
    constexpr std::array<std::string_view, 7> marks{"CMakeLists.txt", "Cargo.toml", "pyproject.toml", "meson.build",
                                                    "Makefile",       "setup.py",   "xmake.lua"};
    const std::string current = currentFolder();
    std::string outermost = root;
    for (std::string folder = root; isWithin(folder, current) && folder != homeFolder(); folder = parentPath(folder)) {
        const auto has = [&](std::string_view name) { return fileStamp(joinPath(folder, name)) != 0; };
        if (isFolder(joinPath(folder, ".git")) || has(".git")) return folder;
        if (std::ranges::any_of(marks, has)) outermost = folder;
    }
    return outermost;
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

std::string Project::throughLink(const std::string& path) const {
    for (const auto& [target, link] : links_) {
        if (isWithin(path, target) && rootOf(path).empty()) return joinPath(link, relativePath(path, target));
    }
    return path;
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

Settings Project::settingsFor(const std::string& file) {
    const std::lock_guard lock(mutex_);
    const std::string path = throughLink(file);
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
    const std::shared_ptr<Survey> survey = surveyFor(path);
    std::vector<std::string> names = survey != nullptr ? survey->variantsOf(path) : std::vector<std::string>();
    const std::lock_guard lock(mutex_);
    for (const SettingsLayer* layer : layersFor(throughLink(path))) {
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
    if (tree != nullptr) return tree;
    tree = std::make_shared<FileTree>(root);
    const std::lock_guard settingsLock(mutex_);
    for (const auto& link : tree->linkedFolders()) {
        if (rootOf(root) == root && links_.insert(link).second && options_.isEditor) ++version_;
    }
    return tree;
}

std::vector<std::string> Project::searchRoots(const std::string& from) {
    const bool isAskedFor = settingsFor(from).searchEverywhere.value_or(false);
    const std::lock_guard lock(mutex_);
    if (!options_.roots.empty() && (options_.isEditor || !rootOf(throughLink(from)).empty())) return options_.roots;
    const auto file = nearestSettings(parentPath(from));
    if (isAskedFor && file != nullptr) return {parentPath(file->path)};
    return {};
}

std::vector<std::string> Project::ownFiles() {
    std::vector<std::string> files;
    for (const std::string& root : roots()) {
        const auto tree = treeOf(root);
        for (const std::string& path : tree->writtenSources()) {
            if (isSlangFile(path) && !std::ranges::binary_search(tree->ownFiles(), path))
                files.push_back(canonicalPath(path));
        }
        if (const std::shared_ptr<Survey> survey = surveyFor(joinPath(root, settingsFileName)))
            std::ranges::copy_if(survey->findings().otherFiles, std::back_inserter(files),
                                 [&](const std::string& path) {
                                     const std::lock_guard lock(mutex_);
                                     return isWithin(throughLink(path), root);
                                 });
    }
    return withListedFiles(std::move(files));
}

std::vector<std::string> Project::writtenFiles() { return withListedFiles({}); }

std::vector<std::string> Project::withListedFiles(std::vector<std::string> files) {
    for (const std::string& root : roots()) {
        const auto tree = treeOf(root);
        files.insert(files.end(), tree->ownFiles().begin(), tree->ownFiles().end());
        std::vector<std::string> extensions = settingsFor(joinPath(root, settingsFileName)).extensions;
        std::vector<std::string> settingsFiles;
        tree->findBySuffix(std::string(settingsFileName), settingsFiles);
        for (const std::string& path : settingsFiles) {
            if (readText(path).value_or("").find("extensions") == std::string::npos) continue;
            for (std::string& extension : settingsFor(path).extensions) extensions.push_back(std::move(extension));
        }
        if (settingsFor(joinPath(root, settingsFileName)).readsEffects) extensions.emplace_back(".vfx");
        const auto isAmong = [](std::string_view name, const std::vector<std::string>& endings) {
            return std::ranges::any_of(endings, [&](const std::string& ending) { return hasExtension(name, ending); });
        };
        if (extensions.empty()) continue;
        for (const std::string& path :
             tree->filesNamed([&](std::string_view name) { return isAmong(name, extensions); })) {
            if (hasExtension(path, ".vfx") || isAmong(path, settingsFor(path).extensions))
                files.push_back(canonicalPath(path));
        }
    }
    sortUnique(files);
    std::erase_if(files, [&](const std::string& path) { return settingsFor(path).isExcluded; });
    return files;
}

std::vector<std::string> Project::allSources() {
    std::vector<std::string> files;
    for (const std::string& root : roots()) {
        const auto tree = treeOf(root);
        for (const std::string& path : tree->writtenSources()) files.push_back(canonicalPath(path));
    }
    return files;
}

std::vector<std::string> Project::findBySuffix(const std::string& from, const std::string& suffix) {
    if (std::string standard = findStandardModule(suffix); !standard.empty()) return {std::move(standard)};
    std::vector<std::string> found;
    if (!settingsFor(from).searchEverywhere.value_or(true)) return found;
    const std::vector<std::string> roots = searchRoots(from);
    for (const std::string& root : roots) treeOf(root)->findBySuffix(suffix, found);
    // A copy that a build or an installer made may be stale, so it counts only if there is nothing else.
    const auto isCopy = [&](const std::string& path) {
        const std::string root = workspaceOf(path);
        return settingsFor(path).isExcluded || isIgnoredByGit(path, root) ||
               std::ranges::any_of(split(relativePath(parentPath(path) + '/', root), '/'), isInstalledFolder);
    };
    if (found.size() > 1 && !std::ranges::all_of(found, isCopy) && !isCopy(from)) std::erase_if(found, isCopy);
    if (found.empty() && options_.readsSettingsFiles) {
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
        lists.emplace_back(tree, &tree->writtenSources());
        isCovered = isCovered || std::ranges::binary_search(tree->writtenSources(), path);
    }
    if (options_.isEditor && !isCovered && isAbsolutePath(path)) {
        std::vector<std::string> neighbours;
        for (const std::string& folder : {parentPath(path), parentPath(parentPath(path))}) {
            for (const FolderEntry& entry : listFolder(folder)) {
                if (!entry.isFolder && isShaderSource(entry.name)) neighbours.push_back(joinPath(folder, entry.name));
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
        if (fresh->hasSameNames(*tree) && *fresh == *tree) continue;
        const std::lock_guard relock(treesMutex_);
        // A build makes files all the time, and few of them matter to a shader.
        version_ += *fresh == *tree ? 0 : 1;
        trees_[root] = std::move(fresh);
    }
}

std::string Project::explainMissing(const std::string& from, const std::string& suffix,
                                    const std::vector<std::string>& folders) {
    if (suffix == "slang/neural.slang" || suffix == "experimental/workgraph.slang") {
        return "it comes with Slang. Put 'slangc' on the PATH, or add the folder 'slang-standard-module-VERSION' "
               "beside Slang's library with -I or 'slang.additionalSearchPaths'";
    }
    if (!isAbsolutePath(from)) return {};
    const std::string root = workspaceOf(from);
    std::string repository = parentPath(from);
    while (!repository.empty() && !isFile(joinPath(repository, ".gitmodules"))) repository = parentPath(repository);
    if (const std::string submodule = emptySubmoduleFor(suffix, folders, repository); !submodule.empty()) {
        return fmt::format("the submodule '{}' is not checked out; run 'git submodule update --init'", submodule);
    }
    std::vector<std::string> precompiled;
    if (!root.empty() && suffix.ends_with(".slang")) treeOf(root)->findBySuffix(suffix + "-module", precompiled);
    if (!precompiled.empty())
        return fmt::format("'{}' is precompiled, which slanglens cannot read; it needs the source",
                           precompiled.front());
    const std::string folder = likelyFolder(from, suffix, root);
    return folder.empty()
               ? ""
               : fmt::format("it is in '{}'; add that folder with -I or 'slang.additionalSearchPaths'", folder);
}

std::string Project::workspaceOf(const std::string& path) {
    const std::vector<std::string> roots = searchRoots(path);
    const std::lock_guard lock(mutex_);
    std::string root = rootOf(throughLink(path));
    return root.empty() && roots.size() == 1 && isWithin(path, roots.front()) ? roots.front() : root;
}

std::shared_ptr<Survey> Project::makeSurvey(const std::string& root) {
    return std::make_shared<Survey>(*treeOf(root), [&](const std::string& path) {
        return quarantine_.allowsClosedFiles() && !quarantine_.skips(path) && !quarantine_.hides(path);
    });
}

std::shared_ptr<Survey> Project::surveyFor(const std::string& path) {
    const std::string root = workspaceOf(path);
    if (root.empty() || !settingsFor(path).learnsFromProject) return nullptr;
    const std::lock_guard lock(surveysMutex_);
    if (const auto found = surveys_.find(root); found != surveys_.end()) return found->second;
    return options_.isEditor ? nullptr : surveys_[root] = makeSurvey(projectAround(root));
}

bool Project::refreshSurveys() {
    bool hasLearnt = false;
    for (const std::string& root : roots()) {
        const bool isAllowed = settingsFor(joinPath(root, settingsFileName)).learnsFromProject;
        std::unique_lock lock(surveysMutex_);
        if (!isAllowed) {
            surveys_[root] = nullptr;
            continue;
        }
        const std::shared_ptr<Survey> old = surveys_.contains(root) ? surveys_.at(root) : nullptr;
        lock.unlock();
        if (old != nullptr && old->stamp() == stampOfProject(*treeOf(root))) continue;
        const std::shared_ptr<Survey> fresh = makeSurvey(root);
        if (old != nullptr && old->findings() == fresh->findings()) {
            old->catchUp(std::move(*fresh));
            continue;
        }
        lock.lock();
        surveys_[root] = fresh;
        if (old != nullptr || wasSurveyMissed_ || fresh->findings() != Survey::Findings()) {
            hasLearnt = true;
            ++version_;
        }
        surveyed_.notify_all();
    }
    return hasLearnt;
}

void Project::awaitSurveys(std::chrono::milliseconds longest) {
    const std::vector<std::string> wanted = roots();
    const auto deadline = std::chrono::steady_clock::now() + longest;
    std::unique_lock lock(surveysMutex_);
    while (!wasSurveyMissed_ &&
           !std::ranges::all_of(wanted, [&](const std::string& root) { return surveys_.contains(root); })) {
        checkCancelled();
        surveyed_.wait_for(lock, std::chrono::milliseconds(1));
        wasSurveyMissed_ = std::chrono::steady_clock::now() > deadline;
    }
}

}  // namespace slanglens::server
