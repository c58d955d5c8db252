// A source name serves again in each scope, so that the backward sweep says `i` and `alpha` as the function does.
#pragma once

#include "emit/text/dialect.h"

namespace slanglens::emit {

/// Names the locals of the function that is about to be printed. Temporaries get theirs later.
void nameLocals(Locals& locals);

}  // namespace slanglens::emit
