// Code that compiles, but that a host will not meet as the source suggests.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind shaderRecordWithoutBuffer{
    "L7152", Severity::Warning,
    "'{}' is an ordinary uniform, as in slangc, since only a 'ConstantBuffer' can be a shader record"};
inline constexpr DiagnosticKind tessellationNotStated{
    "L7153", Severity::Warning,
    "GLSL needs the hull shader's [{}] in the domain shader, and none is declared beside it; repeat the attribute "
    "here, or it has GLSL's default"};
inline constexpr DiagnosticKind spirvToolsCannotList{
    "L7154", Severity::Error, "this build's SPIRV-Tools is too old to disassemble the module ({}); write it as binary"};
inline constexpr DiagnosticKind lengthNotSpecializable{
    "L7155", Severity::Error,
    "in {} an array's length cannot follow a specialization constant; give it a 'static const' length"};
inline constexpr DiagnosticKind writtenBindingIgnored{"L7156", Severity::Warning,
                                                      "the {} of '{}' is ignored, as in slangc, since {}"};

}  // namespace slanglens::diag
