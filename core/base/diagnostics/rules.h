// Diagnostics about where a derivative is declared.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind ruleLacksThis{
    "E31154", Severity::Error, "the rule of a method must be a method too; move `{}` into the type, or an extension"};
inline constexpr DiagnosticKind ruleIsNotMember{
    "E31156", Severity::Error,
    "the rule of this member must be a static member; move `{}` into the type, or an extension"};
inline constexpr DiagnosticKind fieldIsNotDifferentiable{
    "E38110", Severity::Error,
    "`{}` requires `[Differentiable]` accessors for `{}`, which a field lacks; write a property"};

}  // namespace slanglens::diag
