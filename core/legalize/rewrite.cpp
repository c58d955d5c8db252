// Helpers that several passes use.
#include "legalize/rewrite.h"

#include <algorithm>

namespace slanglens::legalize {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

std::vector<ir::Function*> definedFunctions(const ir::Module& module) {
    std::vector<ir::Function*> functions = ir::reachableFunctions(module.roots);
    std::erase_if(functions, [](const ir::Function* function) { return function->body == nullptr; });
    return functions;
}

void rewriteInsts(ir::Module& module, const std::function<Inst*(ir::Builder&, Inst*)>& rewrite) {
    for (const ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            ir::Builder builder(module, inst);
            if (Inst* replacement = rewrite(builder, inst)) inst->replaceWith(replacement);
        }
    }
}

bool holds(const Type* type, const TypePredicate& picks) {
    if (picks(type)) return true;
    if (type->is(TypeKind::Array)) return holds(type->element, picks);
    return std::any_of(type->fields.begin(), type->fields.end(),
                       [&](const ir::Field& field) { return holds(field.type, picks); });
}

ir::Builder atStartOf(ir::Module& module, ir::Function* function) {
    ir::Builder builder(module);
    builder.moveTo(function->body, function->body->first);
    builder.range = function->range;
    return builder;
}

ir::Builder after(ir::Module& module, Inst* inst) {
    ir::Builder builder(module);
    builder.moveTo(inst->parent, inst->next);
    builder.range = inst->range;
    return builder;
}

void countUpTo(ir::Builder& builder, Inst* first, uint32_t end, int64_t step,
               const std::function<void(ir::Builder&, Inst*)>& body) {
    const auto number = [&](int64_t value) {
        return builder.module().constant(Scalar::ofInteger(first->type->scalar, value));
    };
    Inst* counter = builder.variableWith(first, Name("i"));
    Inst* loop = builder.makeLoop(end);
    ir::Builder inner = builder.at(loop->regions[0]);
    Inst* index = inner.load(counter);
    inner.at(inner.makeIf(inner.binary(Op::Less, index, number(end)))->regions[1]).makeBreak(loop);
    body(inner, index);
    ir::Builder next = builder.at(loop->regions[1]);
    next.store(counter, next.add(next.load(counter), number(step)));
}

const Type* valueTypeOf(const Inst* parameter) {
    return parameter->direction == ir::Direction::In ? parameter->type : parameter->type->element;
}

void removeParameters(ir::Function* function, const InstPredicate& picks) {
    std::erase_if(function->parameters, picks);
    int64_t index = 0;
    for (Inst* parameter : function->parameters) parameter->immediate = index++;
}

void copyAnnotations(ir::Module& module, Inst* to, const ir::Annotations* annotations) {
    if (annotations == nullptr) return;
    for (const ir::Annotation& annotation : *annotations) module.annotate(to, annotation);
}

bool isAddressStep(const Inst* inst) {
    switch (inst->op) {
    case Op::FieldAddress:
    case Op::ElementAddress:
    case Op::BufferElement:
    case Op::BufferContents:
    case Op::BufferCounter:
    case Op::ByteAddress:
    case Op::TexelAddress: return true;
    default: return false;
    }
}

void propagateAddressSpaces(ir::Module& module, ir::Function* function) {
    for (Inst* inst : ir::allInsts(function->body)) {
        if (inst->op != Op::FieldAddress && inst->op != Op::ElementAddress && inst->op != Op::Offset) continue;
        inst->type = module.pointerType(inst->type->element, inst->operand(0)->type->space);
    }
}

// A struct can point to itself, so whether it changes is a question of what it reaches.
bool TypeMap::changes(const Type* type, HashSet<const Type*>& seen) {
    if (const auto known = types_.find(type); known != types_.end()) return known->second != type;
    if (!seen.insert(type).second) return false;
    if (const Type* other = substitute_(type)) return other != type;
    if (type->isNumeric()) return false;
    if (type->element != nullptr) return changes(type->element, seen);
    return std::any_of(type->fields.begin(), type->fields.end(), [&](const ir::Field& field) {
        return (dropsField_ && dropsField_(field.type)) || changes(field.type, seen);
    });
}

const Type* TypeMap::operator()(const Type* type) {
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    HashSet<const Type*> seen;
    const Type* mapped = changes(type, seen) ? rebuild(type) : type;
    return types_[type] = mapped;
}

const Type* TypeMap::rebuild(const Type* type) {
    if (const Type* other = substitute_(type)) return (*this)(other);
    switch (type->kind) {
    case TypeKind::Array: return module_.arrayType((*this)(type->element), type->count, type->length);
    case TypeKind::Pointer: return module_.pointerType((*this)(type->element), type->space);
    case TypeKind::Opaque:
        return module_.opaqueType(type->opaque, (*this)(type->element), type->arguments, type->name, type->known);
    default: break;
    }
    Type* copy = module_.makeStruct(type->name);
    types_[type] = copy;
    types_[copy] = copy;
    copy->range = type->range;
    copy->annotations = type->annotations;
    copy->known = type->known;
    copy->tensorElement = type->tensorElement;
    for (ir::Field field : type->fields) {
        if (dropsField_ && dropsField_(field.type)) continue;
        field.type = (*this)(field.type);
        copy->fields.push_back(std::move(field));
    }
    return copy;
}

Inst* TypeMap::constant(Inst* value) {
    const Type* type = (*this)(value->type);
    if (type == value->type) return value;
    if (value->op == Op::Zero) return module_.zero(type);
    if (value->op == Op::Undefined) return module_.undefined(type);
    std::vector<Inst*> parts;
    for (Inst* part : value->operands()) {
        if (!dropsField_ || !dropsField_(part->type)) parts.push_back(constant(part));
    }
    // A matrix is filled with a scalar, but the array that it becomes with a row.
    if (value->op == Op::Splat && !parts.empty() && type->is(TypeKind::Array) && parts[0]->type != type->element) {
        parts[0] = module_.aggregate(Op::Splat, type->element, parts);
    }
    return parts.empty() ? module_.zero(type) : module_.aggregate(value->op, type, parts);
}

void TypeMap::applyTo(Inst* inst, const InstPredicate& keeps) {
    for (size_t index = 0; index < inst->operandCount(); ++index) {
        if (ir::isConstant(inst->operand(index))) inst->setOperand(index, constant(inst->operand(index)));
    }
    if (keeps && keeps(inst)) return;
    inst->type = (*this)(inst->type);
}

void TypeMap::applyToModule(const InstPredicate& keeps) {
    for (Inst* global : module_.globals) applyTo(global, keeps);
    for (ir::Function* function : ir::reachableFunctions(module_.roots)) {
        function->result = (*this)(function->result);
        for (Inst* parameter : function->parameters) applyTo(parameter, keeps);
        if (function->body == nullptr) continue;
        for (Inst* inst : ir::allInsts(function->body)) applyTo(inst, keeps);
    }
}

}  // namespace slanglens::legalize
