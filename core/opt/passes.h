// Optimizations. Those that take a function are safe before differentiation too.
#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "ir/module.h"
#include "opt/effects.h"

namespace slanglens::opt {

/// Folds constants, splits local structs, forwards stores to loads, merges equal values, tidies control flow and
/// removes dead code, until little changes. To find `effects` takes a walk of all callees, so a pass over many
/// functions shares them.
void simplify(ir::Module& module, ir::Function* function, Effects& effects);
void simplify(ir::Module& module, ir::Function* function);
/// Removes only what is unused and has no effect, variables that are never read included.
void removeDeadCode(ir::Function* function, Effects& effects);
/// The same in every function that the roots reach.
void removeDeadCode(ir::Module& module);

/// Replaces the call by its callee's body. Code from the built-in library takes the call's range.
void inlineCall(ir::Module& module, ir::Inst* call);
/// Inlines every call in the function that `wanted` picks, also those that inlining brings in.
void inlineCalls(ir::Module& module, ir::Function* function, const std::function<bool(const ir::Inst* call)>& wanted);
/// Unrolls each `[ForceUnroll]` loop, and reports one that does not end within its bound.
void unrollLoops(ir::Module& module, ir::Function* function, Diagnostics& diagnostics);

/// Drops the functions that the roots do not reach, and with `globalsToo` the globals.
void removeUnreachable(ir::Module& module, bool globalsToo);
/// For a module with no derivative left to generate: inlines what is small or asks for it, and simplifies all.
void optimize(ir::Module& module);

}  // namespace slanglens::opt
