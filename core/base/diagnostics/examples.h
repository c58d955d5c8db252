// Expressions that are evaluated, and examples that are tests.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind badWhere{"L6301", Severity::Error, "'where' cannot give this: {}"};
inline constexpr DiagnosticKind badExpression{"L6302", Severity::Error, "this cannot be evaluated: {}"};
inline constexpr DiagnosticKind noGradient{"L6303", Severity::Error, "there is no gradient to give: {}"};
inline constexpr DiagnosticKind missedExpectation{"L6304", Severity::Error, "{} is {}, but {} is expected"};

}  // namespace slanglens::diag
