#include "sema/flow/rule_finder.h"

#include <algorithm>

#include "sema/differentiation.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {

bool RuleFinder::hasRuleWithEffects(Decl* function) {
    if (isInLibrary(function)) {
        const Decl* owner = function->kind == DeclKind::Accessor ? function->parent->parent : function->parent;
        return owner->known == KnownType::DiffTensorView && function->has(AttributeKind::Differentiable);
    }
    const DeclRef rule = writtenRuleOf(&module_, selfRef(function), RuleKind::Backward);
    if (rule == nullptr) return false;
    // With no pair to write, the gradient can only go elsewhere. With no output, it can only come from elsewhere.
    const std::vector<SignatureParameter> parameters = operandsOf(rule);
    const std::vector<SignatureParameter> operands = operandsOf(selfRef(function));
    const auto isPair = [](const SignatureParameter& each) { return is(each.type, BuiltinType::DifferentialPair); };
    const auto isInput = [](const SignatureParameter& each) { return each.direction == Direction::In; };
    return std::none_of(parameters.begin(), parameters.end(), isPair) ||
           (is(typeOf(function), BuiltinType::Void) && std::all_of(operands.begin(), operands.end(), isInput));
}

BodySummary::Call RuleFinder::stepFrom(Decl* function, size_t depth) {
    constexpr size_t deepest = 64;
    if (const auto found = steps_.find(function); found != steps_.end()) return found->second;
    steps_[function] = {};
    const BodySummary* summary = depth < deepest && !isInLibrary(function) ? summaryOf(function) : nullptr;
    if (summary == nullptr) return {};
    for (const BodySummary::Call& call : summary->calls) {
        if (hasRuleWithEffects(call.callee) || stepFrom(call.callee, depth + 1).callee != nullptr)
            return steps_[function] = call;
    }
    return {};
}

std::vector<BodySummary::Call> RuleFinder::pathFrom(Decl* function) {
    std::vector<BodySummary::Call> path;
    for (BodySummary::Call step = stepFrom(function, 0); step.callee != nullptr; step = stepFrom(step.callee, 0)) {
        path.push_back(step);
        if (hasRuleWithEffects(step.callee)) break;
    }
    return path;
}

}  // namespace slanglens::sema::flow
