// Target code that only calls a function of C's mathematics library, such as `log1pf($0)`, means the same everywhere.
#pragma once

#include "ir/inst.h"

namespace slanglens::interp {

using CFunction = double (*)(double, double);

/// Null for any other instruction. A function of one operand ignores the second.
CFunction cFunctionOf(const ir::Inst* inst);

}  // namespace slanglens::interp
