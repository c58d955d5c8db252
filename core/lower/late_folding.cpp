#include "lower/late_folding.h"

#include "ir/source_map.h"
#include "lower/emitter.h"
#include "opt/passes.h"

namespace slanglens::lower {
namespace {

/// Inlining all calls can double the code at each level of the call tree.
constexpr uint32_t inliningBudget = 200'000;

/// A copy that is not among the module's functions.
ir::Function* flattened(ir::Module& module, const ir::Function* function) {
    ir::Function* copy = ir::Cloner(module).clone(function);
    std::erase(module.functions, copy);
    const uint32_t limit = module.instCount() + inliningBudget;
    opt::inlineCalls(module, copy, [&](const ir::Inst*) { return module.instCount() < limit; });
    if (module.sourceMap != nullptr) ir::removeProbes(copy);
    opt::simplify(module, copy);
    return copy;
}

}  // namespace

void Assertions::add(ir::Builder& out, ir::Inst* condition, Diagnostic ifFalse, std::optional<Diagnostic> ifUnknown) {
    // A Print is never removed unless it is unreachable, and no other has an immediate.
    ir::Module& module = out.module();
    ir::Inst* marker = out.emit(ir::Op::Print, module.voidType(), {module.string(Name("assertion")), condition},
                                std::ssize(assertions_) + 1);
    assertions_.push_back({marker, std::move(ifFalse), std::move(ifUnknown)});
}

void Assertions::requireKnown(ir::Builder& out, ir::Inst* value, Diagnostic ifUnknown) {
    add(out, value, {}, std::move(ifUnknown));
    assertions_.back().ifFalse.reset();
}

void Assertions::decide(ir::Module& module, Diagnostics& diagnostics) {
    if (assertions_.empty()) return;
    std::vector<const ir::Function*> work;
    HashSet<const ir::Function*> seen;
    const auto reach = [&](const ir::Function* function) {
        if (function != nullptr && seen.insert(function).second) work.push_back(function);
    };
    for (const ir::Function* root : module.roots) {
        if (root->stage) reach(root);
    }
    const size_t rootCount = work.size();
    for (const ir::Function* root : module.roots) reach(root);
    for (const ir::Function* function : module.functions) {
        reach(function->patchConstants);
        reach(function->forwardRule);
        reach(function->backwardRule);
        reach(function->primalSubstitute);
    }
    for (size_t next = 0; next < work.size(); ++next) {
        const ir::Function* function = work[next];
        reach(function->primal);
        if (function->body == nullptr) continue;
        for (const ir::Inst* inst : ir::allInsts(flattened(module, function)->body)) {
            if (inst->op == ir::Op::Call) reach(inst->callee);
            if (inst->op != ir::Op::Print || inst->immediate == 0) continue;
            Assertion& assertion = assertions_[static_cast<size_t>(inst->immediate - 1)];
            // A function that was too large to inline cannot see what its callers pass.
            if (!assertion.ifFalse && (isKnown(inst->operand(1)) || next >= rootCount)) continue;
            const auto holds = knownTruth(inst->operand(1));
            if (holds == true || std::exchange(assertion.isReported, true)) continue;
            diagnostics.add(holds || !assertion.ifUnknown ? *assertion.ifFalse : *assertion.ifUnknown);
        }
    }
    for (const Assertion& assertion : assertions_) assertion.marker->remove();
}

ir::Inst* constantResultOf(ir::Module& module, const ir::Function* function) {
    const ir::Inst* first = flattened(module, function)->body->first;
    return first->op == ir::Op::Return && isKnown(first->operand(0)) ? first->operand(0) : nullptr;
}

}  // namespace slanglens::lower
