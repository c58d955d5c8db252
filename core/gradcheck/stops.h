// Finds where a function ends a derivative on purpose, which differences cannot know.
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace slanglens::gradcheck {

struct Stop {
    SourceRange range;
    /// It completes "its derivative ...".
    std::string reason;
};

/// The first in the function's body, or in a callee whose derivative is generated. Call it before differentiation.
std::optional<Stop> findStop(ir::Module& module, ir::Function* function, ir::Derivation mode);

}  // namespace slanglens::gradcheck
