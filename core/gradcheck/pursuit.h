// Moves a point until one decision in the code goes another way, by Newton's method on the numbers that it compares.
#pragma once

#include <functional>

#include "gradcheck/inputs.h"
#include "gradcheck/trace.h"

namespace slanglens::gradcheck {

/// A number of a point that may be moved.
struct Coordinate {
    double* number = nullptr;
    const Leaf* leaf = nullptr;

    /// To the nearest value that its type and its stated range allow.
    void set(double value) const;
};

std::vector<Coordinate> coordinatesOf(const Inputs& inputs, Point& point);

/// `sideAt` runs the code and says what became of the side that is wanted. Nothing when no way to it was found.
std::optional<Point> pursue(const Inputs& inputs, Point start, std::mt19937_64& random,
                            const std::function<Side(const Point&)>& sideAt);

}  // namespace slanglens::gradcheck
