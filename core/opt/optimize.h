// For a caller that has something to do between the steps of `optimize`.
#pragma once

#include <functional>

#include "ir/module.h"

namespace slanglens::opt {

/// Both are called for each function with a body, callees first.
struct Checkpoints {
    std::function<void(ir::Function*)> beforeInlining;
    std::function<void(ir::Function*)> afterSimplifying;
};

void optimize(ir::Module& module, const Checkpoints& checkpoints);

}  // namespace slanglens::opt
