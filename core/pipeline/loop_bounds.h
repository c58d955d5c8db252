// The `[MaxIters]` of loops, once generic arguments are known.
#pragma once

#include <span>
#include <vector>

#include "pipeline/views.h"

namespace slanglens::pipeline {

struct SweptLoop {
    const ir::Function* function = nullptr;
    const ir::Inst* loop = nullptr;
};

/// The bounded loops through which the generated backward derivatives that the roots run will go. Call it before
/// differentiation.
std::vector<SweptLoop> sweptLoopsOf(std::span<ir::Function* const> roots);
/// An error for each that is sure to run past its bound, in the instances that the file's entry points and its
/// differentiable functions use.
Diagnostics checkLoopBounds(workspace::Workspace& workspace, const Selection& selection, Target target);

}  // namespace slanglens::pipeline
