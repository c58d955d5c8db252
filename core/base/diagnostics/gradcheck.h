// What a gradient check reports.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind wrongRule{
    "L6101", Severity::Error,
    "the written {} derivative of '{}' gives {} for {}, but differences give {}, at {}; if that is intended, put "
    "'// gradcheck: intended' above it"};
inline constexpr DiagnosticKind wrongDerivative{
    "L6102", Severity::Error, "the {} derivative of '{}' gives {} for {}, but differences give {}, at {}"};
inline constexpr DiagnosticKind wrongRuleValue{
    "L6103", Severity::Error,
    "the written forward derivative of '{}' gives the primal value {} for {}, but the function gives {}, at {}"};
inline constexpr DiagnosticKind badCheckPoint{"L6104", Severity::Error, "'{}' takes {} numbers ({}), but --at has {}"};
inline constexpr DiagnosticKind gradientsCollide{
    "L6105", Severity::Error, "the written backward derivative of '{}' puts the gradients of {}; check its indices"};
inline constexpr DiagnosticKind rulesDisagree{"L6106", Severity::Error,
                                              "the written backward derivative of '{}' gives {} for {}, but its "
                                              "written forward derivative gives {}, at {}; if that "
                                              "is intended, put '// gradcheck: intended' above it"};
inline constexpr DiagnosticKind wrongRuleInCaller{
    "L6107", Severity::Error,
    "with the written {} derivative of '{}', that of '{}' gives {} for {}, but differences give {}, at {}; if that is "
    "intended, put '// gradcheck: intended' above it"};
inline constexpr DiagnosticKind gradientOverwritten{
    "L6108", Severity::Error,
    "the written backward derivative of '{}' overwrites '{}', so an input that is used twice keeps only one of its "
    "gradients; add to it, or if each is used only once, put '// gradcheck: overwrites' above it"};
inline constexpr DiagnosticKind boundOverrun{"L6109", Severity::Error, "in '{}' at {}, {}"};
inline constexpr DiagnosticKind gradientSkipped{"L6110", Severity::Note, "skipped '{}': {}"};
inline constexpr DiagnosticKind gradientUnchecked{"L6111", Severity::Warning, "{} is unchecked: {}"};
inline constexpr DiagnosticKind unreadableStatement{
    "L6112", Severity::Error,
    "gradcheck cannot read '{}'; it knows 'x in 0..1', 'unit v', 'gradient of values in buffer', 'overwrites', "
    "'threads 8, 8', 'thread id', 'intended' and 'unreachable'"};
inline constexpr DiagnosticKind statementNamesNothing{"L6113", Severity::Error, "'{}' has no {}"};
inline constexpr DiagnosticKind notFinite{"L6120", Severity::Warning, "{} is {} at {}, so {}; {}"};
inline constexpr DiagnosticKind notFiniteAtStatedPoint{"L6121", Severity::Error, "{} is {} at {}, so {}; {}"};

}  // namespace slanglens::diag
