// Errors that appear only once generics have their arguments and a target is chosen.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind typeContainsItself{
    "E41001", Severity::Error,
    "'{}' contains itself, so it has no size; hold the inner value by a pointer or an index"};
inline constexpr DiagnosticKind conformerTooLarge{
    "E41011", Severity::Error, "'{}' takes {} bytes, but '{}' has room for {}; raise its [anyValueSize]"};
inline constexpr DiagnosticKind bitCastSizesDiffer{
    "E41202", Severity::Error, "bit_cast needs types of one size, but '{}' has {} bytes and '{}' has {}"};
inline constexpr DiagnosticKind instanceAssertionFailed{"E41400", Severity::Error, "static assertion failed: {}"};
inline constexpr DiagnosticKind instanceAssertionNotConstant{
    "E41402", Severity::Error, "the condition of a static_assert must be known at compile time"};
inline constexpr DiagnosticKind undefinedExternal{
    "E45001", Severity::Error,
    "'{}' is declared but never defined; give it a definition, or import one that is exported"};
inline constexpr DiagnosticKind noConformers{
    "E50100", Severity::Error, "no type conforms to '{}', so there is nothing to call; name one with --conformance"};
inline constexpr DiagnosticKind recursiveInstance{
    "E55201", Severity::Error, "this call of '{}' is recursive, which shaders cannot be; use a loop"};

inline constexpr DiagnosticKind notConstantHere{"L5001", Severity::Error, "{} must be known at compile time"};
inline constexpr DiagnosticKind missingOnTarget{"L5002", Severity::Error, "'{}' is not available for {}"};
inline constexpr DiagnosticKind noBytes{"L5003", Severity::Error,
                                        "'{}' is not plain data, so it has no size and cannot be seen as bytes"};
inline constexpr DiagnosticKind unknownDynamicType{
    "L5004", Severity::Error, "'{}' depends on the type inside a '{}' value, but no such value is at hand; pass one"};
inline constexpr DiagnosticKind invalidInstanceType{"L5005", Severity::Error, "'{}' is not a valid type: {}"};
inline constexpr DiagnosticKind needsAddress{"L5006", Severity::Error,
                                             "this needs a variable or an element in memory, not a computed value"};
inline constexpr DiagnosticKind circularInitializer{"L5007", Severity::Error,
                                                    "the initial value of '{}' depends on itself"};
inline constexpr DiagnosticKind runTimeFunctionValue{
    "L5008", Severity::Error, "the function that this calls must be known at compile time; use an interface value"};

}  // namespace slanglens::diag
