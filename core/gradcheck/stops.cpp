#include "gradcheck/stops.h"

#include <algorithm>

#include "autodiff/callees.h"
#include "autodiff/differentials.h"
#include "autodiff/generator.h"
#include "base/cancellation.h"
#include "base/diagnostic.h"
#include "gradcheck/dependence.h"
#include "ir/builder.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// Whether it is a value that may hold a number that the function was given.
bool mayVary(const Inst* value) { return !isConstant(value) && holdsFloats(value->type); }

const Function* ruleOf(const Function* function, Derivation mode) {
    return mode == Derivation::Forward ? function->forwardRule : function->backwardRule;
}

class StopMarker {
public:
    StopMarker(Module& module, Derivation mode, const HashSet<const Function*>& cut)
        : module_(module), mode_(mode), cut_(cut) {}

    MarkedFunction run(Function* function) {
        result_.function = marked(function);
        return std::move(result_);
    }

private:
    /// The function itself when nothing in it needs a mark.
    Function* marked(Function* function) {
        if (const auto known = copies_.find(function); known != copies_.end()) return known->second;
        checkCancelled();
        copies_[function] = function;
        if (Function* substitute = autodiff::substituted(function, mode_); substitute != function) {
            if (!function->isBuiltin) result_.substituted.push_back(function->name);
            module_.roots.push_back(substitute);
            Function* copy = marked(substitute);
            return copies_[function] = copy;
        }
        if (function->body == nullptr) return function;
        Function* copy = Cloner(module_).clone(function);
        const size_t before = result_.stops.size();
        bool callsCopy = false;
        for (Inst* inst : allInsts(copy->body)) {
            if (inst->op == Op::Call)
                callsCopy |= markCall(inst, function);
            else
                markInst(inst, function);
        }
        return copies_[function] = callsCopy || result_.stops.size() > before ? copy : function;
    }

    /// The library's ranges mean nothing to a user, so `markCall` gives those stops the call's.
    void add(Stop stop, const Inst* inst, const Function* function) {
        if (!function->isBuiltin) stop.range = inst->range;
        if (!stop.holds.empty()) result_.stops.push_back(std::move(stop));
    }

    void holdOperand(Inst* inst, size_t index, Stop& stop) {
        if (!mayVary(inst->operand(index))) return;
        inst->setOperand(index, Builder(module_, inst).unary(Op::Detach, inst->operand(index)));
        stop.holds.push_back(inst->operand(index));
    }

    void markInst(Inst* inst, const Function* function) {
        Stop stop;
        const auto holdAll = [&](const char* reason) {
            stop.reason = reason;
            for (size_t i = 0; i < inst->operandCount(); ++i) holdOperand(inst, i, stop);
        };
        switch (inst->op) {
        case Op::Detach:
            if (mayVary(inst->operand(0))) stop = {{}, "is detached", true, {inst}};
            break;
        case Op::BitCast:
        case Op::FloatToHalfBits: holdAll("ends where a number is taken as bits"); break;
        case Op::Store: {
            const Inst* root = rootOf(inst->operand(0));
            const bool isPlain = root->op == Op::Parameter && !root->isDifferentiable;
            if (isPlain || !autodiff::hasDifferentialPath(module_, inst->operand(0)))
                holdAll("ends in a place that has none");
            break;
        }
        case Op::Construct:
            stop.reason = "ends in a field that has none";
            for (size_t i = 0; i < inst->type->fields.size(); ++i) {
                if (inst->type->fields[i].derivative < 0) holdOperand(inst, i, stop);
            }
            break;
        case Op::Print: break;
        default:
            if (effectOf(inst->op) == Effect::Write || effectOf(inst->op) == Effect::Convergent)
                holdAll("ends in an operation that has none");
        }
        add(std::move(stop), inst, function);
    }

    void holdPlace(Inst* call, size_t index, bool keepsDerivative, Stop& stop) {
        Inst* place = call->operand(index);
        if (!holdsFloats(place->type->element) || !autodiff::isLocalRoot(rootOf(place))) return;
        Builder builder(module_, call);
        Inst* before = keepsDerivative ? builder.load(place) : nullptr;
        builder.moveTo(call->parent, call->next);
        std::vector<Inst*> operands{builder.load(place)};
        if (before != nullptr) operands.push_back(before);
        Inst* held = builder.emit(Op::Detach, place->type->element, operands);
        builder.store(place, held);
        stop.holds.push_back(held);
    }

    /// Whether it now calls a copy.
    bool markCall(Inst* call, const Function* function) {
        Function* callee = call->callee;
        const bool isCut = cut_.contains(callee);
        const bool passes = !isCut && autodiff::passesDerivatives(callee, mode_);
        Stop stop{.isExplicit = isCut};
        for (size_t i = 0; i < call->operandCount(); ++i) {
            const Inst* parameter = callee->parameters[i];
            if (passes && parameter->isDifferentiable) continue;
            if (parameter->direction == Direction::In)
                holdOperand(call, i, stop);
            else
                holdPlace(call, i, !autodiff::Callees::overwritesArgument(call, i), stop);
        }
        stop.reason = fmt::format("does not pass {} '{}'", stop.holds.empty() ? "out of" : "into", callee->name);
        if (isCut) stop.reason = fmt::format("goes through the intended rule of '{}'", callee->name);

        const size_t firstInner = result_.stops.size();
        if (isCut) call->callee = withoutRules(callee);
        if (passes && callee->body == nullptr && callee->primal != nullptr) findInner(call);
        if (passes && callee->body != nullptr && ruleOf(callee, mode_) == nullptr) call->callee = marked(callee);
        for (size_t i = firstInner; i < result_.stops.size() && !function->isBuiltin; ++i) {
            if (!result_.stops[i].range.valid()) result_.stops[i].range = call->range;
        }
        const bool isCopy = call->callee != callee;
        if (holdsFloats(call->type) && !(passes && callee->isResultDifferentiable)) {
            Builder builder(module_, call);
            Inst* held = builder.unary(Op::Detach, Cloner(module_).clone(call, builder));
            call->replaceWith(held);
            stop.holds.push_back(held);
        }
        add(std::move(stop), call, function);
        return isCopy;
    }

    Function* withoutRules(const Function* function) {
        Function* copy = Cloner(module_).clone(function);
        copy->forwardRule = copy->backwardRule = copy->primalSubstitute = nullptr;
        copy->annotations.push_back({AttributeKind::TreatAsDifferentiable, {}});
        return copy;
    }

    void findInner(const Inst* call) {
        Function* primal = call->callee;
        while (primal->body == nullptr && primal->primal != nullptr) primal = primal->primal;
        if (result_.inner) return;
        const std::vector<Stop> stops = StopMarker(module_, call->callee->derivation, cut_).run(primal).stops;
        if (!stops.empty()) result_.inner = stops.front();
        if (autodiff::hasRule(primal))
            result_.inner = {call->range, fmt::format("goes through a written derivative of '{}'", primal->name)};
    }

    Module& module_;
    Derivation mode_;
    const HashSet<const Function*>& cut_;
    HashMap<Function*, Function*> copies_;
    MarkedFunction result_;
};

}  // namespace

MarkedFunction markStops(Module& module, Function* function, Derivation mode, const HashSet<const Function*>& cut) {
    return StopMarker(module, mode, cut).run(function);
}

}  // namespace slanglens::gradcheck
