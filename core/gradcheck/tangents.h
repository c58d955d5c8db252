// Forward rules that have tangents of their own, which come from no argument.
#pragma once

#include "gradcheck/compare.h"
#include "gradcheck/loss.h"

namespace slanglens::gradcheck {

/// Where one buffer clearly holds the tangents of one that the function reads, this gives the latter's name and the
/// slope of the loss along those tangents.
std::optional<std::pair<std::string, Slope>> slopeAlongTangents(Runner& runner, const Inputs& inputs, Loss& loss,
                                                                const Point& point);

/// A function may stand for a parameter that the program holds nowhere, so that differences cannot move it. Its forward
/// rule then makes up the derivative by that parameter, and its backward rule must put the same in a buffer.
Comparison compareRules(ir::Module& module, const Subject& subject, uint64_t seed);

}  // namespace slanglens::gradcheck
