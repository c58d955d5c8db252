// A name with several meanings that are not all functions. Its use may choose one; otherwise it is ambiguous.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

bool hasRivals(const LookupResult& candidates);
inline bool hasRivals(const Operand& operand) {
    return operand.isGroup() && !operand.group->hasWritten && hasRivals(operand.group->candidates);
}

/// Each takes an operand that has rivals, and gives one that has none.
Operand chooseValue(Context& context, const Operand& name);
Operand chooseType(Context& context, const Operand& name);
Operand chooseCallee(Context& context, const Operand& name);
Operand chooseOwnerOf(Context& context, const Operand& name, Name member);

}  // namespace slanglens::sema::exprs
