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

// Where slangc does otherwise.
inline constexpr DiagnosticKind slangcRefusesDerivative{
    "L6201", Severity::Warning, "slangc cannot differentiate {}, and stops with an error here; {}"};
inline constexpr DiagnosticKind slangcDropsDivisor{
    "L6202", Severity::Warning,
    "slangc gives the divisor of 'fmod' no derivative; write 'x - y * no_diff trunc(x / y)' to get it there too"};
inline constexpr DiagnosticKind slangcAlwaysCalls{
    "L6203", Severity::Warning,
    "slangc calls '{}' even when the left of '{}' decides, because it is differentiable; use 'if' to be sure"};

}  // namespace slanglens::diag
