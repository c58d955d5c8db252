// Valid code that slangc crashes on or miscompiles, outside derivatives.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind slangcIgnoresInitializer{
    "L6230", Severity::Warning, "slangc's constructors ignore the initializer of '{}', because it is {}"};
inline constexpr DiagnosticKind slangcLosesError{
    "L6232", Severity::Warning,
    "slangc crashes or loses the error that a 'void' function throws; make it return a value"};
inline constexpr DiagnosticKind slangcMiswritesSwizzle{
    "L6233", Severity::Warning, "slangc writes other components than a swizzle of a swizzle names; join the two"};
inline constexpr DiagnosticKind slangcMisfillsOptionals{
    "L6234", Severity::Warning,
    "slangc gives invalid code for an 'Optional' element that a list leaves out; write 'none' for each"};
inline constexpr DiagnosticKind slangcCrashesOnNestedNone{
    "L6235", Severity::Warning,
    "slangc crashes on a 'none' of '{}', which holds another 'Optional'; use a flag for one of them"};
inline constexpr DiagnosticKind slangcCrashesOnGenericDefault{
    "L6236", Severity::Warning,
    "slangc crashes when a list leaves out a field whose initializer names a generic value; give each struct its own "
    "braces"};
inline constexpr DiagnosticKind slangcDefersPastCatch{
    "L6237", Severity::Warning,
    "after an error, slangc runs this 'defer' behind the 'catch' and not before it; move it out of the 'do'"};
inline constexpr DiagnosticKind slangcOpensTupleParts{
    "L6238", Severity::Warning,
    "slangc may refuse a tuple that is made from an interface value, or evaluate that value twice; use a struct"};
inline constexpr DiagnosticKind slangcCrashesOnLambdaDispatch{
    "L6239", Severity::Warning,
    "slangc crashes when a lambda uses an interface value that it takes or captures; make the function around it "
    "generic"};
inline constexpr DiagnosticKind slangcHoistsCall{"L6215", Severity::Warning,
                                                 "slangc makes this call before the operands on its left, because it "
                                                 "gives an interface value; put it in a variable"};
inline constexpr DiagnosticKind slangcCrashesOnStaticInterface{
    "L6216", Severity::Warning,
    "slangc crashes on the initializer of a 'static' interface value; assign to it in a function"};
inline constexpr DiagnosticKind slangcMarksTuplePart{"L6217", Severity::Warning,
                                                     "slangc gives this the type 'no_diff {}', so the tuple converts "
                                                     "to no other; fill the vector from its own component type"};
inline constexpr DiagnosticKind slangcMisjoinsCases{
    "L6218", Severity::Warning,
    "slangc writes invalid SPIR-V for a case that falls into an empty one; end it with 'break'"};

}  // namespace slanglens::diag
