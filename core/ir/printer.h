#pragma once

#include <span>

#include "base/mapped_text.h"
#include "ir/module.h"

namespace slanglens::ir {

/// The functions, with the structs and globals that they use.
MappedText print(std::span<Function* const> functions);
/// All that the roots reach.
MappedText print(const Module& module);
/// The same, with all that `parse` needs to read it back: the type of each constant, names that are unique, the roots,
/// unused globals and what differentiation reads. Source ranges and what only the views use are left out.
std::string printExactly(Module& module);
/// `field_address` for `FieldAddress`.
std::string mnemonicOf(Op op);
/// As a string literal of the C family.
std::string quoteString(std::string_view text);

}  // namespace slanglens::ir
