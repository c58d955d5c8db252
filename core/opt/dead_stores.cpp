// Liveness of whole variables, in one walk backwards. Whatever a loop reads counts as live all around it.
#include "ir/read_ahead.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

/// A bit for each variable.
using Live = std::vector<uint64_t>;

class DeadStores {
public:
    DeadStores(Insts insts, const Escaping& escaping) : ahead_(insts, ReadAhead::Order::Backward) {
        for (const Inst* inst : insts) {
            if (inst->op == Op::Variable && !escaping.contains(inst)) indices_.emplace(inst, indices_.size());
        }
    }

    bool run(const Region* body) {
        if (indices_.empty()) return false;
        Live live(indices_.size() / 64 + 1);
        walk(body, live);
        return changed_;
    }

private:
    struct Bit {
        uint64_t* word = nullptr;
        uint64_t mask = 0;
    };

    Bit bitOf(Inst* address, Live& live) const {
        const auto found = indices_.find(rootOf(address));
        return found != indices_.end() ? Bit{&live[found->second / 64], uint64_t{1} << found->second % 64} : Bit();
    }

    static void unite(Live& into, const Live& from) {
        for (size_t at = 0; at < into.size(); ++at) into[at] |= from[at];
    }

    void addReads(const Inst* inst, Live& live) const {
        if (inst->op != Op::Load && inst->op != Op::Call) return;
        for (Inst* operand : inst->operands()) {
            if (const Bit bit = bitOf(operand, live); bit.word != nullptr) *bit.word |= bit.mask;
        }
    }

    void walk(const Region* region, Live& live) {
        for (Inst* inst = region->last; inst != nullptr;) {
            ahead_.step();
            Inst* previous = inst->previous;
            if (inst->op == Op::Store)
                visitStore(inst, live);
            else if (effectOf(inst->op) == Effect::Control)
                visitAndForget(inst, live);
            else if (inst->target != nullptr)
                live = (inst->op == Op::Break ? after_ : continuing_).at(inst->target);
            else if (effectOf(inst->op) == Effect::Exit)
                live.assign(live.size(), 0);
            else
                addReads(inst, live);
            inst = previous;
        }
    }

    void visitStore(Inst* store, Live& live) {
        const Bit bit = bitOf(store->operand(0), live);
        if (bit.word == nullptr) return;
        if ((*bit.word & bit.mask) == 0) {
            store->remove();
            changed_ = true;
        } else if (store->operand(0)->op == Op::Variable) {
            *bit.word &= ~bit.mask;
        }
    }

    void visitAndForget(const Inst* control, Live& live) {
        visitControl(control, live);
        after_.erase(control);
        continuing_.erase(control);
    }

    void visitControl(const Inst* control, Live& live) {
        const Live after = after_[control] = live;
        if (control->op == Op::Loop) {
            for (const Region* region : control->regions) {
                for (const Inst* inst : allInsts(region)) addReads(inst, live);
            }
            // An exit from further down the loop may lead anywhere outside it.
            for (const Inst* outer = control->owner(); outer != nullptr; outer = outer->owner()) {
                unite(live, after_.at(outer));
                if (const auto found = continuing_.find(outer); found != continuing_.end()) unite(live, found->second);
            }
            walk(control->regions[1], live);
            continuing_[control] = live;
            return walk(control->regions[0], live);
        }
        // A Switch may take no case.
        if (control->op != Op::Switch) live.assign(live.size(), 0);
        for (const Region* region : control->regions) {
            Live inside = after;
            walk(region, inside);
            unite(live, inside);
        }
    }

    ReadAhead ahead_;
    HashMap<const Inst*, size_t> indices_;
    HashMap<const Inst*, Live> after_;
    HashMap<const Inst*, Live> continuing_;
    bool changed_ = false;
};

}  // namespace

bool removeDeadStores(Function* function, Insts insts, const Escaping& escaping) {
    return DeadStores(insts, escaping).run(function->body);
}

}  // namespace slanglens::opt
