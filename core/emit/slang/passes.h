// Rewrites that make a derivative valid Slang, and closer to what a person would write.
#pragma once

#include <functional>

#include "ir/module.h"

namespace slanglens::emit {

/// Whether a pair is printed as a `DifferentialPair`, whose parts cannot be assigned.
using IsRealPair = std::function<bool(const ir::Type*)>;

/// Each gradient is summed in a local of its own, and its pair is made again once, at the end.
void gatherGradientsInLocals(ir::Module& module, ir::Function* function, const IsRealPair& isRealPair);
/// Any other write into a pair goes to a copy of that part, from which the pair is made again.
void writeWholePairs(ir::Module& module, ir::Function* function, const IsRealPair& isRealPair);
/// For code that is otherwise final: names gradients, turns `!(a == b)` round, and gives a variable to each empty
/// struct or array, which only an assignment can say.
void polish(ir::Module& module, ir::Function* function);
/// Builds each struct field by field, since the user's may have constructors of its own.
void assignFields(ir::Module& module, ir::Function* function);
/// Zeroes the variables and `out` parameters that only some paths set. No path reads one unset, but a compiler cannot
/// tell that, and would warn.
void zeroPartlySet(ir::Module& module, ir::Function* function);

/// Puts a line of comment before the instruction. A printer ends it with a semicolon, like any TargetCode.
void addComment(ir::Module& module, ir::Inst* before, std::string_view text);

}  // namespace slanglens::emit
