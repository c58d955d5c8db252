// What the editor asks of a differentiable function that takes compiling it.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct GradientVerdict {
    std::string summary;
    Diagnostics diagnostics;
};

/// Compares the derivatives of the function around the offset with finite differences.
GradientVerdict checkGradientAt(const Document& document, uint32_t offset);
/// Inserts the `fwd` or `bwd` view of the function around the offset behind it, as its written derivative.
TextEdit derivativeAsRule(const Document& document, uint32_t offset, const std::string& view);

}  // namespace slanglens::server
