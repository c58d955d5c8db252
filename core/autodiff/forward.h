// Forward mode: each instruction is followed by its tangent.
#pragma once

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// Gives `derivative`, which has a forward derivative's signature, the body that differentiates `primal`.
void defineForward(Generator& generator, ir::Function* derivative, ir::Function* primal);

}  // namespace slanglens::autodiff
