// Where the type inside an interface value, or an associated type, cannot be used.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind testOfOpenedType{
    "E30304", Severity::Error,
    "'is' and 'as' need an interface value, but this has the type inside one; put it in a variable of type '{}' first"};
inline constexpr DiagnosticKind listOpensInterface{
    "E30019", Severity::Error,
    "a list that initializes or is returned can use an interface value only from a local variable that has not been "
    "assigned to; put this in a 'let' first"};
inline constexpr DiagnosticKind sizeOfAssociatedType{
    "E30099", Severity::Error, "'{}' cannot name a struct's associated type directly; give it a 'typealias' first"};

}  // namespace slanglens::diag
