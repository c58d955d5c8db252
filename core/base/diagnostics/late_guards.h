// A guard that keeps a NaN out of the value, and not out of the gradient.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind guardComesTooLate{
    "L6270", Severity::Warning,
    "this runs before its guard, so where {}, slangc's 'bwd_diff' gives NaN even though the value is dropped; guard "
    "the operand too"};

}  // namespace slanglens::diag
