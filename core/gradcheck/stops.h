// Differences do not know where a derivative ends. This marks those places, so that the values there can be held.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

struct Stop {
    SourceRange range;
    /// It completes "its derivative ...".
    std::string reason;
    /// It is a `detach`, which can mean nothing else.
    bool isExplicit = false;
    /// Detach instructions. One with a second operand passes on the changes of that, as a plain `inout` does.
    std::vector<const ir::Inst*> holds = {};
};

struct MarkedFunction {
    /// It computes what the derivative takes the function to compute.
    ir::Function* function = nullptr;
    /// In its body, and in the callees whose derivatives are generated.
    std::vector<Stop> stops;
    /// The functions in whose place it runs their primal substitutes.
    std::vector<Name> substituted;
    /// One inside a derivative that the function computes itself, where nothing can be held.
    std::optional<Stop> inner;
};

/// Call it before differentiation, which must not reach the copies that it makes, since it would remove the marks.
/// Calls of the `cut` functions become explicit stops.
MarkedFunction markStops(ir::Module& module, ir::Function* function, ir::Derivation mode,
                         const HashSet<const ir::Function*>& cut = {});

}  // namespace slanglens::gradcheck
