// Reverses a call: by the callee's written rule, or by its backward sweep with a kept or a rebuilt context.
#pragma once

#include "autodiff/reverse/adjoints.h"
#include "autodiff/reverse/reversal.h"

namespace slanglens::autodiff {

void reverseCall(Reversal& reversal, Adjoints& adjoints, ir::Builder& builder, ir::Inst* call, bool mayBeDiscarded);

}  // namespace slanglens::autodiff
