#include "gradcheck/wrappers.h"

#include <string>
#include <vector>

#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "ir/builder.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

bool holdsPointer(const Type* type) {
    if (type->is(TypeKind::Array)) return holdsPointer(type->element);
    for (const Field& field : type->fields) {
        if (holdsPointer(field.type)) return true;
    }
    return type->is(TypeKind::Pointer);
}

void bindPointers(Builder& builder, Function* wrapper, Inst* address, const std::string& name, const Type* owner) {
    Module& module = builder.module();
    const Type* type = address->type->element;
    if (!holdsPointer(type)) return;
    if (type->is(TypeKind::Pointer)) {
        const Type* buffer =
            module.opaqueType(OpaqueKind::RWStructuredBuffer, boundElementOf(module, type, owner), {0});
        builder.store(address, builder.emit(Op::BufferElement, type,
                                            {module.addParameter(wrapper, Name(name), buffer), module.intConstant(0)}));
        return;
    }
    for (uint32_t i = 0; i < type->partCount(); ++i) {
        bindPointers(builder, wrapper, builder.partAddress(address, i),
                     type->is(TypeKind::Struct) ? fmt::format("{}.{}", name, type->fields[i].name)
                                                : fmt::format("{}[{}]", name, i),
                     type);
    }
}

/// The interpreter refuses to read memory as another type, but this memory is only ever the buffers bound here, which
/// hold one number an element. So raw bytes, and floats of another width, may stand for what the cast asks for.
void removeCasts(Module& module, Function* root) {
    const auto pointsToBytes = [&](const Inst* value) {
        return value->type->element == module.scalarType(ScalarKind::UInt8);
    };
    const auto pointsToFloat = [](const Inst* value) {
        return value->type->element->is(TypeKind::Scalar) && value->type->element->hasFloats();
    };
    for (const Function* function : reachableFunctions({&root, 1})) {
        for (Inst* inst : function->body != nullptr ? allInsts(function->body) : std::vector<Inst*>()) {
            if (inst->op != Op::Convert || !inst->type->is(TypeKind::Pointer) ||
                !inst->operand(0)->type->is(TypeKind::Pointer))
                continue;
            const bool changesWidth = pointsToFloat(inst) && pointsToFloat(inst->operand(0));
            if (!changesWidth && !pointsToBytes(inst) && !pointsToBytes(inst->operand(0))) continue;
            inst->replaceWith(
                Builder(module, inst).emit(Op::Offset, inst->type, {inst->operand(0), module.intConstant(0)}));
        }
    }
}

/// With an empty body.
Function* addFunctionLike(Module& module, const Function* function) {
    Function* wrapper = module.addFunction(function->name, function->result);
    wrapper->range = function->range;
    for (const Inst* parameter : function->parameters)
        module.addParameter(wrapper, parameter->name, parameter->type, parameter->direction);
    return wrapper;
}

}  // namespace

const Type* boundElementOf(Module& module, const Type* type, const Type* owner) {
    const bool isUntyped = type->element == module.scalarType(ScalarKind::UInt8) || type->element->is(TypeKind::Void);
    if (!isUntyped) return type->element;
    // The interpreter addresses scalars, so a step of one byte is a step of one of these.
    const Type* held = owner != nullptr ? owner->tensorElement : nullptr;
    const bool holdsIntegers = held != nullptr && held->isNumeric() && isInteger(held->scalar);
    return holdsIntegers ? module.intType() : module.floatType();
}

Function* withPrimalFirst(Module& module, Function* primal, Function* backward) {
    Function* wrapper = addFunctionLike(module, backward);
    Builder builder(module, wrapper->body);
    std::vector<Inst*> arguments;
    auto next = wrapper->parameters.begin();
    for (const Inst* parameter : primal->parameters) {
        if (parameter->direction == Direction::Out) {
            arguments.push_back(builder.variable(parameter->type->element));
            if (takesAdjoint(parameter)) ++next;
            continue;
        }
        Inst* given = *next++;
        Inst* value = given->direction == Direction::In ? given : builder.load(given);
        if (parameter->isDifferentiable) value = builder.field(value, 0);
        arguments.push_back(parameter->direction == Direction::In ? value : builder.variableWith(value));
    }
    builder.call(primal, arguments);
    builder.call(backward, wrapper->parameters);
    return wrapper;
}

bool takesAdjoint(const Inst* output) {
    return output->isDifferentiable && !autodiff::isPointerLike(output->type->element);
}

Function* withPointersBound(Module& module, Function* function) {
    if (function == nullptr) return nullptr;
    removeCasts(module, function);
    Function* wrapper = addFunctionLike(module, function);
    std::vector<Inst*> arguments = wrapper->parameters;
    Builder builder(module, wrapper->body);
    for (Inst*& argument : arguments) {
        if (!holdsPointer(autodiff::valueTypeOf(argument))) continue;
        const bool isByValue = argument->direction == Direction::In;
        Inst* place = isByValue ? builder.variableWith(argument) : argument;
        bindPointers(builder, wrapper, place, argument->name.str(), nullptr);
        if (isByValue) argument = builder.load(place);
    }
    Inst* call = builder.call(function, arguments);
    if (!function->result->is(TypeKind::Void)) builder.makeReturn(call);
    return wrapper;
}

}  // namespace slanglens::gradcheck
