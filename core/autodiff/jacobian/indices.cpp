#include "autodiff/jacobian/indices.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/jacobian/work.h"
#include "autodiff/reverse/normalize.h"
#include "autodiff/reverse/outline.h"
#include "ir/evaluate.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

using Loops = HashSet<Inst*>;

class Counters {
public:
    explicit Counters(Insts insts) {
        for (const Inst* inst : insts) {
            if (inst->op == Op::Store) stores_[inst->operand(0)].push_back(inst);
        }
    }

    /// Whether the value is a constant once some loops are unrolled, which it adds to `loops`.
    bool decide(const Inst* value, Loops& loops, HashSet<const Inst*>& seen) const {
        if (isConstant(value) || !seen.insert(value).second) return true;
        const auto isDecided = [&](const Inst* operand) { return decide(operand, loops, seen); };
        if (isEvaluable(value->op)) return std::ranges::all_of(value->operands(), isDecided);
        if (value->op != Op::Load || value->operand(0)->op != Op::Variable) return false;
        // A counter is set before its loop, and stepped between the trips.
        const auto stores = stores_.find(value->operand(0));
        if (stores == stores_.end() || stores->second.size() != 2) return false;
        const Inst* start = stores->second[0];
        const Inst* step = stores->second[1];
        Inst* loop = step->owner();
        if (loop == nullptr || loop->op != Op::Loop || loop->parent != start->parent || loop->immediate == 0)
            return false;
        const Inst* test = loop->regions[0]->first;
        while (test != nullptr && test->regions.empty()) test = test->next;
        loops.insert(loop);
        return test != nullptr && exitingSide(test) >= 0 && isDecided(test->operand(0)) &&
               isDecided(start->operand(1)) && isDecided(step->operand(1));
    }

private:
    HashMap<const Inst*, std::vector<const Inst*>> stores_;
};

bool indexesDerivatives(Module& module, Inst* inst) {
    if (inst->op == Op::Element) return !isConstant(inst->operand(0)) && module.differentialOf(inst->type) != nullptr;
    return inst->op == Op::ElementAddress && hasDifferentialPath(module, inst);
}

double unrolledSize(const Region* region, const Loops& loops) {
    double size = 0;
    for (Inst* inst : *region) {
        size += 1;
        for (const Region* inner : inst->regions)
            size += unrolledSize(inner, loops) * (loops.contains(inst) ? likelyTrips(inst) : 1);
    }
    return size;
}

}  // namespace

bool unrollForIndices(Module& module, Function* function, size_t largest) {
    const std::vector<Inst*> insts = allInsts(function->body);
    const Counters counters(insts);
    Loops loops;
    for (Inst* inst : insts) {
        if (!indexesDerivatives(module, inst)) continue;
        Loops needed;
        HashSet<const Inst*> seen;
        if (counters.decide(inst->operand(1), needed, seen)) loops.insert(needed.begin(), needed.end());
    }
    // Copies of a whole loop would cost more in size than they gain.
    const auto mustStay = [&](Inst* inst) {
        if (inst->op != Op::Loop) return false;
        if (loops.contains(inst)) return inst->has(AttributeKind::Loop);
        return std::ranges::any_of(loopsAround(inst), [&](Inst* outer) { return loops.contains(outer); });
    };
    if (loops.empty() || std::ranges::any_of(insts, mustStay) ||
        unrolledSize(function->body, loops) > static_cast<double>(largest))
        return true;
    for (Inst* loop : loops) module.annotate(loop, {AttributeKind::ForceUnroll, {}});
    Diagnostics problems;
    opt::unrollLoops(module, function, problems);
    return !problems.hasErrors();
}

}  // namespace slanglens::autodiff
