// Derivatives that are lost in tensors.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind lostInPlainTensor{
    "L4013", Severity::Warning,
    "the derivative ends here, because a 'TensorView' has no gradient{}; make it a 'DiffTensorView', or store "
    "'detach(...)' if that is intended"};

}  // namespace slanglens::diag
