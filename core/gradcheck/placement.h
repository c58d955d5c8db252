// A rule may lay gradients out as it likes, so a wrong index shows only between points.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gradcheck/inputs.h"

namespace slanglens::gradcheck {

/// From the address of each input that was read to that of its gradient.
using Placement = std::map<uint64_t, uint64_t>;
/// By the names of the input's buffer and the gradient's.
using Placements = std::map<std::pair<std::string, std::string>, Placement>;

/// The placements are at points that differ in one integer. It describes two inputs whose gradients are in one place,
/// unless strides could explain that: an index past a row's end reaches into the next row, but moves all alike.
std::optional<std::string> findCollision(const Inputs& inputs, const std::vector<Placements>& series);
/// The same for the points of all the integers, when none of them moves the gradients.
std::optional<std::string> findPileUp(const Inputs& inputs, const std::vector<Placements>& series);

}  // namespace slanglens::gradcheck
