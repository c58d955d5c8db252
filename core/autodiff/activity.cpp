// Derivatives flow along the edges of a graph. What the inputs reach is varied, and what reaches an output is useful.
#include "autodiff/activity.h"

#include "autodiff/differentials.h"
#include "autodiff/probes.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

struct Step {
    const Inst* inst;
    std::vector<const Inst*> from;
    std::vector<const Inst*> to;
    /// It passes a derivative on whatever `from` has.
    bool isOrigin;
};

/// Adds to `reached` all that the steps lead to from it, and to `calls` the calls on the way.
void flood(const std::vector<Step>& steps, HashSet<const Inst*>& reached, HashSet<const Inst*>& calls) {
    HashMap<const Inst*, std::vector<const Step*>> users;
    std::vector<const Step*> pending;
    for (const Step& step : steps) {
        if (step.isOrigin) pending.push_back(&step);
        for (const Inst* source : step.from) {
            users[source].push_back(&step);
            if (reached.contains(source)) pending.push_back(&step);
        }
    }
    while (!pending.empty()) {
        const Step* step = pending.back();
        pending.pop_back();
        if (step->inst->op == Op::Call) calls.insert(step->inst);
        for (const Inst* target : step->to) {
            if (!reached.insert(target).second) continue;
            const std::vector<const Step*>& next = users[target];
            pending.insert(pending.end(), next.begin(), next.end());
        }
    }
}

}  // namespace

Activity::Activity(Module& module, const Function* function, Derivation mode, const std::vector<bool>& inputs,
                   Callees& callees, const HashSet<const Inst*>& plainCalls)
    : module_(module), mode_(mode), callees_(callees), isProbed_(isProbed(module, function)) {
    for (size_t i = 0; i < function->parameters.size(); ++i) {
        const Inst* parameter = function->parameters[i];
        if (!isPaired(parameter)) continue;
        // The caller has a derivative for an `inout` or an `out`, which every store must overwrite.
        if (inputs[i] || parameter->direction != Direction::In) varied_.insert(parameter);
        if (parameter->direction != Direction::In) useful_.insert(parameter);
    }
    std::vector<Step> forwards;
    std::vector<Step> backwards;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Return && inst->operandCount() > 0 && function->isResultDifferentiable) {
            useful_.insert(inst->operand(0));
        }
        bool reachesRule = false;
        if (inst->op == Op::Call) {
            if (!passesDerivatives(inst->callee, mode) || plainCalls.contains(inst)) continue;
            const CalleeFacts facts = callees.of(inst->callee);
            reachesRule = mode == Derivation::Forward ? facts.reachesForwardRule : facts.reachesBackwardRule;
        }
        const std::vector<Inst*> operands = sources(inst);
        if (operands.empty() && !reachesRule) continue;
        const std::vector<const Inst*> from(operands.begin(), operands.end());
        const std::vector<const Inst*> to = targets(inst);
        forwards.push_back({inst, from, to, reachesRule});
        backwards.push_back({inst, to, from, reachesRule});
    }
    flood(forwards, varied_, variedCalls_);
    flood(backwards, useful_, usefulCalls_);
    if (!isProbed_) return;
    // A variable has a gradient though no input reaches it, and a tangent though it reaches no output.
    for (const Inst* inst : varied_) {
        if (useful_.contains(inst)) needed_.insert(inst);
    }
    const std::vector<const Inst*> shown = shownVariables(function);
    const bool isForward = mode == Derivation::Forward;
    (isForward ? useful_ : varied_).insert(shown.begin(), shown.end());
    isForward ? flood(backwards, useful_, usefulCalls_) : flood(forwards, varied_, variedCalls_);
    (isForward ? varied_ : useful_).insert(shown.begin(), shown.end());
}

std::vector<const Inst*> Activity::shownVariables(const Function* function) const {
    std::vector<const Inst*> shown;
    HashSet<const Inst*> detached;
    for (const Inst* inst : instsOfBody(function->body)) {
        if (inst->op != Op::Describe && inst->op != Op::Assigned) continue;
        const Inst* root = rootIfDifferentiable(inst->operand(0));
        if (root == nullptr || root->op != Op::Variable) continue;
        if (inst->op == Op::Describe && module_.sourceMap->variables[inst->immediate].isDetached) detached.insert(root);
        if (!detached.contains(root)) shown.push_back(root);
    }
    return shown;
}

bool Activity::carries(const Type* type) const {
    return module_.differentialOf(type) != nullptr && (mode_ == Derivation::Forward || !isPointerLike(type));
}

bool Activity::isPaired(const Inst* parameter) const {
    return parameter->isDifferentiable && carries(valueTypeOf(parameter));
}

Inst* Activity::rootIfDifferentiable(Inst* address) const {
    Inst* root = rootOf(address);
    if (!hasDifferentialPath(module_, address) || !carries(root->type->element)) return nullptr;
    return root->op == Op::Variable || root->isDifferentiable ? root : nullptr;
}

bool Activity::isActiveAddress(Inst* address) const {
    const Inst* root = rootIfDifferentiable(address);
    return root != nullptr && isActive(root);
}

bool Activity::hasWork(const Inst* inst) const {
    // A debugger goes back through every statement, and its tape counts on that.
    if (isProbed_ && (isProbe(inst->op) || !inst->regions.empty())) return true;
    if (inst->op == Op::Store) return isActiveAddress(inst->operand(0));
    if (inst->op == Op::Return) return inst->operandCount() > 0 && isActive(inst->operand(0));
    if (inst->op == Op::Call) {
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (Callees::overwritesArgument(inst, i) && isActiveAddress(inst->operand(i))) return true;
        }
        return isActiveCall(inst);
    }
    for (const Region* region : inst->regions) {
        for (const Inst* inner : *region) {
            if (hasWork(inner)) return true;
        }
    }
    return false;
}

std::vector<Inst*> Activity::sources(const Inst* inst) const {
    std::vector<Inst*> found;
    const auto add = [&](Inst* value) {
        if (value != nullptr && !isConstant(value) && carries(valueTypeOf(value))) found.push_back(value);
    };
    if (inst->op == Op::Call) {
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            const Inst* parameter = inst->callee->parameters[i];
            if (!isPaired(parameter) || parameter->direction == Direction::Out) continue;
            add(parameter->direction == Direction::In ? inst->operand(i) : rootIfDifferentiable(inst->operand(i)));
        }
    } else if (inst->op == Op::Store) {
        add(inst->operand(1));
    } else if (!carries(inst->type)) {
        return found;
    } else if (inst->op == Op::Load) {
        add(rootIfDifferentiable(inst->operand(0)));
    } else if (inst->op == Op::Field) {
        if (inst->operand(0)->type->fields[inst->immediate].derivative >= 0) add(inst->operand(0));
    } else if (inst->op == Op::Construct && inst->type->is(TypeKind::Struct)) {
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (inst->type->fields[i].derivative >= 0) add(inst->operand(i));
        }
    } else if (hasPrimitiveRule(inst->op) || isAggregate(inst->op)) {
        for (Inst* operand : inst->operands()) add(operand);
    }
    return found;
}

std::vector<const Inst*> Activity::targets(const Inst* inst) const {
    std::vector<const Inst*> found;
    const auto addRoot = [&](Inst* address) {
        if (const Inst* root = rootIfDifferentiable(address)) found.push_back(root);
    };
    if (inst->op == Op::Store) {
        addRoot(inst->operand(0));
    } else if (inst->op == Op::Call) {
        if (inst->callee->isResultDifferentiable && carries(inst->type)) found.push_back(inst);
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (isPaired(inst->callee->parameters[i]) && callees_.writesArgument(inst, i)) addRoot(inst->operand(i));
        }
    } else {
        found.push_back(inst);
    }
    return found;
}

}  // namespace slanglens::autodiff
