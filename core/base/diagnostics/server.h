// Diagnostics of the language server and the command line.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind brokenSettings{"L9001", Severity::Error, "this settings file is ignored: {}"};
inline constexpr DiagnosticKind ignoredSetting{"L9002", Severity::Warning, "the setting '{}' is ignored: {}"};
inline constexpr DiagnosticKind internalFault{"L9003", Severity::Error,
                                              "slanglens failed here, by a fault of its own: {}"};
inline constexpr DiagnosticKind notFormatted{
    "L9004", Severity::Error,
    "a bracket, string or comment is unmatched or nested too deeply here, so the file is not formatted"};
inline constexpr DiagnosticKind setAside{"L9009", Severity::Error,
                                         "slanglens crashed, so it leaves this file alone. Save the file to try again; "
                                         "after repeated crashes, that waits a while"};
inline constexpr DiagnosticKind inactiveCode{"L9010", Severity::Note, "the preprocessor skips this code"};
inline constexpr DiagnosticKind unusedLocal{"L9011", Severity::Note, "'{}' is never used"};
inline constexpr DiagnosticKind unusedImport{"L9012", Severity::Note, "nothing from '{}' is used"};
inline constexpr DiagnosticKind notRunByExample{"L9013", Severity::Note, "the example does not run this code here"};

}  // namespace slanglens::diag
