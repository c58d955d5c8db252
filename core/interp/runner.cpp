// Control flow: which threads run which instruction.
#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "interp/c_functions.h"
#include "interp/workgroup.h"

namespace slanglens::interp {

using namespace ir;

namespace {

/// Formatting one value takes as long as this many other instructions.
constexpr size_t printSteps = 40;
/// About a millisecond.
constexpr uint64_t stepsBetweenChecks = 1U << 15U;

void merge(Lanes& into, Lanes& from) {
    const bool wasEmpty = into.empty();
    into.insert(into.end(), from.begin(), from.end());
    if (!wasEmpty && !from.empty()) std::sort(into.begin(), into.end());
    from.clear();
}

class Runner {
public:
    Runner(Workgroup& group, Diagnostics& diagnostics) : group_(group), diagnostics_(diagnostics) {}

    /// The function's result goes to `result`.
    void runFunction(const Function* function, Lanes lanes, const Register& result) {
        if (function->body == nullptr)
            trap(diag::cannotInterpret, fmt::format("'{}', which has no body", function->name));
        if (std::find(active_.begin(), active_.end(), function) != active_.end())
            trap(diag::cannotInterpret, "recursion");
        spend(lanes.size());
        active_.push_back(function);
        const Register outer = std::exchange(result_, result);
        runRegion(function->body, lanes);
        result_ = outer;
        active_.pop_back();
    }

    void spend(size_t steps) {
        group_.steps += steps;
        if (group_.steps % stepsBetweenChecks < steps) checkCancelled();
        if (group_.steps > group_.stepLimit)
            trap(diag::limitExceeded, "the length of a workgroup's run", fmt::format("{} steps", group_.stepLimit));
    }

private:
    /// Threads that have left for the end of a Control instruction, or for a loop's next iteration.
    struct Waiting {
        const Inst* target;
        Lanes broken;
        Lanes continued;
    };

    /// Leaves in `lanes` those that run off the end.
    void runRegion(const Region* region, Lanes& lanes) {
        const bool isBuiltin = active_.back()->isBuiltin;
        Observer* const observer = group_.observer;
        for (const Inst* inst = region->first; inst != nullptr && !lanes.empty(); inst = inst->next) {
            try {
                spend(lanes.size() * (1 + group_[inst].width / 8));
                if (observer != nullptr && !inst->regions.empty()) observer->observe(inst, valueOf_);
                run(inst, lanes);
                if (observer != nullptr && inst->regions.empty()) observer->observe(inst, valueOf_);
            } catch (Trap& stop) {
                if (!stop.diagnostic.range.valid() && !isBuiltin) stop.diagnostic.range = inst->range;
                throw;
            }
        }
    }

    void run(const Inst* inst, Lanes& lanes) {
        const Op op = inst->op;
        if (isAggregate(op) || isComputation(op) || classOf(op) == OpClass::Marker)
            return computeValue(group_, inst, lanes);
        if ((classOf(op) == OpClass::Memory && op != Op::Variable) || classOf(op) == OpClass::Buffer || isAtomic(op))
            return accessMemory(group_, inst, lanes);
        if (isWave(op)) return exchangeInWaves(group_, inst, lanes);
        switch (op) {
        case Op::Variable:
        case Op::Barrier: return;
        case Op::Print: spend(printSteps * inst->operandCount() * lanes.size()); return print(group_, inst, lanes);
        case Op::Call: return runCall(inst, lanes);
        case Op::If:
        case Op::Switch:
        case Op::Loop:
        case Op::Block: return runControl(inst, lanes);
        case Op::Break:
        case Op::Continue: {
            const auto waiting = std::find_if(waiting_.rbegin(), waiting_.rend(),
                                              [&](const Waiting& item) { return item.target == inst->target; });
            return merge(op == Op::Break ? waiting->broken : waiting->continued, lanes);
        }
        case Op::Return:
            if (inst->operandCount() > 0) copy(group_[inst->operand(0)], result_, lanes);
            return lanes.clear();
        case Op::Unreachable: return lanes.clear();
        case Op::SystemValue:
            for (const uint32_t lane : lanes) {
                if (!readSystemValue(group_, inst->name, inst->type, lane, group_[inst][lane]))
                    trap(diag::cannotInterpret, inst->name);
            }
            return;
        case Op::TargetCode:
        case Op::SpirvAsm: return runTargetCode(inst, lanes);
        default: trap(diag::cannotInterpret, isOnTexture(op) ? "textures" : "an operation of the graphics stages");
        }
    }

    void runTargetCode(const Inst* inst, const Lanes& lanes) {
        const CFunction function = cFunctionOf(inst);
        if (function == nullptr) trap(diag::cannotInterpret, "code that is written for one target");
        for (const uint32_t lane : lanes) {
            const double value =
                function(group_.read(inst->operand(0), lane).real(), group_.read(inst->operands().back(), lane).real());
            group_[inst][lane][0] = Scalar::ofReal(group_.resources.computedAs(inst->type->scalar), value).payload;
        }
    }

    static void copy(const Register& from, const Register& to, const Lanes& lanes) {
        for (const uint32_t lane : lanes) std::copy_n(from[lane], to.width, to[lane]);
    }

    void runCall(const Inst* call, const Lanes& lanes) {
        for (size_t index = 0; index < call->operandCount(); ++index)
            copy(group_[call->operand(index)], group_[call->callee->parameters[index]], lanes);
        runFunction(call->callee, lanes, group_[call]);
    }

    void runControl(const Inst* inst, Lanes& lanes) {
        waiting_.push_back({inst, {}, {}});
        if (inst->op == Op::Block)
            runRegion(inst->regions[0], lanes);
        else if (inst->op == Op::Loop)
            runLoop(inst, lanes);
        else
            runBranches(inst, lanes);
        merge(lanes, waiting_.back().broken);
        waiting_.pop_back();
    }

    void runLoop(const Inst* loop, Lanes& lanes) {
        for (int64_t iteration = 0; !lanes.empty(); ++iteration) {
            // The test that ends the loop takes one more.
            if (loop->immediate > 0 && iteration == loop->immediate + 1 && group_.overrunLoops.insert(loop).second) {
                diagnostics_.report(loop->range, diag::iterationOverrun, loop->immediate);
            }
            spend(lanes.size());
            runRegion(loop->regions[0], lanes);
            merge(lanes, waiting_.back().continued);
            runRegion(loop->regions[1], lanes);
        }
    }

    const Region* regionTaken(const Inst* branch, uint32_t lane) {
        const Scalar selector = group_.read(branch->operand(0), lane);
        if (branch->op == Op::If) return branch->regions[selector.truth() ? 0 : 1];
        const Region* taken = nullptr;
        for (const Region* region : branch->regions) {
            for (const int64_t label : region->labels) {
                if (Scalar::ofInteger(selector.kind, label) == selector) return region;
            }
            if (region->isDefault) taken = region;
        }
        return taken;
    }

    void runBranches(const Inst* branch, Lanes& lanes) {
        if (lanes.size() == 1) {
            if (const Region* region = regionTaken(branch, lanes[0])) runRegion(region, lanes);
            return;
        }
        Lanes undecided = std::exchange(lanes, {});
        for (const Region* region : branch->regions) {
            Lanes taking;
            std::erase_if(undecided, [&](uint32_t lane) {
                if (regionTaken(branch, lane) != region) return false;
                taking.push_back(lane);
                return true;
            });
            runRegion(region, taking);
            merge(lanes, taking);
        }
        merge(lanes, undecided);
    }

    Workgroup& group_;
    Diagnostics& diagnostics_;
    std::vector<const Function*> active_;
    std::vector<Waiting> waiting_;
    Register result_;
    ValueOf valueOf_ = [this](const Inst* inst) { return std::span(group_[inst][0], group_[inst].width); };
};

}  // namespace

void runFunction(Workgroup& group, const Function* function, const Lanes& lanes, const Register& result,
                 Diagnostics& diagnostics) {
    Runner(group, diagnostics).runFunction(function, lanes, result);
}

}  // namespace slanglens::interp
