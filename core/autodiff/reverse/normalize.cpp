#include "autodiff/reverse/normalize.h"

#include <algorithm>
#include <vector>

#include "ir/builder.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

void moveAll(Region* from, Region* to, Inst* before) {
    for (Inst* inst : *from) to->insert(inst, before);
}

void hoistStayingSide(Inst* branch) {
    const bool firstExits = branch->regions[0]->endsInExit();
    if (firstExits == branch->regions[1]->endsInExit()) return;
    moveAll(branch->regions[firstExits ? 1 : 0], branch->parent, branch->next);
}

bool mayCarryDerivative(Module& module, const Region* region) {
    const std::vector<Inst*> insts = allInsts(region);
    return std::any_of(insts.begin(), insts.end(), [&](const Inst* inst) {
        return inst->op == Op::Call || isProbe(inst->op) ||
               (inst->op == Op::Store && module.differentialOf(inst->operand(1)->type) != nullptr);
    });
}

/// Appends the continuing region to the body. Each Continue becomes a Break of a Block that ends just before it.
void mergeContinuing(Module& module, Inst* loop) {
    Region* body = loop->regions[0];
    Inst* block = nullptr;
    for (Inst* inst : allInsts(body)) {
        if (inst->op != Op::Continue || inst->target != loop) continue;
        if (block == nullptr) {
            Inst* statement = inst;
            while (statement->parent != body) statement = statement->owner();
            block = Builder(module, statement).makeBlock();
            while (block->next != nullptr) block->regions[0]->insert(block->next);
        }
        inst->op = Op::Break;
        inst->target = block;
    }
    if (!body->endsInExit()) moveAll(loop->regions[1], body, nullptr);
    for (Inst* unreached : *loop->regions[1]) unreached->remove();
}

}  // namespace

void normalizeControl(Module& module, Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    for (Inst* inst : insts) {
        if (inst->op == Op::If) hoistStayingSide(inst);
    }
    for (Inst* inst : insts) {
        if (inst->op == Op::Loop && mayCarryDerivative(module, inst->regions[1])) mergeContinuing(module, inst);
    }
}

int exitingSide(const Inst* inst) {
    if (inst->op != Op::If) return -1;
    if (inst->regions[0]->endsInExit() && inst->regions[1]->empty()) return 0;
    return inst->regions[1]->endsInExit() && inst->regions[0]->empty() ? 1 : -1;
}

}  // namespace slanglens::autodiff
