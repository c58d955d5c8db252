// Real code indexes far into its buffers. A point holds the first elements of each, and those that its runs ask for.
#pragma once

#include <functional>

#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

/// In one buffer.
inline constexpr size_t mostFarElements = 16384;

/// Calls `add`, which must give `point` the element, for each one that the function or a derivative uses and does not
/// find. False when there are too many.
bool addFarElements(Runner& runner, const Subject& subject, const Point& point, const State& adjoints,
                    const std::function<void(const std::string& buffer, uint64_t index)>& add);

}  // namespace slanglens::gradcheck
