// Whether the code that is to be compiled reaches an error.
#pragma once

#include <span>
#include <vector>

#include "lower/lower.h"
#include "workspace/obstacle.h"

namespace slanglens::pipeline {

/// Those of one module.
using Obstacles = std::vector<workspace::Obstacle>;

/// The errors that the request's roots may reach, with these further generic arguments. `obstacles` goes by the
/// request's modules. Where there is none, it leaves the broken shader parameters out of the request.
Diagnostics avoidObstacles(lower::Request& request, std::span<const Obstacles> obstacles, sema::Terms arguments);

}  // namespace slanglens::pipeline
