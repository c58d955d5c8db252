#include "ir/builder.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace slanglens::ir {
namespace {

const Type* pointee(const Inst* address, SourceRange range) {
    if (!address->type->is(TypeKind::Pointer)) {
        throw InternalError(
            fmt::format("{} of type {} is used as an address", opName(address->op), toString(address->type)), range);
    }
    return address->type->element;
}

const Type* partOf(const Type* type, bool isField, size_t index, SourceRange range) {
    if (isField ? index >= type->fields.size() : type->element == nullptr) {
        throw InternalError(fmt::format("{} has no such {}", toString(type), isField ? "field" : "element"), range);
    }
    return type->part(index);
}

}  // namespace

Inst* knownPart(Module& module, const Inst* value, size_t index) {
    const Type* type = value->type;
    if (index >= type->partCount()) return nullptr;
    const Type* partType = type->part(index);
    switch (value->op) {
    case Op::Zero: return module.zero(partType);
    case Op::Undefined: return module.undefined(partType);
    case Op::Construct:
        if (!isConstant(value) && module.dropsDerivative(type, index)) return nullptr;
        return value->operandCount() == type->partCount() ? value->operand(index) : nullptr;
    case Op::Splat:
        if (value->operand(0)->type == partType) return value->operand(0);
        return isConstant(value->operand(0)) ? module.aggregate(Op::Splat, partType, value->operands()) : nullptr;
    default: return nullptr;
    }
}

void Builder::moveTo(Region* region, Inst* before) {
    region_ = region;
    before_ = before;
}

Builder Builder::at(Region* region) const {
    Builder builder = *this;
    builder.moveTo(region);
    return builder;
}

Inst* Builder::insert(Inst* inst) {
    if (!inst->range.valid()) inst->range = range;
    region_->insert(inst, before_);
    return inst;
}

Inst* Builder::emit(Op op, const Type* type, Insts operands, int64_t immediate) {
    Inst* inst = module_->makeInst(op, type, operands);
    inst->immediate = immediate;
    return insert(inst);
}

Inst* Builder::emit(Op op, const Type* type, std::initializer_list<Inst*> operands, int64_t immediate) {
    return emit(op, type, Insts(operands.begin(), operands.size()), immediate);
}

Inst* Builder::variable(const Type* valueType, Name name) {
    Inst* inst = emit(Op::Variable, module_->pointerType(valueType), {});
    inst->name = name;
    return inst;
}

Inst* Builder::variableWith(Inst* value, Name name) {
    Inst* inst = variable(value->type, name);
    store(inst, value);
    return inst;
}

Inst* Builder::load(Inst* address) { return emit(Op::Load, pointee(address, range), {address}); }

Inst* Builder::store(Inst* address, Inst* value) { return emit(Op::Store, module_->voidType(), {address, value}); }

Inst* Builder::fieldAddress(Inst* address, size_t index) {
    const Type* type = module_->pointerType(partOf(pointee(address, range), true, index, range), address->type->space);
    return emit(Op::FieldAddress, type, {address}, static_cast<int64_t>(index));
}

Inst* Builder::elementAddress(Inst* address, Inst* index) {
    const Type* type = module_->pointerType(partOf(pointee(address, range), false, 0, range), address->type->space);
    return emit(Op::ElementAddress, type, {address, index});
}

Inst* Builder::partAddress(Inst* address, size_t index) {
    if (pointee(address, range)->is(TypeKind::Struct)) return fieldAddress(address, index);
    return elementAddress(address, module_->intConstant(static_cast<int64_t>(index)));
}

Inst* Builder::construct(const Type* type, Insts parts) {
    if (parts.size() == 1 && parts[0]->type == type) return parts[0];
    const auto isKnown = [](Inst* part) {
        return isConstant(part->resolved()) && part->resolved() == part && part->op != Op::Undefined;
    };
    if (parts.size() == type->partCount() && std::all_of(parts.begin(), parts.end(), isKnown)) {
        return module_->aggregate(Op::Construct, type, parts);
    }
    return emit(Op::Construct, type, parts);
}

Inst* Builder::construct(const Type* type, std::initializer_list<Inst*> parts) {
    return construct(type, Insts(parts.begin(), parts.size()));
}

Inst* Builder::splat(const Type* type, Inst* value) {
    value = value->resolved();
    if (value->type == type) return value;
    if (value->op == Op::Undefined) return module_->undefined(type);
    return isConstant(value) ? module_->aggregate(Op::Splat, type, {&value, 1}) : emit(Op::Splat, type, {value});
}

Inst* Builder::field(Inst* value, size_t index) {
    if (Inst* known = knownPart(*module_, value->resolved(), index)) return known;
    return emit(Op::Field, partOf(value->type, true, index, range), {value}, static_cast<int64_t>(index));
}

Inst* Builder::element(Inst* value, Inst* index) {
    if (const std::optional<int64_t> position = constantInteger(index->resolved())) {
        if (Inst* known = knownPart(*module_, value->resolved(), static_cast<size_t>(*position))) return known;
    }
    return emit(Op::Element, partOf(value->type, false, 0, range), {value, index});
}

Inst* Builder::part(Inst* value, size_t index) {
    if (value->type->is(TypeKind::Struct)) return field(value, index);
    if (value->type->is(TypeKind::Scalar)) return value;
    return element(value, module_->intConstant(static_cast<int64_t>(index)));
}

Inst* Builder::swizzle(Inst* value, std::span<const uint32_t> indices) {
    const Type* type = module_->vectorType(value->type->scalar, static_cast<uint32_t>(indices.size()));
    if (value->type->is(TypeKind::Scalar)) return splat(type, value);
    if (indices.size() == 1) return part(value, indices[0]);
    return emit(Op::Swizzle, type, {value}, packSwizzle(indices));
}

Inst* Builder::unary(Op op, Inst* value) {
    const bool isTest = op == Op::IsNan || op == Op::IsInfinite;
    if (op == Op::Any || op == Op::All)
        return value->type->is(TypeKind::Scalar) ? value : emit(op, module_->boolType(), {value});
    return emit(op, isTest ? module_->withScalar(value->type, ScalarKind::Bool) : value->type, {value});
}

Inst* Builder::binary(Op op, Inst* left, Inst* right) {
    return emit(op, isComparison(op) ? module_->withScalar(left->type, ScalarKind::Bool) : left->type, {left, right});
}

Inst* Builder::select(Inst* condition, Inst* whenTrue, Inst* whenFalse) {
    return emit(Op::Select, whenTrue->type, {condition, whenTrue, whenFalse});
}

Inst* Builder::convert(Inst* value, ScalarKind kind) {
    const Type* type = module_->withScalar(value->type, kind);
    if (type == value->type) return value;
    if (value->op == Op::Constant) return module_->constant(slanglens::convert(value->value, kind));
    return emit(Op::Convert, type, {value});
}

Inst* Builder::call(Function* callee, Insts arguments) {
    Inst* inst = emit(Op::Call, callee->result, arguments);
    inst->callee = callee;
    return inst;
}

Inst* Builder::call(Function* callee, std::initializer_list<Inst*> arguments) {
    return call(callee, Insts(arguments.begin(), arguments.size()));
}

Inst* Builder::makeIf(Inst* condition) {
    return insert(module_->makeInst(Op::If, module_->voidType(), {&condition, 1}, 2));
}

Inst* Builder::makeLoop(int64_t maxIterations) {
    Inst* loop = insert(module_->makeInst(Op::Loop, module_->voidType(), {}, 2));
    loop->immediate = maxIterations;
    return loop;
}

Inst* Builder::makeSwitch(Inst* selector, size_t caseCount) {
    return insert(module_->makeInst(Op::Switch, module_->voidType(), {&selector, 1}, caseCount));
}

Inst* Builder::makeBlock() { return insert(module_->makeInst(Op::Block, module_->voidType(), {}, 1)); }

Inst* Builder::makeBreak(Inst* target) {
    Inst* exit = emit(Op::Break, module_->voidType(), {});
    exit->target = target;
    return exit;
}

Inst* Builder::makeContinue(Inst* loop) {
    Inst* exit = emit(Op::Continue, module_->voidType(), {});
    exit->target = loop;
    return exit;
}

Inst* Builder::makeReturn(Inst* value) {
    return emit(Op::Return, module_->voidType(), Insts(&value, value != nullptr ? 1U : 0U));
}

Inst* Cloner::mapped(Inst* inst) const {
    const auto found = map_.find(inst);
    return found != map_.end() ? found->second->resolved() : inst;
}

Inst* Cloner::clone(Inst* inst, Builder& builder, bool deep) {
    Inst* copy = module_.makeInst(inst->op, inst->type, inst->operands(), inst->regions.size());
    for (size_t index = 0; index < copy->operandCount(); ++index) copy->setOperand(index, mapped(copy->operand(index)));
    copy->direction = inst->direction;
    copy->isDifferentiable = inst->isDifferentiable;
    copy->immediate = inst->immediate;
    copy->value = inst->value;
    copy->name = inst->name;
    copy->range = inst->range;
    copy->callee = inst->callee;
    copy->target = inst->target != nullptr ? mapped(inst->target) : nullptr;
    copy->assembly = inst->assembly;
    copy->annotations = inst->annotations;
    map(inst, builder.insert(copy));
    for (size_t index = 0; index < inst->regions.size(); ++index) {
        copy->regions[index]->labels = inst->regions[index]->labels;
        copy->regions[index]->isDefault = inst->regions[index]->isDefault;
        Builder inner = builder.at(copy->regions[index]);
        if (deep) cloneInto(inst->regions[index], inner);
    }
    return copy;
}

void Cloner::cloneInto(const Region* from, Builder& builder) {
    for (Inst* inst : *from) clone(inst, builder);
}

Function* Cloner::clone(const Function* function) {
    Function* copy = module_.addFunction(function->name, function->result);
    Region* body = copy->body;
    *copy = *function;
    copy->parameters.clear();
    for (Inst* parameter : function->parameters) {
        if (map_.contains(parameter)) continue;
        Inst* added = module_.addParameter(copy, parameter->name, parameter->type, parameter->direction);
        added->range = parameter->range;
        added->isDifferentiable = parameter->isDifferentiable;
        added->annotations = parameter->annotations;
        map(parameter, added);
    }
    if (function->body == nullptr) return copy;
    copy->body = body;
    Builder builder(module_, body);
    cloneInto(function->body, builder);
    return copy;
}

}  // namespace slanglens::ir
