// What `-g` takes from the debug mode.
#pragma once

#include "ir/module.h"

namespace slanglens::pipeline {

/// Drops the source map and its probes, but for a Describe of each scalar or vector local that is assigned only where
/// it is declared. That gets the local's name and range, and its value and not its address. So the code is optimized as
/// ever, and a local that is unused or is another name for a value can still be seen. Differentiable code gets none.
void keepOnlyValues(ir::Module& module);

}  // namespace slanglens::pipeline
