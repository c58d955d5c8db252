// Tensors, which have no differential and yet carry derivatives: their loads and stores keep them in other memory.
#pragma once

#include "sema/flow/derivative_flow.h"

namespace slanglens::sema::flow {

bool isPlainTensor(Type type);
/// Warns where a result goes into a `TensorView`, which has no place for its gradient.
void checkPlainTensors(const DerivativeFlow& flow, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
