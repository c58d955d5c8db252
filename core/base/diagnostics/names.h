// Diagnostics about what a name may mean, and about `Ref<T>`.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind memberInOwnBase{
    "E40002", Severity::Error, "a base of '{1}' cannot name its member '{0}'; declare that outside the type"};
inline constexpr DiagnosticKind extensionLessVisible{
    "E31162", Severity::Error,
    "'{}' is public, and a '__func_extension' is not; write a public rule with a '[...DerivativeOf]' attribute"};
inline constexpr DiagnosticKind constructorSkipped{
    "L6287", Severity::Warning,
    "slangc leaves this '{}' undefined, since its interface requires an '__init()' and its own have parameters; add "
    "an '__init()', or pass a value"};
inline constexpr DiagnosticKind referenceToValue{
    "L6285", Severity::Error, "a 'Ref' must name a variable of exactly its type, or a part of one; slangc fails here"};
inline constexpr DiagnosticKind referenceToCopy{
    "L6286", Severity::Warning,
    "slangc returns a reference to a copy of this, so what is assigned to it is lost; use a 'ref' accessor"};

}  // namespace slanglens::diag
