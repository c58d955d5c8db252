#include "autodiff/reverse/invariants.h"

#include <algorithm>
#include <vector>

#include "autodiff/prepare.h"
#include "autodiff/rules.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr size_t largestInlined = 200;

/// Whether it is harmless to compute even when the loop makes no trip.
bool isSpeculable(const Inst* inst) {
    if (inst->op == Op::Element) return isConstant(inst->operand(1));
    if (inst->op == Op::Field || inst->op == Op::Detach) return true;
    return inst->type->hasFloats() && (hasPrimitiveRule(inst->op) || isAggregate(inst->op));
}

/// The instructions directly in the region that are speculable and depend on nothing that `varies`, in order.
std::vector<Inst*> invariantsOf(const Region* region, HashSet<const Inst*> varies) {
    std::vector<Inst*> invariants;
    for (Inst* inst : *region) {
        const Insts operands = inst->operands();
        if (isSpeculable(inst) && std::none_of(operands.begin(), operands.end(),
                                               [&](const Inst* operand) { return varies.contains(operand); })) {
            invariants.push_back(inst);
        } else {
            varies.insert(inst);
        }
    }
    return invariants;
}

void hoistFrom(Inst* loop) {
    for (Inst* inst : invariantsOf(loop->regions[0], {})) loop->parent->insert(inst, loop);
}

bool gainsByInlining(Generator& generator, const Inst* call, const Inst* loop) {
    Function* callee = call->callee;
    if (!passesDerivatives(callee, Derivation::Backward) || !mayInline(generator.module, callee) ||
        generator.callees.of(callee).hasLoop)
        return false;
    const Function* body = generator.prepared(callee);
    if (allInsts(body->body).size() > largestInlined) return false;
    HashSet<const Inst*> varies;
    bool hasFixedInput = false;
    for (size_t i = 0; i < call->operandCount(); ++i) {
        const Inst* parameter = body->parameters[i];
        const bool isFixed = parameter->direction == Direction::In && !isInside(call->operand(i), loop);
        if (!isFixed) varies.insert(parameter);
        // A call keeps a struct whole. Inlined, only what the backward sweep reads of it is kept.
        if (!isFixed && parameter->isDifferentiable && parameter->type->is(TypeKind::Struct)) return true;
        hasFixedInput |= isFixed && parameter->isDifferentiable && !isConstant(call->operand(i));
    }
    const std::vector<Inst*> invariants = invariantsOf(body->body, varies);
    return hasFixedInput && std::any_of(invariants.begin(), invariants.end(),
                                        [](const Inst* inst) { return hasPrimitiveRule(inst->op); });
}

}  // namespace

void hoistInvariants(Generator& generator, Function* function) {
    bool hasInlined = false;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Loop) hoistFrom(inst);
        const Inst* loop = inst->op == Op::Call ? inst->owner() : nullptr;
        if (loop == nullptr || loop->op != Op::Loop || !gainsByInlining(generator, inst, loop)) continue;
        inst->callee = generator.prepared(inst->callee);
        opt::inlineCall(generator.module, inst);
        hasInlined = true;
    }
    if (hasInlined) opt::simplify(generator.module, function, generator.effects);
    // Inner loops first, so that a value can leave several.
    const std::vector<Inst*> insts = allInsts(function->body);
    for (size_t i = insts.size(); i-- > 0;) {
        if (insts[i]->op == Op::Loop) hoistFrom(insts[i]);
    }
}

}  // namespace slanglens::autodiff
