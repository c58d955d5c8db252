// Diagnostics about statements and the places that they write to.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind assignmentAsCondition{
    "E30057", Severity::Error,
    "this assigns, where a condition is expected; write '==', or put parentheses around the assignment"};
inline constexpr DiagnosticKind returnValueUnavailable{
    "E38104", Severity::Error, "'__return_val' exists only in a function whose result cannot be copied"};
inline constexpr DiagnosticKind qualifierDropped{"E30048", Severity::Error, "'{}' is '{}', and the parameter is not"};
inline constexpr DiagnosticKind unknownAsmWord{
    "E29107", Severity::Error, "'{}' is not an enumerant of SPIR-V; an id starts with '%', and a value with '$'"};
inline constexpr DiagnosticKind asmLacksResult{
    "E29112", Severity::Error, "'{}' needs a result; write '%name = ' or '%name : $$Type = ' before it"};
inline constexpr DiagnosticKind noAddress{"E40008", Severity::Error, "this has no address, since it is {}"};
inline constexpr DiagnosticKind noAddressToGet{
    "E31160", Severity::Error, "'__getAddress' needs a variable or a field; use '&' for an element of a buffer"};
inline constexpr DiagnosticKind constructorByName{
    "E30027", Severity::Error, "'__init' cannot be called by name; write the type's name, as in 'this = {}(...)'"};
inline constexpr DiagnosticKind constructorByBareName{
    "E30015", Severity::Error, "'__init' cannot be called by name; write the type's name, as in 'this = {}(...)'"};
inline constexpr DiagnosticKind notAPack{"E30410", Severity::Error, "'{}' needs a pack or a tuple"};
inline constexpr DiagnosticKind addressOfInterface{
    "E30019", Severity::Error, "'&' cannot take the address of an interface value; use '__getAddress'"};
inline constexpr DiagnosticKind packLengthsConflict{"E30438", Severity::Error,
                                                    "the arguments give the pack '{}' both {} and {} elements"};
inline constexpr DiagnosticKind lambdaWritesParameter{
    "E38105", Severity::Error, "a lambda cannot have an 'out' or 'inout' parameter; return the value"};
inline constexpr DiagnosticKind keywordNeedsOperand{"E20001", Severity::Error, "expected '(' after '{}'"};
inline constexpr DiagnosticKind caughtNeedsType{"E30621", Severity::Error,
                                                "write the caught error as 'name : Type', and not only '{}'"};

}  // namespace slanglens::diag
