// For the targets that can index only memory, and would otherwise copy an array each time that they index its value.
#pragma once

#include "ir/module.h"

namespace slanglens::opt {

/// Indexes each array where it already lies, or in one copy that is made where its value is. A parameter that is
/// indexed becomes a pointer, which the callee only reads. It runs after differentiation.
void indexInMemory(ir::Module& module);
/// For code that must keep its signatures: takes an array out of its struct before a loop, and not in each iteration.
void hoistArrayFields(ir::Module& module);

}  // namespace slanglens::opt
