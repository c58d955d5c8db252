#include "eval/gradient.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "interp/shapes.h"

namespace slanglens::eval {
namespace {

using namespace ir;

/// Forward mode takes a call for each, and the engine inlines them all.
constexpr size_t mostForwardInputs = 256;

/// A copy of the expression's function that ends at the call, and returns a struct of what is added.
class Form {
public:
    explicit Form(Compiled& compiled) : module_(*compiled.module), builder(module_) {
        Cloner cloner(module_);
        function_ = cloner.clone(compiled.value);
        function_->name = compiled.value->name;
        call = cloner.mapped(compiled.call);
        builder = Builder(module_, call);
    }

    /// As it is before the call.
    Inst* argument(size_t index) {
        const bool isValue = call->callee->parameters[index]->direction == Direction::In;
        return isValue ? call->operand(index) : builder.load(call->operand(index));
    }

    void add(size_t index, Inst* value) {
        const std::vector<Inst*>& all = call->callee->parameters;
        const Name name = all[index]->name;
        const auto isNamesake = [&](const Inst* other) { return other->name == name; };
        // The elements of a pack.
        const auto place = std::count_if(all.begin(), all.begin() + static_cast<ptrdiff_t>(index), isNamesake);
        const bool isAlone = std::ranges::count_if(all, isNamesake) == 1;
        add(isAlone ? name : Name(fmt::format("{}[{}]", name, place)), value);
    }

    void add(Name name, Inst* value) {
        fields_.push_back({.name = name, .type = value->type});
        values_.push_back(value);
    }

    Function* finish() {
        Type* result = module_.makeStruct(Name("Parameters"));
        result->fields = fields_;
        function_->result = result;
        Inst* none = module_.zero(result);
        for (Inst* inst : allInsts(function_->body)) {
            if (inst->op == Op::Return) module_.setOperands(inst, {&none, 1});
        }
        Region* region = call->parent;
        const Inst* last = builder.makeReturn(values_.empty() ? none : builder.construct(result, values_));
        while (region->last != last) region->last->remove();
        if (!function_->body->endsInExit()) builder.at(function_->body).makeReturn(none);
        module_.roots.push_back(function_);
        return function_;
    }

private:
    Module& module_;
    Function* function_;
    std::vector<Field> fields_;
    std::vector<Inst*> values_;

public:
    Builder builder;
    Inst* call;
};

size_t countOfParts(const Type* type) {
    return type->is(TypeKind::Struct) ? type->fields.size() : interp::lengthOf(type);
}

/// A differential whose floats are what `number` gives, in their order.
Inst* build(Builder& builder, const Type* type, const std::function<Inst*(const Type*)>& number) {
    Module& module = builder.module();
    if (type->is(TypeKind::Scalar)) return type->hasFloats() ? number(type) : module.number(type, 1);
    if (!type->isNumeric() && !autodiff::isAggregate(type) && !type->is(OpaqueKind::CoopVec)) return module.zero(type);
    std::vector<Inst*> parts;
    while (parts.size() < countOfParts(type)) parts.push_back(build(builder, type->part(parts.size()), number));
    return parts.empty() ? module.zero(type) : builder.construct(type, parts);
}

Inst* onesOf(Builder& builder, const Type* type) {
    return build(builder, type, [&](const Type* scalar) { return builder.module().number(scalar, 1); });
}

Inst* addFloats(Builder& builder, Inst* sum, Inst* value) {
    const Type* type = value->type;
    if (type->is(TypeKind::Scalar))
        return type->hasFloats() ? builder.add(sum, builder.convert(value, sum->type->scalar)) : sum;
    const bool hasParts = type->isNumeric() || autodiff::isAggregate(type) || type->is(OpaqueKind::CoopVec);
    for (size_t index = 0; hasParts && index < countOfParts(type); ++index)
        sum = addFloats(builder, sum, builder.part(value, index));
    return sum;
}

bool isPaired(Module& module, const Inst* parameter) {
    return parameter->isDifferentiable && module.differentialOf(autodiff::valueTypeOf(parameter)) != nullptr;
}

void addGradient(Form& form, size_t index, Inst* gradient) {
    // The differential of an interface value has a field for each type that it may hold.
    const bool isWrapped = autodiff::valueTypeOf(form.call->callee->parameters[index])->is(KnownType::InterfaceValue) &&
                           gradient->type->fields.size() == 1;
    form.add(index, isWrapped ? form.builder.field(gradient, 0) : gradient);
}

void sweepBackward(Module& module, Form& form) {
    Builder& builder = form.builder;
    Function* primal = form.call->callee;
    Function* backward = module.derivative(primal, Derivation::Backward);
    std::vector<Inst*> arguments;
    std::vector<std::pair<size_t, Inst*>> pairs;
    for (size_t index = 0; index < primal->parameters.size(); ++index) {
        const Inst* parameter = primal->parameters[index];
        const Direction direction = parameter->direction;
        const Type* type = autodiff::valueTypeOf(parameter);
        if (!isPaired(module, parameter)) {
            if (direction == Direction::Out) continue;
            arguments.push_back(direction == Direction::Ref ? form.call->operand(index) : form.argument(index));
            continue;
        }
        const Type* differential = module.differentialOf(type);
        if (direction == Direction::Out) {
            arguments.push_back(onesOf(builder, differential));
            continue;
        }
        Inst* adjoint =
            direction == Direction::InOut ? onesOf(builder, differential) : autodiff::zeroOf(builder, differential);
        arguments.push_back(
            builder.variableWith(builder.construct(module.pairOf(type), {form.argument(index), adjoint})));
        pairs.emplace_back(index, arguments.back());
    }
    if (arguments.size() < backward->parameters.size())
        arguments.push_back(onesOf(builder, backward->parameters.back()->type));
    builder.call(backward, arguments);
    for (const auto& [index, pair] : pairs) addGradient(form, index, builder.load(builder.fieldAddress(pair, 1)));
}

/// The slope of the sum of the results, when one parameter has this tangent.
Inst* slopeAlong(Module& module, Form& form, size_t moved, Inst* tangent, const Type* scalar) {
    Builder& builder = form.builder;
    Function* primal = form.call->callee;
    std::vector<Inst*> arguments;
    std::vector<Inst*> outputs;
    for (size_t index = 0; index < primal->parameters.size(); ++index) {
        const Inst* parameter = primal->parameters[index];
        const Type* type = autodiff::valueTypeOf(parameter);
        Inst* value = form.argument(index);
        if (isPaired(module, parameter)) {
            Inst* own = index == moved ? tangent : autodiff::zeroOf(builder, module.differentialOf(type));
            value = builder.construct(module.pairOf(type), {value, own});
        }
        const bool isShared = parameter->direction == Direction::Ref && !isPaired(module, parameter);
        arguments.push_back(parameter->direction == Direction::In ? value
                            : isShared                            ? form.call->operand(index)
                                                                  : builder.variableWith(value));
        if (parameter->direction != Direction::In && isPaired(module, parameter)) outputs.push_back(arguments.back());
    }
    Function* forward = module.derivative(primal, Derivation::Forward);
    Inst* result = builder.call(forward, arguments);
    Inst* sum = module.zero(scalar);
    if (forward->isResultDifferentiable) sum = addFloats(builder, sum, builder.field(result, 1));
    for (Inst* output : outputs) sum = addFloats(builder, sum, builder.load(builder.fieldAddress(output, 1)));
    return sum;
}

void sweepForward(Module& module, Form& form) {
    for (size_t index = 0; index < form.call->callee->parameters.size(); ++index) {
        const Inst* parameter = form.call->callee->parameters[index];
        if (!isPaired(module, parameter) || parameter->direction == Direction::Out) continue;
        const Type* differential = module.differentialOf(autodiff::valueTypeOf(parameter));
        size_t moved = 0;
        addGradient(form, index, build(form.builder, differential, [&](const Type* scalar) {
                        size_t at = 0;
                        Inst* tangent = build(form.builder, differential, [&](const Type* each) {
                            return module.number(each, at++ == moved ? 1 : 0);
                        });
                        ++moved;
                        return slopeAlong(module, form, index, tangent, scalar);
                    }));
    }
}

}  // namespace

std::string addGradientForm(Compiled& compiled) {
    Module& module = *compiled.module;
    size_t inputs = 0;
    for (const Inst* parameter : compiled.call->callee->parameters) {
        if (!isPaired(module, parameter)) continue;
        const Type* type = autodiff::valueTypeOf(parameter);
        if (autodiff::isPointerLike(type))
            return fmt::format("'{}' is a differentiable pointer, so write the call of 'bwd_diff'", parameter->name);
        inputs += interp::Shapes(false).leafCount(module.differentialOf(type));
    }
    if (compiled.mode == Derivation::Forward && inputs > mostForwardInputs)
        return fmt::format("it has only a forward derivative, and more than {} inputs", mostForwardInputs);
    Form form(compiled);
    (compiled.mode == Derivation::Backward ? sweepBackward : sweepForward)(module, form);
    compiled.gradient = form.finish();
    return {};
}

Function* addArgumentsForm(Compiled& compiled) {
    Form form(compiled);
    for (size_t index = 0; index < form.call->operandCount(); ++index) {
        if (form.call->callee->parameters[index]->direction != Direction::Out) form.add(index, form.argument(index));
    }
    form.add(Name("isReached"), compiled.module->boolConstant(true));
    return form.finish();
}

}  // namespace slanglens::eval
