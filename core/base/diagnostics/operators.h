// Diagnostics of operators and casts.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind noUpdate{
    "E39999", Severity::Error, "no '{}' takes ({}); it is an operator of its own, and does not follow from '{}'"};
inline constexpr DiagnosticKind noUpdateOfType{
    "E30019", Severity::Error, "no '{}' takes ({}); it is an operator of its own, and does not follow from '{}'"};
inline constexpr DiagnosticKind noCastFromGeneric{"E30019", Severity::Error,
                                                  "the generic '{}' cannot be cast to '{}'{}"};
inline constexpr DiagnosticKind noCastFromGenericFloat{"E30080", Severity::Error,
                                                       "the generic '{}' cannot be cast to '{}'{}"};
inline constexpr DiagnosticKind noCastToGeneric{
    "E39999", Severity::Error, "no one constructor of the constraints on '{}' takes '{}'; cast that to 'int' first"};

// Where slangc computes something other than its language reference says.
inline constexpr DiagnosticKind slangcConvertsFirst{
    "L6210", Severity::Warning,
    "slangc converts the right side to '{}' before it applies '{}', which can give another value; cast it, or write "
    "'a = a {} b'"};
inline constexpr DiagnosticKind slangcComparesWholes{
    "L6211", Severity::Warning,
    "slangc gives one 'bool' here, from {}, because their type is generic; write 'a - b {} T(0)' to compare each"};

}  // namespace slanglens::diag
