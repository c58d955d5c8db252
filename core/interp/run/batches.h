// Spreads a run's batches over the cores.
#pragma once

#include <functional>

#include "interp/run/machine.h"

namespace slanglens::interp {

struct Plan {
    Geometry geometry;
    /// It may pass any limit, which is checked first.
    double threads = 0;
    uint64_t batches = 0;
    /// Fills the ports and `live` for `Machine::batch`. This and the next are called on any core.
    std::function<void(Machine&)> start;
    std::function<void(const Machine&)> finish = {};
    /// As in `Supervisor`.
    std::function<std::string(uint64_t)> describe;
};

/// For threads that do not depend on each other: enough lanes to pay for going from step to step, and few enough for
/// the rows to stay in the cache.
uint32_t bestWidth(const Code& code);

Outcome runBatches(const Code& code, const Plan& plan, Bindings& bindings, const Budget& budget,
                   Diagnostics& diagnostics);

}  // namespace slanglens::interp
