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
inline constexpr DiagnosticKind slangcFlattensPower{
    "L6204", Severity::Warning,
    "slangc gives 'pow' a slope of zero where its base is not positive, as this one may be; multiply it out"};
inline constexpr DiagnosticKind slangcSkipsEffects{
    "L6205", Severity::Warning,
    "'{}' has a side effect, which slangc's 'bwd_diff' may skip or repeat; move it to the caller"};
inline constexpr DiagnosticKind slangcLacksLambdas{
    "L6206", Severity::Warning,
    "slangc differentiates no lambda or function value: it stops with an error, or drops the derivatives of what is "
    "captured; use a struct with a '[Differentiable]' method"};
inline constexpr DiagnosticKind slangcRefusesResult{
    "L6250", Severity::Warning,
    "slangc cannot return this from a differentiable function with a 'no_diff' result (E30019); remove 'no_diff', and "
    "return 'detach(...)'"};

}  // namespace slanglens::diag
