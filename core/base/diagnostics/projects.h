// Diagnostics about what was learnt from a project, and about what could not be.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind assumedValue{"L1110", Severity::Note, "'{}' is taken from {}"};
inline constexpr DiagnosticKind unknownValue{"L1111", Severity::Note,
                                             "'{}' is set by {}, so the code is checked with its value unknown"};
inline constexpr DiagnosticKind assumedOption{"L1112", Severity::Note, "{} is taken from {}"};
inline constexpr DiagnosticKind loneFragment{
    "L1113", Severity::Note, "nothing includes this file, so names that other files declare are taken on trust"};
inline constexpr DiagnosticKind needsUnknownValue{
    "L1114", Severity::Error,
    "this needs '{}', whose value only the host program knows; define it with -D or 'slang.predefinedMacros'"};
inline constexpr DiagnosticKind olderForm{"L1115", Severity::Note,
                                          "Slang {} accepts this, but the latest does not: {}"};
inline constexpr DiagnosticKind olderList{
    "L1115", Severity::Note, "Slang {} fills the fields of '{}' from this list, but the latest calls a constructor"};
inline constexpr DiagnosticKind errorsElsewhere{
    "L1116", Severity::Warning, "slangc would stop at this error, which the chosen code does not reach: {}"};
inline constexpr DiagnosticKind olderFormNotCompiled{
    "L1117", Severity::Error, "Slang {} accepts this, but slanglens compiles only what the latest does: {}"};
inline constexpr DiagnosticKind undefinedInOtherBranch{"E30015", Severity::Error,
                                                       "'{}' is not declared; this branch is taken for another '{}'"};
inline constexpr DiagnosticKind arityInOtherBranch{
    "E39999", Severity::Error,
    "too many arguments: '{}' takes at most {}, not {}; this branch is taken for another '{}'"};
inline constexpr DiagnosticKind attributeAfterTypedef{"E20002", Severity::Error,
                                                      "a 'typedef' needs its ';' before an attribute"};

inline bool isMissingFile(const DiagnosticKind* kind) { return kind->code == "E00001" || kind->code == "E15300"; }

/// Whether it says that the check rests on something that no setting states.
inline bool isAssumption(const DiagnosticKind* kind) {
    return kind == &assumedValue || kind == &unknownValue || kind == &assumedOption || kind == &loneFragment;
}

/// Whether it is about code that is not compiled with the values in force.
inline bool isOfOtherBranch(const DiagnosticKind* kind) {
    return kind == &undefinedInOtherBranch || kind == &arityInOtherBranch;
}

/// Whether it stops compiling for a reason that no error of `check` gives.
inline bool isOwnCause(const DiagnosticKind* kind) {
    return kind == &needsUnknownValue || kind == &olderFormNotCompiled;
}

inline bool isOlderForm(const DiagnosticKind* kind) { return kind == &olderForm || kind == &olderList; }

/// Whether one of them stands for all with its message.
inline bool isSaidOnce(const DiagnosticKind* kind) { return isAssumption(kind) || isOlderForm(kind); }

}  // namespace slanglens::diag
