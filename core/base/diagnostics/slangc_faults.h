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
    "slangc crashes when a lambda uses an interface value that is not its own local; put this in a 'let' first"};
inline constexpr DiagnosticKind slangcHoistsValue{
    "L6215", Severity::Warning, "slangc evaluates this {}, because it is an interface value; put it in a variable"};
inline constexpr DiagnosticKind slangcCrashesOnStatic{
    "L6216", Severity::Warning, "slangc crashes on a 'static' whose initializer {}; assign to it in a function"};
inline constexpr DiagnosticKind slangcMarksNoDiff{
    "L6217", Severity::Warning,
    "slangc gives this the type 'no_diff {}', so the {} does not fit where it is used; put it in a variable"};
inline constexpr DiagnosticKind slangcMisjoinsCases{"L6218", Severity::Warning,
                                                    "slangc writes invalid SPIR-V for a case that changes a local and "
                                                    "falls into one that does not; end it with 'break'"};
inline constexpr DiagnosticKind slangcMisfoldsSwitch{
    "L6219", Severity::Warning,
    "slangc writes invalid SPIR-V for a 'break' under a condition when the selector is constant; use 'else'"};
inline constexpr DiagnosticKind slangcKeepsOpenedType{
    "L6220", Severity::Warning,
    "slangc takes '{}' to hold the type that it held at its first use, and may crash or call the wrong method; copy it "
    "to a 'let' here"};
inline constexpr DiagnosticKind slangcGetsTwice{
    "L6221", Severity::Warning,
    "slangc may call this getter twice, and it has a side effect; put its value in a variable"};
inline constexpr DiagnosticKind slangcCrashesOnBaseOfProperty{
    "L6222", Severity::Warning, "slangc crashes on the inherited part of what '{}' gives; put its value in a variable"};
inline constexpr DiagnosticKind slangcIgnoresFields{"L6224", Severity::Warning,
                                                    "slangc gives the fields of '{}' no derivative when an extension "
                                                    "makes it differentiable; write this on the struct"};
inline constexpr DiagnosticKind slangcCrashesOnDeferredChoice{
    "L6225", Severity::Warning,
    "in a 'defer', slangc crashes on a constant condition with another condition behind it; use 'if'"};
inline constexpr DiagnosticKind slangcIgnoresImportersRule{
    "L6260", Severity::Warning,
    "slangc ignores or refuses this rule for '{}', which another module declares; write the rule in that module"};
inline constexpr DiagnosticKind slangcSharesRule{
    "L6261", Severity::Warning,
    "only some calls of '{}' can see this rule, but slangc uses one derivative for all; "
    "write the rule beside the function"};
inline constexpr DiagnosticKind slangcCrashesOnTriedInterface{
    "L6262", Severity::Warning,
    "slangc crashes on a use of an interface value that 'try' gives; return a struct, or use an 'out' parameter"};
inline constexpr DiagnosticKind slangcOverwritesStatic{
    "L6263", Severity::Warning, "slangc's 'dzero' and 'dadd' for this struct overwrite '{}'; mark it 'no_diff'"};
inline constexpr DiagnosticKind constantWithDerivative{
    "E30011", Severity::Error,
    "slangc's 'dzero' and 'dadd' for this struct would assign to the constant '{}'; mark it 'no_diff'"};

}  // namespace slanglens::diag
