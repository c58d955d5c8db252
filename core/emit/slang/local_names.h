// A source name serves again in each scope, so that the backward sweep says `i` and `alpha` as the function does.
#pragma once

#include "emit/slang/value_names.h"
#include "emit/text/dialect.h"

namespace slanglens::emit {

/// Names the locals of the function that is about to be printed.
void nameLocals(Locals& locals, const ValueNames& others);

}  // namespace slanglens::emit
