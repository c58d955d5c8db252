// Which files there are and which settings apply to each. The server and the commands share it, so they agree.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/project/file_tree.h"
#include "server/project/quarantine.h"
#include "server/project/settings.h"

namespace slanglens::server {

class Survey;

struct SettingsFile {
    std::string path;
    std::string text;
    SettingsLayer layer;
    uint64_t stamp = 0;
};

/// Any thread may use it. It reads the disk when first asked, and remembers.
class Project {
public:
    struct Options {
        /// Canonical.
        std::vector<std::string> roots;
        SettingsLayer flags;
        /// In an editor, a file outside the roots may still belong to a module beside it.
        bool isEditor = false;
        bool readsSettingsFiles = true;
        /// For a command, what stands in for the client's settings.
        SettingsLayer editorSettings;
    };

    explicit Project(Options options);

    /// Grows when the settings or the set of files change.
    uint64_t version() const { return version_; }

    bool isEditor() const { return options_.isEditor; }

    Quarantine& quarantine() { return quarantine_; }
    void refreshQuarantine() { version_ += quarantine_.refresh() ? 1 : 0; }

    void setRoots(std::vector<std::string> roots);
    std::vector<std::string> roots();
    /// JSON text by root, and under the empty key for the other roots.
    void setClientSettings(std::map<std::string, std::string> settings);
    /// Overrides `slanglens.profile`, unless it is absent. The empty name chooses no profile.
    void selectProfile(std::optional<std::string> name);

    Settings settingsFor(const std::string& file);
    /// With the variants that were learnt, which are chosen in the same way.
    std::vector<std::string> profilesFor(const std::string& path);
    /// Those that have been read so far.
    std::vector<std::shared_ptr<const SettingsFile>> settingsFiles();
    /// Forgets the settings files if one of them was changed, made or deleted.
    void refreshSettingsFiles();

    /// The Slang files that are written in the roots, without the excluded ones.
    std::vector<std::string> writtenFiles();
    /// The same with those in linked folders, and those that were found to hold Slang.
    std::vector<std::string> ownFiles();
    /// Canonical: every shader source in the roots that is not installed, the excluded and the linked ones too.
    std::vector<std::string> allSources();
    /// See `workspace::Host` for these two.
    std::vector<std::string> findBySuffix(const std::string& from, const std::string& suffix);
    std::vector<std::shared_ptr<const std::vector<std::string>>> possibleOwners(const std::string& path);
    /// The files that `findBySuffix` chooses from, installed ones included.
    std::vector<std::string> importableFiles(const std::string& from);
    /// Scans again if a file was made or deleted at one of these paths.
    void refreshFiles(const std::vector<std::string>& paths);
    void refreshAllFiles();
    /// See `workspace::Host`.
    std::string explainMissing(const std::string& from, const std::string& suffix,
                               const std::vector<std::string>& folders);

    /// The workspace folder that holds the file, or empty.
    std::string workspaceOf(const std::string& path);
    /// That of the file's workspace. Null when it has none or the settings forbid it, and in an editor until it is
    /// made.
    std::shared_ptr<Survey> surveyFor(const std::string& path);
    /// For an editor: surveys each root that is new or has changed. Returns whether anything was learnt.
    bool refreshSurveys();
    /// Returns once each root has a survey, or after that time. It can be cancelled.
    void awaitSurveys(std::chrono::milliseconds longest);

private:
    /// For a file in a linked folder, its path through the link.
    std::string throughLink(const std::string& path) const;
    /// Adds those whose extension is Slang's, or is in the settings, and removes the excluded ones.
    std::vector<std::string> withListedFiles(std::vector<std::string> files);
    std::shared_ptr<Survey> makeSurvey(const std::string& root);
    std::string rootOf(const std::string& path) const;
    std::shared_ptr<const SettingsFile> nearestSettings(const std::string& folder);
    std::vector<const SettingsLayer*> layersFor(const std::string& path);
    /// The folders that are searched as a last resort from this file.
    std::vector<std::string> searchRoots(const std::string& from);
    std::shared_ptr<const FileTree> treeOf(const std::string& root);

    std::atomic<uint64_t> version_ = 0;
    Quarantine quarantine_;
    /// Guards all but the trees, whose scans are slow and must not hold up a question about settings.
    std::mutex mutex_;
    Options options_;
    std::optional<std::string> profile_;
    std::map<std::string, std::string> clientSettings_;
    std::map<std::string, SettingsLayer> clientLayers_;
    /// By folder: the file in it or above it, or null.
    std::map<std::string, std::shared_ptr<const SettingsFile>> nearest_;
    /// See `FileTree::linkedFolders`.
    std::map<std::string, std::string> links_;

    std::mutex surveysMutex_;
    std::condition_variable surveyed_;
    std::map<std::string, std::shared_ptr<Survey>> surveys_;
    /// An editor went on without one.
    bool wasSurveyMissed_ = false;

    std::mutex treesMutex_;
    std::map<std::string, std::shared_ptr<const FileTree>> trees_;
};

}  // namespace slanglens::server
