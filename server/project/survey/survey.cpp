#include "server/project/survey/survey.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file_names.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "syntax/declared_names.h"

namespace slanglens::server {
namespace {

using syntax::HostMacro;
using workspace::Stated;
using Site = Survey::Site;

size_t sharedLength(std::string_view left, std::string_view right) {
    return static_cast<size_t>(std::count(left.begin(), std::ranges::mismatch(left, right).in1, '/'));
}

/// A value that is written says more than one that is computed, and more than none.
const HostMacro& likeliestOf(const std::vector<const Site*>& sites) {
    const auto rank = [](const Site* site) { return !site->macro.value ? 1 : site->macro.value->empty() ? 2 : 0; };
    return (*std::ranges::min_element(sites, {}, rank))->macro;
}

/// Those in files that name the shader; else those in the nearest folder above it; else all.
std::vector<const Site*> sitesNear(const std::vector<Site>& sites, const std::string& path) {
    std::vector<const Site*> nearest;
    size_t best = 0;
    for (const Site& site : sites) {
        const size_t nearness = std::ranges::count(site.shaders, path) > 0 ? SIZE_MAX
                                : isWithin(path, site.folder)              ? site.folder.size()
                                                                           : 0;
        if (nearness > best) nearest.clear();
        best = std::max(best, nearness);
        if (nearness == best) nearest.push_back(&site);
    }
    return nearest;
}

/// Draws the findings from what was read.
class Weigher {
public:
    Weigher(const FileTree& tree, const Reading& reading) : tree_(tree), reading_(reading) {
        for (const ShaderFile& shader : reading.shaders) {
            for (const Name name : shader.macros) users_[name].push_back(&shader.path);
        }
    }

    Survey::Findings weigh() {
        for (const HostFile& host : reading_.hosts) takeDefinitions(host);
        for (auto& [name, sites] : sites_) settle(name, std::move(sites));
        for (Survey::Build& build : findings_.builds) {
            for (HostMacro& macro : build.macros) macro.varies = variesFor(build, macro);
        }
        for (const HostFile& host : reading_.hosts) {
            for (const MacroClue& mention : host.clues.mentions) takeMention(host.path, mention);
            if (host.release && !findings_.release) {
                findings_.release = host.release->first;
                findings_.releaseOrigin = originOf(host.path, host.release->second);
            }
        }
        for (const ShaderFile& shader : reading_.shaders) {
            for (const MacroClue& mention : shader.mentions) {
                if (!reading_.declared.contains(Name(mention.name))) takeMention(shader.path, mention);
            }
        }
        findOtherFiles();
        return std::move(findings_);
    }

private:
    std::string originOf(const std::string& path, uint32_t line) const {
        return std::string(relativePath(path, tree_.root())) + (line != 0 ? fmt::format(":{}", line) : "");
    }

    HostMacro macroOf(const std::string& path, const MacroClue& clue) const {
        const Name name(clue.name);
        return {name, clue.value, originOf(path, clue.line), false, reading_.declared.contains(name)};
    }

    /// The nearest to the file that names it.
    std::string findShader(const std::string& from, const std::string& written) const {
        if (const std::string beside = joinPath(parentPath(from), written); tree_.contains(beside))
            return canonicalPath(beside);
        std::string ending = joinPath("/", written).substr(1);
        std::vector<std::string> found;
        for (size_t slash = 0; found.empty() && slash != std::string::npos; ending.erase(0, slash + 1)) {
            tree_.findBySuffix(ending, found);
            slash = ending.find('/');
        }
        const auto nearness = [&](const std::string& path) { return sharedLength(path, from); };
        return found.empty() ? "" : canonicalPath(*std::ranges::max_element(found, {}, nearness));
    }

    std::vector<std::string> findShaders(const std::string& from, const std::vector<std::string>& written) const {
        std::vector<std::string> paths;
        for (const std::string& each : written) {
            if (std::string path = findShader(from, each); !path.empty()) paths.push_back(std::move(path));
        }
        return paths;
    }

    void addSearchPaths(const std::string& from, const std::vector<TextClue>& clues, std::vector<Stated>& paths) const {
        for (const auto& [written, line] : clues) {
            for (std::string base = parentPath(from); isWithin(base, tree_.root()); base = parentPath(base)) {
                if (!isFolder(joinPath(base, written))) continue;
                std::string folder = canonicalPath(joinPath(base, written));
                if (folder != "/" && std::ranges::count(paths, folder, &Stated::value) == 0)
                    paths.push_back({std::move(folder), originOf(from, line)});
                break;
            }
        }
    }

    /// The nearest that has shaders below it.
    std::string folderServedBy(const std::string& path) const {
        const std::vector<std::string>& shaders = tree_.writtenSources();
        std::string folder = parentPath(path);
        while (folder.size() > tree_.root().size() &&
               std::ranges::none_of(shaders, [&](const std::string& shader) { return isWithin(shader, folder); }))
            folder = parentPath(folder);
        return folder;
    }

    void takeBuild(const std::string& path, const BuildClue& clue) {
        Survey::Build build;
        build.isForFolder = clue.shaders.empty();
        build.shaders = build.isForFolder ? std::vector{folderServedBy(path)} : findShaders(path, clue.shaders);
        std::vector<std::string> definitions;
        for (const MacroClue& macro : clue.macros) {
            if (!users_.contains(Name(macro.name))) continue;
            // As on a command line, the last definition counts.
            std::erase_if(build.macros, [&](const HostMacro& other) { return other.name == macro.name; });
            build.macros.push_back(macroOf(path, macro));
            build.macros.back().isCertain = true;
        }
        definitions.reserve(build.macros.size());
        for (const HostMacro& macro : build.macros) definitions.push_back(definitionOf(macro));
        build.name = definitions.empty() ? "no macros" : joined(definitions, ",");
        addSearchPaths(path, clue.searchPaths, build.searchPaths);
        for (const auto& [flag, line] : clue.flags) build.flags.push_back({flag, originOf(path, line)});
        if (!build.shaders.empty()) findings_.builds.push_back(std::move(build));
    }

    void takeDefinitions(const HostFile& host) {
        std::optional<std::vector<std::string>> named;
        const auto take = [&](const MacroClue& clue) {
            if (!users_.contains(Name(clue.name))) return takeMention(host.path, clue);
            if (!named) named = findShaders(host.path, host.clues.shaders);
            sites_[clue.name].push_back({macroOf(host.path, clue), parentPath(host.path), *named});
        };
        for (const BuildClue& build : host.clues.builds) {
            takeBuild(host.path, build);
            std::ranges::for_each(build.macros, take);
        }
        std::ranges::for_each(host.clues.macros, take);
        addSearchPaths(host.path, host.clues.searchPaths, findings_.searchPaths);
    }

    void settle(const std::string& text, std::vector<Site> sites) {
        const Name name(text);
        findings_.macros.byName[name] = likeliestOf(sitesNear(sites, ""));
        if (text.ends_with('_') && !sites.front().macro.value) findings_.macros.prefixes.push_back(sites.front().macro);
        const auto agrees = [&](const Site& site) { return site.macro.value == sites.front().macro.value; };
        if (std::ranges::all_of(sites, agrees)) return;
        findings_.macros.byName[name].varies = true;
        for (Site& site : sites) site.macro.varies = true;
        Survey::Disputed& disputed = findings_.disputed[text] = {std::move(sites), {}};
        for (const std::string* user : users_.at(name)) disputed.users.push_back(canonicalPath(*user));
        std::ranges::sort(disputed.users);
    }

    /// Whether another build of one of its shaders gives the macro another value.
    bool variesFor(const Survey::Build& build, const HostMacro& macro) const {
        const auto differs = [&](const HostMacro& other) {
            return other.name == macro.name && other.value != macro.value;
        };
        return findings_.disputed.contains(macro.name.str()) &&
               std::ranges::any_of(findings_.builds, [&](const Survey::Build& other) {
                   return std::ranges::any_of(other.macros, differs) &&
                          std::ranges::find_first_of(other.shaders, build.shaders) != other.shaders.end();
               });
    }

    void takeMention(const std::string& path, const MacroClue& clue) {
        const Name name(clue.name);
        if (!users_.contains(name) || findings_.macros.byName.contains(name)) return;
        HostMacro macro = macroOf(path, {clue.name, {}, clue.line});
        // A shader that has just the start of a name pastes the rest to it.
        if (clue.name.ends_with('_') && !clue.name.starts_with('_') && !macro.isAlsoDeclared)
            findings_.macros.prefixes.push_back(macro);
        // Any text may equal a name that a shader declares, and then says nothing about it.
        if (!macro.isAlsoDeclared) findings_.macros.byName[name] = std::move(macro);
    }

    void findOtherFiles() {
        const auto isSlang = [](const ShaderFile& shader) { return isSlangFile(shader.path); };
        const auto isHlsl = [](const ShaderFile& shader) { return hasExtension(shader.path, ".hlsl"); };
        const auto isDisguised = [&](const ShaderFile& shader) { return isHlsl(shader) && shader.isSurelySlang; };
        // Beside `.slang` files, the others are mostly for another compiler.
        const bool areAll =
            std::ranges::none_of(reading_.shaders, isSlang) && std::ranges::any_of(reading_.shaders, isDisguised);
        std::vector<std::string>& files = findings_.otherFiles;
        for (const ShaderFile& shader : reading_.shaders) {
            if (areAll ? isHlsl(shader) : isDisguised(shader)) files.push_back(canonicalPath(shader.path));
        }
        for (const HostFile& host : reading_.hosts) {
            for (const BuildClue& build : host.clues.builds) {
                for (std::string& path :
                     build.runsSlangc ? findShaders(host.path, build.shaders) : std::vector<std::string>()) {
                    if (!isSlangFile(path)) files.push_back(std::move(path));
                }
            }
        }
        std::ranges::sort(files);
        files.erase(std::unique(files.begin(), files.end()), files.end());
    }

    const FileTree& tree_;
    const Reading& reading_;
    HashMap<Name, std::vector<const std::string*>> users_;
    std::map<std::string, std::vector<Site>> sites_;
    Survey::Findings findings_;
};

}  // namespace

std::string definitionOf(const HostMacro& macro) {
    const std::string value = macro.value.value_or("?");
    return macro.name.str() + (value.empty() ? "" : "=") + value;
}

Survey::Survey(const FileTree& tree, const PathTest& mayRead) {
    Reading reading = readProject(tree, mayRead);
    findings_ = Weigher(tree, reading).weigh();
    table_ = std::make_shared<const syntax::HostMacroTable>(findings_.macros);
    stamp_ = reading.stamp;
    declared_ = std::move(reading.declared);
}

uint64_t Survey::stamp() const {
    const std::lock_guard lock(mutex_);
    return stamp_;
}

bool Survey::declares(Name name) const {
    const std::lock_guard lock(mutex_);
    return declared_.contains(name);
}

void Survey::catchUp(Survey&& later) {
    const std::lock_guard lock(mutex_);
    stamp_ = later.stamp_;
    declared_ = std::move(later.declared_);
}

std::vector<const Survey::Build*> Survey::buildsOf(const std::string& path) const {
    std::vector<const Build*> found;
    for (const bool isForFolder : {false, true}) {
        for (const Build& build : findings_.builds) {
            const auto covers = [&](const std::string& each) { return isWithin(path, each); };
            if (build.isForFolder == isForFolder && std::ranges::any_of(build.shaders, covers) &&
                std::ranges::count(found, build.name, &Build::name) == 0)
                found.push_back(&build);
        }
        if (!found.empty()) break;
    }
    return found;
}

std::vector<std::string> Survey::variantsOf(const std::string& path) const {
    const std::vector<const Build*> builds = buildsOf(path);
    std::vector<std::string> names;
    if (builds.size() > 1) std::ranges::transform(builds, std::back_inserter(names), &Build::name);
    for (const auto& [name, disputed] : findings_.disputed) {
        const auto setsIt = [&, &text = name](const Build* build) {
            return std::ranges::count(build->macros, Name(text), &HostMacro::name) > 0;
        };
        if (!std::ranges::binary_search(disputed.users, path) || std::ranges::any_of(builds, setsIt)) continue;
        std::vector<std::string> cases;
        for (const Site* site : sitesNear(disputed.sites, path)) {
            const std::string definition = definitionOf(site->macro);
            if (site->macro.value && std::ranges::count(cases, definition) == 0) cases.push_back(definition);
        }
        if (cases.size() > 1) names.insert(names.end(), cases.begin(), cases.end());
    }
    return names;
}

workspace::Learned Survey::learnedFor(const std::string& path, const std::string& variant) const {
    workspace::Learned learned{{table_, {}}, {}, {}, findings_.releaseOrigin};
    std::vector<HostMacro>& own = learned.macros.own;
    if (const std::vector<const Build*> builds = buildsOf(path); !builds.empty()) {
        const auto chosen = std::ranges::find(builds, variant, &Build::name);
        const Build& build = chosen != builds.end() ? **chosen : *builds.front();
        own = build.macros;
        learned.flags = build.flags;
        // Files share their imports only if they have the same options, so these count only where they may decide.
        if (findings_.searchPaths.size() > 1) learned.searchPaths = build.searchPaths;
    }
    learned.searchPaths.insert(learned.searchPaths.end(), findings_.searchPaths.begin(), findings_.searchPaths.end());
    for (const auto& [name, disputed] : findings_.disputed) {
        if (std::ranges::count(own, Name(name), &HostMacro::name) > 0) continue;
        const auto isChosen = [&](const Site& site) { return definitionOf(site.macro) == variant; };
        const auto chosen = variant.empty() ? disputed.sites.end() : std::ranges::find_if(disputed.sites, isChosen);
        const std::vector<const Site*> nearest = sitesNear(disputed.sites, path);
        const HostMacro& macro = chosen != disputed.sites.end() ? chosen->macro : likeliestOf(nearest);
        if (macro.value == table_->byName.at(macro.name).value && chosen == disputed.sites.end()) continue;
        own.push_back(macro);
        own.back().isCertain = chosen != disputed.sites.end() && !macro.isAlsoDeclared;
    }
    return learned;
}

std::shared_ptr<const workspace::Learned> Survey::share(workspace::Learned learned) {
    if (table_->byName.empty() && learned.searchPaths.empty() && learned.flags.empty() && learned.releaseOrigin.empty())
        return nullptr;
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(shared_, [&](const auto& other) { return *other == learned; });
    return found != shared_.end()
               ? *found
               : shared_.emplace_back(std::make_shared<const workspace::Learned>(std::move(learned)));
}

}  // namespace slanglens::server
