// The common arithmetic, on whole rows. Each kernel gives the same bits as `ir::evaluate`, and a test holds it to that.
#include <cmath>
#include <numbers>

#include "base/arithmetic.h"
#include "interp/run/kernels.h"
#include "interp/run/machine.h"
#include "interp/run/wide/targets.h"
#include "ir/evaluate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "interp/run/wide/arithmetic.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "interp/run/wide/masks.h"

HWY_BEFORE_NAMESPACE();
namespace slanglens::interp::HWY_NAMESPACE {
namespace {

using ir::Op;

/// `out = function(a, b)`.
template <typename Out, typename In, auto function>
const Step* map(const Step* step, Machine& machine) {
    Out* out = machine.lanes<Out>(step->out).first;
    const Lanes<In> left = machine.lanes<In>(step->a);
    const Lanes<In> right = machine.lanes<In>(step->b);
    const In* x = left.first;
    const In* y = right.first;
    for (const Out* end = out + machine.widthOf(step->out); out != end;
         out += laneBlock, x += left.advance(), y += right.advance()) {
        FOR_EACH_IN_BLOCK(lane) out[lane] = static_cast<Out>(function(x[lane], y[lane]));
    }
    return step + 1;
}

/// `out = function(a * b, c)`, with the product rounded as if it were a step of its own.
template <auto function>
const Step* withProduct(const Step* step, Machine& machine) {
    auto* out = machine.row<float>(step->out);
    const Lanes<float> left = machine.lanes<float>(step->a);
    const Lanes<float> right = machine.lanes<float>(step->b);
    const Lanes<float> other = machine.lanes<float>(step->c);
    const float* x = left.first;
    const float* y = right.first;
    const float* z = other.first;
    for (const float* end = out + machine.width; out != end;
         out += laneBlock, x += left.advance(), y += right.advance(), z += other.advance()) {
        FOR_EACH_IN_BLOCK(lane) out[lane] = function(x[lane] * y[lane], z[lane]);
    }
    return step + 1;
}

template <BinaryOp op, typename T>
HWY_INLINE auto binary(T x, T y) {
    if constexpr (isComparison(op))
        return compareNumbers(op, x, y);
    else
        return calculate(op, x, y);
}

/// By the formulas of `ops.def`.
template <Op op, typename T>
HWY_INLINE T formula(T x, [[maybe_unused]] T y) {
#define OP(...)
#define FUNCTION(name, operands, value, flags) \
    if constexpr (op == Op::name) return static_cast<T>(value);
#include "ir/ops.def"
#undef OP
}

// Compilers do not make `fmin` and `fmax` wide, nor a `||`.
template <typename T>
HWY_INLINE T least(T x, T y) {
    return (int{x < y} | int{std::isnan(y)}) != 0 ? x : y;
}
template <typename T>
HWY_INLINE T greatest(T x, T y) {
    return (int{x > y} | int{std::isnan(y)}) != 0 ? x : y;
}
template <typename T>
HWY_INLINE T negated(T x, T) {
    return -x;
}
template <typename T>
HWY_INLINE T same(T x, T) {
    return x;
}

HWY_INLINE float takenFrom(float x, float y) { return y - x; }

/// No processor divides integers in vectors, but a double holds the quotient of two words exactly enough.
template <typename T, bool wantsRemainder>
HWY_INLINE uint32_t divided(T x, T y) {
    const uint32_t isZero = 0 - static_cast<uint32_t>(y == 0);
    const uint32_t negates = 0 - static_cast<uint32_t>(std::is_signed_v<T> && y == static_cast<T>(-1));
    const auto divisor = static_cast<T>((y & ~negates) | ((isZero | negates) & 1));
    const auto quotient = static_cast<uint32_t>(static_cast<T>(static_cast<double>(x) / static_cast<double>(divisor)));
    return (wantsRemainder ? x - quotient * divisor : (quotient ^ negates) - negates) | isZero;
}

template <Op op>
HWY_INLINE int onBits(uint32_t x, uint32_t) {
    if constexpr (op == Op::CountBits) return std::popcount(x);
    if constexpr (op == Op::FirstBitHigh) return 31 - std::countl_zero(x);
    return x == 0 ? -1 : std::countr_zero(x);
}

HWY_INLINE float roundToHalf(float x, float) {
    // Adding a power of two that is 13 binades higher drops the bits that a half lacks.
    const float size = std::abs(x);
    const uint32_t binade = std::clamp(std::bit_cast<uint32_t>(size) >> 23, 113U, 143U);
    const auto lift = std::bit_cast<float>((binade + 13) << 23);
    const float rounded = size + lift - lift;
    return std::copysign(rounded > 65504 ? std::numeric_limits<float>::infinity() : rounded, x);
}

/// A half has a float's bits, with 13 fewer in the fraction and an exponent that is lower by 112.
HWY_INLINE uint32_t halfBitsOf(float x, float) {
    const uint32_t size = std::bit_cast<uint32_t>(roundToHalf(std::abs(x), 0) * 0x1p-112F) >> 13;
    return x != x ? 0x7E00 : std::min(size, 0x7C00U) | (std::bit_cast<uint32_t>(x) >> 16 & 0x8000);
}
HWY_INLINE uint32_t floatBitsOf(uint32_t half, uint32_t) {
    const uint32_t size = half & 0x7FFF;
    const auto finite = std::bit_cast<uint32_t>(std::bit_cast<float>(size << 13) * 0x1p112F);
    return (size < 0x7C00 ? finite : size == 0x7C00 ? 0x7F800000 : 0x7FC00000) | (half & 0x8000) << 16;
}
HWY_INLINE bool isInfinite(float x, float) { return std::abs(x) == std::numeric_limits<float>::infinity(); }
HWY_INLINE uint32_t sizeOf(int32_t x, int32_t) {
    return x < 0 ? 0 - static_cast<uint32_t>(x) : static_cast<uint32_t>(x);
}

/// A bit for each lane whose result matters, up to the end of the vector.
HWY_INLINE uint32_t neededFrom(const Step* step, const Machine& machine, size_t first) {
    return isShort(step->out) ? UINT16_MAX : static_cast<uint16_t>(machine.active[first / 64] >> first % 64);
}

/// Gives the active lanes that `failed` names their values from `ir::evaluate`.
HWY_NOINLINE void repair(const Step* step, Machine& machine, size_t first, uint32_t failed, uint32_t* results) {
    const auto operation = std::bit_cast<Operation>(step->x);
    for (failed &= neededFrom(step, machine, first); failed != 0; failed &= failed - 1) {
        const auto lane = static_cast<uint32_t>(first + std::countr_zero(failed));
        results[lane - first] = static_cast<uint32_t>(
            cellOf(*ir::evaluate(operation.op, operation.result, machine.read(step->a, ScalarKind::Float, lane),
                                 machine.read(step->b, ScalarKind::Float, lane))));
    }
}

const Step* truncateToInteger(const Step* step, Machine& machine) {
    const Tag<float> floats;
    const hn::RebindToSigned<decltype(floats)> integers;
    const Lanes<float> in = machine.lanes<float>(step->a);
    int32_t* out = machine.lanes<int32_t>(step->out).first;
    for (size_t lane = 0, end = machine.widthOf(step->out); lane < end; lane += hn::Lanes(floats)) {
        const auto x = hn::Load(floats, in.at(lane));
        const auto fits = hn::Lt(hn::Abs(x), hn::Set(floats, 0x1p31F));
        auto result = hn::ConvertTo(integers, hn::IfThenElseZero(fits, x));
        if (!hn::AllTrue(floats, fits)) {
            std::array<int32_t, laneBlock> results{};
            hn::StoreU(result, integers, results.data());
            repair(step, machine, lane, bitsOf(floats, hn::Not(fits)), reinterpret_cast<uint32_t*>(results.data()));
            result = hn::LoadU(integers, results.data());
        }
        hn::Store(result, integers, out + lane);
    }
    return step + 1;
}

#if HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
using Doubles = hn::CappedTag<double, 8>;
using Wide = hn::Vec<Doubles>;
constexpr Doubles doubles;

/// `value`, or NaN where the size of `x` is not below `limit`.
HWY_INLINE Wide within(Wide x, double limit, Wide value) {
    return hn::IfThenElse(hn::Lt(hn::Abs(x), hn::Set(doubles, limit)), value, hn::NaN(doubles));
}
HWY_INLINE Wide exponential(Wide x) { return within(x, 700, hn::Exp(doubles, hn::Max(x, hn::Set(doubles, -700)))); }
HWY_INLINE Wide logarithm(Wide x) {
    return hn::IfThenElse(hn::Gt(x, hn::Zero(doubles)), within(x, 1e300, hn::Log(doubles, x)), hn::NaN(doubles));
}

/// Highway's loses the sign of a zero.
HWY_INLINE Wide sine(Wide x) { return hn::IfThenElse(hn::Eq(x, hn::Zero(doubles)), x, hn::Sin(doubles, x)); }

/// Within about 2^-44 of the true value, or NaN where that is not promised.
template <Op op>
HWY_INLINE Wide estimate(Wide x, [[maybe_unused]] Wide y) {
    // Below this a float's exponential is zero.
    const auto floored = [](Wide power) HWY_ATTR {
        return hn::IfThenElse(hn::Lt(power, hn::Set(doubles, -200)), hn::Set(doubles, -200), power);
    };
    if constexpr (op == Op::Exp) return exponential(floored(x));
    if constexpr (op == Op::Exp2) return exponential(floored(hn::Mul(x, hn::Set(doubles, std::numbers::ln2))));
    if constexpr (op == Op::Log) return logarithm(x);
    if constexpr (op == Op::Log2) return hn::Mul(logarithm(x), hn::Set(doubles, std::numbers::log2e));
    if constexpr (op == Op::Pow) return exponential(floored(hn::Mul(y, logarithm(x))));
    if constexpr (op == Op::Sin) return within(x, 39000, sine(x));
    if constexpr (op == Op::Cos) return within(x, 39000, hn::Cos(doubles, x));
    if constexpr (op == Op::Tan) return within(x, 39000, hn::Div(sine(x), hn::Cos(doubles, x)));
    if constexpr (op == Op::Asin) return within(x, 1, hn::Asin(doubles, x));
    if constexpr (op == Op::Acos) return within(x, 1, hn::Acos(doubles, x));
    if constexpr (op == Op::Atan) return within(x, 1e300, hn::Atan(doubles, x));
    if constexpr (op == Op::Tanh) return within(x, 1e300, hn::Tanh(doubles, x));
    if constexpr (op == Op::Atan2) {
        const Wide ratio = hn::Div(x, y);
        const Wide turn = hn::IfThenElseZero(hn::Lt(y, hn::Zero(doubles)), hn::Set(doubles, std::numbers::pi));
        return within(ratio, 1e300, hn::Add(hn::Atan(doubles, ratio), hn::CopySign(turn, x)));
    }
}

/// Where an estimate's error cannot change how it rounds, it gives the very float that the C library's double does.
template <Op op>
const Step* transcendental(const Step* step, Machine& machine) {
    const hn::Rebind<float, Doubles> floats;
    const Lanes<float> left = machine.lanes<float>(step->a);
    const Lanes<float> right = machine.lanes<float>(step->b);
    float* out = machine.lanes<float>(step->out).first;
    const auto estimateAt = [&](size_t lane) HWY_ATTR {
        return estimate<op>(hn::PromoteTo(doubles, hn::Load(floats, left.at(lane))),
                            hn::PromoteTo(doubles, hn::Load(floats, right.at(lane))));
    };
    for (size_t first = 0, end = machine.widthOf(step->out); first < end; first += laneBlock) {
        if (neededFrom(step, machine, first) == 0) continue;
        alignas(64) std::array<float, laneBlock> results;
        uint32_t failed = 0;
        for (size_t at = 0; at < laneBlock; at += hn::Lanes(doubles)) {
            const Wide value = estimateAt(first + at);
            const auto low = hn::DemoteTo(floats, hn::Mul(value, hn::Set(doubles, 1 - 0x1p-42)));
            const auto high = hn::DemoteTo(floats, hn::Mul(value, hn::Set(doubles, 1 + 0x1p-42)));
            hn::Store(low, floats, results.data() + at);
            failed |= bitsOf(floats, hn::Not(hn::Eq(low, high))) << at;
        }
        if (failed != 0) repair(step, machine, first, failed, reinterpret_cast<uint32_t*>(results.data()));
        for (size_t at = 0; at < laneBlock; at += hn::Lanes(floats))
            hn::Store(hn::Load(floats, results.data() + at), floats, out + first + at);
    }
    return step + 1;
}

Kernel transcendentalKernel(Op op) {
#define CASE(name) \
    case Op::name: return transcendental<Op::name>;
    switch (op) {
        CASE(Exp)
        CASE(Exp2)
        CASE(Log)
        CASE(Log2)
        CASE(Pow)
        CASE(Sin) CASE(Cos) CASE(Tan) CASE(Asin) CASE(Acos) CASE(Atan) CASE(Atan2) CASE(Tanh) default : return nullptr;
    }
#undef CASE
}
#else
Kernel transcendentalKernel(Op) { return nullptr; }
#endif

#define BINARY(name, Out) \
    case Op::name: return map<Out, T, binary<BinaryOp::name, T>>;
#define FORMULA(name) \
    case Op::name: return map<T, T, formula<Op::name, T>>;

/// For the operations that depend on what the bits mean.
template <typename T>
Kernel numberKernel(Op op) {
    switch (op) {
    BINARY(Divide, T) BINARY(Remainder, T) BINARY(Less, uint32_t) BINARY(LessEqual, uint32_t) case Op::Min:
        return map<T, T, least<T>>;
    case Op::Max: return map<T, T, greatest<T>>;
        default : return nullptr;
    }
}

template <typename T>
Kernel ringKernel(Op op) {
    switch (op) {
        BINARY(Add, T)
    BINARY(Subtract, T) BINARY(Multiply, T) BINARY(Equal, uint32_t) BINARY(NotEqual, uint32_t) case Op::Negate:
        return map<T, T, negated<T>>;
        default : return nullptr;
    }
}

template <typename T>
Kernel realKernel(Op op) {
    switch (op) {
        FORMULA(Abs)
        FORMULA(Sign)
        FORMULA(Floor)
        FORMULA(Ceil)
        FORMULA(Round)
        FORMULA(Trunc)
        FORMULA(Sqrt) default : return ringKernel<T>(op) != nullptr ? ringKernel<T>(op) : numberKernel<T>(op);
    }
}

template <typename T>
Kernel bitKernel(Op op) {
    switch (op) {
        BINARY(BitAnd, T) BINARY(BitOr, T) BINARY(BitXor, T) BINARY(ShiftLeft, T) default : return ringKernel<T>(op);
    }
}

template <typename T>
Kernel integerKernel(Op op) {
    if constexpr (sizeof(T) == 4) {
        if (op == Op::Divide) return map<uint32_t, T, divided<T, false>>;
        if (op == Op::Remainder) return map<uint32_t, T, divided<T, true>>;
        if (op == Op::CountBits) return map<int, uint32_t, onBits<Op::CountBits>>;
        if (op == Op::FirstBitLow) return map<int, uint32_t, onBits<Op::FirstBitLow>>;
        if (op == Op::FirstBitHigh && std::is_unsigned_v<T>) return map<int, uint32_t, onBits<Op::FirstBitHigh>>;
    }
    if (op == Op::ShiftRight) return map<T, T, binary<BinaryOp::ShiftRight, T>>;
    const Kernel onBits = bitKernel<std::make_unsigned_t<T>>(op);
    return onBits != nullptr ? onBits : numberKernel<T>(op);
}

#undef BINARY
#undef FORMULA

Kernel conversionKernel(ScalarKind from, ScalarKind to) {
    using enum ScalarKind;
    if (from == Float && to == Half) return map<float, float, roundToHalf>;
    if (from == Float && to == Double) return map<double, float, same<float>>;
    if (from == Double && to == Float) return map<float, double, same<double>>;
    if (from == Float && (to == Int32 || to == UInt32)) return truncateToInteger;
    if (from == Int32 && to == Float) return map<float, int32_t, same<int32_t>>;
    if (from == UInt32 && to == Float) return map<float, uint32_t, same<uint32_t>>;
    if (from == Int32 && to == Double) return map<double, int32_t, same<int32_t>>;
    if (!isInteger(from) || !isInteger(to) || bitWidth(from) < 32 || bitWidth(to) < 32 || isWide(from) == isWide(to))
        return nullptr;
    if (isWide(from)) return map<uint32_t, uint64_t, same<uint64_t>>;
    return from == Int32 ? map<int64_t, int32_t, same<int32_t>> : map<uint64_t, uint32_t, same<uint32_t>>;
}

}  // namespace

const ProductKernels products{withProduct<binary<BinaryOp::Add, float>>, withProduct<binary<BinaryOp::Subtract, float>>,
                              withProduct<takenFrom>};

Kernel find(Op op, ScalarKind kind, ScalarKind result) {
    if (op == Op::Convert) return conversionKernel(kind, result);
    if (op == Op::FloatToHalfBits && kind == ScalarKind::Float) return map<uint32_t, float, halfBitsOf>;
    if (op == Op::HalfBitsToFloat && result == ScalarKind::Float) return map<uint32_t, uint32_t, floatBitsOf>;
    if (op == Op::IsInfinite && kind == ScalarKind::Float) return map<uint32_t, float, isInfinite>;
    if (op == Op::Abs && kind == ScalarKind::Int32) return map<uint32_t, int32_t, sizeOf>;
    switch (kind) {
    case ScalarKind::Float: return ir::isTranscendental(op) ? transcendentalKernel(op) : realKernel<float>(op);
    case ScalarKind::Double: return realKernel<double>(op);
    case ScalarKind::Int32: return integerKernel<int32_t>(op);
    case ScalarKind::UInt32: return integerKernel<uint32_t>(op);
    case ScalarKind::Int64: return integerKernel<int64_t>(op);
    case ScalarKind::UInt64: return integerKernel<uint64_t>(op);
    default: return nullptr;
    }
}

}  // namespace slanglens::interp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slanglens::interp {

const ProductKernels& productKernels() { return BEST_KERNELS(products); }

Kernel wideKernel(ir::Op op, ScalarKind kind, ScalarKind result) { return BEST_KERNELS(find)(op, kind, result); }

}  // namespace slanglens::interp
#endif
