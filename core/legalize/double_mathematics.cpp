// Each function brings its argument into a small interval, sums a Taylor series there, and has no branch.
#include "legalize/double_mathematics.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "legalize/rewrite.h"
#include "opt/expand.h"

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr int fractionBits = 52;
constexpr int exponentBias = 1023;
/// Of the fraction's bits, those in the upper word.
constexpr int upperFractionBits = fractionBits - 32;
/// From here on a `double` has no fraction.
constexpr double wholeFrom = 0x1p52;
using std::numbers::ln2;
using std::numbers::pi;

/// A scalar whose operators emit instructions.
class Number {
public:
    Number(Builder& builder, Inst* inst) : builder_(&builder), inst_(inst) {}

    Inst* inst() const { return inst_; }
    /// A constant of the same type.
    Number like(double value) const { return {*builder_, builder_->module().number(inst_->type, value)}; }
    Number apply(Op op) const { return {*builder_, builder_->unary(op, inst_)}; }
    Number apply(Op op, Number other) const { return {*builder_, builder_->binary(op, inst_, other.inst_)}; }
    Number as(ScalarKind kind) const { return {*builder_, builder_->convert(inst_, kind)}; }
    /// This is the condition.
    Number choose(Number yes, Number no) const { return {*builder_, builder_->select(inst_, yes.inst_, no.inst_)}; }
    Number choose(double yes, Number no) const { return choose(no.like(yes), no); }
    Number operator-() const { return apply(Op::Negate); }

    /// The lower or the upper word of a `double`, as an `int`.
    Number word(size_t index) const {
        Inst* words = builder_->emit(Op::BitCast, builder_->module().vectorType(ScalarKind::UInt32, 2), {inst_});
        return Number(*builder_, builder_->part(words, index)).as(ScalarKind::Int32);
    }
    /// The `double` that has this as its upper word.
    Number above(Number lower) const {
        ir::Module& module = builder_->module();
        Inst* words = builder_->construct(module.vectorType(ScalarKind::UInt32, 2),
                                          {lower.as(ScalarKind::UInt32).inst_, as(ScalarKind::UInt32).inst_});
        return {*builder_, builder_->emit(Op::BitCast, module.scalarType(ScalarKind::Double), {words})};
    }

private:
    Builder* builder_;
    Inst* inst_;
};

#define OPERATOR(sign, name)                                                                   \
    [[maybe_unused]] Number operator sign(Number a, Number b) { return a.apply(Op::name, b); } \
    [[maybe_unused]] Number operator sign(Number a, double b) { return a sign a.like(b); }     \
    [[maybe_unused]] Number operator sign(double a, Number b) { return b.like(a) sign b; }
OPERATOR(+, Add)
OPERATOR(-, Subtract)
OPERATOR(*, Multiply)
OPERATOR(/, Divide)
OPERATOR(&, BitAnd)
OPERATOR(<<, ShiftLeft)
OPERATOR(>>, ShiftRight)
OPERATOR(<, Less)
OPERATOR(>, Greater)
OPERATOR(==, Equal)
#undef OPERATOR

Number abs(Number x) { return x.apply(Op::Abs); }
Number clamped(Number x, double least, double most) { return (x < least).choose(least, (x > most).choose(most, x)); }
Number isNegative(Number x) { return x.word(1) < 0; }
Number withSignOf(Number x, Number magnitude) { return isNegative(x).choose(-magnitude, magnitude); }
Number exponentOf(Number x) { return ((x.word(1) >> upperFractionBits) & 0x7ff) - exponentBias; }
Number powerOfTwo(Number exponent) { return ((exponent + exponentBias) << upperFractionBits).above(exponent.like(0)); }

/// The sum of `coefficient(n) * x^n` for `n` below `count`.
template <typename Coefficient>
Number series(Number x, int count, const Coefficient& coefficient) {
    Number sum = x.like(coefficient(count - 1));
    for (int n = count - 2; n >= 0; --n) sum = sum * x + coefficient(n);
    return sum;
}

double inverseFactorial(int n) { return 1 / std::tgamma(n + 1); }

/// The arctangent of `x` for a `square` of `-x * x`, and the hyperbolic one for `x * x`. `x` is below 0.42.
Number oddSeries(Number x, Number square) {
    return x * series(square, 22, [](int n) { return 1.0 / (2 * n + 1); });
}

Number truncated(Number x) {
    const Number exponent = exponentOf(x);
    const Number ones = exponent.like(-1);
    const Number upper = x.word(1) & (ones << clamped(upperFractionBits - exponent, 0, upperFractionBits));
    const Number lower = x.word(0) & (ones << clamped(fractionBits - exponent, 0, 31));
    const Number whole = upper.above((exponent > upperFractionBits).choose(lower, exponent.like(0)));
    return (exponent < 0).choose(withSignOf(x, x.like(0)), whole);
}

Number rounded(Number x) {
    const Number below = x.apply(Op::Floor);
    const Number isEven = (below * 0.5).apply(Op::Floor) * 2 == below;
    const Number rest = x - below;
    return (rest == 0.5).choose(isEven.choose(below, below + 1), (rest > 0.5).choose(below + 1, below));
}

/// A positive `x` is `fraction * 2^exponent`, with a fraction from 1 up to 2.
struct Normalized {
    Number fraction;
    Number exponent;
};

Normalized normalized(Number x) {
    const Number isTiny = x < std::numeric_limits<double>::min();
    const Number normal = isTiny.choose(x * wholeFrom, x);
    const Number exponent = exponentOf(normal);
    return {(normal.word(1) - (exponent << upperFractionBits)).above(normal.word(0)),
            isTiny.choose(exponent - fractionBits, exponent)};
}

/// `value` where `x` is positive and finite.
Number onPositives(Number x, Number value, Number atZero) {
    return (x == 0).choose(atZero, (x > 0).choose((x == infinity).choose(x, value), x.like(notANumber)));
}

Number squareRoot(Number x) {
    const auto [fraction, exponent] = normalized(x);
    const Number square = fraction * powerOfTwo(exponent & 1);
    Number root = square.as(ScalarKind::Float).apply(Op::Sqrt).as(ScalarKind::Double);
    // Each of Newton's steps doubles the digits.
    for (int step = 0; step < 2; ++step) root = (root + square / root) * 0.5;
    return onPositives(x, root * powerOfTwo(exponent >> 1), x);
}

/// For an `x` below a half.
Number smallExpMinusOne(Number x) {
    return x * series(x, 15, [](int n) { return inverseFactorial(n + 1); });
}

/// `e^rest * 2^whole`. Two steps reach the numbers whose exponent does not fit.
Number scaledExp(Number rest, Number whole) {
    const Number exponent = whole.as(ScalarKind::Int32);
    const Number half = exponent >> 1;
    return (smallExpMinusOne(rest) + 1) * powerOfTwo(half) * powerOfTwo(exponent - half);
}

Number exponential(Number x) {
    // The first part of the logarithm has few enough bits for its multiples to be exact.
    constexpr double ln2Upper = 0x1.62e42feep-1;
    constexpr double ln2Lower = 0x1.a39ef35793c76p-33;
    const Number bounded = clamped(x, -750, 750);
    const Number whole = (bounded * (1 / ln2)).apply(Op::Round);
    return scaledExp(bounded - whole * ln2Upper - whole * ln2Lower, whole);
}

Number exponential2(Number x) {
    const Number bounded = clamped(x, -1100, 1100);
    const Number whole = bounded.apply(Op::Round);
    return scaledExp((bounded - whole) * ln2, whole);
}

Number expMinusOne(Number x) { return (abs(x) < 0.5).choose(smallExpMinusOne(x), x.apply(Op::Exp) - 1); }

/// For an `x` from -0.4 to 1.
Number smallLogOfOnePlus(Number x) {
    const Number ratio = x / (x + 2);
    return oddSeries(ratio, ratio * ratio) * 2;
}

/// `ofTwo` is the logarithm of 2 in the wanted base.
Number logarithm(Number x, double ofTwo) {
    const auto [fraction, exponent] = normalized(x);
    const Number isLarge = fraction > std::numbers::sqrt2;
    const Number near = smallLogOfOnePlus(isLarge.choose(fraction * 0.5, fraction) - 1);
    const Number whole = isLarge.choose(exponent + 1, exponent).as(ScalarKind::Double);
    return onPositives(x, whole * ofTwo + near * (ofTwo / ln2), x.like(-infinity));
}

Number logOfOnePlus(Number x) { return (abs(x) < 0.4).choose(smallLogOfOnePlus(x), (x + 1).apply(Op::Log)); }

Number power(Number x, Number y) {
    const Number magnitude = (abs(x) == 1).choose(1, (y * abs(x).apply(Op::Log2)).apply(Op::Exp2));
    const auto isWhole = [](Number value) { return value.apply(Op::Floor) == value; };
    const Number ofNegative = isWhole(y).choose(isWhole(y * 0.5).choose(magnitude, -magnitude), x.like(notANumber));
    return (y == 0).choose(1, (x < 0).choose(ofNegative, magnitude));
}

/// The sine of `x` plus that many quarters of a turn.
Number sine(Number x, double quarters) {
    const Number whole = (x * (2 / pi)).apply(Op::Round);
    // A quarter of a turn in three parts, of which the first two have exact multiples.
    const Number rest = x - whole * 0x1.921fb544p0 - whole * 0x1.0b4611a6p-34 - whole * 0x1.3198a2e037073p-69;
    const Number square = -(rest * rest);
    const Number odd = rest * series(square, 9, [](int n) { return inverseFactorial(2 * n + 1); });
    const Number even = series(square, 10, [](int n) { return inverseFactorial(2 * n); });
    const Number quadrant = (whole - (whole * 0.25).apply(Op::Floor) * 4 + quarters).as(ScalarKind::Int32);
    const Number value = ((quadrant & 1) == 0).choose(odd, even);
    return clamped(((quadrant & 2) == 0).choose(value, -value), -1, 1);
}

Number arctangent(Number y, Number x) {
    const Number isSteep = abs(y) > abs(x);
    const Number slope = isSteep.choose(abs(x), abs(y)) / isSteep.choose(abs(y), abs(x));
    const Number ratio = (y == 0).choose(0, (abs(x) == abs(y)).choose(1, slope));
    const Number isLarge = ratio > std::numbers::sqrt2 - 1;
    const Number small = isLarge.choose((ratio - 1) / (ratio + 1), ratio);
    const Number octant = oddSeries(small, -(small * small)) + isLarge.choose(pi / 4, x.like(0));
    const Number quadrant = isSteep.choose(pi / 2 - octant, octant);
    return withSignOf(y, isNegative(x).choose(pi - quadrant, quadrant));
}

/// Beyond this, `x * x + 1` is `x * x`, and `e^x + e^-x` is `e^x`.
constexpr double hugeForSquares = 0x1p28;
constexpr double hugeForExp = 20;

/// `e^x / 2`, which is finite a little further than `e^x`.
Number halfExp(Number x) {
    const Number root = (x * 0.5).apply(Op::Exp);
    return root * 0.5 * root;
}

Number hyperbolic(Op op, Number x) {
    const Number size = abs(x);
    const Number less = expMinusOne(clamped(op == Op::Tanh ? size * 2 : size, 0, 2 * hugeForExp));
    if (op == Op::Tanh) return withSignOf(x, less / (less + 2));
    const Number near = op == Op::Sinh ? less + less / (less + 1) : less + 1 + 1 / (less + 1);
    const Number value = (size > hugeForExp).choose(halfExp(size), near * 0.5);
    return op == Op::Sinh ? withSignOf(x, value) : value;
}

Number inverseHyperbolic(Op op, Number x) {
    const Number size = abs(x);
    if (op == Op::Atanh) return withSignOf(x, logOfOnePlus(size * 2 / (1 - size)) * 0.5);
    const Number excess = op == Op::Asinh ? size + x * x / ((x * x + 1).apply(Op::Sqrt) + 1)
                                          : x - 1 + ((x - 1) * (x + 1)).apply(Op::Sqrt);
    const Number value = (size > hugeForSquares).choose(size.apply(Op::Log) + ln2, logOfOnePlus(excess));
    return op == Op::Asinh ? withSignOf(x, value) : (x < 1).choose(notANumber, value);
}

/// `y` is `x` again for an operation with one operand. The result may use other operations that the target lacks.
Number compute(Op op, Number x, Number y) {
    const auto otherLeg = [&] { return ((1 - x) * (1 + x)).apply(Op::Sqrt); };
    switch (op) {
    case Op::Trunc: return truncated(x);
    case Op::Floor: {
        const Number whole = x.apply(Op::Trunc);
        return (whole > x).choose(whole - 1, whole);
    }
    case Op::Ceil: return -(-x).apply(Op::Floor);
    case Op::Round: return rounded(x);
    case Op::Remainder: return x - y * (x / y).apply(Op::Trunc);
    case Op::Sqrt: return squareRoot(x);
    case Op::Exp: return exponential(x);
    case Op::Exp2: return exponential2(x);
    case Op::Log: return logarithm(x, ln2);
    case Op::Log2: return logarithm(x, 1);
    case Op::Pow: return power(x, y);
    case Op::Sin: return sine(x, 0);
    case Op::Cos: return sine(x, 1);
    case Op::Tan: return x.apply(Op::Sin) / x.apply(Op::Cos);
    case Op::Asin: return x.apply(Op::Atan2, otherLeg());
    case Op::Acos: return otherLeg().apply(Op::Atan2, x);
    case Op::Atan: return x.apply(Op::Atan2, x.like(1));
    case Op::Atan2: return arctangent(x, y);
    case Op::Sinh:
    case Op::Cosh:
    case Op::Tanh: return hyperbolic(op, x);
    case Op::Asinh:
    case Op::Acosh:
    case Op::Atanh: return inverseHyperbolic(op, x);
    default: throw InternalError(fmt::format("{} has no series for doubles", opName(op)));
    }
}

class Emulation {
public:
    Emulation(ir::Module& module, const InstPredicate& isMissing) : module_(module), isMissing_(isMissing) {}

    void rewrite(const ir::Function* function) {
        for (bool changed = true; std::exchange(changed, false);) {
            for (Inst* inst : ir::allInsts(function->body)) {
                if (!inst->type->isNumeric() || inst->type->scalar != ScalarKind::Double || !isMissing_(inst)) continue;
                Builder builder(module_, inst);
                inst->replaceWith(isComposite(inst->op) ? opt::expandComposite(builder, inst)
                                  : !inst->type->is(ir::TypeKind::Scalar)
                                      ? opt::expandByParts(builder, inst)
                                      : builder.call(helper(inst), inst->operands()));
                changed = true;
            }
        }
    }

private:
    ir::Function* helper(const Inst* inst) {
        ir::Function*& function = helpers_[indexOf(inst->op)];
        if (function != nullptr) return function;
        function = module_.addFunction(Name(fmt::format("double{}", ir::opName(inst->op))), inst->type);
        function->range = inst->range;
        Builder builder(module_, function->body);
        builder.range = inst->range;
        Inst* x = module_.addParameter(function, Name("x"), inst->type);
        Inst* y = inst->operandCount() > 1 ? module_.addParameter(function, Name("y"), inst->type) : x;
        builder.makeReturn(compute(inst->op, {builder, x}, {builder, y}).inst());
        rewrite(function);
        return function;
    }

    ir::Module& module_;
    const InstPredicate& isMissing_;
    std::array<ir::Function*, ir::opCount> helpers_{};
};

}  // namespace

bool isTranscendental(const Inst* inst) { return ir::isTranscendental(inst->op); }

void emulateDoubleMathematics(ir::Module& module, const InstPredicate& isMissing) {
    Emulation emulation(module, isMissing);
    for (const ir::Function* function : definedFunctions(module)) emulation.rewrite(function);
}

}  // namespace slanglens::legalize
