// Constant folding and algebraic identities, one instruction at a time.
#include <algorithm>
#include <array>
#include <cmath>

#include "ir/evaluate.h"
#include "ir/formulas.h"
#include "ir/numbers.h"
#include "ir/op_table.h"
#include "opt/expand.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

bool isKnown(const Inst* inst) { return isConstant(inst) && inst->op != Op::Undefined; }

Inst* evaluateConstant(Module& module, Op op, const Type* type, Inst* first, Inst* second) {
    if (first == nullptr || second == nullptr) return nullptr;
    if (type->is(TypeKind::Scalar)) {
        if (first->op != Op::Constant || second->op != Op::Constant) return nullptr;
        const std::optional<Scalar> value = evaluate(op, type->scalar, first->value, second->value);
        if (!value) return nullptr;
        Inst* result = module.constant(*value);
        return asBinary(op) ? foldedFrom(module, result, op, {first, second}) : foldedFrom(module, result, op, {first});
    }
    std::vector<Inst*> parts;
    for (size_t index = 0; index < type->count; ++index) {
        parts.push_back(evaluateConstant(module, op, type->element, knownPart(module, first, index),
                                         knownPart(module, second, index)));
        if (parts.back() == nullptr) return nullptr;
    }
    return module.aggregate(Op::Construct, type, parts);
}

Inst* foldSum(Builder& builder, Inst* inst) {
    Inst* left = inst->operand(0);
    Inst* right = inst->operand(1);
    const bool adds = inst->op == Op::Add;
    if (isNumber(right, 0)) return left;
    if (adds && isNumber(left, 0)) return right;
    if (right->op == Op::Negate) return builder.binary(adds ? Op::Subtract : Op::Add, left, right->operand(0));
    return adds && left->op == Op::Negate ? builder.subtract(right, left->operand(0)) : nullptr;
}

/// For an operation whose operands may be swapped.
Inst* foldWithConstant(Builder& builder, Op op, Inst* value, Inst* constant) {
    const bool isZero = isNumber(constant, 0);
    const bool isOne = isNumber(constant, 1);
    switch (op) {
    case Op::Multiply:
        if (isOne) return value;
        // Zero times a float may be NaN.
        if (isZero) return value->type->hasFloats() ? nullptr : constant;
        return isNumber(constant, -1) ? builder.unary(Op::Negate, value) : nullptr;
    case Op::And: return isZero ? constant : isOne ? value : nullptr;
    case Op::Or: return isOne ? constant : isZero ? value : nullptr;
    case Op::BitAnd: return isZero ? constant : nullptr;
    default: return isZero ? value : nullptr;
    }
}

Inst* foldNot(Builder& builder, Inst* test) {
    if (test->op == Op::Not) return test->operand(0);
    if (!isComparison(test->op)) return nullptr;
    // A NaN is neither less nor greater.
    if (isOrdering(test->op) && test->operand(0)->type->hasFloats()) return nullptr;
    static constexpr OpTable<ir::isComparison, Op> opposites{
        {Op::Equal, Op::NotEqual},    {Op::NotEqual, Op::Equal},    {Op::Less, Op::GreaterEqual},
        {Op::LessEqual, Op::Greater}, {Op::Greater, Op::LessEqual}, {Op::GreaterEqual, Op::Less},
    };
    return builder.emit(opposites[test->op], test->type, test->operands());
}

Inst* foldSelect(Builder& builder, Inst* inst) {
    Inst* condition = inst->operand(0);
    Inst* whenTrue = inst->operand(1);
    Inst* whenFalse = inst->operand(2);
    if (isNumber(condition, 1) || whenTrue == whenFalse) return whenTrue;
    if (isNumber(condition, 0)) return whenFalse;
    if (condition->op == Op::Not) return builder.select(condition->operand(0), whenFalse, whenTrue);
    if (condition->type != inst->type) return nullptr;
    if (isNumber(whenFalse, 0)) return builder.binary(Op::And, condition, whenTrue);
    return isNumber(whenTrue, 1) ? builder.binary(Op::Or, condition, whenFalse) : nullptr;
}

/// Component `index` of a vector, where that takes no new work.
Inst* knownComponent(Builder& builder, Inst* vector, uint32_t index) {
    if (Inst* part = knownPart(builder.module(), vector, index)) return part;
    if (!vector->type->is(TypeKind::Vector) || index >= vector->type->count) return nullptr;
    if (vector->op == Op::Swizzle) return builder.part(vector->operand(0), swizzleIndices(vector)[index]);
    if (vector->op != Op::Construct) return nullptr;
    for (Inst* piece : vector->operands()) {
        const uint32_t width = std::max(piece->type->count, 1U);
        if (index < width) return builder.part(piece, index);
        index -= width;
    }
    return nullptr;
}

Inst* foldSwizzle(Builder& builder, Inst* inst) {
    Inst* source = inst->operand(0);
    std::vector<uint32_t> indices = swizzleIndices(inst);
    if (source->type == inst->type &&
        std::adjacent_find(indices.begin(), indices.end(), std::greater_equal<>()) == indices.end())
        return source;
    if (source->op == Op::Swizzle) {
        for (uint32_t& index : indices) index = swizzleIndices(source)[index];
        return builder.swizzle(source->operand(0), indices);
    }
    if (source->op != Op::Construct && source->op != Op::Splat && source->op != Op::Zero) return nullptr;
    std::vector<Inst*> parts;
    for (const uint32_t index : indices) parts.push_back(knownComponent(builder, source, index));
    return builder.construct(inst->type, parts);
}

std::optional<int64_t> partIndex(const Inst* inst) {
    if (inst->op == Op::Field) return inst->immediate;
    return inst->op == Op::Element ? constantInteger(inst->operand(1)) : std::nullopt;
}

/// Finds a value that is only taken apart and put together again.
Inst* foldConstruct(Builder& builder, Inst* inst) {
    const Insts parts = inst->operands();
    const Type* type = inst->type;
    if (parts.size() == 1 && parts[0]->type == type) return parts[0];
    if (parts.size() != type->partCount()) return nullptr;
    if (std::all_of(parts.begin(), parts.end(), isKnown)) return builder.module().aggregate(Op::Construct, type, parts);
    const bool isVector = type->is(TypeKind::Vector);
    if (isVector && std::count(parts.begin(), parts.end(), parts[0]) == std::ssize(parts))
        return builder.splat(type, parts[0]);
    std::vector<uint32_t> indices;
    for (const Inst* part : parts) {
        const std::optional<int64_t> index = partIndex(part);
        if (!index || part->operand(0) != parts[0]->operand(0) || (!isVector && *index != std::ssize(indices)))
            return nullptr;
        indices.push_back(static_cast<uint32_t>(*index));
    }
    Inst* source = parts[0]->operand(0);
    if (!isVector) return source->type == type ? source : nullptr;
    return source->type->is(TypeKind::Vector) && source->type->count <= 4 && type->count <= 4
               ? builder.swizzle(source, indices)
               : nullptr;
}

Inst* foldStructure(Builder& builder, Inst* inst) {
    if (inst->op == Op::Construct) return foldConstruct(builder, inst);
    Inst* first = inst->operand(0);
    switch (inst->op) {
    case Op::Splat: return isConstant(first) ? builder.splat(inst->type, first) : nullptr;
    case Op::Swizzle: return foldSwizzle(builder, inst);
    case Op::Field: return knownPart(builder.module(), first, static_cast<size_t>(inst->immediate));
    default: break;
    }
    if (first->op == Op::Zero || first->op == Op::Splat) return knownPart(builder.module(), first, 0);
    const std::optional<int64_t> index = partIndex(inst);
    return index && *index >= 0 && *index < first->type->count
               ? knownComponent(builder, first, static_cast<uint32_t>(*index))
               : nullptr;
}

/// The value of a constant table, or of a part of it at a known place.
Inst* constantAt(Module& module, Inst* address) {
    if (address->op == Op::Global)
        return address->operandCount() > 0 && address->has(Mark::Immutable) &&
                       address->type->space == AddressSpace::Private
                   ? contentsOf(address)
                   : nullptr;
    if (address->op != Op::FieldAddress && address->op != Op::ElementAddress) return nullptr;
    const std::optional<int64_t> index =
        address->op == Op::FieldAddress ? address->immediate : constantInteger(address->operand(1));
    Inst* whole = index ? constantAt(module, address->operand(0)) : nullptr;
    return whole != nullptr ? knownPart(module, whole, static_cast<size_t>(*index)) : nullptr;
}

}  // namespace

Inst* fold(Module& module, Inst* inst) {
    const Op op = inst->op;
    const Insts operands = inst->operands();
    Builder builder(module, inst);
    if ((op == Op::Construct || op == Op::Splat) && inst->type->is(TypeKind::Opaque)) return nullptr;
    if (isAggregate(op)) return foldStructure(builder, inst);
    if (op == Op::Load) return inst->type->isNumeric() ? constantAt(module, operands[0]) : nullptr;
    if (!isComputation(op) && op != Op::Detach) return nullptr;
    const bool allKnown = std::all_of(operands.begin(), operands.end(), isKnown);
    if (op == Op::Detach) return allKnown || !module.awaitsDifferentiation ? operands[0] : nullptr;
    if (op == Op::Select) return foldSelect(builder, inst);
    if ((op == Op::Convert || op == Op::BitCast) && operands[0]->type == inst->type) return operands[0];
    if (!inst->type->isNumeric() || !operands[0]->type->isNumeric()) return nullptr;
    if (allKnown && isEvaluable(op)) return evaluateConstant(module, op, inst->type, operands.front(), operands.back());
    if (allKnown && isComposite(op)) return expandComposite(builder, inst);
    switch (op) {
    case Op::Add:
    case Op::Subtract: return foldSum(builder, inst);
    case Op::Divide: return isNumber(operands[1], 1) ? operands[0] : nullptr;
    case Op::ShiftLeft:
    case Op::ShiftRight: return isNumber(operands[1], 0) ? operands[0] : nullptr;
    case Op::Multiply:
    case Op::And:
    case Op::Or:
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
        if (isKnown(operands[0])) return foldWithConstant(builder, op, operands[1], operands[0]);
        return isKnown(operands[1]) ? foldWithConstant(builder, op, operands[0], operands[1]) : nullptr;
    case Op::Negate: return operands[0]->op == Op::Negate ? operands[0]->operand(0) : nullptr;
    case Op::Not: return foldNot(builder, operands[0]);
    case Op::BitCast:
        if (operands[0]->op != Op::Constant || !inst->type->is(TypeKind::Scalar)) return nullptr;
        // Text cannot spell the payload of a NaN.
        if (const Scalar value = Scalar::ofBits(inst->type->scalar, operands[0]->value.bits());
            !std::isnan(value.real()))
            return module.constant(value);
        return nullptr;
    default: return nullptr;
    }
}

}  // namespace slanglens::opt
