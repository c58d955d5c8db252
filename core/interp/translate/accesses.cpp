// Instructions that work on addresses and buffers.
#include "interp/run/alignment.h"
#include "interp/translate/context.h"

namespace slanglens::interp {

using namespace ir;

namespace {

Value offsetPointer(Context& context, const Inst* inst) {
    const Inst* pointer = inst->operand(0);
    const Place place = context.placeOf(pointer);
    const uint64_t stride = context.shapes.strideOf(inst->type->element, place.placement);
    Place moved = context.places.fromPointer(
        context.places.moved(context.addressOf(pointer), context.numberOf(inst->operand(1)), stride), inst->type);
    moved.placement = place.placement;
    return {{}, moved};
}

/// How the buffer's elements lie during the run, and for the host.
struct Placements {
    Placement held;
    Placement declared;
};

Placements placementsIn(Context& context, const Type* buffer, Row handle) {
    const Cell known = context.out.constantIn(handle).value_or(0);
    const bool isKnown = known != 0 && known < context.code.resources.size() && layout::isStructuredBuffer(buffer);
    const MatrixLayout matrices = isKnown ? context.code.resources[known].input.matrices : context.module.matrixLayout;
    const layout::Rules rules = layout::rulesFor(buffer, Target::Interpreter);
    return {context.shapes.heldAs(rules, matrices), inBytes(rules, matrices)};
}

Row ask(Context& context, Query query, Row handle, uint64_t unit = 1) {
    return context.out.compute({.run = kernels::query,
                                .a = handle,
                                .x = static_cast<uint32_t>(query),
                                .y = static_cast<uint32_t>(std::max<uint64_t>(unit, 1))},
                               1);
}

void checkAlignment(Context& context, const Type* type, Row handle, Row offset) {
    if (!context.code.options.checks || context.code.isCall()) return;
    // GPUs take wider numbers as several words.
    uint32_t unit = 1;
    for (const Leaf& leaf : context.shapes.dataOf(type, inBytes(layout::Rules::Scalar, context.module.matrixLayout)))
        unit = std::max(unit, std::min(leaf.size, 4U));
    if (context.out.constantIn(offset).value_or(1) % unit != 0)
        context.out.add({.run = kernels::checkAlignment, .a = handle, .b = offset, .y = unit});
}

Value translateByteAccess(Context& context, const Inst* inst, Row handle) {
    const Row offset = context.numbers.convert(context.numberOf(inst->operand(1)), ScalarKind::UInt32).row;
    const Place place{inBytes(layout::Rules::Scalar, context.module.matrixLayout), handle, offset};
    const Type* type = inst->op == Op::ByteAddress ? inst->type->element
                       : inst->op == Op::ByteLoad  ? inst->type
                                                   : inst->operand(2)->type;
    checkAlignment(context, type, handle, offset);
    if (inst->op == Op::ByteAddress) return {{}, place};
    if (inst->op == Op::ByteLoad) return {context.places.load(place, inst->type)};
    context.places.store(place, type, context.rowsOf(inst->operand(2)));
    return {};
}

}  // namespace

Value translateAccess(Context& context, const Inst* inst) {
    if (inst->op == Op::Offset) return offsetPointer(context, inst);
    const Place place = context.placeOf(inst->operand(0));
    const Type* target = inst->operand(0)->type->element;
    switch (inst->op) {
    case Op::Load: return {context.places.load(place, inst->type)};
    case Op::Store: context.places.store(place, inst->operand(1)->type, context.rowsOf(inst->operand(1))); return {};
    case Op::FieldAddress: return {{}, context.places.field(place, target, static_cast<size_t>(inst->immediate))};
    default: return {{}, context.places.element(place, target, context.numberOf(inst->operand(1)))};
    }
}

Value translateBuffer(Context& context, const Inst* inst) {
    const Type* buffer = inst->operand(0)->type;
    const bool holdsBytes = layout::isByteAddressBuffer(buffer);
    if (!holdsBytes && !layout::isStructuredBuffer(buffer) && !layout::isParameterGroup(buffer))
        return context.refuse(inst, "an operation of the graphics stages");
    const Row handle = context.rowsOf(inst->operand(0)).at(0);
    const Placements placements = placementsIn(context, buffer, handle);
    const auto strideIn = [&](const Placement& placement) {
        return context.shapes.strideOf(buffer->element, placement);
    };
    switch (inst->op) {
    case Op::BufferElement:
        return {{},
                context.places.elementOfBuffer(handle, placements.held, strideIn(placements.held),
                                               context.numberOf(inst->operand(1)))};
    case Op::BufferContents: return {{}, Place{{}, handle}};
    case Op::BufferCounter:
        return {
            {},
            Place{inBytes(layout::Rules::Scalar, context.module.matrixLayout), ask(context, Query::Counter, handle)}};
    case Op::BufferStride: return {{context.out.constant(strideIn(placements.declared))}};
    case Op::BufferLength: return {{ask(context, Query::Length, handle, holdsBytes ? 1 : strideIn(placements.held))}};
    default: return translateByteAccess(context, inst, handle);
    }
}

Value translateAtomic(Context& context, const Inst* inst) {
    const Rows none;
    const Rows& values = inst->op != Op::AtomicLoad ? context.rowsOf(inst->operands().back()) : none;
    const Rows& compared = inst->op == Op::AtomicCompareExchange ? context.rowsOf(inst->operand(1)) : none;
    Rows old = context.places.atomic(inst->op, context.placeOf(inst->operand(0)), inst->operand(0)->type->element,
                                     values, compared);
    old.resize(context.shapes.leafCount(inst->type));
    return {old};
}

}  // namespace slanglens::interp
