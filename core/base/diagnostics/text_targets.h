// Diagnostics of the back ends that print source text.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind notOnTextTarget{"L7501", Severity::Error, "{} cannot be written in {}"};

}  // namespace slanglens::diag
