// Primal substitutes.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind circularSubstitute{
    "L5009", Severity::Error, "the primal substitutes of '{}' lead back to it; remove one of the attributes"};

}  // namespace slanglens::diag
