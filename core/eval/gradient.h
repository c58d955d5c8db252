// The function that gives the gradient of a call in an expression.
#pragma once

#include "eval/compile.h"

namespace slanglens::eval {

/// Sets `compiled.gradient`, by its call and its mode. Returns why it cannot, or nothing.
std::string addGradientForm(Compiled& compiled);

}  // namespace slanglens::eval
