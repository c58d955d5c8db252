// Which files include and import which, read from their text alone. It finds the modules that can see a name without
// loading the others.
#pragma once

#include <map>
#include <set>

#include "server/features/document.h"
#include "server/features/support/mentions.h"

namespace slanglens::server {

class FileGraph {
public:
    using Paths = std::set<std::string>;
    struct Link {
        Mention mention;
        /// Empty when it is not found.
        std::string target;
    };
    struct File {
        std::string text;
        std::vector<Link> links;
        std::vector<std::string> headers;
        std::vector<std::string> includers;
        /// Those that name it in any way.
        std::vector<std::string> users;
    };

    /// Reads the workspace's shaders, excluded and linked ones too, the open files, and all that they name.
    FileGraph(Analysis& analysis, std::vector<std::string> starts);
    explicit FileGraph(const Document& start);

    const std::map<std::string, File>& files() const { return files_; }
    /// Those whose text has the word, or pieces that `##` may make it of. An empty word is in all.
    Paths filesWith(std::string_view word) const;

    /// Each adds to the files, directly or not: those that `#include` them;
    Paths withIncluders(Paths paths) const;
    /// those that they `#include`;
    Paths withHeaders(Paths paths) const;
    /// all that can see what they declare.
    Paths withUsers(Paths paths) const;

    /// One document for each module that reads one of the files.
    std::vector<Document> modulesReading(const Paths& paths) const;

private:
    Paths spread(Paths paths, std::vector<std::string> File::* edges) const;

    Analysis& analysis_;
    /// They are read even if they are headers.
    std::vector<std::string> starts_;
    std::map<std::string, File> files_;
};

}  // namespace slanglens::server
