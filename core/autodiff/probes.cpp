#include "autodiff/probes.h"

#include <algorithm>

namespace slanglens::autodiff {

using namespace ir;

uint32_t sourceFunctionOf(const Module& module, const Function* function) {
    const Insts insts = instsOfBody(function->body);
    const auto first = std::ranges::find(insts, Op::Reach, &Inst::op);
    return first != insts.end() ? module.sourceMap->points[(*first)->immediate].function : noEntry;
}

void surveyDerivatives(Module& module) {
    SourceMap& map = *module.sourceMap;
    std::vector<Function*> pending;
    for (const Function* function : reachableFunctions(module.roots, true)) {
        map.rules.insert({function->forwardRule, function->backwardRule});
        if (function->primal != nullptr) pending.push_back(function->primal);
    }
    std::vector<Function*> inner;
    HashSet<const Function*> differentiated;
    while (!pending.empty()) {
        Function* function = pending.back();
        pending.pop_back();
        if (!differentiated.insert(function).second) continue;
        if (function->derivation != Derivation::None) inner.push_back(function);
        if (function->primalSubstitute != nullptr) pending.push_back(function->primalSubstitute);
        if (function->body == nullptr) continue;
        for (const Inst* inst : instsOfBody(function->body)) {
            if (inst->op == Op::Call) pending.push_back(inst->callee);
        }
    }
    for (const Function* function : reachableFunctions(inner, true)) map.unprobed.insert(function);
}

void showDerivative(Builder& builder, const Inst* probe, Inst* address, Inst* moment) {
    std::vector<Inst*> operands{address};
    if (moment != nullptr) operands.push_back(moment);
    builder.emit(probe->op == Op::Describe ? Op::DescribeDerivative : Op::AssignedDerivative,
                 builder.module().voidType(), operands, probe->immediate);
}

void checkFinite(Builder& builder, Inst* derivative, const std::vector<Inst*>& inputs) {
    if (derivative == nullptr || isConstant(derivative)) return;
    std::vector<Inst*> operands{derivative};
    std::ranges::copy_if(inputs, std::back_inserter(operands),
                         [](const Inst* input) { return input != nullptr && input->type->hasFloats(); });
    builder.emit(Op::CheckFinite, builder.module().voidType(), operands, 1);
}

}  // namespace slanglens::autodiff
