// Diagnostics about values that must be known when a declaration is checked.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind severalLengths{"E39999", Severity::Error,
                                               "an array has one length; write '[rows][columns]'"};
inline constexpr DiagnosticKind notFolded{
    "E39999", Severity::Error,
    "this must be a compile-time integer constant, and slangc does not compute {} when it compiles"};
inline constexpr DiagnosticKind knownTooLate{"E39999", Severity::Error,
                                             "this must be known before linking and specialization, and '{}' is not"};
inline constexpr DiagnosticKind genericCaseValue{"E32003", Severity::Error,
                                                 "the value of `{}` cannot depend on a generic parameter"};
inline constexpr DiagnosticKind genericCaseLabel{"E39999", Severity::Error,
                                                 "a case cannot depend on a generic parameter"};
inline constexpr DiagnosticKind constantCallsFunction{
    "E31226", Severity::Error,
    "the initializer of `{}` calls `{}`, which slangc does not run when it compiles; drop `const`, or use a macro"};
inline constexpr DiagnosticKind constantFromSpecialization{
    "E31226", Severity::Error,
    "`{}` uses a specialization constant, so only integer operators may compute it; write `static let`, or drop "
    "`const`"};
inline constexpr DiagnosticKind swizzleIndexVaries{
    "E40012", Severity::Error, "only a literal can index a swizzle that is written to; index the vector itself"};

}  // namespace slanglens::diag
