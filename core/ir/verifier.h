#pragma once

#include <string_view>

#include "ir/module.h"

namespace slanglens::ir {

/// Throws an InternalError, which names `stage`, when a function that the roots reach is malformed.
void verify(Module& module, std::string_view stage);
/// The same, but only when `SLANGLENS_VERIFY` is set in the environment, as it is in tests. Call it after a pass.
/// With the value `print`, the error also shows the function.
void verifyIfAsked(Module& module, std::string_view stage);

}  // namespace slanglens::ir
