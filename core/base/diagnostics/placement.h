// Diagnostics about types and modifiers that are valid, but not where they stand.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind memberOutsideType{"E31400", Severity::Error, "{} cannot be declared in {}"};
inline constexpr DiagnosticKind globalParameterInType{"E30305", Severity::Error, "a `type_param` must be global"};
inline constexpr DiagnosticKind unsizedConstantBuffer{"E31215", Severity::Error,
                                                      "a constant buffer cannot hold `{}`, which has no known size"};
inline constexpr DiagnosticKind parameterBlockInBuffer{
    "E30031", Severity::Error, "a structured buffer cannot hold `{}`, which is or contains a `ParameterBlock`"};
inline constexpr DiagnosticKind qualifierInType{
    "E20018", Severity::Error,
    "'const' qualifies a variable and not a type; use 'Ptr<T, Access.Read>' for data that is only read"};

}  // namespace slanglens::diag
