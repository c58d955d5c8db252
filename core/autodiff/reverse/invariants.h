// Moves arithmetic that a loop does not change out of it, so that its adjoints are summed first and reversed once.
#pragma once

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// It also inlines a small callee that a loop calls with an unchanging differentiable argument, to reach its share,
/// or with a struct that changes.
void hoistInvariants(Generator& generator, ir::Function* function);

}  // namespace slanglens::autodiff
