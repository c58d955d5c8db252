#include "autodiff/reverse/pointer_pairs.h"

#include <algorithm>
#include <vector>

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr size_t primalField = 0;
constexpr size_t differentialField = 1;

/// Whether the backward sweep has anything to do for a call of it.
bool needsReversing(Module& module, Function* callee, Callees& callees) {
    if (!passesDerivatives(callee, Derivation::Backward)) return false;
    const auto isValue = [&](const Type* type) {
        return module.differentialOf(type) != nullptr && !isPointerLike(type);
    };
    return callees.of(callee).reachesBackwardRule || (callee->isResultDifferentiable && isValue(callee->result)) ||
           std::ranges::any_of(callee->parameters, [&](const Inst* parameter) {
               return parameter->isDifferentiable && parameter->direction != Direction::In &&
                      isValue(valueTypeOf(parameter));
           });
}

/// Repeats each instruction on pointers for their differentials.
class Companions {
public:
    explicit Companions(Module& module) : module_(module) {}

    void pairParameter(Builder& builder, Inst*& parameter) {
        Inst* pair = module_.makeInst(Op::Parameter, module_.pairOf(valueTypeOf(parameter)));
        pair->name = parameter->name;
        pair->range = parameter->range;
        pair->immediate = parameter->immediate;
        pair->isDifferentiable = true;
        Inst* primal = builder.field(pair, primalField);
        Inst* differential = builder.field(pair, differentialField);
        if (parameter->direction != Direction::In) {
            primal = builder.variableWith(primal, parameter->name);
            differential = builder.variableWith(differential, derivativeName(parameter->name));
        }
        known_[primal] = differential;
        parameter->replaceWith(primal);
        parameter = pair;
    }

    void addOutput(Builder& builder, Inst* parameter) {
        known_[parameter] =
            builder.variable(module_.differentialOf(valueTypeOf(parameter)), derivativeName(parameter->name));
    }

    /// The argument and its differential, as they are before the call.
    Inst* pairAt(Inst* call, size_t index) {
        Builder builder(module_, call);
        Inst* argument = call->operand(index);
        if (call->callee->parameters[index]->direction == Direction::In)
            return builder.construct(module_.pairOf(argument->type), {argument, of(argument)});
        const Type* pair = module_.pairOf(argument->type->element);
        Inst* place = address(builder, argument);
        Inst* differential = place != nullptr ? builder.load(place) : module_.zero(pair->part(differentialField));
        return builder.construct(pair, {builder.load(argument), differential});
    }

    /// Takes the pointers that the call gives from its callee's forward derivative, and returns the call of that. The
    /// call itself goes, unless it `stays` for its other results.
    Inst* callForward(Inst* call, bool stays) {
        Builder builder(module_, call);
        Function* forward = module_.derivative(call->callee, Derivation::Forward);
        std::vector<Inst*> arguments;
        for (size_t i = 0; i < call->operandCount(); ++i)
            arguments.push_back(forwardArgument(call, i, valueTypeOf(forward->parameters[i]), stays));
        Inst* result = builder.call(forward, arguments);

        builder.moveTo(call->parent, call->next);
        for (size_t i = 0; i < call->operandCount(); ++i) {
            const Inst* parameter = call->callee->parameters[i];
            if (arguments[i] == call->operand(i) || parameter->direction == Direction::In) continue;
            const bool isPointer = parameter->isDifferentiable && isPointerLike(valueTypeOf(parameter));
            if (stays && !isPointer) continue;
            Inst* pair = builder.load(arguments[i]);
            builder.store(call->operand(i), builder.field(pair, primalField));
            if (Inst* place = isPointer ? address(builder, call->operand(i)) : nullptr)
                builder.store(place, builder.field(pair, differentialField));
        }
        Inst* primal = result->type == call->type ? result : builder.field(result, primalField);
        if (primal != result && isPointerLike(call->type))
            known_[stays ? call : primal] = builder.field(result, differentialField);
        if (!stays) call->replaceWith(primal);
        return result;
    }

    Inst* of(Inst* value) const {
        const auto found = known_.find(value);
        return found != known_.end() ? found->second : module_.zero(module_.differentialOf(value->type));
    }

    void follow(Inst* inst) {
        Builder builder(module_, inst);
        if (inst->op == Op::Store) {
            Inst* place = address(builder, inst->operand(0));
            if (place != nullptr) builder.store(place, of(inst->operand(1)));
        } else if (isPointerLike(valueTypeOf(inst))) {
            const Type* type = module_.differentialOf(valueTypeOf(inst));
            if (Inst* companion = type != nullptr ? make(builder, inst, type) : nullptr) known_[inst] = companion;
        }
    }

private:
    Inst* forwardArgument(Inst* call, size_t index, const Type* wanted, bool isCopy) {
        Builder builder(module_, call);
        const Inst* parameter = call->callee->parameters[index];
        Inst* argument = call->operand(index);
        const bool isPaired = wanted != valueTypeOf(parameter);
        if (!isPaired && (!isCopy || parameter->direction == Direction::In)) return argument;
        if (parameter->direction == Direction::Out) return builder.variable(wanted, parameter->name);
        const bool isByValue = parameter->direction == Direction::In;
        Inst* value = isByValue ? argument : builder.load(argument);
        if (isPaired && isPointerLike(wanted)) {
            value = pairAt(call, index);
        } else if (isPaired) {
            value = builder.construct(wanted, {value, zeroOf(builder, wanted->part(differentialField))});
        }
        return isByValue ? value : builder.variableWith(value, parameter->name);
    }

    Inst* address(Builder& builder, Inst* place) const {
        const auto root = known_.find(rootOf(place));
        if (root == known_.end() || !hasDifferentialPath(module_, place)) return nullptr;
        return shadowAddress(builder, place, root->second, [](Inst* index) { return index; });
    }

    Inst* make(Builder& builder, Inst* inst, const Type* type) const {
        switch (inst->op) {
        case Op::Variable: return builder.variable(type, derivativeName(inst->name));
        case Op::Load: {
            Inst* place = address(builder, inst->operand(0));
            return place != nullptr ? builder.load(place) : nullptr;
        }
        case Op::Splat: return builder.splat(type, of(inst->operand(0)));
        case Op::Element: return builder.element(of(inst->operand(0)), inst->operand(1));
        case Op::Select: return builder.select(inst->operand(0), of(inst->operand(1)), of(inst->operand(2)));
        case Op::Field: {
            const int field = inst->operand(0)->type->fields[inst->immediate].derivative;
            return field >= 0 && known_.contains(inst->operand(0)) ? builder.field(of(inst->operand(0)), field)
                                                                   : nullptr;
        }
        case Op::Construct: {
            std::vector<Inst*> parts;
            parts.reserve(type->partCount());
            for (uint32_t i = 0; i < type->partCount(); ++i) parts.push_back(module_.zero(type->part(i)));
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                const int64_t part =
                    type->is(TypeKind::Array) ? static_cast<int64_t>(i) : inst->type->fields[i].derivative;
                if (part >= 0) parts[part] = of(inst->operand(i));
            }
            return builder.construct(type, parts);
        }
        default: return nullptr;
        }
    }

    Module& module_;
    HashMap<Inst*, Inst*> known_;
};

}  // namespace

bool takesPointerPair(const Inst* parameter) {
    return parameter->isDifferentiable && parameter->direction != Direction::Out &&
           isPointerLike(valueTypeOf(parameter));
}

PointerPairs::PointerPairs(Module& module, Function* function, Callees& callees) {
    const std::vector<Inst*> insts = allInsts(function->body);
    Companions companions(module);
    Builder entry(module);
    entry.moveTo(function->body, function->body->first);
    entry.range = function->range;
    for (Inst*& parameter : function->parameters) {
        if (takesPointerPair(parameter)) {
            companions.pairParameter(entry, parameter);
        } else if (parameter->isDifferentiable && isPointerLike(valueTypeOf(parameter))) {
            companions.addOutput(entry, parameter);
        }
    }
    for (Inst* inst : insts) {
        if (inst->op != Op::Call) {
            companions.follow(inst);
            continue;
        }
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            if (takesPointerPair(inst->callee->parameters[i])) pairs_[{inst, i}] = companions.pairAt(inst, i);
        }
        if (!givesPointers(inst->callee) || !passesDerivatives(inst->callee, Derivation::Forward)) continue;
        addedCalls_.insert(companions.callForward(inst, needsReversing(module, inst->callee, callees)));
    }
}

Inst* PointerPairs::argument(const Inst* call, size_t index) const {
    const auto found = pairs_.find({call, index});
    return found != pairs_.end() ? found->second : call->operand(index);
}

}  // namespace slanglens::autodiff
