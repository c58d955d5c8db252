// What a profile and its capabilities allow.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind spirvVersionRaised{
    "L7150", Severity::Warning,
    "this code needs SPIR-V 1.{}, so the module has that version and not the profile's 1.{}"};
inline constexpr DiagnosticKind noDescriptorHeaps{
    "L7151", Severity::Error,
    "SPV_EXT_descriptor_heap is not supported; without the capability 'spvDescriptorHeapEXT', a handle indexes an "
    "array of descriptors"};
inline constexpr DiagnosticKind beyondProfile{"E41013", Severity::Error,
                                              "'{}' needs {}, which the profile and its capabilities lack"};

}  // namespace slanglens::diag
