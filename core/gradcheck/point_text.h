// A point, as a message shows it.
#pragma once

#include "gradcheck/inputs.h"

namespace slanglens::gradcheck {

/// Such as `x = 0.5, ray = {origin = (1, 2, 3), bounces = 2}`: the arguments, then the uniforms that are read.
std::string describePoint(const Inputs& inputs, const Point& point);
/// That, and the elements of buffers that none of the seeded points has.
std::string describeChanges(const Inputs& inputs, const Point& point, const std::vector<Point>& seeded);

}  // namespace slanglens::gradcheck
