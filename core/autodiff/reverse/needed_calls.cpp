#include "autodiff/reverse/needed_calls.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// Whether reversing the instruction reads this operand.
bool isReadBack(const Inst* inst, size_t operand, const Activity& activity) {
    switch (inst->op) {
    case Op::If:
    case Op::Switch: return true;
    case Op::Call: return activity.isActiveCall(inst) && inst->callee->parameters[operand]->direction != Direction::Out;
    case Op::Add:
    case Op::Subtract:
    case Op::Negate:
    case Op::Convert:
    case Op::Transpose: return false;
    case Op::Multiply:
    case Op::Dot:
    case Op::Cross:
    case Op::MatrixMultiply: return activity.isActive(inst) && activity.isActive(inst->operand(1 - operand));
    case Op::Divide: return activity.isActive(inst) && activity.isActive(inst->operand(1));
    default: return hasPrimitiveRule(inst->op) && activity.isActive(inst);
    }
}

}  // namespace

HashSet<const Inst*> findNeededCalls(const Function* function, const Activity& activity, bool isResultNeeded) {
    HashSet<const Inst*> needed;
    if (isResultNeeded) needed.insert(function->parameters.begin(), function->parameters.end());
    const std::vector<Inst*> insts = allInsts(function->body);
    for (size_t known = SIZE_MAX; known != needed.size();) {
        known = needed.size();
        for (size_t at = insts.size(); at-- > 0;) {
            const Inst* inst = insts[at];
            const auto isNeededPlace = [&](Inst* operand) {
                return isLocalRoot(rootOf(operand)) && needed.contains(rootOf(operand));
            };
            const bool writes = inst->op == Op::Store || inst->op == Op::Call;
            if ((writes && std::ranges::any_of(inst->operands(), isNeededPlace)) ||
                (isResultNeeded && inst->op == Op::Return))
                needed.insert(inst);
            for (size_t operand = 0; operand < inst->operandCount(); ++operand) {
                if (needed.contains(inst) || isReadBack(inst, operand, activity))
                    needed.insert(rootOf(inst->operand(operand)));
            }
        }
    }
    return needed;
}

}  // namespace slanglens::autodiff
