// Diagnostics about the places and the arguments of particular attributes.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind badAttributeTarget{
    "E31120", Severity::Error, "name one case of `_AttributeTargets`, and repeat `[__AttributeUsage]` for each other"};
inline constexpr DiagnosticKind genericAttribute{"E31125", Severity::Error, "a generic struct cannot be an attribute"};
inline constexpr DiagnosticKind derivativeMemberOutsideStruct{
    "E31132", Severity::Error, "`[DerivativeMember]` is only for the fields of a struct"};
inline constexpr DiagnosticKind treatedRequirement{"E30313", Severity::Error,
                                                   "`[TreatAsDifferentiable]` is for implementations; mark the "
                                                   "requirement `[Differentiable]` or `[MaybeDifferentiable]`"};
inline constexpr DiagnosticKind twoDerivativeGroups{
    "E31212", Severity::Error, "`[DerivativeGroupQuad]` and `[DerivativeGroupLinear]` exclude each other"};
inline constexpr DiagnosticKind badLayoutQualifier{"E31217", Severity::Error,
                                                   "`{}` is no layout qualifier, or needs a value as in `binding = 0`"};
inline constexpr DiagnosticKind pushAndSpecialization{
    "E31218", Severity::Error, "a variable cannot be both a push constant and a specialization constant"};
inline constexpr DiagnosticKind unknownLayoutKey{"E31216", Severity::Error,
                                                 "`{}` is no layout qualifier that takes a value"};

}  // namespace slanglens::diag
