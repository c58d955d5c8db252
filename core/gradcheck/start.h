// An example in the terms of one module, as a point from which to start.
#pragma once

#include "gradcheck/given.h"
#include "gradcheck/inputs.h"

namespace slanglens::gradcheck {

struct Start {
    /// For `Inputs::assign`.
    Numbers at;
    /// A uniform that the example leaves out is zero.
    Given given;
};

/// Puts it into a point whose buffers may have other lengths.
void moveTo(const Start& start, const Inputs& inputs, Point& point);
/// Moves each float of the arguments by a few per cent.
void moveNearby(const Inputs& inputs, Point& point, std::mt19937_64& random);

}  // namespace slanglens::gradcheck
