// Counts a loop's trips by running its counter, for the loops whose count has no formula.
#pragma once

#include <optional>

#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

/// Of a loop whose test reads constants and one variable, which each trip changes once by constants alone.
/// `initializer` is the statement before the first `;` of a `for`, or null.
std::optional<int64_t> runCounter(const ValueGraph& graph, const Stmt& loop, const Stmt* initializer);

}  // namespace slanglens::sema::flow
