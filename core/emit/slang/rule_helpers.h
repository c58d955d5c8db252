// Moves the special cases of the rules out of a backward derivative and into small functions, so that the maths shows.
#pragma once

#include <string_view>
#include <vector>

#include "ir/module.h"

namespace slanglens::emit {

struct RuleHelper {
    ir::Function* function = nullptr;
    /// Those of one name are overloads.
    std::string_view name;
    std::string_view explanation;
};

/// Also drops the terms that a gradient of zero has left, such as `0.0 / x`.
std::vector<RuleHelper> outlineSpecialCases(ir::Module& module);

}  // namespace slanglens::emit
