#include "interp/translate/numbers.h"

#include <bit>

#include "ir/evaluate.h"

namespace slanglens::interp {

using ir::Op;
using enum ScalarKind;

namespace {

bool isSmallInteger(ScalarKind kind) { return isInteger(kind) && bitWidth(kind) < 32; }

/// The kind whose lanes hold it in the same way.
ScalarKind laneKindOf(ScalarKind kind) {
    if (isFloat(kind)) return kind == Half ? Float : kind;
    if (isWide(kind)) return isSignedInteger(kind) ? Int64 : UInt64;
    return isSignedInteger(kind) ? Int32 : UInt32;
}

/// Done in a wider kind and then rounded or wrapped, it gives the same.
bool survivesWidening(Op op) { return ir::isArithmetic(op) || ir::isBitwise(op) || op == Op::Sqrt || op == Op::Abs; }

/// Its result is a `bool`, or fits wherever its operands do.
bool needsNoRounding(Op op) { return ir::isComparison(op) || ir::isRounding(op) || op == Op::Min || op == Op::Max; }

}  // namespace

Number Numbers::wrap(Row word, ScalarKind kind) {
    if (!isSignedInteger(kind))
        return {apply(Op::BitAnd, {word, UInt32}, integer((1U << bitWidth(kind)) - 1)).row, kind};
    const Number unused = integer(32 - bitWidth(kind), Int32);
    return {apply(Op::ShiftRight, apply(Op::ShiftLeft, {word, Int32}, unused), unused).row, kind};
}

std::optional<Number> Numbers::applyToNarrow(Op op, ScalarKind result, Number first, Number second) {
    const ScalarKind lane = laneKindOf(first.kind);
    const Number left{first.row, lane};
    const Number right{second.row, lane};
    if (ir::isComparison(op)) return apply(op, Bool, left, right);
    if (first.kind == Bool) {
        if (op == Op::Not || op == Op::BitNot) return Number{apply(Op::BitXor, left, integer(1)).row, Bool};
        if (!ir::isLogical(op) && !ir::isBitwise(op)) return std::nullopt;
        return Number{apply(op == Op::And ? Op::BitAnd : op == Op::Or ? Op::BitOr : op, left, right).row, Bool};
    }
    if (needsNoRounding(op)) return Number{apply(op, left, right).row, result};
    return survivesWidening(op) ? std::optional(convert(apply(op, left, right), result)) : std::nullopt;
}

Number Numbers::apply(Op op, ScalarKind result, Number first, Number second) {
    const std::optional<Cell> left = out_.constantIn(first.row);
    const std::optional<Cell> right = out_.constantIn(second.row);
    if (left && right) {
        if (const auto value = ir::evaluate(op, result, scalarOf(first.kind, *left), scalarOf(second.kind, *right)))
            return {out_.constant(cellOf(*value), isWide(result)), result};
    }
    if (op == Op::Greater || op == Op::GreaterEqual)
        return apply(op == Op::Greater ? Op::Less : Op::LessEqual, result, second, first);
    if (op == Op::IsNan) return apply(Op::NotEqual, Bool, first, first);
    if (op != Op::Convert && first.kind != laneKindOf(first.kind)) {
        if (const std::optional<Number> value = applyToNarrow(op, result, first, second)) return *value;
    } else if (op == Op::BitNot) {
        return apply(Op::BitXor, first, integer(UINT64_MAX, first.kind));
    } else if (ir::isShift(op)) {
        second = convert(second, first.kind);
    } else if (isUnsignedInteger(first.kind) && right && std::has_single_bit(*right)) {
        if (op == Op::Divide) return apply(Op::ShiftRight, first, integer(std::countr_zero(*right), first.kind));
        if (op == Op::Remainder) return apply(Op::BitAnd, first, integer(*right - 1, first.kind));
    }
    const Kernel wide = wideKernel(op, first.kind, result);
    const Step step{.run = wide != nullptr ? wide : kernels::evaluate,
                    .a = first.row,
                    .b = second.row,
                    .x = std::bit_cast<uint32_t>(Operation{op, first.kind, second.kind, result})};
    return {out_.compute(step, rowsFor(result), Draft::pure | Draft::alike | Draft::inPlace), result};
}

Number Numbers::convert(Number value, ScalarKind kind) {
    if (value.kind == kind) return value;
    if (kind == Bool) return apply(Op::NotEqual, Bool, value, integer(0, value.kind));
    value.kind = laneKindOf(value.kind);
    if (value.kind == kind) return value;
    if (!isFloat(value.kind) && isSmallInteger(kind)) return wrap(convert(value, UInt32).row, kind);
    if (!isFloat(value.kind) && !isFloat(kind) && isWide(value.kind) == isWide(kind)) return {value.row, kind};
    return apply(Op::Convert, kind, value, value);
}

Row Numbers::select(Row condition, Number first, Row second) {
    if (const std::optional<Cell> known = out_.constantIn(condition)) return *known != 0 ? first.row : second;
    return out_.compute({.run = moveKernels().select[isWide(first.kind)], .a = condition, .b = first.row, .c = second},
                        rowsFor(first.kind), Draft::pure | Draft::alike | Draft::inPlace);
}

Number Numbers::permute(Number value, uint32_t cleared, uint32_t flipped) {
    const uint32_t rows = rowsFor(value.kind);
    return {out_.compute({.run = kernels::permute, .a = value.row, .x = cleared, .y = flipped, .z = rows}, rows,
                         Draft::pure),
            value.kind};
}

Number Numbers::derivative(Number value, uint32_t axis, bool isCoarse) {
    const uint32_t along = 1U << axis;
    const uint32_t cleared = isCoarse ? 3 : along;
    const Number after = permute(value, cleared, along);
    return apply(Op::Subtract, after, permute(value, cleared, 0));
}

Number Numbers::toBits(Row value, ScalarKind declared) {
    const Number given{value, laneKindOf(shapes_.computedAs(declared))};
    if (declared == Half) return apply(Op::FloatToHalfBits, UInt32, given, given);
    if (declared == Float) return {convert(given, Float).row, UInt32};
    if (isSmallInteger(declared)) return apply(Op::BitAnd, {value, UInt32}, integer((1U << bitWidth(declared)) - 1));
    return {value, isWide(declared) ? UInt64 : UInt32};
}

Row Numbers::fromBits(Row bits, ScalarKind declared) {
    const Number word{bits, UInt32};
    if (declared == Half) return apply(Op::HalfBitsToFloat, shapes_.computedAs(Float), word, word).row;
    if (declared == Float) return convert({bits, Float}, shapes_.computedAs(Float)).row;
    return isWide(declared) ? bits : convert(word, declared).row;
}

Rows Numbers::castBits(const Rows& values, ScalarKind from, ScalarKind to, size_t count) {
    const uint32_t fromWidth = bitWidth(from);
    const uint32_t toWidth = bitWidth(to);
    const ScalarKind holder = isWide(to) ? UInt64 : UInt32;
    Rows results;
    for (size_t start = 0; start < count * toWidth; start += toWidth) {
        std::optional<Number> bits;
        for (size_t at = start; at < start + toWidth && at / fromWidth < values.size(); at += fromWidth) {
            Number part = toBits(values[at / fromWidth], from);
            if (at % fromWidth != 0) part = apply(Op::ShiftRight, part, integer(at % fromWidth, part.kind));
            part = convert(part, holder);
            bits = bits ? apply(Op::BitOr, *bits, apply(Op::ShiftLeft, part, integer(at - start, holder))) : part;
        }
        results.push_back(fromBits(bits ? bits->row : integer(0, holder).row, to));
    }
    return results;
}

}  // namespace slanglens::interp
