// What the declaration of a function that is run says about its threads.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "ir/module.h"

namespace slanglens::interp {

/// The function itself, or the one that it is a derivative of.
const ir::Function* originalOf(const ir::Function* function);
/// Its `[numthreads]`, with each size at least 1.
std::optional<std::array<uint32_t, 3>> groupSizeOf(const ir::Function* function);
/// As written, or empty.
std::string semanticIn(const ir::Annotations* annotations);

}  // namespace slanglens::interp
