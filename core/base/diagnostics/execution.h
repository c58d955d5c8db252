// Diagnostics of the optimizer, the interpreter and the choice of what to compile.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind cannotUnroll{"E40020", Severity::Error,
                                             "this [ForceUnroll] loop does not provably end within {} iterations; give "
                                             "it constant bounds, or use [MaxIters] instead"};
inline constexpr DiagnosticKind entryPointNotFound{"E38000", Severity::Error,
                                                   "there is no function '{}' to use as an entry point"};
inline constexpr DiagnosticKind entryPointAmbiguous{
    "E38001", Severity::Error, "several functions are named '{}', so it cannot be an entry point; rename the others"};
inline constexpr DiagnosticKind entryPointNeedsStage{
    "E38007", Severity::Error, "'{}' has no stage; add a [shader(\"...\")] attribute or pass --stage"};

inline constexpr DiagnosticKind nothingToCompile{"L8001", Severity::Error, "this file has no {}"};
inline constexpr DiagnosticKind chooseEntryPoint{
    "L8002", Severity::Error, "this needs one entry point, and the file has several; choose {} with --entry"};
inline constexpr DiagnosticKind functionNotFound{
    "L8003", Severity::Error, "'{}' does not name a function with a body in this file or its imports"};
inline constexpr DiagnosticKind noInstance{
    "L8004", Severity::Error, "no instance of the generic '{}' was found; name one, as in --function 'f<float>'"};
inline constexpr DiagnosticKind notDifferentiableView{"L8005", Severity::Error,
                                                      "'{}' has no {} derivative; mark it [Differentiable]"};
inline constexpr DiagnosticKind badConformance{"L8006", Severity::Error, "the conformance '{}' is not valid: {}"};
inline constexpr DiagnosticKind cannotRead{"L8007", Severity::Error, "cannot read '{}'"};
inline constexpr DiagnosticKind onlyComputeRuns{
    "L8008", Severity::Error, "'{}' is not a compute or a vertex entry point; 'slanglens render' draws a fragment one"};

inline constexpr DiagnosticKind iterationOverrun{
    "L8102", Severity::Warning,
    "this loop ran more than the {} iterations that [MaxIters] allows, so its derivative would be wrong"};
inline constexpr DiagnosticKind cannotInterpret{"L8103", Severity::Error, "the interpreter cannot run {}"};
inline constexpr DiagnosticKind badPointer{"L8104", Severity::Error,
                                           "this pointer is null or points outside all memory"};

}  // namespace slanglens::diag
