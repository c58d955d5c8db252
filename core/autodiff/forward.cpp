#include "autodiff/forward.h"

#include "autodiff/activity.h"
#include "autodiff/differentials.h"
#include "autodiff/probes.h"
#include "autodiff/rules.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr size_t primalField = 0;
constexpr size_t tangentField = 1;

class Linearizer {
public:
    Linearizer(Generator& generator, Function* source, Function* derivative)
        : generator_(generator),
          module_(generator.module),
          source_(source),
          derivative_(derivative),
          activity_(module_, source, Derivation::Forward, std::vector<bool>(source->parameters.size(), true),
                    generator.callees),
          primals_(module_) {}

    void run() {
        Region* body = module_.makeRegion();
        Builder builder(module_, body);
        builder.range = source_->range;
        for (size_t i = 0; i < source_->parameters.size(); ++i) {
            bind(builder, source_->parameters[i], derivative_->parameters[i]);
        }
        linearize(builder, source_->body);
        derivative_->body = body;
    }

private:
    void bind(Builder& builder, Inst* parameter, Inst* given) {
        if (valueTypeOf(given) == valueTypeOf(parameter)) {
            primals_.map(parameter, given);
            if (activity_.isPaired(parameter)) {
                Inst* zero = zeroOf(builder, module_.differentialOf(valueTypeOf(parameter)));
                tangents_[parameter] = isLocalRoot(parameter) ? builder.variableWith(zero) : zero;
            }
        } else if (parameter->direction == Direction::In) {
            primals_.map(parameter, builder.field(given, primalField));
            tangents_[parameter] = named(builder.field(given, tangentField), derivativeName(parameter->name));
        } else {
            primals_.map(parameter, builder.fieldAddress(given, primalField));
            Inst* tangent = builder.fieldAddress(given, tangentField);
            tangents_[parameter] = tangent;
            if (parameter->direction == Direction::Out) builder.store(tangent, zeroOf(builder, tangent->type->element));
        }
    }

    /// Null for zero.
    Inst* tangentOf(Inst* value) const {
        const auto known = tangents_.find(value);
        return known != tangents_.end() ? known->second : nullptr;
    }

    Inst* tangentOrZero(Builder& builder, Inst* value, const Type* differential) const {
        Inst* tangent = tangentOf(value);
        return tangent != nullptr ? tangent : zeroOf(builder, differential);
    }

    Inst* tangentAddress(Builder& builder, Inst* address) {
        return shadowAddress(builder, address, tangentOf(rootOf(address)),
                             [&](Inst* index) { return primals_.mapped(index); });
    }

    void linearize(Builder& builder, const Region* region) {
        for (Inst* inst : *region) {
            builder.range = inst->range;
            if (inst->op == Op::Call) {
                linearizeCall(builder, inst);
            } else if (inst->op == Op::Return && derivative_->result != source_->result) {
                builder.makeReturn(pairOf(builder, derivative_->result, inst->operand(0)));
            } else {
                Inst* copy = primals_.clone(inst, builder, false);
                for (size_t i = 0; i < inst->regions.size(); ++i) {
                    Builder inner = builder.at(copy->regions[i]);
                    linearize(inner, inst->regions[i]);
                }
                addTangent(builder, inst, copy);
            }
        }
    }

    Inst* pairOf(Builder& builder, const Type* pair, Inst* value) {
        return builder.construct(pair,
                                 {primals_.mapped(value), tangentOrZero(builder, value, pair->part(tangentField))});
    }

    void addTangent(Builder& builder, Inst* inst, Inst* copy) {
        if (inst->op == Op::Store) {
            if (!activity_.isActiveAddress(inst->operand(0))) return;
            Inst* address = tangentAddress(builder, inst->operand(0));
            builder.store(address, tangentOrZero(builder, inst->operand(1), address->type->element));
            return;
        }
        if ((inst->op == Op::Describe || inst->op == Op::Assigned) && activity_.isActiveAddress(inst->operand(0)))
            return showDerivative(builder, inst, tangentAddress(builder, inst->operand(0)));
        if (!activity_.isActive(inst)) return;
        const Type* differential = module_.differentialOf(valueTypeOf(inst));
        Inst* tangent = inst->op == Op::Variable ? builder.variableWith(zeroOf(builder, differential))
                                                 : tangentOfValue(builder, inst, copy, differential);
        if (tangent != nullptr) tangents_[inst] = named(tangent, derivativeName(inst->name));
    }

    Inst* tangentOfValue(Builder& builder, Inst* inst, Inst* copy, const Type* differential) {
        if (inst->op == Op::Load) return builder.load(tangentAddress(builder, inst->operand(0)));
        if (inst->op == Op::Construct) return tangentOfConstruct(builder, inst, differential);
        if (inst->op == Op::Select) {
            Inst* whenTrue = tangentOrZero(builder, inst->operand(1), differential);
            Inst* whenFalse = tangentOrZero(builder, inst->operand(2), differential);
            return builder.select(copy->operand(0), whenTrue, whenFalse);
        }
        if (hasPrimitiveRule(inst->op)) {
            Primitive primitive{inst, {copy->operands().begin(), copy->operands().end()}, copy};
            primitive.rules = generator_.rules;
            primitive.isLastActive = tangentOf(inst->operands().back()) != nullptr;
            Inst* sum = nullptr;
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                Inst* tangent = tangentOf(inst->operand(i));
                if (tangent != nullptr) sum = sumOf(builder, sum, pushForward(builder, primitive, i, tangent));
            }
            if (sum != nullptr && activity_.isNeeded(inst)) {
                std::vector<Inst*> inputs = primitive.operands;
                for (Inst* operand : inst->operands()) inputs.push_back(tangentOf(operand));
                checkFinite(builder, sum, inputs);
            }
            return sum;
        }
        Inst* whole = tangentOf(inst->operand(0));
        if (whole == nullptr) return nullptr;
        switch (inst->op) {
        case Op::Field: return builder.field(whole, inst->operand(0)->type->fields[inst->immediate].derivative);
        case Op::Element: return builder.element(whole, primals_.mapped(inst->operand(1)));
        default: return builder.emit(inst->op, differential, {whole}, inst->immediate);  // Splat and Swizzle
        }
    }

    Inst* tangentOfConstruct(Builder& builder, Inst* inst, const Type* differential) {
        std::vector<Inst*> parts;
        if (inst->type->is(TypeKind::Struct)) {
            parts.resize(differential->fields.size());
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                const int field = inst->type->fields[i].derivative;
                if (field >= 0) parts[field] = tangentOf(inst->operand(i));
            }
        } else {
            for (Inst* operand : inst->operands()) {
                parts.push_back(tangentOrZero(builder, operand, module_.differentialOf(operand->type)));
            }
        }
        return constructDifferential(builder, differential, parts);
    }

    void linearizeCall(Builder& builder, Inst* call) {
        const bool isActive = activity_.isActiveCall(call);
        if (isActive) {
            callDerivative(builder, call);
        } else {
            primals_.clone(call, builder);
        }
        for (size_t i = 0; i < call->operandCount(); ++i) {
            if (isActive && call->callee->parameters[i]->isDifferentiable) continue;
            if (!Callees::overwritesArgument(call, i) || !activity_.isActiveAddress(call->operand(i))) continue;
            Inst* address = tangentAddress(builder, call->operand(i));
            builder.store(address, zeroOf(builder, address->type->element));
        }
    }

    void callDerivative(Builder& builder, Inst* call) {
        Function* derivative = module_.derivative(call->callee, Derivation::Forward);
        std::vector<Inst*> arguments;
        arguments.reserve(call->operandCount());
        for (size_t i = 0; i < call->operandCount(); ++i) {
            arguments.push_back(argumentFor(builder, call->operand(i), call->callee->parameters[i],
                                            valueTypeOf(derivative->parameters[i])));
        }
        Inst* result = builder.call(derivative, arguments);
        for (size_t i = 0; i < call->operandCount(); ++i) {
            if (!call->callee->parameters[i]->isDifferentiable || !generator_.callees.writesArgument(call, i)) continue;
            Inst* address = call->operand(i);
            builder.store(primals_.mapped(address), builder.load(builder.fieldAddress(arguments[i], primalField)));
            if (!activity_.isActiveAddress(address)) continue;
            Inst* tangent = builder.load(builder.fieldAddress(arguments[i], tangentField));
            builder.store(tangentAddress(builder, address), tangent);
        }
        if (derivative->result == call->type) {
            primals_.map(call, result);
            return;
        }
        primals_.map(call, named(builder.field(result, primalField), call->name));
        tangents_[call] = named(builder.field(result, tangentField), derivativeName(call->name));
    }

    Inst* argumentFor(Builder& builder, Inst* argument, const Inst* parameter, const Type* pair) {
        if (!parameter->isDifferentiable) return primals_.mapped(argument);
        if (parameter->direction == Direction::In) return pairOf(builder, pair, argument);
        const Name name = suffixed(parameter->name, "Pair");
        if (parameter->direction == Direction::Out) return builder.variable(pair, name);
        Inst* primal = builder.load(primals_.mapped(argument));
        Inst* tangent = activity_.isActiveAddress(argument) ? builder.load(tangentAddress(builder, argument))
                                                            : zeroOf(builder, pair->part(tangentField));
        return builder.variableWith(builder.construct(pair, {primal, tangent}), name);
    }

    Generator& generator_;
    Module& module_;
    Function* source_;
    Function* derivative_;
    Activity activity_;
    Cloner primals_;
    /// For a Variable or a parameter that is not `In`, an address.
    HashMap<Inst*, Inst*> tangents_;
};

/// A function that only calls `primal`, for a derivative that is zero.
Function* detachedWrapper(Module& module, Function* primal) {
    Function* wrapper = module.addFunction(primal->name, primal->result);
    wrapper->range = primal->range;
    for (const Inst* parameter : primal->parameters) {
        module.addParameter(wrapper, parameter->name, parameter->type, parameter->direction)->isDifferentiable =
            parameter->isDifferentiable;
    }
    Builder builder(module, wrapper->body);
    builder.range = primal->range;
    Inst* call = builder.call(primal, wrapper->parameters);
    if (!primal->result->is(TypeKind::Void)) builder.makeReturn(call);
    return wrapper;
}

}  // namespace

void defineForward(Generator& generator, Function* derivative, Function* primal) {
    Function* source = passesDerivatives(primal, Derivation::Forward) ? generator.prepared(primal)
                                                                      : detachedWrapper(generator.module, primal);
    Linearizer(generator, source, derivative).run();
    opt::removeDeadCode(derivative, generator.effects);
}

}  // namespace slanglens::autodiff
