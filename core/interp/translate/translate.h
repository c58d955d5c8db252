// From a function in IR to the steps that run it.
#pragma once

#include "interp/code.h"

namespace slanglens::interp {

/// Rewrites the function, and those that it calls, into the instructions that the engine has.
void expandForEngine(ir::Module& module, ir::Function* root);
/// After `expandForEngine`. It throws a Trap for code that passes a limit.
std::unique_ptr<Code> translate(ir::Module& module, ir::Function* root, const Options& options, Use use);

}  // namespace slanglens::interp
