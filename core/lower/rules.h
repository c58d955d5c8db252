// Written derivatives and primal substitutes, which are lowered only for what a derivative can reach.
#pragma once

#include "lower/context.h"

namespace slanglens::lower {

/// Lowers all that the rules ask for too. A differentiable root counts as differentiated, since a view may ask.
void attachRules(Context& context);

}  // namespace slanglens::lower
