// An offset that a GPU would round, or on which it would fault.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind misalignedAccess{
    "L8109", Severity::Warning, "{} uses byte {} of '{}', which is no multiple of {}; a GPU may use other bytes"};

}  // namespace slanglens::diag
