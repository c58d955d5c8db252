// Expressions that are evaluated, and examples that are tests.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind badWhere{"L6301", Severity::Error, "'where' cannot give this: {}"};
inline constexpr DiagnosticKind badExpression{"L6302", Severity::Error, "this cannot be evaluated: {}"};
inline constexpr DiagnosticKind noGradient{"L6303", Severity::Error, "there is no gradient to give: {}"};
inline constexpr DiagnosticKind missedExpectation{"L6304", Severity::Error, "{} is {}, but {} is expected"};
inline constexpr DiagnosticKind exampleNotFinite{"L6305", Severity::Error, "{} is {}, and an example must be finite"};
inline constexpr DiagnosticKind misplacedExample{
    "L6306", Severity::Warning,
    "this example is not run; write it as '// example: ...' on a line of its own, above a function"};
inline constexpr DiagnosticKind noExamples{
    "L6307", Severity::Error,
    "nothing was tested, since no function has an example; put a comment such as '// example: f(2) ~= 4' above one"};
inline constexpr DiagnosticKind exampleUnchecked{"L6308", Severity::Warning,
                                                 "the gradient at this example is not checked: {}"};

}  // namespace slanglens::diag
