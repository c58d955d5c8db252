// Conditionals that depend on the host program: what their other branches hold, and what they may alter.
#pragma once

#include <vector>

#include "workspace/loaded_module.h"
#include "workspace/obstacle.h"

namespace slanglens::workspace {

/// What the branches that were not read might have brought into view, each with the macro that decides.
struct SkippedCode {
    /// Whether to take in the branches for the other values of a macro whose value is known.
    bool countsVariants = false;
    HashMap<Name, const syntax::HostUse*> declarations;
    /// Set when one of them has an `import` or an `#include`.
    const syntax::HostUse* readsFiles = nullptr;

    void add(const SourceManager& sources, const LoadedModule& loaded);
};

/// As they are written, directives included.
std::vector<syntax::Token> tokensIn(const SourceManager& sources, FileRange range);

void appendGuessedBranches(const SourceManager& sources, const LoadedModule& loaded, std::vector<Obstacle>& obstacles);

}  // namespace slanglens::workspace
