#include "autodiff/callees.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

bool allowsRepeatedEffects(const Function* function) {
    const Annotation* preference = function->annotation(AttributeKind::PreferRecompute);
    return preference != nullptr && !preference->arguments.empty() &&
           (preference->arguments[0].value.truth() || preference->arguments[0].text == "Allow");
}

bool asksForGeneratedDerivatives(const Function* function) {
    return function->has(AttributeKind::Differentiable) || function->has(AttributeKind::ForwardDifferentiable) ||
           function->has(AttributeKind::BackwardDifferentiable);
}

}  // namespace

bool passesDerivatives(const Function* function, Derivation mode) {
    if ((mode == Derivation::Forward ? function->forwardRule : function->backwardRule) != nullptr) return true;
    if (function->primalSubstitute != nullptr) return passesDerivatives(function->primalSubstitute, mode);
    if (function->derivation != Derivation::None) return true;
    if (function->has(AttributeKind::TreatAsDifferentiable)) return false;
    // As in slangc, a backward rule alone leaves the forward derivative zero.
    if (mode == Derivation::Forward && function->backwardRule != nullptr) return asksForGeneratedDerivatives(function);
    return function->isDifferentiable;
}

bool hasRule(const Function* function) { return function->forwardRule != nullptr || function->backwardRule != nullptr; }

bool prefersRecompute(const Function* function) { return function->has(AttributeKind::PreferRecompute); }

bool prefersCheckpoint(const Function* function) { return function->has(AttributeKind::PreferCheckpoint); }

CalleeFacts Callees::of(Function* function) {
    if (const auto known = facts_.find(function); known != facts_.end()) return known->second;
    define_(function);
    CalleeFacts facts;
    facts.effect = Effect::Write;
    facts_[function] = facts;  // the answer for a recursive call
    if (function->body != nullptr) {
        facts.effect = Effect::Pure;
        for (Inst* inst : allInsts(function->body)) {
            facts.effect = std::max(facts.effect, effectOf(inst));
            facts.hasLoop |= inst->op == Op::Loop;
            facts.hasStops |= inst->op == Op::Reach;
            facts.isSingular |= isSingular(inst);
            if (inst->op != Op::Call) continue;
            const CalleeFacts inner = of(inst->callee);
            facts.hasLoop |= inner.hasLoop;
            facts.hasStops |= inner.hasStops;
            facts.callDepth = std::max(facts.callDepth, inner.callDepth + (inst->callee->isBuiltin ? 0 : 1));
            facts.callCount += inner.callCount + (inst->callee->isBuiltin ? 0 : 1);
            facts.isSingular |= inner.isSingular;
            facts.reachesForwardRule |= inner.reachesForwardRule;
            facts.reachesBackwardRule |= inner.reachesBackwardRule;
            facts.reachesSubstitute |= inner.reachesSubstitute;
        }
    }
    if (function->primalSubstitute != nullptr) {
        const CalleeFacts substitute = of(function->primalSubstitute);
        facts.reachesForwardRule = substitute.reachesForwardRule;
        facts.reachesBackwardRule = substitute.reachesBackwardRule;
        facts.reachesSubstitute = true;
    }
    const auto reaches = [&](bool below, const Function* rule, Derivation mode) {
        return rule != nullptr ? !rule->isBuiltin || below || !function->isResultDifferentiable
                               : below && passesDerivatives(function, mode);
    };
    facts.reachesForwardRule = reaches(facts.reachesForwardRule, function->forwardRule, Derivation::Forward);
    facts.reachesBackwardRule = reaches(facts.reachesBackwardRule, function->backwardRule, Derivation::Backward);
    facts.reachesForwardRule |= function->forwardRule != nullptr && facts.effect != Effect::Pure;
    facts.reachesBackwardRule |= function->backwardRule != nullptr && facts.effect != Effect::Pure;
    facts_[function] = facts;
    return facts;
}

Effect Callees::effectOf(const Inst* inst) {
    if (isProbe(inst->op)) return Effect::Pure;
    if (inst->op == Op::Call) {
        Effect effect = of(inst->callee).effect;
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (inst->callee->parameters[i]->direction == Direction::In) continue;
            if (isLocalRoot(rootOf(inst->operand(i))) || opt::isReadOnly(inst->operand(i))) continue;
            effect = std::max(effect, writesArgument(inst, i) ? Effect::Write : Effect::Read);
        }
        return effect;
    }
    if ((inst->op == Op::Load || inst->op == Op::Store) && isLocalRoot(rootOf(inst->operand(0)))) return Effect::Pure;
    const Effect effect = effects_.of(inst);
    return effect == Effect::Declare || effect >= Effect::Control ? Effect::Pure : effect;
}

bool Callees::writesArgument(const Inst* call, size_t index) {
    Inst* parameter = call->callee->parameters[index];
    if (parameter->direction == Direction::In) return false;
    return parameter->direction == Direction::Out || writesParameter(call->callee, parameter);
}

bool Callees::overwritesArgument(const Inst* call, size_t index) {
    const Inst* parameter = call->callee->parameters[index];
    if (parameter->direction != Direction::InOut) return parameter->direction == Direction::Out;
    return parameter->isDifferentiable &&
           (hasRule(call->callee) || call->callee->has(AttributeKind::TreatAsDifferentiable));
}

bool Callees::writesParameter(Function* function, Inst* parameter) {
    if (const auto known = written_.find(parameter); known != written_.end()) return known->second;
    define_(function);
    written_[parameter] = true;
    if (function->body == nullptr || hasRule(function) || function->primalSubstitute != nullptr) return true;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Load || isAddressStep(inst) || isProbe(inst->op)) continue;
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (rootOf(inst->operand(i)) != parameter) continue;
            const bool isLent = inst->op == Op::Call && inst->callee->parameters[i]->direction != Direction::In;
            if (!isLent || writesArgument(inst, i)) return true;
        }
    }
    written_[parameter] = false;
    return false;
}

bool Callees::isRepeatable(const Inst* inst) {
    if (inst->op == Op::Variable) return false;
    if (inst->op == Op::Load && isLocalRoot(rootOf(inst->operand(0)))) return false;
    const Effect effect = effectOf(inst);
    // A debugger would stop there twice. That is worth it only below, where the second run may differ.
    if (effect == Effect::Pure) return inst->op != Op::Call || !of(inst->callee).hasStops;
    if (inst->op != Op::Call) return false;
    return effect == Effect::Write ? allowsRepeatedEffects(inst->callee) : prefersRecompute(inst->callee);
}

}  // namespace slanglens::autodiff
