// Which calls stay calls in a derivative that is printed as Slang.
#pragma once

#include "ir/module.h"

namespace slanglens::pipeline {

/// Before differentiation: a view calls the methods of the library's tensors, in place of showing their insides.
void keepTensorCalls(ir::Module& module);
/// Before differentiation: a rule calls `g` and `bwd_diff(g)` for each callee that Slang can name.
void keepNamedCalls(ir::Module& module);

/// Before differentiation: marks the calls that only write somewhere and have a rule, such as a tensor's `store`.
/// Returns false if the function has another side effect, which a written backward derivative would repeat.
bool markStores(ir::Function* function);
/// After differentiation: a written backward derivative leaves those to the function itself.
void removeStores(ir::Module& module, ir::Function* derivative);

}  // namespace slanglens::pipeline
