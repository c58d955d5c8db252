// One function on its way to two sweeps: what transposing leaves for checkpointing.
#pragma once

#include <vector>

#include "autodiff/activity.h"
#include "autodiff/generator.h"
#include "autodiff/reverse/pointer_pairs.h"
#include "autodiff/reverse/trips.h"

namespace slanglens::autodiff {

/// A call that is to become a call of its callee's primal sweep.
struct SplitCall {
    ir::Inst* call = nullptr;
    const Sweeps* sweeps = nullptr;
    /// A Variable of the primal sweep.
    ir::Inst* context = nullptr;
};

/// Until checkpointing, the backward sweep uses the primal sweep's values as if they were its own. Where it uses a
/// Variable of the primal sweep, it means what that held when its scope ended.
struct Reversal {
    Generator& generator;
    ir::Function* primal;
    ir::Function* backward;
    const Activity& activity;
    const PointerPairs& pointers;
    LoopTrips loops;

    /// See `findNeededCalls`.
    HashSet<const ir::Inst*> neededCalls;
    /// The primal loop that each backward loop mirrors.
    HashMap<const ir::Inst*, const ir::Inst*> mirrored;
    /// The backward sweep's own value for each `Trips::index`.
    HashMap<ir::Inst*, ir::Inst*> tripIndices;
    std::vector<SplitCall> splitCalls;
    /// The callees whose primal sweep the backward sweep runs again.
    std::vector<Name> rerun;
    /// With probes, for each instruction of the primal sweep: a placeholder that the backward sweep passes once for
    /// each time that the instruction ran, when it is done with it.
    HashMap<const ir::Inst*, ir::Inst*> releases;
};

}  // namespace slanglens::autodiff
