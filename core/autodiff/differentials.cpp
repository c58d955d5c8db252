#include "autodiff/differentials.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/letters.h"
#include "ir/tentative_names.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// Larger arrays are added by a loop.
constexpr uint64_t unrolledBytes = 64;

bool hasWrittenZero(const Type* type) {
    if (type->is(TypeKind::Array)) return hasWrittenZero(type->element);
    return type->writtenZero != nullptr || std::any_of(type->fields.begin(), type->fields.end(),
                                                       [](const Field& field) { return hasWrittenZero(field.type); });
}

bool hasNumbersToAdd(const Type* type) {
    if (type->is(TypeKind::Array)) return hasNumbersToAdd(type->element);
    return type->hasFloats() || type->writtenAdd != nullptr ||
           std::any_of(type->fields.begin(), type->fields.end(),
                       [](const Field& field) { return hasNumbersToAdd(field.type); });
}

void addElementsInto(Builder& builder, Inst* address, Inst* value) {
    Module& module = builder.module();
    const uint32_t count = value->type->count;
    Inst* source = builder.variableWith(value, value->name);
    Inst* counter = builder.variableWith(module.intConstant(0), Name("i"));
    Inst* loop = builder.makeLoop(count);
    Builder body = builder.at(loop->regions[0]);
    Inst* index = body.load(counter);
    Inst* test = body.makeIf(body.binary(Op::Less, index, module.intConstant(count)));
    body.at(test->regions[1]).makeBreak(loop);
    Inst* part = body.load(body.elementAddress(source, index));
    addInto(body, body.elementAddress(address, index), part);
    Builder step = builder.at(loop->regions[1]);
    step.store(counter, step.add(step.load(counter), module.intConstant(1)));
}

}  // namespace

bool isPointerLike(const Type* type) {
    return type->is(TypeKind::Array) ? isPointerLike(type->element) : type->isDifferentiablePointer;
}

bool givesPointers(const Function* function) {
    return (function->isResultDifferentiable && isPointerLike(function->result)) ||
           std::ranges::any_of(function->parameters, [](const Inst* parameter) {
               return parameter->isDifferentiable && parameter->direction != Direction::In &&
                      isPointerLike(valueTypeOf(parameter));
           });
}

bool isAggregate(const Type* type) { return type->is(TypeKind::Struct) || type->is(TypeKind::Array); }

bool holdsArray(const Type* type) {
    return type->is(TypeKind::Array) || std::any_of(type->fields.begin(), type->fields.end(),
                                                    [](const Field& field) { return holdsArray(field.type); });
}

uint64_t byteSize(const Type* type) {
    switch (type->kind) {
    case TypeKind::Void: return 0;
    case TypeKind::Scalar: return bitWidth(type->scalar) / 8;
    case TypeKind::Vector:
    case TypeKind::Matrix:
    case TypeKind::Array: return type->count * byteSize(type->element);
    case TypeKind::Struct: {
        uint64_t size = 0;
        for (const Field& field : type->fields) size += byteSize(field.type);
        return size;
    }
    default: return sizeof(uint64_t);
    }
}

bool isLocalRoot(const Inst* inst) {
    if (inst->op == Op::Variable) return true;
    if (inst->op != Op::Parameter || inst->direction == Direction::In) return false;
    return inst->direction != Direction::Ref || inst->type->space == AddressSpace::Function;
}

const Type* valueTypeOf(const Inst* inst) {
    const bool isPlace = inst->op == Op::Variable || (inst->op == Op::Parameter && inst->direction != Direction::In);
    return isPlace ? inst->type->element : inst->type;
}

bool isAddressStep(const Inst* inst) { return inst->op == Op::FieldAddress || inst->op == Op::ElementAddress; }

bool hasDifferentialPath(Module& module, Inst* address) {
    for (; isAddressStep(address); address = address->operand(0)) {
        const Type* whole = address->operand(0)->type->element;
        if (address->op == Op::FieldAddress && whole->fields[address->immediate].derivative < 0) return false;
    }
    return isLocalRoot(address) && module.differentialOf(address->type->element) != nullptr;
}

Inst* shadowAddress(Builder& builder, Inst* address, Inst* shadowRoot, const std::function<Inst*(Inst*)>& index) {
    if (!isAddressStep(address)) return shadowRoot;
    Inst* whole = shadowAddress(builder, address->operand(0), shadowRoot, index);
    if (address->op == Op::ElementAddress) return builder.elementAddress(whole, index(address->operand(1)));
    return builder.fieldAddress(whole, address->operand(0)->type->element->fields[address->immediate].derivative);
}

Inst* zeroOf(Builder& builder, const Type* type) {
    if (!hasWrittenZero(type)) return builder.module().zero(type);
    if (type->writtenZero != nullptr) return builder.call(type->writtenZero, Insts{});
    if (type->is(TypeKind::Array)) return builder.splat(type, zeroOf(builder, type->element));
    std::vector<Inst*> parts;
    parts.reserve(type->fields.size());
    for (const Field& field : type->fields) parts.push_back(zeroOf(builder, field.type));
    return builder.construct(type, parts);
}

Inst* constructDifferential(Builder& builder, const Type* type, std::vector<Inst*> parts) {
    Inst* zero = nullptr;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (parts[i] != nullptr) continue;
        if (zero == nullptr && type->writtenZero != nullptr) zero = zeroOf(builder, type);
        parts[i] = zero != nullptr ? builder.field(zero, i) : zeroOf(builder, type->part(i));
    }
    return builder.construct(type, parts);
}

Inst* sumOf(Builder& builder, Inst* left, Inst* right) {
    if (left == nullptr || right == nullptr) return left != nullptr ? left : right;
    const Type* type = left->type;
    if (!hasNumbersToAdd(type)) return left;
    if (type->isNumeric())
        return right->op == Op::Negate ? builder.subtract(left, right->operand(0)) : builder.add(left, right);
    if (type->writtenAdd != nullptr) return builder.call(type->writtenAdd, {left, right});
    if (type->is(TypeKind::Array) && byteSize(type) > unrolledBytes) {
        Inst* sum = builder.variableWith(left, left->name);
        addElementsInto(builder, sum, right);
        return builder.load(sum);
    }
    std::vector<Inst*> parts;
    parts.reserve(type->partCount());
    for (uint32_t i = 0; i < type->partCount(); ++i) {
        Inst* part = builder.part(left, i);
        parts.push_back(sumOf(builder, part, builder.part(right, i)));
    }
    return builder.construct(type, parts);
}

void addInto(Builder& builder, Inst* address, Inst* value) {
    const Type* type = value->type;
    if (value->op == Op::Zero || !hasNumbersToAdd(type)) return;
    if (type->isNumeric() || type->writtenAdd != nullptr) {
        builder.store(address, sumOf(builder, builder.load(address), value));
    } else if (type->is(TypeKind::Array) && byteSize(type) > unrolledBytes) {
        addElementsInto(builder, address, value);
    } else {
        for (uint32_t i = 0; i < type->partCount(); ++i) {
            Inst* part = builder.part(value, i);
            addInto(builder, builder.partAddress(address, i), part);
        }
    }
}

Name derivativeName(Name name) {
    if (name.empty()) return name;
    // Longer names read better with a capital: `dx`, `dt2`, but `dColor`.
    return Name("d" + (name.text().size() > 2 ? capitalized(name.str()) : name.str()));
}

Name sourceName(const Inst* value) {
    if (!value->name.empty() && !hasTemplate(value->op)) return value->name;
    if (value->op == Op::Field) return value->operand(0)->type->fields[value->immediate].name;
    if (value->op == Op::FieldAddress) return value->operand(0)->type->element->fields[value->immediate].name;
    const bool isRead = value->op == Op::Load || value->op == Op::ElementAddress || value->op == Op::Element ||
                        value->op == Op::Swizzle || value->op == Op::Detach;
    return isRead ? sourceName(value->operand(0)) : Name();
}

Name suffixed(Name name, std::string_view suffix) { return Name(name.str() + std::string(suffix)); }

Inst* named(Inst* value, Name name) {
    offerName(value, name);
    return value;
}

}  // namespace slanglens::autodiff
