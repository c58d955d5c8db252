// Most primitives have a symmetric Jacobian, so one function applies it for both modes. The rest are reductions, which
// have a gradient, and linear maps, which have a transpose.
#include "autodiff/rules.h"

#include <numbers>
#include <optional>

#include "base/diagnostic.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr int64_t zeroGuardMark = 1;
constexpr int64_t reciprocalMark = 1;
/// slangc's rules take no square under the first, and give a power no slope under the second.
constexpr double leastSquare = 1e-7;
constexpr double leastBase = 1e-6;
/// The slope of `sqrt` at zero is taken at 1e-7, as slangc takes it: steep, but a zero factor still cancels it.
constexpr double rootAtZero = 3.1622776601683794e-4;

/// A value with operators, so that a rule reads as its formula.
struct Value {
    Builder* builder;
    Inst* inst;

    Value with(Inst* other) const { return {builder, other}; }
    Value number(double value) const { return with(builder->module().number(inst->type, value)); }
    Value apply(Op op) const { return with(builder->unary(op, inst)); }
    Value apply(Op op, Value other) const { return with(builder->binary(op, inst, other.inst)); }
    /// A scalar, spread to the shape of `other`.
    Value like(Value other) const { return with(builder->splat(other.inst->type, inst)); }
    Value operator-() const { return apply(Op::Negate); }
    Value operator+(Value other) const { return apply(Op::Add, other); }
    Value operator-(Value other) const { return apply(Op::Subtract, other); }
    Value operator*(Value other) const { return apply(Op::Multiply, other); }
    Value operator/(Value other) const { return apply(Op::Divide, other); }
    Value operator*(double factor) const { return *this * number(factor); }
    Value is(Op comparison, double value) const { return apply(comparison, number(value)); }
    /// Itself where the condition holds, and zero elsewhere.
    Value where(Value condition) const { return with(builder->select(condition.inst, inst, number(0).inst)); }
    Value unless(Value condition) const { return with(builder->select(condition.inst, number(0).inst, inst)); }
    Value replaced(Value condition, double value) const {
        return with(builder->select(condition.inst, number(value).inst, inst));
    }
};

Value dot(Value left, Value right) {
    const Type* type = left.inst->type;
    if (type->is(TypeKind::Scalar)) return left * right;
    return left.with(left.builder->emit(Op::Dot, type->element, {left.inst, right.inst}));
}

Value length(Value vector) {
    const Type* type = vector.inst->type;
    if (type->is(TypeKind::Scalar)) return vector.apply(Op::Abs);
    return vector.with(vector.builder->emit(Op::Length, type->element, {vector.inst}));
}

/// Whether a partial derivative can be infinite where the result is finite, so that no NaN in the primal warns of it.
bool isSteep(const Inst* inst) {
    switch (inst->op) {
    case Op::Sqrt:
    case Op::Pow:
    case Op::Asin:
    case Op::Acos:
    case Op::Acosh: return true;
    default: return false;
    }
}

Value powerRule(Value x, Value y, Value result, size_t operand, Value d) {
    if (operand == 1) {
        const Value isDefined = x.is(Op::Greater, 0);
        const Value logarithm = x.with(x.builder->select(isDefined.inst, x.inst, x.number(1).inst)).apply(Op::Log);
        return d * (result * logarithm);
    }
    const Value lowered = y - y.number(1);
    // Shading languages leave pow(0, y) undefined unless y > 0. The slope there is 1 for y = 1, and is taken as 0
    // below.
    const Value isUndefined = x.is(Op::Equal, 0).apply(Op::And, lowered.is(Op::LessEqual, 0));
    const Value power = x.replaced(isUndefined, 1).apply(Op::Pow, lowered);
    const Value isFlat = x.is(Op::Equal, 0).apply(Op::And, lowered.is(Op::Less, 0));
    return d * (y * power).unless(isFlat);
}

Value choiceRule(const Primitive& primitive, size_t operand, Value d) {
    const auto at = [&](size_t index) { return d.with(primitive.operands[index]); };
    const Value x = at(0);
    switch (primitive.inst->op) {
    case Op::Select: return operand == 1 ? d.where(x) : d.unless(x);
    case Op::Min:
    case Op::Max: {
        const Value wins = at(operand).apply(primitive.inst->op == Op::Min ? Op::Less : Op::Greater, at(1 - operand));
        const Value isTie = x.apply(Op::Equal, at(1));
        return d.with(d.builder->select(wins.inst, d.inst, (d * 0.5).where(isTie).inst));
    }
    case Op::Saturate: {
        const Value isAbove = x.is(Op::GreaterEqual, 0);
        return d.where(isAbove.apply(Op::And, x.is(Op::LessEqual, 1)));
    }
    default: {  // Clamp, which is min(max(x, low), high)
        const Value isHigh = x.apply(Op::Max, at(1)).apply(Op::Greater, at(2));
        if (operand == 2) return d.where(isHigh);
        return d.unless(isHigh.apply(Op::Or, x.apply(operand == 0 ? Op::Less : Op::GreaterEqual, at(1))));
    }
    }
}

Value flooredRoot(Value square) { return square.apply(Op::Max, square.number(leastSquare)).apply(Op::Sqrt); }

/// The rules in which slangc's formula and ours can differ in whether they are finite, as `tests/finder/nans.py`
/// observes them. All else that it does at an edge is to multiply: a zero adjoint meets each partial derivative.
std::optional<Value> slangcRule(const Primitive& primitive, size_t operand, Value d) {
    const auto at = [&](size_t index) { return d.with(primitive.operands[index]); };
    const Value x = at(0);
    const Value result = d.with(primitive.result);
    const Value one = d.number(1);
    const bool isFirst = operand == 0;
    switch (primitive.inst->op) {
    case Op::Divide: {
        if (!primitive.isLastActive) return {};
        const Value square = at(1) * at(1);
        if (primitive.inst->immediate == reciprocalMark) return -(d / square.apply(Op::Max, d.number(leastSquare)));
        const Value scaled = d / square;
        return isFirst ? at(1) * scaled : -(x * scaled);
    }
    case Op::Remainder: return isFirst ? d : d.number(0);
    case Op::Sqrt: return d.number(0.5) / flooredRoot(x) * d;
    case Op::Rsqrt: return d.number(-0.5) / (x * x.apply(Op::Sqrt)) * d;
    case Op::Log: return one / x * d;
    case Op::Log2: return one / (x * std::numbers::ln2) * d;
    case Op::Log10: return one / (x * std::numbers::ln10) * d;
    case Op::Pow:
        return ((isFirst ? result * at(1) / x : result * x.apply(Op::Log)) * d).unless(x.is(Op::Less, leastBase));
    case Op::Atan2: {
        const Value first = x * x;
        return (isFirst ? at(1) : -x) / (first + at(1) * at(1)) * d;
    }
    case Op::Normalize: {
        const Value size = length(x);
        const Value along = dot(x, d) / (size * size);
        const Value inward = along / flooredRoot(dot(x, x));
        const Value scaled = (size.number(1) / size).like(d) * d;
        return scaled - x * inward.like(d);
    }
    // A NaN counts as a tie in the next two, as inside the bounds of `saturate`, and as outside those of `clamp`.
    case Op::Min:
    case Op::Max: {
        const bool isMin = primitive.inst->op == Op::Min;
        const Value wins = at(operand).apply(isMin ? Op::Less : Op::Greater, at(1 - operand));
        const Value loses = at(operand).apply(isMin ? Op::Greater : Op::Less, at(1 - operand));
        return d.with(d.builder->select(wins.inst, d.inst, (d * 0.5).unless(loses).inst));
    }
    case Op::Saturate: {
        const Value isBelow = x.is(Op::Less, 0);
        return d.unless(isBelow.apply(Op::Or, x.is(Op::Greater, 1)));
    }
    case Op::Clamp: {
        if (!isFirst) return d.where(x.apply(operand == 1 ? Op::Less : Op::Greater, at(operand)));
        const Value isAbove = x.apply(Op::GreaterEqual, at(1));
        return d.where(isAbove.apply(Op::And, x.apply(Op::LessEqual, at(2))));
    }
    default: return {};
    }
}

/// The Jacobian for one operand, times `d`.
Value symmetricRule(const Primitive& primitive, size_t operand, Value d) {
    if (primitive.rules == Rules::Slangc) {
        if (const std::optional<Value> theirs = slangcRule(primitive, operand, d)) return *theirs;
    }
    const auto at = [&](size_t index) { return d.with(primitive.operands[index]); };
    const Value x = at(0);
    const Value result = d.with(primitive.result);
    const Value one = d.number(1);
    const bool isFirst = operand == 0;
    const auto cofunction = [&](Op op) {
        return primitive.cofunction != nullptr ? d.with(primitive.cofunction) : x.apply(op);
    };
    switch (primitive.inst->op) {
    case Op::Add:
    case Op::Frac: return d;
    case Op::Negate: return -d;
    case Op::Subtract: return isFirst ? d : -d;
    case Op::Multiply: return d * at(1 - operand);
    case Op::Divide: return isFirst ? d / at(1) : -(d / at(1) * result);
    case Op::Remainder: return isFirst ? d : -(d * ((x - result) / at(1)).apply(Op::Round));
    case Op::Fma: return operand == 2 ? d : d * at(1 - operand);
    case Op::Lerp: return d * (operand == 2 ? at(1) - x : isFirst ? one - at(2) : at(2));
    case Op::Abs: return d * x.apply(Op::Sign);
    case Op::Sqrt: return d * (d.number(0.5) / result.replaced(result.is(Op::Equal, 0), rootAtZero));
    case Op::Rsqrt: return d * (result * result * result * -0.5);
    case Op::Exp: return d * result;
    case Op::Exp2: return d * (result * std::numbers::ln2);
    case Op::Log: return d / x;
    case Op::Log2: return d / (x * std::numbers::ln2);
    case Op::Log10: return d / (x * std::numbers::ln10);
    case Op::Pow: return powerRule(x, at(1), result, operand, d);
    case Op::Sin: return d * cofunction(Op::Cos);
    case Op::Cos: return -(d * cofunction(Op::Sin));
    case Op::Tan: return d * (one + result * result);
    case Op::Asin: return d * (one - x * x).apply(Op::Rsqrt);
    case Op::Acos: return -(d * (one - x * x).apply(Op::Rsqrt));
    case Op::Atan: return d / (one + x * x);
    case Op::Atan2: {
        const Value first = x * x;
        const Value square = first + at(1) * at(1);
        const Value scaled = d / square.replaced(square.is(Op::Equal, 0), 1);
        return isFirst ? scaled * at(1) : -(scaled * x);
    }
    case Op::Sinh: return d * x.apply(Op::Cosh);
    case Op::Cosh: return d * x.apply(Op::Sinh);
    case Op::Tanh: return d * (one - result * result);
    case Op::Asinh: return d * (x * x + one).apply(Op::Rsqrt);
    case Op::Acosh: return d * (x * x - one).apply(Op::Rsqrt);
    case Op::Atanh: return d / (one - x * x);
    case Op::Normalize: {
        const Value across = d - result * dot(result, d).like(d);
        return across / length(x).like(d);
    }
    case Op::Select:
    case Op::Min:
    case Op::Max:
    case Op::Saturate:
    case Op::Clamp: return choiceRule(primitive, operand, d);
    default: throw InternalError("no derivative for " + std::string(opName(primitive.inst->op)), primitive.inst->range);
    }
}

/// Of Dot or Length, for one operand.
Value gradient(Builder& builder, const Primitive& primitive, size_t operand) {
    if (primitive.inst->op == Op::Dot) return {&builder, primitive.operands[1 - operand]};
    const Value vector{&builder, primitive.operands[0]};
    if (primitive.rules == Rules::Slangc) return vector / flooredRoot(dot(vector, vector)).like(vector);
    const Value size{&builder, primitive.result};
    return vector / size.replaced(size.is(Op::Equal, 0), 1).like(vector);
}

Inst* transposed(Builder& builder, Inst* matrix) {
    const Type* type = matrix->type;
    return builder.emit(Op::Transpose, builder.module().matrixType(type->scalar, type->columns, type->count), {matrix});
}

Inst* outerProduct(Builder& builder, const Type* type, Inst* column, Inst* row) {
    std::vector<Inst*> rows;
    rows.reserve(type->count);
    for (uint32_t i = 0; i < type->count; ++i) {
        Inst* factor = column->type->is(TypeKind::Scalar) ? column : builder.part(column, i);
        rows.push_back(builder.multiply(builder.splat(row->type, factor), row));
    }
    return builder.construct(type, rows);
}

Inst* transposeProduct(Builder& builder, const Primitive& primitive, size_t operand, Inst* adjoint) {
    const Type* type = primitive.operands[operand]->type;
    Inst* other = primitive.operands[1 - operand];
    const bool isLeft = operand == 0;
    if (!other->type->is(TypeKind::Matrix)) {
        return isLeft ? outerProduct(builder, type, adjoint, other) : outerProduct(builder, type, other, adjoint);
    }
    if (!type->is(TypeKind::Matrix)) {
        return builder.emit(Op::MatrixMultiply, type, {isLeft ? other : adjoint, isLeft ? adjoint : other});
    }
    other = transposed(builder, other);
    return builder.emit(Op::MatrixMultiply, type, {isLeft ? adjoint : other, isLeft ? other : adjoint});
}

/// `product` is `d` times partial derivatives.
Inst* guarded(Value d, Inst* product, bool byComponent) {
    Builder& builder = *d.builder;
    Inst* isZero = d.is(Op::Equal, 0).inst;
    Inst* isNan = builder.unary(Op::IsNan, product);
    const Type* truth = builder.module().boolType();
    if (!byComponent && isZero->type != truth) isZero = builder.emit(Op::All, truth, {isZero});
    if (!byComponent && isNan->type != truth) isNan = builder.emit(Op::Any, truth, {isNan});
    Inst* isSpoiled = builder.emit(Op::And, isZero->type, {isZero, isNan}, zeroGuardMark);
    return builder.select(isSpoiled, builder.module().zero(product->type), product);
}

}  // namespace

void markReciprocal(Function* function) {
    if (!function->isBuiltin || !function->name.text().starts_with("rcp<")) return;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Divide) inst->immediate = reciprocalMark;
    }
}

bool hasSteepEdge(const Inst* inst) {
    // The rules of Sqrt and Pow are finite wherever their results are.
    return isSteep(inst) && inst->op != Op::Sqrt && inst->op != Op::Pow;
}

Inst* guardedProduct(Builder& builder, Inst* factor, Inst* product) {
    return guarded({&builder, factor}, product, true);
}

bool isSingular(const Inst* inst) {
    if (!inst->type->hasFloats()) return false;
    switch (inst->op) {
    case Op::Divide:
    case Op::Remainder: return !isConstant(inst->operand(1));
    case Op::Rsqrt:
    case Op::Exp:
    case Op::Exp2:
    case Op::Log:
    case Op::Log2:
    case Op::Log10:
    case Op::Sinh:
    case Op::Cosh:
    case Op::Atanh:
    case Op::Normalize:
    case Op::SmoothStep: return true;
    default: return isSteep(inst);
    }
}

bool hasBoundedPartial(const Inst* inst, size_t operand) {
    switch (inst->op) {
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::Select:
    case Op::Convert:
    case Op::Min:
    case Op::Max:
    case Op::Frac:
    case Op::Saturate:
    case Op::Clamp:
    case Op::Transpose: return true;
    case Op::Remainder: return operand == 0;
    case Op::Fma: return operand == 2;
    default: return false;
    }
}

void pinZeroGuard(Inst* inst) {
    if (inst->op == Op::And) inst->immediate = 0;
}

void relaxZeroGuard(Inst* inst) {
    if (inst->op != Op::And || inst->immediate != zeroGuardMark) return;
    const bool isNanFirst = inst->operand(0)->op == Op::IsNan || inst->operand(0)->op == Op::Any;
    const Op other = inst->operand(isNanFirst ? 0 : 1)->op;
    inst->immediate = 0;
    if (other == Op::IsNan || other == Op::Any) inst->replaceWith(inst->operand(isNanFirst ? 1 : 0));
}

Inst* pushForward(Builder& builder, const Primitive& primitive, size_t operand, Inst* tangent) {
    const Value d{&builder, tangent};
    const Inst* inst = primitive.inst;
    switch (inst->op) {
    case Op::Dot:
    case Op::Length: return dot(d, gradient(builder, primitive, operand)).inst;
    case Op::Convert:
    case Op::Transpose:
    case Op::Cross:
    case Op::MatrixMultiply: {
        std::vector<Inst*> operands = primitive.operands;
        operands[operand] = tangent;
        return builder.emit(inst->op, inst->type, operands);
    }
    default: {
        Inst* product = symmetricRule(primitive, operand, d).inst;
        return primitive.rules == Rules::Own && hasSteepEdge(inst) ? guarded(d, product, true) : product;
    }
    }
}

Inst* pullBack(Builder& builder, const Primitive& primitive, size_t operand, Inst* adjoint, bool guard) {
    const Value d{&builder, adjoint};
    const Inst* inst = primitive.inst;
    const Type* type = primitive.operands[operand]->type;
    Inst* product = nullptr;
    bool byComponent = false;
    switch (inst->op) {
    case Op::Convert:
    case Op::Transpose: return builder.emit(inst->op, type, {adjoint});
    case Op::Dot:
    case Op::Length: {
        const Value direction = gradient(builder, primitive, operand);
        product = (d.like(direction) * direction).inst;
        break;
    }
    case Op::Cross:
        product = operand == 0 ? builder.binary(Op::Cross, primitive.operands[1], adjoint)
                               : builder.binary(Op::Cross, adjoint, primitive.operands[0]);
        break;
    case Op::MatrixMultiply: product = transposeProduct(builder, primitive, operand, adjoint); break;
    default: product = symmetricRule(primitive, operand, d).inst; byComponent = inst->op != Op::Normalize;
    }
    return primitive.rules == Rules::Own && (guard || hasSteepEdge(inst)) ? guarded(d, product, byComponent) : product;
}

}  // namespace slanglens::autodiff
