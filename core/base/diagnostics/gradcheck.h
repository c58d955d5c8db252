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
inline constexpr DiagnosticKind gradientNotChecked{"L6110", Severity::Note, "skipped '{}': {}"};

}  // namespace slanglens::diag
