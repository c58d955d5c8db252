// Finding the module through which a file is analysed, when the file is only a part of one.
#pragma once

#include <string>
#include <vector>

#include "workspace/module_graph.h"

namespace slanglens::workspace {

class Owners {
public:
    Owners(FileStore& store, ModuleGraph& graph) : store_(store), graph_(graph) {}

    LoadedModule& moduleOf(FileId file);
    void fileEdited(const FileEdit& edit);
    /// It was created or deleted, or has changed in a way that is not known.
    void fileReplaced(const std::string& path);
    void reset() {
        chosen_.clear();
        followed_.clear();
    }
    /// See `Workspace::watchOwnersOf` and `Workspace::takeReassignedKeys`.
    void watch(const std::string& path);
    std::vector<std::string> takeReassignedKeys();

private:
    /// What a file says about other files, read without preprocessing it.
    struct Mentions {
        /// File names, from `#include`.
        std::vector<std::string> included;
        /// The rest are module keys.
        std::vector<std::string> imported;
        std::vector<std::string> parts;
        std::string module;
        /// As written.
        Name implementing;
        bool isImplementingQuoted = false;
        bool hasEntryPoint = false;
        bool operator==(const Mentions&) const = default;

        /// The module key of each file that it names, sorted, once for each mention.
        std::vector<std::string> keys() const;
    };

    /// For each key, the positions in a list of the files whose `Mentions` have it.
    struct Index {
        std::weak_ptr<const std::vector<std::string>> files;
        HashMap<std::string, std::vector<uint32_t>> mentioners;
    };

    static Mentions scan(const std::string& text);
    /// The result is valid until the next call.
    const Mentions& mentionsOf(const std::string& path);
    /// Scans the file again, and forgets what rested on its old text.
    void rescan(const std::string& path);
    const Index& indexOf(const FileList& files);
    /// Those among the possible owners of `path` that mention one of the keys, sorted.
    std::vector<std::string> mentionersOf(const std::string& path, std::initializer_list<std::string> keys);
    /// Loads the modules of the files that `isCandidate` picks, until one has read `file`.
    template <typename Predicate>
    LoadedModule* firstReaderAmong(FileId file, const std::vector<std::string>& paths, Predicate isCandidate);
    LoadedModule* implementedBy(FileId file, const Mentions& mentions);
    LoadedModule* includerOf(FileId file);

    FileStore& store_;
    ModuleGraph& graph_;
    HashMap<std::string, Mentions> mentions_;
    /// The files whose mentions are known to be those of the store's text. The disk may have changed between the scan
    /// of another and the store's reading of it.
    HashSet<FileId> followed_;
    std::vector<Index> indices_;
    HashSet<std::string> reassignedKeys_;
    HashMap<FileId, ModuleKey> chosen_;
    /// Those of them that have `LoadedModule::hasIdleIncluder`, for when their modules are read again.
    HashSet<FileId> idlyIncluded_;
    /// The files whose owners are being sought.
    std::vector<FileId> open_;
};

}  // namespace slanglens::workspace
