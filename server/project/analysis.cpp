#include "server/project/analysis.h"

#include <utility>

#include "base/activity.h"
#include "base/paths.h"
#include "server/project/survey/survey.h"
#include "server/system/files.h"
#include "workspace/workspace.h"

namespace slanglens::server {

namespace {

/// Adds what no setting decides.
void addLearned(Survey& survey, const std::string& path, const Settings& settings, workspace::FileOptions& options) {
    workspace::Learned learned = survey.learnedFor(path, settings.profile);
    if (settings.release) learned.releaseOrigin.clear();
    options.release = settings.release.value_or(survey.findings().release.value_or(Release()));
    if (!settings.searchEverywhere.value_or(true)) learned.searchPaths.clear();
    std::erase_if(learned.flags, [&](const workspace::Stated& flag) {
        if (flag.value == "-unscoped-enum") return std::exchange(options.unscopedEnums, true);
        if (!flag.value.starts_with("-std ") || options.version) return true;
        options.version = parseLanguageVersion(std::string_view(flag.value).substr(flag.value.find(' ') + 1));
        return !options.version;
    });
    options.learned = survey.share(std::move(learned));
}

}  // namespace

class Analysis::Host : public workspace::Host {
public:
    explicit Host(Project& project) : project_(project) {}

    std::string canonical(const std::string& path) override {
        if (!isAbsolutePath(path)) return path;
        const auto [known, isNew] = canonicalPaths.try_emplace(path);
        if (isNew) known.value() = canonicalPath(path);
        return known->second;
    }

    bool exists(const std::string& path) override {
        if (buffers.contains(path) || isFile(path)) return true;
        if (!isFolder(path)) stamps[path] = 0;
        return false;
    }

    std::optional<std::string> read(const std::string& path) override {
        if (project_.quarantine().hides(path)) return std::nullopt;
        if (const auto open = buffers.find(path); open != buffers.end()) return *open->second;
        // A file may be read twice, and a change in between must still be noticed.
        stamps.try_emplace(path, fileStamp(path));
        return readText(path);
    }

    workspace::FileOptions optionsFor(const std::string& path) override {
        Settings settings = project_.settingsFor(path);
        const auto severity = settings.severities.find(capabilitiesCode);
        const bool checksCapabilities = severity == settings.severities.end() || severity->second.has_value();
        workspace::FileOptions options{std::move(settings.searchPaths),
                                       std::move(settings.macros),
                                       settings.version,
                                       checksCapabilities,
                                       settings.unscopedEnums,
                                       settings.readsEffects,
                                       settings.release.value_or(Release()),
                                       std::move(settings.includeMappings),
                                       nullptr};
        if (const std::shared_ptr<Survey> survey = project_.surveyFor(path))
            addLearned(*survey, path, settings, options);
        return options;
    }

    std::string explainMissing(const std::string& path, const std::string& suffix,
                               const std::vector<std::string>& folders) override {
        return project_.explainMissing(path, suffix, folders);
    }

    bool isDeclaredNear(const std::string& path, Name name) override {
        const std::shared_ptr<Survey> survey = project_.surveyFor(path);
        return survey != nullptr && survey->declares(name);
    }

    std::vector<std::string> findBySuffix(const std::string& path, const std::string& suffix) override {
        return project_.findBySuffix(path, suffix);
    }

    std::vector<workspace::FileList> workspaceFiles(const std::string& path) override {
        if (!project_.quarantine().allowsClosedFiles()) return {};
        return project_.possibleOwners(path);
    }

    size_t spareBodyLimit() const override { return project_.isEditor() ? 0 : workspace::Host::spareBodyLimit(); }

    /// Whether the path no longer leads to the file that it did.
    bool hasMoved(const std::string& path) const {
        const auto known = canonicalPaths.find(path);
        return known != canonicalPaths.end() && known->second != canonicalPath(path);
    }

    HashMap<std::string, std::shared_ptr<const std::string>> buffers;
    HashMap<std::string, uint64_t> stamps;
    HashMap<std::string, std::string> canonicalPaths;

private:
    Project& project_;
};

Analysis::Analysis(Project& project)
    : project_(project), projectVersion_(project.version()), host_(std::make_unique<Host>(project)) {}

Analysis::~Analysis() = default;

workspace::Workspace& Analysis::workspace() {
    if (workspace_ == nullptr) workspace_ = std::make_unique<workspace::Workspace>(*host_);
    return *workspace_;
}

SourceManager& Analysis::sources() { return workspace().sources(); }

std::optional<std::string> Analysis::read(const std::string& path) {
    if (project_.quarantine().hides(path)) return std::nullopt;
    const auto open = buffer(path);
    return open != nullptr ? *open : readText(path);
}

void Analysis::setBuffer(const std::string& path, std::shared_ptr<const std::string> text) {
    // A buffer with no file behind it can be imported while it is open.
    if (host_->buffers.contains(path) != (text != nullptr) && !isFile(path)) lastUpheaval_ = revision_ + 1;
    if (text != nullptr) {
        host_->buffers[path] = std::move(text);
    } else {
        host_->buffers.erase(path);
        ++outsideRevision_;
    }
    takeIn(path);
}

std::shared_ptr<const std::string> Analysis::buffer(const std::string& path) const {
    const auto open = host_->buffers.find(path);
    return open != host_->buffers.end() ? open->second : nullptr;
}

std::vector<std::string> Analysis::bufferPaths() const {
    std::vector<std::string> paths;
    for (const auto& entry : host_->buffers) paths.push_back(entry.first);
    return paths;
}

void Analysis::fileChanged(const std::string& path) {
    ++outsideRevision_;
    if (host_->hasMoved(path)) startOver();
    takeIn(path);
}

void Analysis::startOver() {
    ++outsideRevision_;
    lastUpheaval_ = ++revision_;
    host_->canonicalPaths.clear();
    if (workspace_ != nullptr) workspace_->reset();
}

void Analysis::takeIn(const std::string& path) {
    const Activity activity("taking in a change of", path);
    lastEdits_[host_->canonical(path)] = ++revision_;
    const auto stamp = host_->stamps.find(path);
    const bool wasMissing = stamp != host_->stamps.end() && stamp->second == 0;
    if (wasMissing) lastUpheaval_ = revision_;
    host_->stamps.erase(path);
    if (workspace_ == nullptr) return;
    // One module may have found it already, so that it is no news to the workspace, while another still lacks it.
    if (wasMissing) workspace_->reset();
    workspace_->fileChanged(path);
}

void Analysis::pollDisk() {
    // A path with no link in it gains one only if its file is replaced, which the stamps show.
    const auto isMovedLink = [&](const auto& entry) {
        return entry.first != entry.second && host_->hasMoved(entry.first);
    };
    if (std::any_of(host_->canonicalPaths.begin(), host_->canonicalPaths.end(), isMovedLink)) startOver();
    std::vector<std::string> stale;
    for (const auto& [path, stamp] : host_->stamps) {
        if (fileStamp(path) != stamp) stale.push_back(path);
    }
    for (const std::string& path : stale) fileChanged(path);
}

void Analysis::watchFilesOf(const Analysis& other) {
    for (const auto& [path, stamp] : other.host_->stamps) host_->stamps.try_emplace(path, stamp);
    for (const auto& [path, target] : other.host_->canonicalPaths) host_->canonicalPaths.try_emplace(path, target);
}

std::optional<std::vector<std::string>> Analysis::editsSince(uint64_t revision) const {
    if (revision < lastUpheaval_) return std::nullopt;
    std::vector<std::string> paths;
    for (const auto& [path, edit] : lastEdits_) {
        if (edit > revision) paths.push_back(path);
    }
    return paths;
}

void Analysis::pollProject() {
    const uint64_t version = project_.version();
    if (std::exchange(projectVersion_, version) != version) startOver();
}

void Analysis::restart() { workspace_.reset(); }

void Analysis::abandon() { [[maybe_unused]] const workspace::Workspace* broken = workspace_.release(); }

}  // namespace slanglens::server
