// Tidies control flow, above all the blocks and breaks that inlining and unrolling leave.
#include "ir/read_ahead.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

/// Turning early exits into `else` sides nests one level for each, so a long run of them stays as it is.
constexpr int maxAddedNesting = 8;

bool neverFallsThrough(const Region* region) {
    const Inst* last = region->last;
    if (last == nullptr || last->op != Op::If) return region->endsInExit();
    return neverFallsThrough(last->regions[0]) && neverFallsThrough(last->regions[1]);
}

class Tidier {
public:
    explicit Tidier(Insts insts) : ahead_(insts) {
        for (const Inst* inst : insts) {
            if (inst->target != nullptr) ++exitCounts_[inst->target];
        }
    }

    bool run(Region* body) {
        tidy(body);
        return changed_;
    }

private:
    void tidy(Region* region) {
        for (Inst* inst = region->first; inst != nullptr;) {
            if (inst->next != nullptr && effectOf(inst->op) == Effect::Exit) cutAfter(inst);
            ahead_.step();
            Inst* next = inst->next;
            for (Region* inner : inst->regions) tidy(inner);
            if (inst->op == Op::Block) tidyBlock(inst);
            if (inst->op == Op::Loop) tidyLoop(inst);
            if (inst->op == Op::Switch) {
                for (Region* inner : inst->regions) dropFinalExits(inner, Op::Break, inst);
            }
            inst = next;
        }
        for (Inst* inst : *region) {
            if (effectOf(inst->op) != Effect::Exit) continue;
            if (inst->next != nullptr) cutAfter(inst);
            break;
        }
    }

    void cutAfter(Inst* exit) {
        removeAfter(exit);
        changed_ = true;
    }

    void tidyBlock(Inst* block) {
        if (exitCounts_[block] <= maxAddedNesting) moveRestIntoBranches(block->regions[0], block);
        dropFinalExits(block->regions[0], Op::Break, block);
        if (exitCounts_[block] > 0) return;
        replaceByRegion(block, block->regions[0]);
        changed_ = true;
    }

    void tidyLoop(Inst* loop) {
        Region* body = loop->regions[0];
        dropFinalExits(body, Op::Continue, loop);
        if (!body->endsInExit() || exitCounts_[loop] != (body->last->target == loop ? 1 : 0)) return;
        if (body->last->target == loop) body->last->remove();
        replaceByRegion(loop, body);
        changed_ = true;
    }

    static bool leaves(const Region* region, const Inst* block) {
        const Inst* last = region->last;
        if (last == nullptr || last->op != Op::If) return last != nullptr && last->target == block;
        return leaves(last->regions[0], block) || leaves(last->regions[1], block);
    }

    /// `if (c) { a; break; } rest` becomes `if (c) { a; break; } else { rest }`, whose break is then needless.
    void moveRestIntoBranches(Region* region, const Inst* block) {
        for (Inst* inst = region->first; inst != nullptr; inst = inst->next) {
            if (inst->op != Op::If) continue;
            for (size_t side = 0; side < 2 && inst->next != nullptr; ++side) {
                Region* other = inst->regions[1 - side];
                if (!leaves(inst->regions[side], block) || !neverFallsThrough(inst->regions[side])) continue;
                if (neverFallsThrough(other)) cutAfter(inst);
                while (inst->next != nullptr) other->insert(inst->next);
                changed_ = true;
            }
            if (inst->next != nullptr) continue;
            for (Region* side : inst->regions) moveRestIntoBranches(side, block);
        }
    }

    /// Removes exits that go where running off the region's end would.
    void dropFinalExits(const Region* region, Op op, const Inst* target) {
        Inst* last = region->last;
        if (last == nullptr) return;
        if (last->op == op && last->target == target) {
            last->remove();
            --exitCounts_[target];
            changed_ = true;
        } else if (last->op == Op::If || last->op == Op::Switch || last->op == Op::Block) {
            for (const Region* inner : last->regions) dropFinalExits(inner, op, target);
        } else if (last->op == Op::Loop && op == Op::Break) {
            // Leaving a loop that ends the region leaves the region too.
            for (Inst* inner : allInsts(last->regions[0])) {
                if (inner->op != Op::Break || inner->target != target) continue;
                inner->target = last;
                --exitCounts_[target];
                ++exitCounts_[last];
                changed_ = true;
            }
        }
    }

    ReadAhead ahead_;
    /// It may count exits that have since been removed, which only puts a change off until the next round.
    HashMap<const Inst*, int> exitCounts_;
    bool changed_ = false;
};

}  // namespace

void replaceByRegion(Inst* owner, Region* region) {
    for (Inst* inst : *region) owner->parent->insert(inst, owner);
    owner->remove();
}

void removeAfter(Inst* inst) {
    while (inst->next != nullptr) inst->next->remove();
}

bool tidyControl(Function* function, Insts insts) { return Tidier(insts).run(function->body); }

}  // namespace slanglens::opt
