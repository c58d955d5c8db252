// The files that a file names, read from its text alone, so that those in code that `#if` skips count too.
#pragma once

#include <string>
#include <vector>

#include "server/project/analysis.h"

namespace slanglens::server {

struct Mention {
    enum class Kind : uint8_t { Include, Import, Part, Implementing, Module };
    Kind kind = Kind::Include;
    /// The bytes of the name, with its quotes or angle brackets.
    uint32_t begin = 0;
    uint32_t end = 0;
    /// Without them.
    std::string name;
    bool isQuoted = false;

    /// The relative paths that it may mean, in the order to try them.
    std::vector<std::string> paths() const;
};

/// Only the `#include`s, which are quick to find.
std::vector<Mention> includesIn(const std::string& text);
std::vector<Mention> mentionsIn(const std::string& text);

/// What to write after `import` for a relative path: its names with dots, or else the path in quotes.
std::string importSpelling(const std::string& relative);

/// The folders in which the file's imports and includes are sought, before the rest of the workspace.
std::vector<std::string> searchFolders(Project& project, const std::string& from);
/// The canonical path that it leads to, or nothing.
std::string targetOf(Analysis& analysis, const std::string& from, const Mention& mention);

}  // namespace slanglens::server
