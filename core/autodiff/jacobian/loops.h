// A loop can keep a Jacobian even where the code around it cannot, once it is a function of its own.
#pragma once

#include <functional>

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// A copy of the prepared function that calls each of its outermost loops which `wanted` picks, or null for none.
ir::Function* withLoopsCalled(Generator& generator, const ir::Function* function,
                              const std::function<bool(ir::Function* loop)>& wanted);

}  // namespace slanglens::autodiff
