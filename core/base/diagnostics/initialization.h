// Diagnostics about the first values of variables and fields.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind ambiguousDefaultConstructor{
    "E30622", Severity::Error, "more than one constructor of '{}' needs no arguments; call the one that you mean"};
inline constexpr DiagnosticKind noMemberwiseConstructor{
    "E30513", Severity::Error,
    "'{}' has no constructor, because its fields are less visible than it is; write an '__init', or give each field "
    "an initializer"};
inline constexpr DiagnosticKind zeroCastOfConstructed{"E30513", Severity::Error,
                                                      "'{}' cannot be cast from 0; call one of its constructors"};
inline constexpr DiagnosticKind genericTypeNotInferred{
    "E39999", Severity::Error, "the arguments of '{}' are not inferred from a constructor's; write '{}<...>'"};
inline constexpr DiagnosticKind initializerReadsField{
    "L5009", Severity::Error,
    "the initializer of '{}' reads another field, which only a written constructor allows; give it a value here"};

// Where slangc does otherwise.
inline constexpr DiagnosticKind slangcCrashesOnTupleList{
    "L6231", Severity::Warning, "slangc crashes on this list; give the tuple its own braces, and one value a part"};
inline constexpr DiagnosticKind earlyEnumCast{
    "E30019", Severity::Error,
    "slangc cannot convert a number to '{}' while it infers the type of '{}'; write that type"};

}  // namespace slanglens::diag
