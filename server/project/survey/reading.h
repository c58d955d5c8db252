// Choosing and reading the files of a project that may say how its shaders are compiled.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "base/name.h"
#include "server/project/file_tree.h"
#include "server/project/survey/clues.h"

namespace slanglens::server {

struct HostFile {
    std::string path;
    Clues clues;
    std::optional<std::pair<Release, uint32_t>> release;
};

struct ShaderFile {
    std::string path;
    /// Those of its words that a host file has as a macro's name, or that look like one.
    std::vector<Name> macros;
    /// `NAME=VALUE` in its comments, where build scripts often keep variants.
    std::vector<MacroClue> mentions;
    /// The names of the files that it includes, until those are read too.
    std::vector<std::string> includes;
    /// It has a line that only Slang allows.
    bool isSurelySlang = false;
};

struct Reading {
    /// Those nearer the root come first.
    std::vector<HostFile> hosts;
    std::vector<ShaderFile> shaders;
    HashSet<Name> declared;
    /// Of the files that were read.
    uint64_t stamp = 0;
};

using PathTest = std::function<bool(const std::string& path)>;

Reading readProject(const FileTree& tree, const PathTest& mayRead);
/// What `Reading::stamp` would be now.
uint64_t stampOfProject(const FileTree& tree);

}  // namespace slanglens::server
