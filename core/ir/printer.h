#pragma once

#include <span>

#include "base/mapped_text.h"
#include "ir/module.h"

namespace slanglens::ir {

/// The functions, with the structs and globals that they use.
MappedText print(std::span<Function* const> functions);
/// All that the roots reach.
MappedText print(const Module& module);
/// As a string literal of the C family.
std::string quoteString(std::string_view text);

}  // namespace slanglens::ir
