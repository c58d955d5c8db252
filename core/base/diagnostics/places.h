// Diagnostics about places that cannot be used in some way.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind atomicOnReadOnly{"E30047", Severity::Error,
                                                 "'{}' changes its first argument, which is read-only"};
inline constexpr DiagnosticKind tuplePartOfAccessor{
    "E40008", Severity::Error,
    "a part of a tuple in what '{}' gives cannot be assigned to; copy the whole, change the copy, and assign that"};
inline constexpr DiagnosticKind indexIntoAccessor{
    "E40017", Severity::Error,
    "an element of what '{}' gives cannot be assigned to; copy the whole, change the copy, and assign that"};
inline constexpr DiagnosticKind mutatingThroughSetter{
    "E30050", Severity::Error, "'{}' is [mutating], but the setter that would store its result cannot be called{}"};
inline constexpr DiagnosticKind meshOutputUsedAsValue{
    "E54005", Severity::Error, "a mesh shader's outputs cannot be read; keep the value in a local, and assign it once"};
inline constexpr DiagnosticKind baseOfTuplePart{
    "E40017", Severity::Error, "an inherited field cannot be written inside a tuple; assign to the whole element"};

}  // namespace slanglens::diag
