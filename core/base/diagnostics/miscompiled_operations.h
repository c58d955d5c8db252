// Operations that slangc accepts, and then gets wrong for SPIR-V.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind slangcCrashesOnOperation{"L6212", Severity::Warning,
                                                         "slangc crashes on {} of '{}' when it writes SPIR-V; {}"};
inline constexpr DiagnosticKind slangcWritesInvalidOperation{"L6213", Severity::Warning,
                                                             "slangc writes invalid SPIR-V for {} of '{}'; {}"};
inline constexpr DiagnosticKind slangcWritesInvalidMatrix{
    "L6213", Severity::Warning, "slangc writes invalid SPIR-V for a '{}'; use an array of vectors"};
inline constexpr DiagnosticKind slangcMiscomputesOperation{"L6214", Severity::Warning,
                                                           "slangc's SPIR-V gets {} of '{}' wrong; {}"};
inline constexpr DiagnosticKind slangcCrashesOnDynamicConstant{
    "L6240", Severity::Warning,
    "slangc crashes on the constant '{}' of a type that is chosen at run time; make it a static method"};
inline constexpr DiagnosticKind slangcCrashesOnDynamicGeneric{
    "L6241", Severity::Warning,
    "slangc crashes when '{}' calls the generic method '{}' of a type that is chosen at run time; give its parameter "
    "the interface as its type"};

}  // namespace slanglens::diag
