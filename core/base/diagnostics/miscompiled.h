// Derivatives that slangc gets wrong without a word.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind slangcDropsAliasedRead{
    "L6251", Severity::Warning,
    "when this read and another name the same element, slangc's 'bwd_diff' keeps the gradient of only one; make one of "
    "them in a function of its own"};
inline constexpr DiagnosticKind slangcKeepsOldDerivative{
    "L6252", Severity::Warning,
    "slangc leaves '{}' the derivative that it had before this call wrote it; pass a new variable"};
inline constexpr DiagnosticKind slangcSkipsExpandedCall{
    "L6253", Severity::Warning,
    "inside 'expand', slangc does not differentiate what a call writes to '{}'; return the value and assign it"};
inline constexpr DiagnosticKind slangcLeavesTangentUnset{
    "L6254", Severity::Warning,
    "slangc's 'fwd_diff' of '{}' reads an undefined derivative, that of a local which has none when it is passed as "
    "'out' or 'inout'; "
    "return the value instead, or 'detach' it"};
inline constexpr DiagnosticKind slangcLeavesPairUnset{
    "L6255", Severity::Warning,
    "'{}.d' is undefined when slangc's code calls this rule, since the parameter is not 'inout' in '{}'; set it, and "
    "do not add to it"};

}  // namespace slanglens::diag
