// Diagnostics that any stage can raise.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind unsupported{"L0001", Severity::Error, "slanglens does not support {} yet"};
inline constexpr DiagnosticKind limitExceeded{"L0002", Severity::Error, "{} exceeds the limit of {}"};

}  // namespace slanglens::diag
