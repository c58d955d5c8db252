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
    void fileCreatedOrDeleted(const std::string& path);
    void reset() { chosen_.clear(); }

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
    };

    static Mentions scan(const std::string& text);
    /// The result is valid until the next call.
    const Mentions& mentionsOf(const std::string& path);
    /// Loads the modules of the files that `isCandidate` picks, until one has read `file`.
    template <typename Predicate>
    LoadedModule* firstReaderAmong(FileId file, const std::vector<std::string>& paths, Predicate isCandidate);
    LoadedModule* implementedBy(FileId file, const Mentions& mentions);
    LoadedModule* includerOf(FileId file);

    FileStore& store_;
    ModuleGraph& graph_;
    HashMap<std::string, Mentions> mentions_;
    HashMap<FileId, ModuleKey> chosen_;
    /// The files whose owners are being sought.
    std::vector<FileId> open_;
};

}  // namespace slanglens::workspace
