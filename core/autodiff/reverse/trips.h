// Numbers the trips of each loop that the backward sweep runs through, and expresses its counters by that number.
#pragma once

#include "autodiff/activity.h"

namespace slanglens::autodiff {

struct Trips {
    /// The trip's number, from zero: an `int` at the top of the body.
    ir::Inst* index = nullptr;
    /// The If that ends the loop before a trip has done anything to reverse, or null. A trip counts once past it.
    ir::Inst* test = nullptr;
    /// How many trips there were: a value, or a Variable that ends up holding it. Less than zero means none.
    ir::Inst* count = nullptr;
    /// The most that there can be, or 0 when nothing says.
    uint32_t capacity = 0;
};

using LoopTrips = HashMap<const ir::Inst*, Trips>;

LoopTrips numberTrips(ir::Module& module, ir::Function* function, const Activity& activity, Callees& callees);

/// Where to insert code that keeps a value of this loop: behind it, and behind the test, which the last trip fails.
ir::Inst* afterDefinition(const ir::Inst* value, const Trips& trips);

}  // namespace slanglens::autodiff
