// Puts control flow in the few forms that the backward sweep mirrors.
#pragma once

#include "ir/module.h"

namespace slanglens::autodiff {

/// Afterwards an If with one side that ends in an exit has nothing on its other side, and a loop's continuing region
/// holds nothing that can carry a derivative.
void normalizeControl(ir::Module& module, ir::Function* function);

/// For an If in that form, the index of the side that exits; otherwise -1.
int exitingSide(const ir::Inst* inst);

}  // namespace slanglens::autodiff
