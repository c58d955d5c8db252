// What the steps of code for debugging say about the source. They have no kernels: whoever drives the machine acts on
// them.
#pragma once

#include "interp/code.h"
#include "ir/source_map.h"

namespace slanglens::interp {

/// The `run` of such a step, whose `x` is its place in `ProbeMap::probes`. To call it is an error.
const Step* probeKernel(const Step* step, Machine& machine);

/// Where a probe has a value, the step's `a` is a variable's first row, or holds a resource's handle, and its `b`, if
/// any, holds an offset.
struct Probe {
    enum class Kind : uint8_t {
        /// The run reaches the point `entry`. In a primal sweep, `out` is to get a number for that moment. In a
        /// backward
        /// sweep, the value is that number again.
        Reach,
        Variable,  ///< the value is the variable `entry`
        Derivative,
        Assigned,            ///< the value is that of the point `entry`, with an `out` as for Reach
        AssignedDerivative,  ///< in a backward sweep, `c` is what the Assigned's `out` got
        Keep,                ///< the value of the probe `entry` lasts until here
        Resume,              ///< the code is again in the statement of the Reach `entry`
        /// The detail's first operand has the floats of a result, and its second those of what that came from. `entry`
        /// is
        /// 1 for a derivative.
        CheckFinite,
        Remember,      ///< `out` is to get a ticket for the ticket `a` and the detail's operand
        RecallTicket,  ///< `out` is to get the earlier ticket that the ticket `a` stands for
        RecallValue,   ///< the detail's results are to get the value
    };

    Kind kind = Kind::Reach;
    uint32_t entry = ir::noEntry;
    uint32_t activation = ir::noEntry;
    /// Of its value, if it has one.
    const ir::Type* type = nullptr;
    Placement placement = {};
    uint64_t shift = 0;
    /// Its own, and that of its Keep.
    uint32_t step = 0;
    uint32_t lastStep = 0;
    /// For a Reach: it starts a statement, or the reversal of one.
    bool isSite = false;
};

/// One inlined call of a function that has probes.
struct Activation {
    /// In the source map.
    uint32_t function = 0;
    ir::Sweep sweep = ir::Sweep::Plain;
    bool isBackward = false;
    uint32_t depth = 1;
    /// The Reach of the statement that calls it, if any does, and the call.
    uint32_t caller = ir::noEntry;
    SourceRange call;
    /// Its probes of the kinds Variable and Derivative.
    std::vector<uint32_t> variables = {};
};

struct ProbeMap {
    std::vector<Probe> probes;
    std::vector<Activation> activations;
    /// The probes of the variables outside functions.
    std::vector<uint32_t> globals;
    /// For each step, the Reach of its statement, if it is in one.
    std::vector<uint32_t> sites;
};

}  // namespace slanglens::interp
