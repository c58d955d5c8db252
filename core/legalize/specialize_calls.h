// Copies a callee for each way in which some of its arguments are computed, so that it computes them itself.
#pragma once

#include <functional>

#include "legalize/rewrite.h"

namespace slanglens::legalize {

struct Specialization {
    /// Runs on each function before its calls are looked at; the flag says that it is a new copy.
    std::function<void(ir::Function*, bool)> prepare;
    /// Whether the callee is to be copied for this argument of this parameter.
    std::function<bool(ir::Inst* argument, const ir::Inst* parameter)> wants;
    /// Whether the copy repeats this step of a wanted argument. What it does not repeat is passed to it.
    std::function<bool(ir::Inst*)> repeats;
};

/// Works from the roots down, so a callee's own calls are specialized in turn.
void specializeCalls(ir::Module& module, const Specialization& specialization);

}  // namespace slanglens::legalize
