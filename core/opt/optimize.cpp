// The order of the optimizations, and what is worth inlining.
#include <algorithm>

#include "base/cancellation.h"
#include "ir/verifier.h"
#include "opt/optimize.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

constexpr int maxRounds = 6;
constexpr size_t smallBuiltin = 48;
/// `[ForceInline]` at every level of a call tree doubles the code with each level.
constexpr size_t largestForced = 4000;

/// It only moves its arguments around, as constructors and accessors do.
bool isTrivial(const std::vector<Inst*>& insts) {
    size_t work = 0;
    for (const Inst* inst : insts) {
        if (effectOf(inst->op) == Effect::Control) return false;
        if (!onlyMovesData(inst->op)) ++work;
    }
    return work == 0 && insts.size() <= smallBuiltin;
}

/// It needs constant operands, or handles that a target cannot pass.
bool needsCaller(const Inst* inst) {
    switch (classOf(inst->op)) {
    case OpClass::Constant:
    case OpClass::Memory:
    case OpClass::Aggregate:
    case OpClass::Operator:
    case OpClass::Selection:
    case OpClass::Conversion:
    case OpClass::Mathematics:
    case OpClass::Composite:
    case OpClass::Call:
    case OpClass::Control: return false;
    case OpClass::Marker: return inst->op == Op::NonUniform;
    case OpClass::Buffer:
    case OpClass::Atomic:
    case OpClass::Texture:
    case OpClass::Barrier:
    case OpClass::Wave:
    case OpClass::ScreenDerivative:
    case OpClass::Stage:
    case OpClass::Template:
    case OpClass::Assembly: break;
    }
    return true;
}

/// Users' functions otherwise stay, because people read the output and every target's compiler inlines.
bool isWorthInlining(const Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    if (function->has(AttributeKind::NoInline) || function->has(AttributeKind::CudaKernel)) return false;
    if (function->isBuiltin)
        return insts.size() <= smallBuiltin || std::any_of(insts.begin(), insts.end(), needsCaller);
    const bool isForced = function->has(AttributeKind::ForceInline) || function->has(AttributeKind::ForceInlineEarly);
    return (isForced && insts.size() <= largestForced) || isTrivial(insts);
}

}  // namespace

void simplify(Module& module, Function* function, Effects& effects) {
    if (function->body == nullptr) return;
    std::vector<Inst*> insts = allInsts(function->body);
    for (int round = 0; round < maxRounds; ++round) {
        bool changed = false;
        const auto afterRewriting = [&](bool rewrote) {
            checkCancelled();
            if (rewrote) insts = allInsts(function->body);
            changed |= rewrote;
        };
        const auto afterRemoving = [&](bool removed) {
            checkCancelled();
            if (removed) std::erase_if(insts, [](const Inst* inst) { return inst->parent == nullptr; });
            changed |= removed;
        };
        afterRewriting(tidyControl(function, insts));
        const Escaping escaping = escapingLocals(insts);
        afterRewriting(propagateValues(module, function, insts, escaping, effects));
        afterRemoving(removeDeadStores(function, insts, escaping));
        afterRemoving(removeDeadCode(insts, escaping, effects));
        if (round + 1 < maxRounds) afterRewriting(splitAggregates(module, insts, escaping));
        if (!changed) return markAllLive(function->body);
    }
}

void simplify(Module& module, Function* function) {
    Effects effects;
    simplify(module, function, effects);
}

void optimize(Module& module) {
    optimize(module, {[](Function*) {}, [](Function*) {}});
}

void optimize(Module& module, const Checkpoints& checkpoints) {
    module.awaitsDifferentiation = false;
    Effects effects;
    HashSet<const Function*> inlined;
    for (Function* function : reachableFunctions(module.roots)) {
        checkCancelled();
        if (function->body == nullptr) continue;
        checkpoints.beforeInlining(function);
        inlineCalls(module, function, [&](const Inst* call) { return inlined.contains(call->callee); });
        simplify(module, function, effects);
        checkpoints.afterSimplifying(function);
        if (isWorthInlining(function)) inlined.insert(function);
    }
    removeUnreachable(module, false);
    verifyIfAsked(module, "optimization");
}

}  // namespace slanglens::opt
