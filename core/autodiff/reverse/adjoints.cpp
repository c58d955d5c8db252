#include "autodiff/reverse/adjoints.h"

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr uint32_t mostSymbolicElements = 16;

bool isZero(const Inst* value) {
    return value == nullptr || value->op == Op::Zero || (value->op == Op::Constant && !value->value.truth());
}

size_t differentialPart(const Type* type, size_t part) {
    return type->is(TypeKind::Struct) ? static_cast<size_t>(type->fields[part].derivative) : part;
}

}  // namespace

bool Adjoints::isForwarded(const Inst* value) const {
    if (!holdsArray(value->type)) return false;
    if (value->op == Op::Field || value->op == Op::Element) return true;
    return value->op == Op::Load && outline_.isUnchanged(rootOf(value->operand(0)), value, current);
}

bool Adjoints::isSymbolic(const Builder& builder, Inst* value) {
    const Slot& slot = slots_[value];
    return slot.home == builder.region() && !isForwarded(value) &&
           (slot.variable == nullptr || !holdsArray(value->type));
}

Inst* Adjoints::variable(const Builder& builder, Inst* primal) {
    Slot& slot = slots_[primal];
    if (slot.variable == nullptr) {
        Builder top = builder;
        const auto opening = openings_.find(slot.home);
        top.moveTo(slot.home, opening != openings_.end() ? opening->second->next : slot.home->first);
        top.range = primal->range;
        Inst* zero = zeroOf(top, module_.differentialOf(valueTypeOf(primal)));
        slot.variable = top.variableWith(zero, derivativeName(sourceName(primal)));
    }
    slot.zeroIn = nullptr;
    return slot.variable;
}

void Adjoints::addToVariable(Builder& builder, Inst* primal, Inst* adjoint) {
    const Slot& slot = slots_[primal];
    if ((slot.variable == nullptr ? slot.home : slot.zeroIn) == builder.region()) {
        builder.store(variable(builder, primal), adjoint);
    } else {
        addInto(builder, variable(builder, primal), adjoint);
    }
}

void Adjoints::add(Builder& builder, Inst* value, Inst* adjoint) {
    if (isZero(adjoint)) return;
    if (isSymbolic(builder, value)) {
        Inst* sum = sumOf(builder, slots_[value].sum, adjoint);
        slots_[value].sum = sum;
    } else if (!isForwarded(value)) {
        addToVariable(builder, value, adjoint);
    } else if (value->op == Op::Load) {
        addToShadow(builder, value->operand(0), adjoint);
    } else {
        addInto(builder, address(builder, value), adjoint);
    }
}

void Adjoints::addToPart(Builder& builder, Inst* value, size_t part, Inst* adjoint) {
    if (isZero(adjoint)) return;
    const size_t index = differentialPart(value->type, part);
    const uint32_t count = module_.differentialOf(value->type)->partCount();
    if (!isSymbolic(builder, value) || (value->type->is(TypeKind::Array) && count > mostSymbolicElements)) {
        addInto(builder, builder.partAddress(address(builder, value), index), adjoint);
        return;
    }
    std::vector<Inst*>& parts = slots_[value].parts;
    parts.resize(count);
    parts[index] = sumOf(builder, parts[index], adjoint);
}

void Adjoints::addToElement(Builder& builder, Inst* value, Inst* index, Inst* adjoint) {
    const std::optional<int64_t> constant = constantInteger(index);
    if (constant && *constant >= 0 && *constant < value->type->count) {
        addToPart(builder, value, static_cast<size_t>(*constant), adjoint);
    } else {
        addInto(builder, builder.elementAddress(address(builder, value), index), adjoint);
    }
}

Inst* Adjoints::take(Builder& builder, Inst* value) {
    Slot slot = slots_[value];
    Inst* sum = slot.sum;
    if (!slot.parts.empty()) {
        const Type* type = module_.differentialOf(value->type);
        sum = sumOf(builder, sum, constructDifferential(builder, type, slot.parts));
    }
    if (slot.variable != nullptr) sum = sumOf(builder, builder.load(slot.variable), sum);
    return sum != nullptr ? named(sum, derivativeName(value->name)) : nullptr;
}

Inst* Adjoints::address(Builder& builder, Inst* value) {
    if (!isForwarded(value)) return variable(builder, value);
    Inst* whole = value->operand(0);
    if (value->op == Op::Load) return shadow(builder, whole);
    if (value->op == Op::Element) return builder.elementAddress(address(builder, whole), value->operand(1));
    return builder.fieldAddress(address(builder, whole), differentialPart(whole->type, value->immediate));
}

Inst* Adjoints::shadow(Builder& builder, Inst* place) {
    return shadowAddress(builder, place, variable(builder, rootOf(place)), [](Inst* index) { return index; });
}

void Adjoints::addToShadow(Builder& builder, Inst* place, Inst* adjoint) {
    if (isZero(adjoint)) return;
    if (isLocalRoot(place)) {
        addToVariable(builder, place, adjoint);
    } else {
        addInto(builder, shadow(builder, place), adjoint);
    }
}

void Adjoints::clearShadow(Builder& builder, Inst* place) {
    Inst* address = shadow(builder, place);
    builder.store(address, zeroOf(builder, address->type->element));
    if (isLocalRoot(place)) slots_[place].zeroIn = builder.region();
}

Inst* Adjoints::takeShadow(Builder& builder, Inst* place) {
    const Slot& slot = slots_[rootOf(place)];
    if ((slot.variable == nullptr ? slot.home : slot.zeroIn) == builder.region()) return nullptr;
    Inst* adjoint = builder.load(shadow(builder, place));
    clearShadow(builder, place);
    return adjoint;
}

}  // namespace slanglens::autodiff
