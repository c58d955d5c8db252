// What the editor asks of a differentiable function that takes compiling it.
#pragma once

#include "gradcheck/gradcheck.h"
#include "gradcheck/plot.h"
#include "server/features/document.h"

namespace slanglens::server {

struct GradientVerdict {
    std::string summary;
    gradcheck::Result result;
};

/// Compares the derivatives of the function around the offset with finite differences.
GradientVerdict checkGradientAt(const Document& document, uint32_t offset, bool triesExamples);
/// Of the function with that name, or with none, of the one around the offset.
gradcheck::Plot plotAt(const Document& document, uint32_t offset, const std::string& function,
                       gradcheck::PlotOptions options);

}  // namespace slanglens::server
