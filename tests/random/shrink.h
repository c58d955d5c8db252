// Makes a failing program small enough to read.
#pragma once

#include <functional>

#include "tests/random/program.h"

namespace slanglens::random {

/// Drops statements, and replaces compound ones by their bodies, for as long as the program still fails.
Program shrink(Program program, const std::function<bool(const Program&)>& stillFails);

}  // namespace slanglens::random
