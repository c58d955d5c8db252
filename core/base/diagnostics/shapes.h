// Diagnostics of `__shapeConcat` and its kin.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind badShapeArgument{"E30417", Severity::Error,
                                                 "'{}' takes packs of integers for shapes, and integers for axes"};
inline constexpr DiagnosticKind shapeRanksDiffer{"E30418", Severity::Error,
                                                 "the shapes in '{}' have different numbers of axes"};
inline constexpr DiagnosticKind shapeAxisOutside{"E30419", Severity::Error, "the shape in '{}' has no such axis"};
inline constexpr DiagnosticKind shapeLengthsDiffer{"E30420", Severity::Error,
                                                   "the shapes in '{}' may differ only along the axis that joins them"};
inline constexpr DiagnosticKind shapeOrderLength{"E30421", Severity::Error,
                                                 "the order in '{}' must have one entry for each axis"};
inline constexpr DiagnosticKind shapeOrderOutside{"E30422", Severity::Error,
                                                  "the order in '{}' names an axis that the shape lacks"};
inline constexpr DiagnosticKind shapeOrderRepeats{"E30423", Severity::Error, "the order in '{}' names an axis twice"};

}  // namespace slanglens::diag
