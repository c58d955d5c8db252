// What some targets cannot take as it is written.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind entryPointRenamed{
    "E40100", Severity::Warning, "the entry point '{}' is named '{}' in the output, since {} does not allow its name"};
inline constexpr DiagnosticKind shadowSamplerMustCompare{
    "L7020", Severity::Error,
    "in {} a shadow sampler can only compare; use 'SampleCmp', or a sampler such as 'Sampler2D<float>'"};

}  // namespace slanglens::diag
