// Where atomics on floats are missing, rules keep gradients in integers: at a fixed point, or as a float's bits.
#pragma once

#include <vector>

#include "ir/module.h"

namespace slanglens::gradcheck {

struct Encodings {
    /// The constants by which floats are multiplied on their way into a buffer of integers.
    std::vector<double> scales;
    /// The bits of floats go into one.
    bool hasBits = false;
    /// Floats go into one with no constant scale.
    bool hasUnknownScale = false;
};

/// Of the function and those that it calls.
Encodings findEncodings(ir::Function* backward);

}  // namespace slanglens::gradcheck
