// Diagnostics about what an entry point takes and returns, which slangc gives only with a target.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind stageHasNoOutputs{"E39017", Severity::Error, "a {} shader cannot return a value"};
inline constexpr DiagnosticKind stageHasNoInputs{"E39018", Severity::Error,
                                                 "a {} shader has no 'in' parameters; make '{}' 'inout' or 'uniform'"};
inline constexpr DiagnosticKind interfaceVaries{"E39028", Severity::Error,
                                                "an interface value cannot pass into or out of a {} shader"};

}  // namespace slanglens::diag
