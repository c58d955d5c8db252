// What a target asks of an entry point's attributes and of the values that pass between stages.
#pragma once

#include "lower/context.h"

namespace slanglens::lower {

void checkEntryPoint(Context& context, const sema::Decl* decl, const ir::Function* entry);

}  // namespace slanglens::lower
