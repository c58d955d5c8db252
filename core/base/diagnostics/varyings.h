// What becomes of a stage's inputs and outputs, and of explicit offsets, on some targets.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind resultBesideGlobalOutputs{
    "E58001", Severity::Error, "'{}' writes the global output '{}', so it cannot return a value too"};
inline constexpr DiagnosticKind globalVaryingInStage{
    "L7030", Severity::Error, "a {} shader cannot use the global '{}'; make it a parameter of the entry point"};
inline constexpr DiagnosticKind targetsOutOfOrder{
    "L7031", Severity::Warning,
    "this output is at location {}, as its semantic says, but slangc puts it at {}; '[vk::location]' holds for both"};
inline constexpr DiagnosticKind offsetIgnored{
    "L7032", Severity::Warning, "{} has no explicit offsets, so '{}' lies where its order puts it; pad with fields"};

}  // namespace slanglens::diag
