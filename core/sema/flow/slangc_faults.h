// Valid code that slangc crashes on or miscompiles. `slangc_differences.h` has what concerns derivatives.
#pragma once

#include "sema/body.h"

namespace slanglens::sema::flow {

void warnOfSlangcFaults(const Body& body, Diagnostics& diagnostics);
/// The same for what is outside bodies.
void warnOfSlangcFaults(Decl* decl, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
