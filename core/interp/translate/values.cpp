// Instructions that compute a value from values. Taking an aggregate apart, or putting one together, takes no step.
#include "interp/translate/context.h"

namespace slanglens::interp {

using namespace ir;

namespace {

Value slice(Context& context, const Inst* inst, size_t index) {
    const Inst* whole = inst->operand(0);
    const auto first = context.rowsOf(whole).begin() + std::ptrdiff_t(context.shapes.firstLeafOf(whole->type, index));
    return {{first, first + std::ptrdiff_t(context.shapes.leafCount(inst->type))}};
}

Value element(Context& context, const Inst* inst) {
    const Inst* whole = inst->operand(0);
    const Number index = context.numberOf(inst->operand(1));
    const std::optional<Cell> known = context.out.constantIn(index.row);
    if (known && *known < lengthOf(whole->type)) return slice(context, inst, *known);
    const Place place = isConstant(whole) ? context.tableOf(whole) : context.valueOf(whole).copy.value();
    return {context.places.load(context.places.element(place, whole->type, index), inst->type)};
}

ScalarKind declaredKind(const Type* type) {
    if (type->is(OpaqueKind::CoopVec)) return type->element->scalar;
    return type->isNumeric() ? type->scalar : ScalarKind::UInt64;
}

Value castBits(Context& context, const Inst* inst) {
    const Inst* source = inst->operand(0);
    const Rows rows = source->type->is(TypeKind::Pointer) ? Rows{context.addressOf(source)} : context.rowsOf(source);
    return {context.numbers.castBits(rows, declaredKind(source->type), declaredKind(inst->type),
                                     context.shapes.leafCount(inst->type))};
}

/// In double precision memory is cells, so a cast may only change how a pointer steps over them.
bool keepsCellsApart(Context& context, const Type* from, const Type* to) {
    if (!to->is(TypeKind::Pointer)) return true;
    if (!from->is(TypeKind::Pointer)) return false;
    const auto firstKind = [&](const Type* pointer) {
        const std::vector<ScalarKind> kinds = context.kindsOf(pointer->element);
        return kinds.empty() ? ScalarKind::UInt8 : kinds[0];
    };
    return firstKind(from) == firstKind(to) || firstKind(from) == ScalarKind::UInt8 ||
           firstKind(to) == ScalarKind::UInt8;
}

Value convertPointer(Context& context, const Inst* inst) {
    const Inst* source = inst->operand(0);
    if (inst->type->is(TypeKind::Pointer) && source->type->is(TypeKind::Pointer) &&
        inst->type->element == source->type->element)
        return inst->type->space == source->type->space ? context.valueOf(source) : Value{{}, context.placeOf(source)};
    if (context.code.options.doublePrecision && !isConstant(source) &&
        !keepsCellsApart(context, source->type, inst->type))
        return context.refuse(inst, "a cast that reads memory as another type");
    return {{context.numbers.convert(context.numberOf(source), context.componentKind(inst->type)).row}};
}

Value convertOpaque(Context& context, const Inst* inst) {
    const Inst* source = inst->operand(0);
    if (!layout::isResource(inst->type)) return castBits(context, inst);
    if (!source->type->is(OpaqueKind::DescriptorHandle)) return context.valueOf(source);
    const bool needsCells = layout::isParameterGroup(inst->type) ||
                            (context.code.options.doublePrecision && layout::isStructuredBuffer(inst->type));
    const Row index = context.numbers.convert(context.numberOf(source), ScalarKind::UInt32).row;
    return {{context.out.compute(
        {.run = kernels::query, .a = index, .x = static_cast<uint32_t>(Query::Descriptor), .y = needsCells ? 1U : 0U},
        1)}};
}

Value select(Context& context, const Inst* inst) {
    const Rows& first = context.rowsOf(inst->operand(1));
    const Rows& second = context.rowsOf(inst->operand(2));
    Rows rows;
    for (const ScalarKind kind : context.kindsOf(inst->type)) {
        const size_t at = rows.size();
        rows.push_back(
            context.numbers.select(context.numberOf(inst->operand(0), at).row, {first.at(at), kind}, second.at(at)));
    }
    return {rows};
}

}  // namespace

Value translateAggregate(Context& context, const Inst* inst) {
    if (inst->op == Op::Field) return slice(context, inst, static_cast<size_t>(inst->immediate));
    if (inst->op == Op::Element) return element(context, inst);
    Rows rows;
    if (inst->op == Op::Swizzle) {
        for (const uint32_t index : swizzleIndices(inst)) rows.push_back(context.rowsOf(inst->operand(0)).at(index));
        return {rows};
    }
    for (const Inst* part : inst->operands()) {
        const Rows& own = context.rowsOf(part);
        rows.insert(rows.end(), own.begin(), own.end());
    }
    const size_t count = context.shapes.leafCount(inst->type);
    for (size_t at = 0; inst->op == Op::Splat && rows.size() < count; ++at) rows.push_back(rows[at]);
    return {rows};
}

Value translateComputation(Context& context, const Inst* inst) {
    const Inst* first = inst->operands().front();
    const auto either = [&](auto kind) { return inst->type->is(kind) || first->type->is(kind); };
    if (inst->op == Op::Select) return select(context, inst);
    if (inst->op == Op::BitCast) return castBits(context, inst);
    if (inst->op == Op::Convert && either(TypeKind::Pointer)) return convertPointer(context, inst);
    if (inst->op == Op::Convert && (either(OpaqueKind::DescriptorHandle) || layout::isResource(inst->type)))
        return convertOpaque(context, inst);
    const ScalarKind kind = context.componentKind(inst->type);
    Rows rows(context.shapes.leafCount(inst->type));
    for (size_t at = 0; at < rows.size(); ++at) {
        const Number left = context.numberOf(first, at);
        rows[at] = inst->op == Op::Convert
                       ? context.numbers.convert(left, kind).row
                       : context.numbers.apply(inst->op, kind, left, context.numberOf(inst->operands().back(), at)).row;
    }
    return {rows};
}

}  // namespace slanglens::interp
