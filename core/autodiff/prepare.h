// Makes the copy of a function that both modes differentiate.
#pragma once

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// In the copy every lost derivative is an explicit Detach, primal substitutes are called, small callees are
/// inlined, `[ForceUnroll]` loops are unrolled, and every active operation has a rule.
ir::Function* prepare(Generator& generator, ir::Function* function);
/// Whether inlining the callee's prepared copy leaves derivatives as they are, and goes against no attribute.
bool mayInline(ir::Module& module, const ir::Function* callee);

}  // namespace slanglens::autodiff
