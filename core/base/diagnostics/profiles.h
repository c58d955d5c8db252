// What a profile and its capabilities allow.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind spirvVersionRaised{
    "L7150", Severity::Warning,
    "this code needs SPIR-V 1.{}, so the module has that version and not the profile's 1.{}"};
inline constexpr DiagnosticKind boundBesideHeap{
    "L7151", Severity::Error,
    "'{}' binds a combined texture, which is not supported in a program that also takes one from a descriptor heap; "
    "use a handle, or a texture and a sampler"};
inline constexpr DiagnosticKind needsExperimentalFeature{"E30131", Severity::Error,
                                                         "'__func_extension' needs the flag -experimental-feature"};
inline constexpr DiagnosticKind beyondProfile{"E41013", Severity::Error,
                                              "'{}' needs {}, which the profile and its capabilities lack"};

}  // namespace slanglens::diag
