// How the text targets spell the instructions that are plain function calls there.
#pragma once

#include <string>

#include "ir/inst.h"

namespace slanglens::emit {

/// Empty when the target has none.
std::string_view spellingOf(ir::Op op, Target target);
/// Also for those whose name depends on `immediate`: waves, quads and screen-space derivatives.
std::string spellingOf(const ir::Inst* inst, Target target);
/// The names in the table, which a program's own must not hide.
std::string spelledNames(Target target);
/// Whether a template has some `$n` twice.
bool repeatsOperand(std::string_view pattern);

}  // namespace slanglens::emit
