#pragma once

#include <string_view>

#include "ir/module.h"

namespace slanglens::ir {

/// Whether a pointer argument must have the address space of its parameter.
enum class Spaces : uint8_t { Exact, Loose };

/// Throws an InternalError, which names `stage`, when a function that the roots reach is malformed.
void verify(Module& module, std::string_view stage, Spaces spaces = Spaces::Exact);
/// The same, but only when `SLANGLENS_VERIFY` is set in the environment, as it is in tests. Call it after a pass.
/// With the value `print`, the error also shows the function.
void verifyIfAsked(Module& module, std::string_view stage, Spaces spaces = Spaces::Exact);

}  // namespace slanglens::ir
