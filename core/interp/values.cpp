// Instructions that compute a value from values.
#include <algorithm>

#include "base/diagnostics/execution.h"
#include "interp/workgroup.h"
#include "ir/evaluate.h"

namespace slanglens::interp {

using namespace ir;

namespace {

/// The components of a cooperative vector count too.
ScalarKind componentKind(const Type* type) {
    if (type->is(OpaqueKind::CoopVec)) return type->element->scalar;
    return type->isNumeric() ? type->scalar : ScalarKind::UInt64;
}

void computeByComponent(Workgroup& group, const Inst* inst, const Lanes& lanes) {
    const Inst* first = inst->operands().front();
    const Inst* second = inst->operands().back();
    const Register& result = group[inst];
    const Register& left = group[first];
    const Register& right = group[second];
    const ScalarKind kind = group.resources.computedAs(componentKind(inst->type));
    const ScalarKind leftKind = group.resources.computedAs(componentKind(first->type));
    const ScalarKind rightKind = group.resources.computedAs(componentKind(second->type));
    for (const uint32_t lane : lanes) {
        for (size_t at = 0; at < result.width; ++at) {
            // An integer division by zero is undefined; Direct3D gives all ones.
            const std::optional<Scalar> value =
                evaluate(inst->op, kind, {leftKind, left[lane][at]}, {rightKind, right[lane][at]});
            result[lane][at] = value ? value->payload : Scalar::ofInteger(kind, -1).payload;
        }
    }
}

void convertPointer(Workgroup& group, const Inst* inst, uint32_t lane) {
    const Inst* source = inst->operand(0);
    const Cell given = group[source][lane][0];
    const Cell value = source->type->is(TypeKind::Pointer) ? given : group.resources.addressOf(given);
    group[inst][lane][0] = inst->type->is(TypeKind::Pointer) ? value : group.resources.numberOf(value);
    if (group.memory.contentsAt(value) == nullptr) return;
    if (source->type->is(TypeKind::Pointer)) group.exposedAddresses.emplace(value, source->type->element);
    if (!inst->type->is(TypeKind::Pointer) || inst->type->element->is(TypeKind::Void)) return;
    const auto known = group.exposedAddresses.find(value);
    if (known == group.exposedAddresses.end()) return;
    const Type* held = known->second;
    while (held != inst->type->element && held->partCount() > 0) held = held->part(0);
    if (held != inst->type->element) trap(diag::cannotInterpret, "a cast that reads memory as another type");
}

void castBits(Workgroup& group, const Inst* inst, uint32_t lane) {
    const Inst* source = inst->operand(0);
    const ScalarKind from = componentKind(source->type);
    const ScalarKind to = componentKind(inst->type);
    std::vector<uint8_t> bytes;
    for (size_t at = 0; at < group[source].width; ++at) {
        const uint64_t bits = convert({group.resources.computedAs(from), group[source][lane][at]}, from).bits();
        for (uint32_t shift = 0; shift < bitWidth(from); shift += 8)
            bytes.push_back(static_cast<uint8_t>(bits >> shift));
    }
    size_t next = 0;
    for (size_t at = 0; at < group[inst].width; ++at) {
        uint64_t bits = 0;
        for (uint32_t shift = 0; shift < bitWidth(to) && next < bytes.size(); shift += 8)
            bits |= uint64_t{bytes[next++]} << shift;
        group[inst][lane][at] = Scalar::ofBits(to, bits).payload;
    }
}

/// A descriptor's handle is one cell, and the program sees two words.
bool convertsHandle(const Inst* inst) {
    return inst->op == Op::Convert &&
           (inst->type->is(OpaqueKind::DescriptorHandle) || inst->operand(0)->type->is(OpaqueKind::DescriptorHandle));
}

void computeInLane(Workgroup& group, const Inst* inst, uint32_t lane) {
    const size_t width = group[inst].width;
    Cell* result = group[inst][lane];
    if (inst->op == Op::Construct) {
        for (const Inst* part : inst->operands()) result = std::copy_n(group[part][lane], group[part].width, result);
        return;
    }
    const Type* firstType = inst->operand(0)->type;
    const Register& first = group[inst->operand(0)];
    const Cell* source = first[lane];
    switch (inst->op) {
    case Op::Splat:
        for (size_t at = 0; at < width; ++at) result[at] = source[at % first.width];
        return;
    case Op::Swizzle:
        for (const uint32_t index : swizzleIndices(inst)) *result++ = source[index];
        return;
    case Op::Select:
        for (size_t at = 0; at < width; ++at)
            result[at] = group[inst->operand(source[at % first.width] != 0 ? 1 : 2)][lane][at];
        return;
    case Op::Convert: return convertsHandle(inst) ? castBits(group, inst, lane) : convertPointer(group, inst, lane);
    case Op::BitCast: return castBits(group, inst, lane);
    case Op::Field: source += group.widths.offsetOfField(firstType, static_cast<size_t>(inst->immediate)); break;
    case Op::Element: {
        const Cell index = group[inst->operand(1)][lane][0];
        if (index < 0 || index >= lengthOf(firstType)) trap(diag::indexOverrun, index, lengthOf(firstType));
        source += static_cast<size_t>(index) * width;
        break;
    }
    default: break;
    }
    std::copy_n(source, width, result);
}

}  // namespace

void computeValue(Workgroup& group, const Inst* inst, const Lanes& lanes) {
    const bool castsPointer =
        inst->op == Op::Convert && (inst->type->is(TypeKind::Pointer) || inst->operand(0)->type->is(TypeKind::Pointer));
    if (isEvaluable(inst->op) && !castsPointer && !convertsHandle(inst)) return computeByComponent(group, inst, lanes);
    for (const uint32_t lane : lanes) computeInLane(group, inst, lane);
}

}  // namespace slanglens::interp
