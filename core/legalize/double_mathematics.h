// The functions of a `double` that GPUs have only for `float`.
#pragma once

#include "legalize/passes.h"

namespace slanglens::legalize {

/// Exponentials, logarithms and trigonometry.
bool isTranscendental(const ir::Inst* inst);
/// Turns each operation on `double` that `isMissing` picks into a call of a function that computes it from the four
/// operators, comparisons and casts.
void emulateDoubleMathematics(ir::Module& module, const InstPredicate& isMissing);

}  // namespace slanglens::legalize
