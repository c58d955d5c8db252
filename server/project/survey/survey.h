// What a project says about how its shaders are compiled, and what of it applies to each file.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/project/survey/reading.h"
#include "workspace/learned.h"

namespace slanglens::server {

/// Any thread may use it.
class Survey {
public:
    struct Build {
        /// Its macros, such as `USE_FOG,QUALITY=2`.
        std::string name;
        /// Canonical paths, or a folder that stands for all below it.
        std::vector<std::string> shaders;
        bool isForFolder = false;
        std::vector<syntax::HostMacro> macros;
        std::vector<workspace::Stated> searchPaths;
        std::vector<workspace::Stated> flags;
        bool operator==(const Build&) const = default;
    };

    /// A place that defines a macro which another place gives another value.
    struct Site {
        syntax::HostMacro macro;
        std::string folder;
        /// Those that its file names.
        std::vector<std::string> shaders;
        bool operator==(const Site&) const = default;
    };

    struct Disputed {
        std::vector<Site> sites;
        /// The shaders that have its name, sorted.
        std::vector<std::string> users;
        bool operator==(const Disputed&) const = default;
    };

    struct Findings {
        syntax::HostMacroTable macros;
        std::map<std::string, Disputed> disputed;
        std::vector<Build> builds;
        std::vector<workspace::Stated> searchPaths;
        std::optional<Release> release;
        std::string releaseOrigin;
        /// Files that hold Slang under another extension, sorted.
        std::vector<std::string> otherFiles;
        bool operator==(const Findings&) const = default;
    };

    Survey(const FileTree& tree, const PathTest& mayRead);

    const Findings& findings() const { return findings_; }
    uint64_t stamp() const;
    bool declares(Name name) const;
    /// Takes the stamp and the names of a later survey that has the same findings.
    void catchUp(Survey&& later);

    /// Those that compile the file and differ in their macros. The first applies unless a variant is chosen.
    std::vector<const Build*> buildsOf(const std::string& path) const;
    /// The names of the sets of macros that the file is compiled with. Empty if there is only one.
    std::vector<std::string> variantsOf(const std::string& path) const;
    workspace::Learned learnedFor(const std::string& path, const std::string& variant) const;
    /// The same object for equal ones.
    std::shared_ptr<const workspace::Learned> share(workspace::Learned learned);

private:
    Findings findings_;
    std::shared_ptr<const syntax::HostMacroTable> table_;
    mutable std::mutex mutex_;
    uint64_t stamp_ = 0;
    HashSet<Name> declared_;
    std::vector<std::shared_ptr<const workspace::Learned>> shared_;
};

/// `NAME` or `NAME=VALUE`; `NAME=?` when the value is not known.
std::string definitionOf(const syntax::HostMacro& macro);

}  // namespace slanglens::server
