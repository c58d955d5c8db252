#include "gradcheck/coverage.h"

#include <algorithm>
#include <cmath>

#include "autodiff/differentials.h"
#include "autodiff/rules.h"
#include "gradcheck/dependence.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

bool isZero(const Inst* value) {
    if (value->op == Op::Constant) return value->value.real() == 0;
    const bool isBuilt = value->op == Op::Splat || value->op == Op::Construct || value->op == Op::Convert;
    return value->op == Op::Zero || (isBuilt && std::ranges::all_of(value->operands(), isZero));
}

/// Whether the value can hold no slip: it is zero, or what a backward rule hands back of its argument.
bool isIdle(const Inst* value, bool handsBack) {
    if (!holdsFloats(value->type) || isZero(value) || value->op == Op::Undefined) return true;
    const auto isPairs = [](const Inst* each) {
        return (each->type->is(TypeKind::Pointer) ? each->type->element : each->type)->isPair;
    };
    switch (value->op) {
    case Op::Construct:
        return std::ranges::all_of(value->operands(), [&](const Inst* part) { return isIdle(part, handsBack); });
    case Op::Load: {
        const Inst* address = value->operand(0);
        return handsBack && address->op == Op::FieldAddress && address->immediate == 0 && isPairs(address->operand(0));
    }
    case Op::Call:
        return value->operandCount() == 0 ||
               (handsBack && value->callee->isBuiltin && value->operandCount() == 1 && isPairs(value->operand(0)));
    default: return false;
    }
}

bool isArithmetic(const Inst* inst) {
    if (!inst->type->hasFloats() || !hasPrimitiveRule(inst->op) || sideCountOf(inst) > 0) return false;
    if (inst->op == Op::Convert || std::ranges::all_of(inst->operands(), isConstant)) return false;
    return inst->op != Op::Multiply || std::ranges::none_of(inst->operands(), isZero);
}

/// Whether it sends a float somewhere.
bool movesFloats(const Inst* inst, bool handsBack) {
    if (inst->op != Op::Return && (effectOf(inst->op) != Effect::Write || inst->op == Op::Print)) return false;
    if (inst->op == Op::Call && holdsFloats(inst->type)) return !isIdle(inst, handsBack);
    return std::ranges::any_of(inst->operands(), [&](const Inst* operand) {
        const bool isLent = inst->op == Op::Call && operand->type->is(TypeKind::Pointer);
        return isLent ? holdsFloats(operand->type->element) : !isIdle(operand, handsBack);
    });
}

/// The operand that a side chooses, or null.
const Inst* chosenBy(const Side& side) {
    const Inst* inst = side.decision;
    if (inst->op == Op::Select) return inst->operand(side.index % 2 + 1);
    return inst->op == Op::Min || inst->op == Op::Max ? inst->operand(side.index % 2) : nullptr;
}

/// What a Store or a Return passes on, if it is floats that were computed in the same region; else null.
const Inst* passedOnBy(const Inst* inst) {
    if ((inst->op != Op::Store && inst->op != Op::Return) || inst->operandCount() == 0) return nullptr;
    const Inst* value = inst->operands().back();
    return value->parent == inst->parent && value->type->hasFloats() && !isConstant(value) ? value : nullptr;
}

bool isCorner(const Side& side) { return side.index >= sideCountOf(side.decision); }

/// As in `max(x, 1e-12)`, which keeps off zero or overflow. No line is on that side, and a rule may well ignore it.
bool isGuard(const Side& side) {
    const Inst* bound = side.decision->op != Op::Select ? chosenBy(side) : nullptr;
    while (bound != nullptr && bound->op == Op::Splat) bound = bound->operand(0);
    const double size = bound != nullptr && bound->op == Op::Constant ? std::abs(bound->value.real()) : 0;
    return size > 1e6 || (size > 0 && size < 1e-3);
}

/// Calls of derivatives are not followed, since generated code has no lines of its own.
void findCallees(const Function* function, std::vector<const Function*>& found, HashSet<const Function*>& seen) {
    if (function->body == nullptr || function->isBuiltin || !seen.insert(function).second) return;
    found.push_back(function);
    for (const Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Call && inst->callee->derivation == Derivation::None)
            findCallees(inst->callee, found, seen);
    }
}

}  // namespace

/// Goes through the code that some input can reach, and gathers what is untested.
class Coverage::Walk {
public:
    explicit Walk(const Coverage& coverage) : coverage_(coverage) {}

    std::vector<Untested> run() {
        for (part_ = 0; part_ < coverage_.tested_.size(); ++part_) {
            for (const Function* function : {coverage_.tested_[part_].primal, coverage_.tested_[part_].rule})
                visit(function, {});
        }
        return std::move(found_);
    }

private:
    void visit(const Function* function, SourceRange branch) {
        if (coverage_.own_.contains(function) && seen_.insert(function).second) visit(function->body, branch);
    }

    /// Whether the code behind it can be reached through its end.
    bool visit(const Region* region, SourceRange branch) {
        for (const Inst* inst : *region) {
            const auto duty = coverage_.dutyOf_.find(inst);
            if (duty != coverage_.dutyOf_.end() && !coverage_.duties_[duty->second].isMet)
                found_.push_back({part_, inst->range, branch});
            if (inst->op == Op::Call && !isPart(inst->callee)) visit(inst->callee, branch);
            if (inst->op == Op::Break) left_.insert(inst->target);
            if (!visitSides(inst, branch) && !left_.contains(inst)) return false;
        }
        return !region->endsInExit();
    }

    bool visitSides(const Inst* inst, SourceRange branch) {
        if (inst->op == Op::Block) return visit(inst->regions[0], branch);
        if (inst->op == Op::Loop) {
            for (const Region* region : inst->regions) visit(region, branch);
            return false;
        }
        bool goesOn = inst->op != Op::If;
        for (size_t i = 0; i < sideCountOf(inst); ++i) {
            const size_t side = coverage_.firstSideOf_.at(inst) + i;
            const SideState& state = coverage_.sides_[side];
            if (coverage_.isDead(side)) continue;
            const SourceRange outermost = branch.valid() || state.wasCompared ? branch : inst->range;
            if (state.isDuty && !state.wasCompared) found_.push_back({part_, inst->range, outermost});
            if (i < inst->regions.size()) goesOn |= visit(inst->regions[i], outermost);
        }
        return goesOn;
    }

    bool isPart(const Function* function) const {
        return std::ranges::count(coverage_.tested_, function, &Tested::primal) > 0;
    }

    const Coverage& coverage_;
    size_t part_ = 0;
    HashSet<const Function*> seen_;
    HashSet<const Inst*> left_;
    std::vector<Untested> found_;
};

Coverage::Coverage(Trace& trace, std::span<Function* const> roots, std::span<const Tested> tested)
    : trace_(trace), tested_(tested.begin(), tested.end()), dependents_(findInputDependents(roots)) {
    for (const Tested& part : tested) {
        carriers_ = findDerivativeCarriers(part.primal);
        addFunction(part.primal, part, false, true);
        if (part.rule == nullptr) continue;
        // What the function calls is worth reaching, since the rule stands for that too. But a helper may have
        // branches for other callers, so only those that serve the rule alone are held to every line.
        HashSet<const Function*> seen;
        std::vector<const Function*> ofPrimal;
        std::vector<const Function*> ofRule;
        findCallees(part.primal, ofPrimal, seen);
        findCallees(part.rule, ofRule, seen);
        for (const Function* function : ofRule)
            addFunction(function, part, true, function->range == part.rule->range || !function->isDifferentiable);
        for (const Function* function : ofPrimal) addFunction(function, part, false, false);
    }
}

size_t Coverage::watch(const Inst* decision, bool isInRule) {
    const size_t first = firstSideOf_[decision] = trace_.watch(decision);
    sides_.resize(trace_.sides.size());
    for (size_t i = 0; i < sideCountOf(decision) + cornerCountOf(decision); ++i) sides_[first + i].isInRule = isInRule;
    return first;
}

void Coverage::addFunction(const Function* function, const Tested& part, bool isRule, bool isOwn) {
    if (function->body == nullptr || function->isBuiltin || own_.contains(function)) return;
    if (isOwn) own_.insert(function);
    const bool handsBack = isRule && part.mode == Derivation::Backward;
    for (const Inst* inst : allInsts(function->body)) {
        if (sideCountOf(inst) + cornerCountOf(inst) > 0) {
            const size_t first = watch(inst, isRule);
            for (size_t side = first; isOwn && side < first + sideCountOf(inst); ++side) {
                const Inst* chosen = chosenBy(trace_.sides[side]);
                sides_[side].isDuty =
                    chosen != nullptr && !isIdle(chosen, handsBack) &&
                    (isRule ? inst->op == Op::Select || !isConstant(chosen) : carriers_.contains(chosen));
                if (sides_[side].isDuty && part.rule != nullptr && inst->type->hasFloats())
                    sides_[side].choice = {inst, chosen, isRule};
            }
        }
        // The library wraps some instructions, such as the one for `sign`.
        if (inst->op == Op::Call && inst->callee->isBuiltin && inst->callee->body != nullptr) {
            for (const Inst* inner : *inst->callee->body) {
                if (sideCountOf(inner) == 0 && cornerCountOf(inner) > 0) watch(inner, isRule);
            }
        }
        if (!isOwn || (!isArithmetic(inst) && !movesFloats(inst, handsBack))) continue;
        Need need = isArithmetic(inst) && (isRule || carriers_.contains(inst)) ? Need::Gradient : Need::Run;
        if (isRule && inst->op == Op::Multiply) need = Need::Product;
        Choice choice{.isInRule = isRule};
        const Inst* inner = inst;
        while (inner->owner() != nullptr && sideCountOf(inner->owner()) == 0) inner = inner->owner();
        if (const Inst* owner = inner->owner()) {
            const auto index = std::ranges::find(owner->regions, inner->parent) - owner->regions.begin();
            sides_[firstSideOf_.at(owner) + static_cast<size_t>(index)].duties.push_back(duties_.size());
            const Inst* value = part.rule != nullptr ? passedOnBy(inst) : nullptr;
            if (isRule || carriers_.contains(value)) choice.value = value;
        }
        dutyOf_[inst] = duties_.size();
        duties_.push_back({inst, need, choice});
    }
}

bool Coverage::isComparedNow(size_t side, const Shows& shows) const {
    return trace_.sides[side].isTaken && (sides_[side].choice.value == nullptr || shows(sides_[side].choice));
}

bool Coverage::isMetNow(const Duty& duty, bool hasGradient, const Shows& shows) const {
    if (!trace_.hasRun(duty.inst) || (duty.choice.value != nullptr && !shows(duty.choice))) return false;
    return duty.need == Need::Run || (hasGradient && (duty.need == Need::Gradient || trace_.wasNonzero(duty.inst)));
}

bool Coverage::isDead(size_t side) const {
    const Inst* decision = trace_.sides[side].decision;
    const Inst* cause = decision->op == Op::Select ? decision->operand(0) : decision;
    return sides_[side].wasReached && !sides_[side].wasTaken && !dependents_.contains(cause);
}

void Coverage::see() {
    for (size_t i = 0; i < sides_.size(); ++i) {
        sides_[i].wasReached |= trace_.sides[i].isReached;
        sides_[i].wasTaken |= trace_.sides[i].isTaken;
    }
}

void Coverage::credit(bool hasGradient, const Shows& shows) {
    see();
    for (size_t i = 0; i < sides_.size(); ++i) sides_[i].wasCompared = sides_[i].wasCompared || isComparedNow(i, shows);
    for (Duty& duty : duties_) duty.isMet = duty.isMet || isMetNow(duty, hasGradient, shows);
}

bool Coverage::wouldGain(bool hasGradient, const Shows& shows) const {
    for (size_t i = 0; i < sides_.size(); ++i) {
        if (!sides_[i].wasCompared && worthOf(i) > Worth::Corner && isComparedNow(i, shows)) return true;
    }
    return std::ranges::any_of(duties_,
                               [&](const Duty& duty) { return !duty.isMet && isMetNow(duty, hasGradient, shows); });
}

Coverage::Worth Coverage::worthOf(size_t side) const {
    const SideState& state = sides_[side];
    if (isDead(side) || isGuard(trace_.sides[side])) return Worth::None;
    if (state.isDuty && !state.wasCompared) return Worth::Lines;
    if (std::ranges::any_of(state.duties, [&](size_t duty) { return !duties_[duty].isMet; })) return Worth::Lines;
    return state.wasCompared ? Worth::None : isCorner(trace_.sides[side]) ? Worth::Corner : Worth::Some;
}

bool Coverage::hasTakenEverySide() const {
    for (size_t i = 0; i < sides_.size(); ++i) {
        if (sides_[i].wasReached && worthOf(i) > Worth::Corner) return false;
    }
    return true;
}

std::vector<Untested> Coverage::untested() const { return Walk(*this).run(); }

}  // namespace slanglens::gradcheck
