// Arithmetic, casts and atomics on the types that a target lacks them for.
#include "legalize/emulation.h"

#include <algorithm>

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Type;

Inst* narrowBits(Builder& builder, const Inst* inst) {
    ir::Module& module = builder.module();
    const ScalarKind kind = inst->type->scalar;
    if (inst->op == Op::FirstBitHigh && isSignedInteger(kind)) return computeIn(builder, inst, ScalarKind::Int32);
    Inst* wide = builder.convert(inst->operand(0), ScalarKind::UInt32);
    wide = builder.binary(Op::BitAnd, wide, module.number(wide->type, (1U << bitWidth(kind)) - 1));
    wide = builder.unary(inst->op, wide);
    if (inst->op == Op::ReverseBits)
        wide = builder.binary(Op::ShiftRight, wide, module.number(wide->type, 32 - bitWidth(kind)));
    return builder.convert(wide, kind);
}

Inst* wideBits(Builder& builder, const Inst* inst) {
    ir::Module& module = builder.module();
    const ScalarKind kind = inst->type->scalar;
    Inst* value = inst->operand(0);
    if (inst->op == Op::FirstBitHigh && isSignedInteger(kind)) {
        value = builder.binary(Op::BitXor, value, builder.binary(Op::ShiftRight, value, module.number(inst->type, 63)));
    }
    Inst* wordBits = module.number(inst->type, 32);
    Inst* low = builder.unary(inst->op, builder.convert(value, ScalarKind::UInt32));
    Inst* high =
        builder.unary(inst->op, builder.convert(builder.binary(Op::ShiftRight, value, wordBits), ScalarKind::UInt32));
    if (inst->op == Op::CountBits) return builder.convert(builder.add(low, high), kind);
    if (inst->op == Op::ReverseBits) {
        return builder.binary(Op::BitOr, builder.binary(Op::ShiftLeft, builder.convert(low, kind), wordBits),
                              builder.convert(high, kind));
    }
    // "No bit" is all ones, which stays so here, and is the least as a signed and the most as an unsigned number.
    high = builder.binary(Op::BitOr, high, module.number(high->type, 32));
    if (inst->op == Op::FirstBitLow)
        return builder.convert(builder.convert(builder.binary(Op::Min, low, high), ScalarKind::Int32), kind);
    return builder.convert(
        builder.binary(Op::Max, builder.convert(low, ScalarKind::Int32), builder.convert(high, ScalarKind::Int32)),
        kind);
}

Inst* castByShifts(Builder& builder, const Inst* inst) {
    ir::Module& module = builder.module();
    Inst* source = bitCast(builder, inst->operand(0), bitsOf(module, inst->operand(0)->type));
    const Type* target = bitsOf(module, inst->type);
    const uint32_t from = bitWidth(source->type->scalar);
    const uint32_t to = bitWidth(target->scalar);
    const auto shift = [&](Op op, Inst* value, uint32_t count) {
        return count == 0 ? value : builder.binary(op, value, module.uintConstant(count));
    };
    std::vector<Inst*> components;
    for (uint32_t bit = 0; bit < to * std::max(target->count, 1U); bit += std::min(from, to)) {
        Inst* piece = source->type->is(ir::TypeKind::Vector) ? builder.part(source, bit / from) : source;
        piece =
            shift(Op::ShiftLeft, builder.convert(shift(Op::ShiftRight, piece, bit % from), target->scalar), bit % to);
        if (bit % to == 0) {
            components.push_back(piece);
        } else {
            components.back() = builder.binary(Op::BitOr, components.back(), piece);
        }
    }
    return bitCast(builder, components.size() == 1 ? components[0] : builder.construct(target, components), inst->type);
}

Inst* compareExchangeLoop(Builder& builder, const Inst* atomic) {
    ir::Module& module = builder.module();
    const Type* bits = bitsOf(module, atomic->type);
    Inst* address = atomic->operand(0);
    const Type* stored = address->op == Op::ByteAddress ? bits : atomic->type;
    if (stored == bits)
        address = builder.emit(address->op, module.pointerType(bits, address->type->space), address->operands());
    const Op op = atomic->op == Op::AtomicAdd        ? Op::Add
                  : atomic->op == Op::AtomicSubtract ? Op::Subtract
                  : atomic->op == Op::AtomicMin      ? Op::Min
                                                     : Op::Max;
    // The first attempt guesses zero, and otherwise learns the value.
    Inst* old = builder.variableWith(module.zero(stored), Name("old"));
    Inst* loop = builder.makeLoop();
    Builder attempt = builder.at(loop->regions[0]);
    Inst* guess = attempt.load(old);
    Inst* wanted =
        bitCast(attempt, attempt.binary(op, bitCast(attempt, guess, atomic->type), atomic->operand(1)), stored);
    Inst* seen = attempt.emit(Op::AtomicCompareExchange, stored, {address, guess, wanted});
    seen->name = Name("seen");
    Inst* isDone = attempt.binary(Op::Equal, bitCast(attempt, seen, bits), bitCast(attempt, guess, bits));
    attempt.at(attempt.makeIf(isDone)->regions[0]).makeBreak(loop);
    attempt.store(old, seen);
    return bitCast(builder, builder.load(old), atomic->type);
}

}  // namespace

const Type* bitsOf(ir::Module& module, const Type* type) {
    const uint32_t width = bitWidth(type->scalar);
    return module.withScalar(type, width == 8    ? ScalarKind::UInt8
                                   : width == 16 ? ScalarKind::UInt16
                                   : width == 32 ? ScalarKind::UInt32
                                                 : ScalarKind::UInt64);
}

Inst* bitCast(Builder& builder, Inst* value, const Type* type) {
    return value->type == type ? value : builder.emit(Op::BitCast, type, {value});
}

Inst* computeIn(Builder& builder, const Inst* inst, ScalarKind kind) {
    const ScalarKind own = inst->operand(0)->type->scalar;
    std::vector<Inst*> operands;
    for (Inst* operand : inst->operands())
        operands.push_back(operand->type->scalar == own ? builder.convert(operand, kind) : operand);
    const bool compares = isComparison(inst->op) || inst->op == Op::WaveAllEqual;
    const Type* type = compares ? inst->type : builder.module().withScalar(inst->type, kind);
    return builder.convert(builder.emit(inst->op, type, operands, inst->immediate), inst->type->scalar);
}

bool isWaveVote(const Inst* inst) {
    return inst->op == Op::WaveReduce && inst->type->is(ir::TypeKind::Scalar) &&
           inst->type->scalar == ScalarKind::Bool &&
           static_cast<ir::WaveOperation>(inst->immediate) != ir::WaveOperation::Xor;
}

Inst* offsetByIndex(Builder& builder, const Inst* inst) {
    if (inst->op != Op::Offset || inst->type->space == ir::AddressSpace::Device) return nullptr;
    const Inst* element = inst->operand(0);
    if (element->op != Op::ElementAddress && element->op != Op::BufferElement) return nullptr;
    Inst* index = element->operand(1);
    index = builder.add(index, builder.convert(inst->operand(1), index->type->scalar));
    return builder.emit(element->op, element->type, {element->operand(0), index});
}

void countBitsInWords(ir::Module& module) {
    rewriteInsts(module, [](Builder& builder, const Inst* inst) -> Inst* {
        if (!isOnBits(inst->op) || bitWidth(inst->type->scalar) == 32) return nullptr;
        return bitWidth(inst->type->scalar) < 32 ? narrowBits(builder, inst) : wideBits(builder, inst);
    });
}

void castBitsByShifts(ir::Module& module, const InstPredicate& isMissing) {
    rewriteInsts(module, [&](Builder& builder, const Inst* inst) -> Inst* {
        if (inst->op != Op::BitCast || !inst->type->isNumeric() || !inst->operand(0)->type->isNumeric()) return nullptr;
        const bool changesWidth = bitWidth(inst->type->scalar) != bitWidth(inst->operand(0)->type->scalar);
        return changesWidth && isMissing(inst) ? castByShifts(builder, inst) : nullptr;
    });
}

void emulateFloatAtomics(ir::Module& module) {
    rewriteInsts(module, [](Builder& builder, const Inst* inst) -> Inst* {
        if (!isCombiningAtomic(inst->op) || !inst->type->is(ir::TypeKind::Scalar)) return nullptr;
        const ScalarKind kind = inst->type->scalar;
        const bool fits =
            kind == ScalarKind::Float || (kind == ScalarKind::Double && inst->operand(0)->op == Op::ByteAddress);
        return fits ? compareExchangeLoop(builder, inst) : nullptr;
    });
}

}  // namespace slanglens::legalize
