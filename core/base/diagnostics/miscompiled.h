// Derivatives that slangc gets wrong, or stops at with no diagnostic of its own.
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
    "slangc passes no derivative through '{}' here, because its generic arguments name an element of a pack; use an "
    "array, or a parameter for each"};
inline constexpr DiagnosticKind slangcLeavesTangentUnset{
    "L6254", Severity::Warning,
    "slangc's 'fwd_diff' of '{}' reads an undefined derivative, that of a local which has none when it is passed as "
    "'out' or 'inout'; "
    "return the value instead, or 'detach' it"};
inline constexpr DiagnosticKind slangcLeavesPairUnset{
    "L6255", Severity::Warning,
    "'{}.d' is undefined when slangc's code calls this rule, since the parameter is not 'inout' in '{}'; set it, and "
    "do not add to it"};
inline constexpr DiagnosticKind slangcLacksSecondOrder{
    "L6256", Severity::Warning,
    "slangc stops at a second derivative of '{}', because it reaches an 'out' or 'inout' argument, an interface's "
    "method or a stand-in for a derivative; write that call out"};
inline constexpr DiagnosticKind slangcDropsSmallerType{
    "L6257", Severity::Warning,
    "'{}' reaches an interface value that may hold types of different sizes, and slangc's 'fwd_diff' loses the "
    "derivative of the smaller; pad them to one size"};
inline constexpr DiagnosticKind pointerHasNoDifferential{
    "L6258", Severity::Warning,
    "this '{}' does not come from a parameter, so it has no differential: slangc stops here, and ours is all zeros; "
    "pass it in"};
inline constexpr DiagnosticKind slangcSwapsFields{
    "L6259", Severity::Warning,
    "slangc mixes up the derivatives of the fields here, because the 'Differential' of '{}' has them in another order; "
    "assign the fields one by one"};
inline constexpr DiagnosticKind slangcMiscompilesSetter{
    "L6223", Severity::Warning,
    "this derivative calls '{}', which writes through a setter, and slangc may give invalid SPIR-V for that; use a "
    "'[mutating]' method"};

}  // namespace slanglens::diag
