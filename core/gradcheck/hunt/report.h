// The message for what the NaN hunter found.
#pragma once

#include "gradcheck/hunt/hunt.h"

namespace slanglens::gradcheck {

/// It is at the first operation, and its notes follow the path.
Diagnostic& reportNonFinite(Diagnostics& diagnostics, const SourceManager& sources, const ir::Function& function,
                            const NonFinite& finding, const CallText& text, bool isAtStatedPoint);

}  // namespace slanglens::gradcheck
