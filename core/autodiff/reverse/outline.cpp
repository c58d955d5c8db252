#include "autodiff/reverse/outline.h"

#include <algorithm>

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

Outline::Outline(const Function* function, Callees& callees) { visit(function->body, callees); }

void Outline::visit(const Region* region, Callees& callees) {
    for (Inst* inst : *region) {
        const uint32_t start = position_++;
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            Inst* root = rootOf(inst->operand(i));
            if (!isLocalRoot(root) || inst->op == Op::Load || isAddressStep(inst)) continue;
            if (inst->op == Op::Call && inst->callee->parameters[i]->direction != Direction::In) {
                if (callees.writesArgument(inst, i)) writes_[root].push_back(inst);
            } else if (inst->op == Op::Store && i == 0) {
                writes_[root].push_back(inst);
            } else {
                escaped_.insert(root);
            }
        }
        if (effectOf(inst->op) == Effect::Exit && inst->op != Op::Unreachable) noteExit(inst);
        for (const Region* inner : inst->regions) visit(inner, callees);
        spans_[inst] = {start, position_};
    }
}

void Outline::noteExit(Inst* exit) {
    const Inst* target = exit->op == Op::Return ? nullptr : exit->target;
    if (target != nullptr) exits_[target].push_back(exit);
    for (const Inst* owner = exit->owner(); owner != target; owner = owner->owner()) exiting_.insert(owner);
}

const std::vector<Inst*>& Outline::exitsTo(const Inst* target) const {
    const auto found = exits_.find(target);
    return found != exits_.end() ? found->second : none_;
}

const Outline::Writes& Outline::writesOf(const Inst* root) const {
    const auto found = writes_.find(root);
    return found != writes_.end() ? found->second : none_;
}

Outline::Writes::const_iterator Outline::firstWriteFrom(const Writes& writes, uint32_t position) const {
    return std::partition_point(writes.begin(), writes.end(),
                                [&](const Inst* write) { return begin(write) < position; });
}

bool Outline::isTracked(const Inst* root) const { return isLocalRoot(root) && !escaped_.contains(root); }

std::vector<Inst*> Outline::writesInside(const Inst* root, const Inst* control) const {
    const Writes& writes = writesOf(root);
    const Span span = spans_.at(control);
    return {firstWriteFrom(writes, span.begin), firstWriteFrom(writes, span.end)};
}

bool Outline::isUnchanged(const Inst* root, const Inst* first, const Inst* second) const {
    if (!isTracked(root)) return false;
    uint32_t end = begin(second);
    // A later write in a loop comes before the next trip's `second`.
    for (const Inst* loop : loopsAround(second)) {
        if (!isInside(first, loop)) end = std::max(end, spans_.at(loop).end);
    }
    const Writes& writes = writesOf(root);
    return firstWriteFrom(writes, begin(first) + 1) == firstWriteFrom(writes, end);
}

Inst* Outline::valueAt(const Inst* root, const Inst* inst) const {
    const Writes& writes = writesOf(root);
    const auto later = firstWriteFrom(writes, begin(inst));
    if (later == writes.begin()) return nullptr;
    const Inst* write = *(later - 1);
    if (write->op != Op::Store || write->operand(0) != root || !isInScopeOf(inst, write)) return nullptr;
    return isUnchanged(root, write, inst) ? write->operand(1) : nullptr;
}

std::vector<Inst*> loopsAround(const Inst* inst) {
    std::vector<Inst*> loops;
    for (Inst* owner = inst->owner(); owner != nullptr; owner = owner->owner()) {
        if (owner->op == Op::Loop) loops.push_back(owner);
    }
    std::reverse(loops.begin(), loops.end());
    return loops;
}

bool isInScopeOf(const Inst* inst, const Inst* definition) {
    while (inst != nullptr && inst->parent != definition->parent) inst = inst->owner();
    return inst != nullptr;
}

}  // namespace slanglens::autodiff
