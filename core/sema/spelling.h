// Correcting a misspelt name from a list.
#pragma once

#include <span>
#include <string>

#include "base/name.h"

namespace slanglens::sema {

/// Empty when none is near.
std::string nearestSpelling(Name wanted, std::span<const std::string> names);

}  // namespace slanglens::sema
