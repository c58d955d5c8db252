// The rules that slangc holds a program to as it generates code. They depend on what its optimizer can see.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::legalize {

/// `opt::optimize`, which also unrolls each `[ForceUnroll]` loop and reports what breaks a rule.
void optimizeForTarget(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::legalize
