// Marks what an effect needs and removes the rest, so a cycle through a variable or a whole loop can go too.
#include <algorithm>

#include "ir/read_ahead.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

class Liveness {
public:
    Liveness(Insts insts, const Escaping& escaping, Effects& effects) : effects_(effects), escaping_(escaping) {
        const auto [oldest, newest] = std::minmax_element(
            insts.begin(), insts.end(), [](const Inst* left, const Inst* right) { return left->id < right->id; });
        firstId_ = (*oldest)->id;
        live_.resize((*newest)->id - firstId_ + 1);
        HashSet<const Inst*> left;
        ReadAhead ahead(insts);
        for (Inst* inst : insts) {
            ahead.step();
            classify(inst);
            if (inst->op != Op::Break && inst->op != Op::Return) continue;
            for (const Inst* owner = inst->owner(); owner != nullptr; owner = owner->owner()) {
                left.insert(owner);
                if (owner == inst->target) break;
            }
        }
        // A loop that cannot end is an effect, and so is one that waits for another thread.
        for (Inst* inst : insts) {
            if (inst->op == Op::Loop && (!left.contains(inst) || inst->has(Mark::Waits))) mark(inst);
        }
        while (!pending_.empty()) {
            Inst* inst = pending_.back();
            pending_.pop_back();
            for (Inst* operand : inst->operands()) mark(operand);
            if (inst->owner() != nullptr) mark(inst->owner());
            if (inst->op != Op::Variable && inst->regions.empty()) continue;
            if (const auto found = followers_.find(inst); found != followers_.end()) {
                for (Inst* follower : found->second) mark(follower);
            }
        }
    }

    bool isLive(const Inst* inst) const { return live_[inst->id - firstId_]; }

private:
    void mark(Inst* inst) {
        // A backward sweep that is still being built uses values of its primal sweep.
        const uint32_t index = inst->id - firstId_;
        if (inst->parent == nullptr || index >= live_.size() || live_[index]) return;
        live_[index] = true;
        pending_.push_back(inst);
    }

    void markWrite(Inst* inst, Inst* address) {
        const Inst* root = rootOf(address);
        if (root->op == Op::Variable && !escaping_.contains(root))
            followers_[root].push_back(inst);
        else
            mark(inst);
    }

    void classify(Inst* inst) {
        if (inst->target != nullptr) {
            followers_[inst->target].push_back(inst);
        } else if (inst->op == Op::Store) {
            markWrite(inst, inst->operand(0));
        } else if (inst->op == Op::Call && effects_.writesOnlyLocals(inst)) {
            for (size_t index = 0; index < inst->operandCount(); ++index) {
                if (isLocalMemory(inst->callee->parameters[index])) markWrite(inst, inst->operand(index));
            }
        } else if (effectOf(inst->op) == Effect::Write || effectOf(inst->op) == Effect::Exit ||
                   inst->op == Op::Barrier) {
            mark(inst);
        }
    }

    Effects& effects_;
    const Escaping& escaping_;
    uint32_t firstId_ = 0;
    std::vector<bool> live_;
    std::vector<Inst*> pending_;
    /// What lives when its key does: a variable's writes, and the exits to a target.
    HashMap<const Inst*, std::vector<Inst*>> followers_;
};

}  // namespace

bool removeDeadCode(Insts insts, const Escaping& escaping, Effects& effects) {
    if (insts.empty()) return false;
    const Liveness liveness(insts, escaping, effects);
    bool changed = false;
    for (Inst* inst : insts) {
        if (liveness.isLive(inst)) continue;
        inst->remove();
        changed = true;
    }
    return changed;
}

void markAllLive(const Region* body) {
    instsOfBody(body);
    body->wasAllLive = true;
}

void removeDeadCode(Function* function, Effects& effects) {
    const Region* body = function->body;
    if (body == nullptr || (body->isListed && body->wasAllLive)) return;
    const std::vector<Inst*> insts = allInsts(body);
    removeDeadCode(insts, escapingLocals(insts), effects);
    markAllLive(body);
}

void removeDeadCode(Module& module) {
    Effects effects;
    for (Function* function : reachableFunctions(module.roots)) removeDeadCode(function, effects);
}

void removeUnreachable(Module& module, bool globalsToo) {
    module.functions = reachableFunctions(module.roots, true);
    if (!globalsToo) return;
    HashSet<const Inst*> used;
    for (const Function* function : module.functions) {
        for (const Inst* inst : instsOfBody(function->body)) {
            for (const Inst* operand : inst->operands()) {
                if (operand->op == Op::Global) used.insert(operand);
            }
        }
    }
    // Types and attributes name specialization constants without an instruction.
    std::erase_if(module.globals, [&](const Inst* global) {
        return !used.contains(global) && !global->has(Mark::Kept) &&
               !(global->type->space == AddressSpace::Uniform && global->operandCount() > 0);
    });
}

}  // namespace slanglens::opt
