// Rules keep gradients and adjoints in buffers, and nothing declares which is which. This finds out by experiment.
#pragma once

#include "gradcheck/loss.h"
#include "gradcheck/probe.h"

namespace slanglens::gradcheck {

/// A gradient or an adjoint in a buffer of its own that is nearer than this to its value's index is a slip and not a
/// layout, unless an integer gives its offset.
inline constexpr uint64_t smallestOffset = 16;

struct BufferRoles {
    /// Buffers on which the function's outputs depend.
    std::vector<std::string> inputs;
    /// The floats that the function writes.
    std::map<std::string, Positions> outputs;
    /// Where the backward derivative reads their adjoints.
    std::map<std::string, Positions> adjoints;
    /// By the output's name.
    std::map<std::string, std::string> adjointHolders;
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

/// Whether the backward derivative depends on an integer that the function ignores.
bool hasOwnOffset(Runner& runner, const Inputs& inputs, const Loss& loss, const Point& point);

/// The candidates that a comment or a tensor's type pairs with the buffer. Failing those, the ones whose names are most
/// like its own, as `weights` is for `weightGradients`; all of them when none is.
std::vector<std::string> partnersOf(const Inputs& inputs, const std::string& name,
                                    const std::vector<std::string>& candidates);

}  // namespace slanglens::gradcheck
