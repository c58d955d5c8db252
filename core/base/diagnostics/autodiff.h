// Diagnostics of differentiation.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind tapeNeedsBound{
    "L6001", Severity::Error,
    "reverse mode keeps values from each trip of this loop, so it needs a bound: add [MaxIters(n)] or [ForceUnroll]"};
inline constexpr DiagnosticKind derivativeNeedsItself{
    "L6002", Severity::Error,
    "the derivative of '{}' depends on itself; remove the recursion, or write the derivative by hand"};
inline constexpr DiagnosticKind noBodyToDifferentiate{
    "L6003", Severity::Error, "'{}' has no body to differentiate; give it a written derivative"};
inline constexpr DiagnosticKind cannotKeepValue{
    "L6004", Severity::Error,
    "the backward sweep needs this '{}', which can be neither kept nor computed again; pass it in as a parameter"};

}  // namespace slanglens::diag
