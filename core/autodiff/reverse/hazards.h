// Finds where a zero adjoint could meet an infinite partial derivative, and so make a NaN of a value that the function
// computed but did not use.
#pragma once

#include "autodiff/generator.h"
#include "autodiff/reverse/outline.h"
#include "autodiff/reverse/trips.h"

namespace slanglens::autodiff {

/// With the locals that may hold such a value. Parameters are taken to be finite, unless the result `mayBeDiscarded`.
HashSet<const ir::Inst*> valuesThatMayNotBeFinite(const ir::Function* function, bool mayBeDiscarded, Callees& callees);
/// Whether its result can be finite when that operand is not.
bool mayHideOperand(const ir::Inst* inst, size_t operand);

class Hazards {
public:
    Hazards(const ir::Function* function, bool mayBeDiscarded, const Outline& outline, const LoopTrips& loops,
            Generator& generator);

    bool needsGuard(const ir::Inst* inst, size_t operand) const;
    /// Whether the callee's backward sweep must expect a NaN that does not reach this function's result.
    bool mayDiscardNaN(const ir::Inst* call) const { return !exposed_.contains(call) && suspect_.contains(call); }

private:
    /// For a callee whose arguments may be infinite.
    Hazards(const ir::Function* callee, Generator& generator);

    void analyze(const ir::Function* function, const Outline& outline, const LoopTrips& loops);
    void numberPaths(const ir::Region* region, uint32_t path, const Outline& outline, const LoopTrips& loops);
    void findExposed(const std::vector<ir::Inst*>& insts);
    void expose(const ir::Inst* value, const ir::Inst* user);
    void exposePart(const ir::Inst* part);
    void exposeArguments(const ir::Inst* call);

    Generator& generator_;
    /// Values and locals that may not be finite.
    HashSet<const ir::Inst*> suspect_;
    /// Those of them that may be infinite, and not only NaN. Dividing by one hides it.
    HashSet<const ir::Inst*> unbounded_;
    /// Values whose NaN would reach the result anyway, so that a guard would gain nothing.
    HashSet<const ir::Inst*> exposed_;
    /// For a value that is taken apart, its exposed parts.
    HashMap<const ir::Inst*, HashSet<int64_t>> exposedParts_;
    /// Instructions that always run together have one number.
    HashMap<const ir::Inst*, uint32_t> paths_;
    uint32_t pathCount_ = 0;
};

}  // namespace slanglens::autodiff
