// The steps of `simplify`. Each returns whether it changed anything.
#pragma once

#include "ir/builder.h"
#include "opt/effects.h"

namespace slanglens::opt {

/// A simpler value for the instruction, emitted before it where it is new, or null.
ir::Inst* fold(ir::Module& module, ir::Inst* inst);
/// One walk that folds, merges equal values, forwards stores to loads, and takes the branches that are known.
bool propagateValues(ir::Module& module, ir::Function* function, Effects& effects);
/// Gives each part of a local struct or small array a variable of its own, where nothing needs the whole.
bool splitAggregates(ir::Module& module, ir::Function* function);
/// Removes needless exits and blocks.
bool tidyControl(ir::Function* function);
bool removeDeadCode(ir::Function* function, Effects& effects);
void simplify(ir::Module& module, ir::Function* function, Effects& effects);

/// The local memory whose address is kept or passed on, so that any pointer may reach it.
HashSet<const ir::Inst*> escapingLocals(const std::vector<ir::Inst*>& insts);
/// Puts the region's instructions in the place of its owner.
void replaceByRegion(ir::Inst* owner, ir::Region* region);
void removeAfter(ir::Inst* inst);

}  // namespace slanglens::opt
