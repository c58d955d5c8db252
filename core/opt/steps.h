// The steps of `simplify`. Each returns whether it changed anything.
#pragma once

#include "ir/builder.h"
#include "opt/effects.h"

namespace slanglens::opt {

/// The local memory whose address is kept or passed on, so that any pointer may reach it. No step adds to it, so one
/// answer serves a whole round.
using Escaping = HashSet<const ir::Inst*>;
Escaping escapingLocals(const std::vector<ir::Inst*>& insts);

/// A simpler value for the instruction, emitted before it where it is new, or null.
ir::Inst* fold(ir::Module& module, ir::Inst* inst);
// `insts` are all that the function has.

/// One walk that folds, merges equal values, forwards stores to loads, and takes the branches that are known.
bool propagateValues(ir::Module& module, ir::Function* function, ir::Insts insts, const Escaping& escaping,
                     Effects& effects);
/// Gives each part of a local struct or small array a variable of its own, where nothing needs the whole.
bool splitAggregates(ir::Module& module, ir::Insts insts, const Escaping& escaping);
/// Removes needless exits and blocks.
bool tidyControl(ir::Function* function, ir::Insts insts);
/// Removes stores to variables that are overwritten or go out of use before any read.
bool removeDeadStores(ir::Function* function, ir::Insts insts, const Escaping& escaping);
bool removeDeadCode(ir::Insts insts, const Escaping& escaping, Effects& effects);
/// Spares the body the next search for dead code, unless it changes first.
void markAllLive(const ir::Region* body);

/// Puts the region's instructions in the place of its owner.
void replaceByRegion(ir::Inst* owner, ir::Region* region);
void removeAfter(ir::Inst* inst);

}  // namespace slanglens::opt
