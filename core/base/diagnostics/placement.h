// Diagnostics about types and modifiers that are valid, but not where they stand.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind memberOutsideType{"E31400", Severity::Error, "{} cannot be declared in {}"};
inline constexpr DiagnosticKind globalParameterInType{"E30305", Severity::Error, "a `type_param` must be global"};
inline constexpr DiagnosticKind unsizedConstantBuffer{"E31215", Severity::Error,
                                                      "a constant buffer cannot hold `{}`, which has no known size"};
inline constexpr DiagnosticKind parameterBlockInBuffer{
    "E30031", Severity::Error, "a structured buffer cannot hold `{}`, which is or contains a `ParameterBlock`"};
inline constexpr DiagnosticKind qualifierInType{
    "E20018", Severity::Error,
    "'const' qualifies a variable and not a type; use 'Ptr<T, Access.Read>' for data that is only read"};
inline constexpr DiagnosticKind volatileInType{"E20019", Severity::Error,
                                               "'volatile' qualifies a variable and not a type"};
inline constexpr DiagnosticKind layoutOnNonMatrix{"E39026", Severity::Error, "'{}' is for matrices, and '{}' is none"};
inline constexpr DiagnosticKind baseClassNotFirst{"E30822", Severity::Error,
                                                  "a base class comes before the interfaces"};
inline constexpr DiagnosticKind comBaseOfPlainInterface{
    "E31126", Severity::Error, "`{}` inherits from the `[COM]` interface `{}`, so it must be `[COM]` too"};
inline constexpr DiagnosticKind onlyExplicitConversion{
    "E38042", Severity::Error, "'{}' converts to '{}' only by a cast, and '{}' requires an implicit conversion"};
inline constexpr DiagnosticKind privateType{
    "E30600", Severity::Error,
    "slangc lets nothing name the private struct '{}', not even the struct around it; make it 'internal'"};
inline constexpr DiagnosticKind whereWithoutGenerics{
    "E20001", Severity::Error, "only a declaration with generic parameters of its own can have a `where` clause"};
inline constexpr DiagnosticKind cannotBeGeneric{"E30102", Severity::Error, "{} cannot be generic"};
inline constexpr DiagnosticKind qualifierOnParameter{"E31206", Severity::Error,
                                                     "`{}` can mark a parameter only if it is a texture"};
inline constexpr DiagnosticKind repeatedBuffer{"E39999", Severity::Error,
                                               "there is already a buffer `{}`; rename one of the two"};
inline constexpr DiagnosticKind endlessConstant{
    "E39998", Severity::Error, "the value of `{}` depends on itself for other generic arguments, which never ends"};
inline constexpr DiagnosticKind countNotInteger{
    "E30432", Severity::Error, "`countof` must be compared with an integer that is known at compile time"};
inline constexpr DiagnosticKind optionalPredicate{"E30315", Severity::Error, "`{}` cannot be optional"};
inline constexpr DiagnosticKind notPatchFunction{"E38000", Severity::Error, "`{}` is not a function"};

}  // namespace slanglens::diag
