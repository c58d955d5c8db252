// What some targets cannot take as it is written.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind entryPointRenamed{
    "E40100", Severity::Warning, "the entry point '{}' is named '{}' in the output, since {} does not allow its name"};
inline constexpr DiagnosticKind shadowSamplerMustCompare{
    "L7020", Severity::Error,
    "in {} a shadow sampler can only compare; use 'SampleCmp', or a sampler such as 'Sampler2D<float>'"};
inline constexpr DiagnosticKind surfaceFormatNotKnown{
    "L7021", Severity::Error,
    "CUDA needs this texture's '[format]', but which texture it is depends on the run; branch around each access"};
inline constexpr DiagnosticKind hullShadersDiffer{
    "L7022", Severity::Error,
    "GLSL states '[{}]' in the domain shader, and the hull shaders beside this one differ in it; repeat it here"};

}  // namespace slanglens::diag
