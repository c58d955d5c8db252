// What was learnt about one file from the rest of its project.
#pragma once

#include <string>
#include <vector>

#include "base/release.h"
#include "syntax/host_macros.h"

namespace slanglens::workspace {

/// A value, and the `path:line` where the project writes it.
struct Stated {
    std::string value;
    std::string origin;
    bool operator==(const Stated&) const = default;
};

struct Learned {
    syntax::HostMacros macros;
    /// They count only where the search of the workspace finds no file, or several.
    std::vector<Stated> searchPaths;
    /// Flags of slangc that `FileOptions` follows, though no setting has them.
    std::vector<Stated> flags;
    /// Set when `FileOptions::release` was learnt.
    std::string releaseOrigin;
    bool operator==(const Learned&) const = default;
};

}  // namespace slanglens::workspace
