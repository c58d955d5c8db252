// Diagnostics about statements and the places that they write to.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind assignmentAsCondition{
    "E30057", Severity::Error,
    "this assigns, where a condition is expected; write '==', or put parentheses around the assignment"};
inline constexpr DiagnosticKind returnValueUnavailable{
    "E38104", Severity::Error, "'__return_val' exists only in a function whose result cannot be copied"};
inline constexpr DiagnosticKind qualifierDropped{"E30048", Severity::Error, "'{}' is '{}', and the parameter is not"};
inline constexpr DiagnosticKind unknownAsmWord{
    "E29107", Severity::Error, "'{}' is not an enumerant of SPIR-V; an id starts with '%', and a value with '$'"};
inline constexpr DiagnosticKind asmLacksResult{
    "E29112", Severity::Error, "'{}' needs a result; write '%name = ' or '%name : $$Type = ' before it"};

}  // namespace slanglens::diag
