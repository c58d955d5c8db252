// Rules keep gradients and adjoints in buffers, and nothing declares which is which. This finds out by experiment.
#pragma once

#include "gradcheck/loss.h"
#include "gradcheck/probe.h"

namespace slanglens::gradcheck {

struct BufferRoles {
    /// Buffers on which the function's outputs depend.
    std::vector<std::string> inputs;
    /// The floats that the function writes.
    std::map<std::string, Positions> outputs;
    /// Where the backward derivative reads their adjoints.
    std::map<std::string, Positions> adjoints;
    /// What only the backward derivative writes.
    std::map<std::string, Positions> gradients;
    /// Those of the gradients that are stored over the function's inputs. The others start at zero.
    std::map<std::string, Positions> overwritten;
    /// No adjoint was found for some output.
    bool hasUnweightedOutput = false;
    /// A buffer on which the backward derivative depends and that has none of these roles, or empty.
    std::string foreign;
};

/// Adds what the function writes to the loss, weighted by its adjoints, and zeroes the gradients in `point`.
BufferRoles findBufferRoles(Runner& runner, const Inputs& inputs, Loss& loss, Point& point, bool isWrittenRule);

/// The candidates whose names are most like this one: `weights` for `weightGradients`. All of them when none is.
std::vector<std::string> mostAlike(const std::string& name, const std::vector<std::string>& candidates);

}  // namespace slanglens::gradcheck
