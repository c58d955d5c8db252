#include "autodiff/differentiate.h"

#include "autodiff/generator.h"
#include "autodiff/probes.h"
#include "autodiff/rules.h"
#include "ir/verifier.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

void defineAll(Generator& generator) {
    std::vector<Function*> pending = generator.module.roots;
    HashSet<Function*> seen;
    while (!pending.empty()) {
        Function* function = pending.back();
        pending.pop_back();
        if (!seen.insert(function).second) continue;
        generator.define(function);
        if (function->patchConstants != nullptr) pending.push_back(function->patchConstants);
        if (function->body == nullptr) continue;
        for (const Inst* inst : allInsts(function->body)) {
            if (inst->op == Op::Call) pending.push_back(inst->callee);
        }
    }
}

void removeMarks(Function* function) {
    function->forwardRule = nullptr;
    function->backwardRule = nullptr;
    function->primalSubstitute = nullptr;
    if (function->body == nullptr) return;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Detach) inst->replaceWith(inst->operand(0));
        relaxZeroGuard(inst);
    }
}

}  // namespace

bool differentiate(Module& module, Diagnostics& diagnostics, std::vector<BackwardCost>* costs, Jacobians jacobians,
                   Rules rules) {
    Generator generator(module, diagnostics);
    generator.jacobians = rules == Rules::Own && module.sourceMap == nullptr ? jacobians : Jacobians::Never;
    generator.rules = rules;
    if (module.sourceMap != nullptr) surveyDerivatives(module);
    try {
        defineAll(generator);
    } catch (const Abandoned&) {
        return false;
    }
    if (costs != nullptr) *costs = std::move(generator.costs);
    module.functions = reachableFunctions(module.roots);
    for (Function* function : module.functions) removeMarks(function);
    verifyIfAsked(module, "differentiation");
    return true;
}

}  // namespace slanglens::autodiff
