#include "opt/waits.h"

#include <algorithm>

#include "opt/effects.h"

namespace slanglens::opt {

using namespace ir;

namespace {

bool isWatched(const Type* type, const Annotations* annotations) {
    const auto has = [&](Modifier word) { return findAnnotation(*annotations, word) != nullptr; };
    if (annotations != nullptr &&
        (has(Modifier::GloballyCoherent) || has(Modifier::Coherent) || has(Modifier::Volatile)))
        return true;
    if (type->is(TypeKind::Array) || type->is(OpaqueKind::ParameterBlock) || type->is(OpaqueKind::ConstantBuffer))
        return isWatched(type->element, nullptr);
    return std::ranges::any_of(type->fields,
                               [](const Field& field) { return isWatched(field.type, &field.annotations); });
}

bool readsSharedMemory(const Inst* inst, Effects& effects) {
    if (inst->op == Op::Call) return effects.of(inst->callee) >= Effect::Read;
    if (effects.of(inst) != Effect::Read) return false;
    const AddressSpace space = inst->operand(0)->type->space;
    return inst->op != Op::Load || (space != AddressSpace::Function && space != AddressSpace::Private);
}

/// Follows the loop's exits back through their conditions, and through the variables that those read.
bool waits(const Inst* loop, Effects& effects) {
    std::vector<const Inst*> pending;
    HashMap<const Inst*, std::vector<const Inst*>> writers;
    for (const Region* region : loop->regions) {
        for (const Inst* inst : allInsts(region)) {
            if (inst->op == Op::Return || (inst->op == Op::Break && !isInside(inst->target, loop)))
                pending.push_back(inst);
            if (inst->op != Op::Store && inst->op != Op::Call) continue;
            for (Inst* operand : inst->operands()) {
                if (operand->type->is(TypeKind::Pointer)) writers[rootOf(operand)].push_back(inst);
            }
        }
    }
    HashSet<const Inst*> seen;
    while (!pending.empty()) {
        const Inst* inst = pending.back();
        pending.pop_back();
        if (!seen.insert(inst).second) continue;
        pending.insert(pending.end(), writers[inst].begin(), writers[inst].end());
        if (inst->parent == nullptr || !isInside(inst, loop)) continue;
        if (readsSharedMemory(inst, effects)) return true;
        pending.push_back(inst->owner());
        pending.insert(pending.end(), inst->operands().begin(), inst->operands().end());
    }
    return false;
}

}  // namespace

void markWaits(Module& module) {
    const auto isWatchedGlobal = [](const Inst* global) {
        return isWatched(global->type->element, global->annotations);
    };
    if (std::ranges::none_of(module.globals, isWatchedGlobal)) return;
    Effects effects;
    for (const Function* function : module.functions) {
        for (Inst* inst : function->body != nullptr ? instsOfBody(function->body) : Insts()) {
            if (inst->op == Op::Loop && waits(inst, effects)) module.annotate(inst, {Mark::Waits, {}});
        }
    }
}

}  // namespace slanglens::opt
