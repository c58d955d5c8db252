// The files that have been read, and the search for one by a relative path.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "workspace/workspace.h"

namespace slanglens::workspace {

struct Search {
    /// The file that names the other.
    FileId from = FileId::None;
    /// Spellings of the relative path.
    std::vector<std::string> paths;
    const FileOptions* options = nullptr;
    /// Tried when all else fails.
    std::vector<std::string> lastFolders;
    SourceRange where;
    /// A module of the playground, for when the user has no such file.
    FileId fallback = FileId::None;
};

class FileStore {
public:
    struct Change {
        bool isCreatedOrDeleted = false;
        std::optional<FileEdit> edit;
    };

    /// Adds the built-in library's files.
    explicit FileStore(Host& host);

    /// These take a canonical path, and give None for a file that is not there or, for `find`, was never read.
    FileId open(const std::string& path);
    FileId find(const std::string& path) const;
    Change refresh(const std::string& path);
    /// Frees the text of a file that no module reads. It then counts as never read.
    void forget(FileId file);

    /// Looks beside the file, on the search paths, then in the whole workspace. Reports a failure as `notFound`.
    FileId search(const Search& search, const DiagnosticKind& notFound, Diagnostics& diagnostics);

    /// The first of the relative paths that the first of the folders has, or None.
    FileId openIn(const std::vector<std::string>& folders, const std::vector<std::string>& paths);

    const std::string& pathOf(FileId file) const { return sources_.file(file).path(); }
    SourceManager& sources() { return sources_; }
    Host& host() { return host_; }

private:
    struct Entry {
        FileId id = FileId::None;
        bool exists = true;
        bool isForgotten = false;
    };

    FileId searchMapped(const Search& search);
    FileId searchLearned(const Search& search, Diagnostics& diagnostics);
    FileId searchWorkspace(const Search& search, Diagnostics& diagnostics);

    Host& host_;
    SourceManager sources_;
    HashMap<std::string, Entry> files_;
};

}  // namespace slanglens::workspace
