// Names for the values that the source leaves unnamed, such as `tZSquared` for `t.z * t.z`.
#pragma once

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::emit {

/// Before differentiation, which then names each gradient and each kept value for the expression that it belongs to.
/// These names are tentative: unlike one from the source, they are no reason to give a value a statement of its own.
void nameTentatively(ir::Module& module);

using ValueNames = HashMap<const ir::Inst*, Name>;
/// Takes the tentative names off the function's values, and adds one for each unnamed value to `names`.
void takeTentativeNames(ir::Function* function, ValueNames& names);

}  // namespace slanglens::emit
