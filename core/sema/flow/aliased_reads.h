// slangc's reverse mode lets the gradient of one read of an element replace that of another in the same block.
#pragma once

#include "sema/flow/derivative_flow.h"

namespace slanglens::sema::flow {

void checkAliasedReads(const DerivativeFlow& flow, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
