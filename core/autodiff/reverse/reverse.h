// Reverse mode: a primal sweep that fills a context, and a backward sweep that reads it.
#pragma once

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// Use `Generator::sweeps`, which keeps the answer.
Sweeps makeSweeps(Generator& generator, const SweepRequest& request);
/// Gives `derivative`, which has a backward derivative's signature, a body that runs both sweeps of `primal`.
void defineBackward(Generator& generator, ir::Function* derivative, ir::Function* primal);

}  // namespace slanglens::autodiff
