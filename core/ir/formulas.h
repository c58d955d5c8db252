// Constants that remember how the source spells them, so that a view can say `2.0 * PI` and not `6.2831855`.
//
// Such a constant is a copy of the interned one, and passes treat it as any other. Its `target` is its formula: a
// Global that bears its name, or an operation on other constants. Neither is in a function or in the module's list.
#pragma once

#include "ir/module.h"

namespace slanglens::ir {

/// Null for any other value.
inline const Inst* formulaOf(const Inst* value) {
    return value->parent == nullptr && value->op != Op::Global ? value->target : nullptr;
}
/// The constant in an immutable Global, under its name if it has been given one.
inline Inst* contentsOf(const Inst* table) { return table->target != nullptr ? table->target : table->operand(0); }

/// The constant, and each of its parts, as read from a `static const` of this name. `table` is its Global, if it has
/// one.
Inst* namedConstant(Module& module, Inst* constant, Name name, SourceRange range, Inst* table = nullptr);
/// The name is that of the enum and of the case, with a dot between them.
Inst* enumCase(Module& module, Inst* constant, Name name, SourceRange range);
inline bool isEnumCase(const Inst* global) { return global->immediate != 0; }

/// `result` is the scalar that the operation gives. It comes back with a formula if an operand has a short one.
Inst* foldedFrom(Module& module, Inst* result, Op op, std::initializer_list<Inst*> operands);

/// Notes that the source has this named constant among the labels of the Switch.
void nameLabel(Module& module, Inst* choice, Inst* constant);
/// The named constant for one of its labels, or null.
const Inst* namedLabel(const Inst* choice, int64_t label);

}  // namespace slanglens::ir
