// Diagnostics of parameter layout, of the passes that targets share, and of the SPIR-V writer.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind bindingsOverlap{
    "E39001", Severity::Warning, "'{}' is bound where '{}' already is; give one of them another binding"};
inline constexpr DiagnosticKind blockBindingNotZero{
    "E39015", Severity::Error, "'{}' takes a whole descriptor set, so its binding must be 0, not {}"};
inline constexpr DiagnosticKind unknownSystemValue{"E49999", Severity::Error,
                                                   "'{}' is not a system value that this target has"};
inline constexpr DiagnosticKind resourceNotStatic{
    "L7001", Severity::Error,
    "this target cannot copy a '{}' or choose one at run time; use the shader parameter directly"};
inline constexpr DiagnosticKind bufferHasNoCounter{
    "L7002", Severity::Error,
    "on this target only an AppendStructuredBuffer or a ConsumeStructuredBuffer has a counter"};
inline constexpr DiagnosticKind badVaryingType{"L7003", Severity::Error,
                                               "a '{}' cannot be passed from one stage to the next"};
inline constexpr DiagnosticKind badSystemValueType{"L7004", Severity::Error,
                                                   "'{}' cannot have the type '{}'; declare it as '{}'"};
inline constexpr DiagnosticKind notAnInput{
    "L7005", Severity::Error, "this needs an input of a fragment shader, not a value that was computed from one"};
inline constexpr DiagnosticKind streamNotKnown{
    "L7007", Severity::Error, "two streams have this type, so use the geometry shader's own parameter here"};
inline constexpr DiagnosticKind needsWgpu{"L7008", Severity::Warning,
                                          "{} is an extension of WGSL that wgpu has and browsers do not"};
inline constexpr DiagnosticKind resourcesInArgumentBuffer{
    "E56101", Severity::Error,
    "on Metal, a constant buffer inside the parameter block '{}' cannot hold resources; make it a ParameterBlock"};
inline constexpr DiagnosticKind notInSpirv{"L7101", Severity::Error, "SPIR-V cannot express {}"};
inline constexpr DiagnosticKind badSpirvAsm{"L7102", Severity::Error, "in this spirv_asm block, {}"};
inline constexpr DiagnosticKind invalidSpirv{"L7103", Severity::Error, "the SPIR-V module is not valid: {}"};
inline constexpr DiagnosticKind spirvToolsTooOld{
    "L7104", Severity::Warning,
    "this module is newer than the SPIRV-Tools in this build, so it was not validated ({})"};

}  // namespace slanglens::diag
