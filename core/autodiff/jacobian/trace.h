// Follows a function's derivatives float by float, and builds the graph of their tangents.
#pragma once

#include <optional>
#include <vector>

#include "autodiff/generator.h"
#include "autodiff/jacobian/tangents.h"

namespace slanglens::autodiff {

/// The function has one exit, at its end. The graph gets an input for each leaf of each of `sweeps.adjoints` that is
/// not `out`. Returns a slot for each leaf of each that is not `in`, and then of the result, if that has an adjoint.
/// Returns nothing when a derivative takes a way that the graph cannot follow.
std::optional<std::vector<Tangents::Slot>> traceTangents(ir::Module& module, ir::Function* function,
                                                         const Sweeps& sweeps, bool mayBeDiscarded, Callees& callees,
                                                         Tangents& tangents);

}  // namespace slanglens::autodiff
