// Diagnostics about finding and loading modules.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind moduleNotFound{"E00001", Severity::Error, "cannot find '{}'; {}"};
inline constexpr DiagnosticKind ambiguousPath{
    "L1101", Severity::Warning, "'{}' could be '{}' or '{}'; the first is used. Add a search path to choose"};
inline constexpr DiagnosticKind danglingPart{
    "L1102", Severity::Warning, "the module '{}' does not include this file; add '__include \"{}\";' to it"};
inline constexpr DiagnosticKind ownerNotFound{"L1103", Severity::Error,
                                              "cannot find the module '{}' that this file implements"};
inline constexpr DiagnosticKind ownPlayground{
    "L1120", Severity::Note,
    "no '{}' was found, so this is the playground's module that comes with slanglens; slangc has none"};
inline constexpr DiagnosticKind missingImplementing{
    "E30500", Severity::Error, "'{}' must start with 'implementing {};' to be included in this module"};
inline constexpr DiagnosticKind includedPrimaryFile{
    "E30102", Severity::Error, "'{}' is a module of its own; use 'import', or make it start with 'implementing {};'"};
inline constexpr DiagnosticKind implementsOtherModule{"E30502", Severity::Error,
                                                      "'{}' implements the module '{}', not '{}'"};
inline constexpr DiagnosticKind importedPart{"E30102", Severity::Error,
                                             "'{}' is only a part of a module; import '{}' instead"};
inline constexpr DiagnosticKind importCycle{"E38200", Severity::Error,
                                            "modules cannot import each other in a cycle: {}"};

}  // namespace slanglens::diag
