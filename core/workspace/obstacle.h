// What keeps some of a module's code from being compiled.
#pragma once

#include <vector>

#include "base/diagnostic.h"

namespace slanglens::workspace {

/// An error, shown or not, or a conditional whose branch was guessed.
struct Obstacle {
    enum class Scope : uint8_t {
        Around,  ///< the declaration around it, or else the module
        Over,    ///< the declarations that `extent` overlaps, and those in `names`
        Module,
        Users,  ///< nothing by itself: each use of what is missing is an obstacle of its own
    };
    /// What to tell whoever needs that code.
    Diagnostic error;
    Scope scope = Scope::Around;
    /// Only for `Over`, and valid until the next edit.
    FileRange extent;
    std::vector<Name> names;
};

}  // namespace slanglens::workspace
