// How many errors are worth finding.
#pragma once

#include <cstddef>

namespace slanglens {

/// More than anyone reads, and few enough that a file of nonsense is refused quickly.
inline constexpr size_t errorLimit = 1000;

}  // namespace slanglens
