#include "sema/exprs/builtin_operators.h"

#include "sema/exprs/conversions.h"
#include "sema/exprs/members.h"
#include "sema/whole_comparisons.h"

namespace slanglens::sema::exprs {
namespace {

bool isEquality(BinaryOp op) { return op == BinaryOp::Equal || op == BinaryOp::NotEqual; }
bool isLikeInteger(Family family) { return family == Family::Integer || family == Family::AnyLogical; }

const Expr* asNumber(Context& context, const Expr* value) {
    return convertBuiltin(context, value, withoutEnum(context, value->type));
}

const Expr* withComponents(Context& context, const Expr* value, ScalarKind kind) {
    return convertBuiltin(context, value, withComponent(context.program, value->type, context.scalar(kind)));
}

template <typename Op>
const Expr* makeOperation(Context& context, ExprKind kind, Op op, Type type, SourceRange range,
                          std::initializer_list<const Expr*> operands) {
    Expr* result = context.make(kind, type, range, operands);
    result->op = static_cast<uint8_t>(op);
    return result;
}

/// Outside a body, where no flow check looks. A zero from a macro may well be tested first, so it must be written.
bool isWrittenZero(const Context& context, const Expr* value) {
    return context.frame == nullptr && value->kind == ExprKind::Literal && value->value.integer() == 0 &&
           value->range.valid() && context.program.sources().text(value->range).starts_with('0');
}

/// The shape that both fit, with the given component. Null when there is none.
Type commonShape(Context& context, Type left, Type right, Type component) {
    return commonNumericType(context.program, withComponent(context.program, left, component),
                             withComponent(context.program, right, component));
}

const Expr* pointerBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    if (isComparison(op)) {
        if (right->kind == ExprKind::Literal && isEquality(op)) right = convertBuiltin(context, right, left->type);
        if (is(left->type, BuiltinType::Pointer) && is(right->type, BuiltinType::Pointer) &&
            (*left->type)[2] == (*right->type)[2])
            right = convertBuiltin(context, right, left->type);
        const bool takesLeft = conversionCost(context, right, left->type) < cost::impossible;
        const Type type = takesLeft ? left->type : right->type;
        if (!is(type, BuiltinType::Pointer) || conversionCost(context, left, type) >= cost::impossible) return nullptr;
        return makeOperation(context, ExprKind::Binary, op, context.boolType(), range,
                             {coerce(context, left, type), coerce(context, right, type)});
    }
    if (right->type == context.boolType()) right = convertBuiltin(context, right, context.intType());
    if ((op != BinaryOp::Add && op != BinaryOp::Subtract) || !is(left->type, BuiltinType::Pointer) ||
        familyOf(context, right->type) != Family::Integer) {
        return nullptr;
    }
    return makeOperation(context, ExprKind::Binary, op, left->type, range, {left, right});
}

const Expr* compareWithNone(Context& context, BinaryOp op, const Expr* optional, SourceRange range) {
    if (!is(optional->type, BuiltinType::Optional) || (op != BinaryOp::Equal && op != BinaryOp::NotEqual))
        return nullptr;
    const Expr* hasValue = memberOfValue(context, optional, Name("hasValue"), {}, range).value;
    if (op == BinaryOp::NotEqual) return hasValue;
    return makeOperation(context, ExprKind::Unary, UnaryOp::Not, context.boolType(), range, {hasValue});
}

const Expr* logical(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    // Beside a `bool`, a comparison of generic vectors is one of wholes.
    for (const auto& [side, other] : {std::pair(&left, right), std::pair(&right, left)}) {
        if (other->type == context.boolType() && comparesWholes(context.site, **side))
            *side = coerce(context, *side, other->type);
    }
    const Type type = commonShape(context, left->type, right->type, context.boolType());
    if (type == nullptr) return nullptr;
    const Expr* result =
        makeOperation(context, type == context.boolType() ? ExprKind::ShortCircuit : ExprKind::Binary, op, type, range,
                      {convertBuiltin(context, left, type), convertBuiltin(context, right, type)});
    // Generic integers and vectors of integers have the operator of `ILogical`, which gives their own type.
    const Type joined = joinedType(context.program, left->type, right->type);
    const bool keepsType = joined != nullptr && !is(joined, BuiltinType::Scalar) && !shapeOf(joined).isMatrix() &&
                           !isInLibrary(context.site) && isLikeInteger(familyOf(context, componentType(joined)));
    return keepsType ? convertBuiltin(context, result, joined) : result;
}

const Expr* shift(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    for (const Expr** operand : {&left, &right}) {
        const Family family = familyOf(context, componentType((*operand)->type));
        if (family == Family::Bool) *operand = withComponents(context, *operand, ScalarKind::Int32);
        if (family != Family::Bool && family != Family::Integer) return nullptr;
    }
    const Type type = commonShape(context, left->type, right->type, componentType(left->type));
    if (type == nullptr) return nullptr;
    const Type amount = withComponent(context.program, type, componentType(right->type));
    return makeOperation(context, ExprKind::Binary, op, type, range,
                         {convertBuiltin(context, left, type), convertBuiltin(context, right, amount)});
}

/// Two values of one enum compare, and combine as flags.
const Expr* enumBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    if (left->type != right->type || !(isComparison(op) || isBitwise(op) || isLogical(op))) return nullptr;
    const Type type = isComparison(op) ? context.boolType() : left->type;
    left = asNumber(context, left);
    right = asNumber(context, right);
    const Expr* result = isLogical(op) ? logical(context, op, left, right, range)
                                       : makeOperation(context, ExprKind::Binary, op, isBitwise(op) ? left->type : type,
                                                       range, {left, right});
    return isComparison(op) ? result : convertBuiltin(context, convertBuiltin(context, result, left->type), type);
}

/// Whether numbers of a generic type have the operator. An integer has its bitwise ones only through `ILogical`.
bool hasGenericOperator(Context& context, BinaryOp op, Type left, Type right) {
    const Family family = familyOf(context, componentType(left));
    if (isInLibrary(context.site)) return family != Family::Float || !isBitwise(op);
    if (family == Family::Integer && (isBitwise(op) || isLogical(op)))
        return left == right && !shapeOf(left).isMatrix();
    if (family == Family::AnyLogical && (isLogical(op) || (isComparison(op) && !isEquality(op))))
        return left == right && shapeOf(left).isScalar();
    return !isLogical(op) && hasOperator(family, op);
}

}  // namespace

std::optional<BinaryOp> binaryOpNamed(std::string_view text) {
    for (uint8_t op = 0; op <= static_cast<uint8_t>(BinaryOp::GreaterEqual); ++op) {
        if (spelling(static_cast<BinaryOp>(op)) == text) return static_cast<BinaryOp>(op);
    }
    return std::nullopt;
}

bool hasOperator(Family family, BinaryOp op) {
    const bool isArithmetic = family == Family::Integer || family == Family::Float || family == Family::AnyArithmetic;
    if (isEquality(op)) return family != Family::None;
    if (isLogical(op)) return family == Family::Bool;
    if (isShift(op)) return family == Family::Integer;
    if (isBitwise(op)) return family == Family::Integer || family == Family::Bool || family == Family::AnyLogical;
    return isArithmetic && (op != BinaryOp::Remainder || family != Family::AnyArithmetic);
}

const Expr* tryBuiltinPlus(Context& context, const Expr* operand) {
    const Family family = familyOf(context, componentType(operand->type));
    if (family == Family::Bool) return withComponents(context, operand, ScalarKind::Int32);
    return hasOperator(family, BinaryOp::Add) ? context.readOnly(operand) : nullptr;
}

const Expr* tryBuiltinUnary(Context& context, UnaryOp op, const Expr* operand, SourceRange range) {
    const Type written = operand->type;
    if (op == UnaryOp::Not && is(written, BuiltinType::Pointer))
        operand = convertBuiltin(context, operand, context.boolType());
    operand = asNumber(context, operand);
    const Shape shape = shapeOf(operand->type);
    const Family family = familyOf(context, shape.component);
    if (family == Family::None) return nullptr;
    if (op == UnaryOp::BitNot && family == Family::Float) {
        return context.fail(range, diag::needsIntegers, spelling(op), toString(written));
    }
    if (shape.component->hasParameters) {
        const BinaryOp kin = op == UnaryOp::Negate ? BinaryOp::Subtract
                             : op == UnaryOp::Not  ? BinaryOp::And
                                                   : BinaryOp::BitXor;
        const bool negatesEnum = op == UnaryOp::Negate && operand->type != written;
        if (negatesEnum || !hasGenericOperator(context, kin, operand->type, operand->type)) return nullptr;
    }
    // `!` is that of `ILogical` where there is one, and gives the operand's own type.
    const bool keepsType = op == UnaryOp::Not ? isLikeInteger(family) && !shape.isMatrix() : op == UnaryOp::BitNot;
    const Type number = operand->type;
    if (family == Family::Bool && op == UnaryOp::BitNot) op = UnaryOp::Not;
    if (family == Family::Bool && op == UnaryOp::Negate) operand = withComponents(context, operand, ScalarKind::Int32);
    if (op == UnaryOp::Not) operand = withComponents(context, operand, ScalarKind::Bool);
    if (op == UnaryOp::BitNot && operand->kind == ExprKind::Literal && operand->type == written)
        return context.literal(evaluate(op, operand->value), range);
    if (op == UnaryOp::Negate && operand->kind == ExprKind::Literal) {
        Scalar negated = evaluate(op, operand->value);
        // The digits of the smallest `int` alone are too large for one.
        if (negated.kind == ScalarKind::Int64 && negated.integer() == INT32_MIN && operand->syntax != nullptr &&
            operand->syntax->kind == syntax::ExprKind::Literal && !operand->syntax->hasSuffix) {
            negated = convert(negated, ScalarKind::Int32);
        }
        return context.literal(negated, range);
    }
    const Expr* result = makeOperation(context, ExprKind::Unary, op, operand->type, range, {operand});
    return keepsType ? convertBuiltin(context, convertBuiltin(context, result, number), written) : result;
}

const Expr* tryBuiltinBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    if (is(right->type, BuiltinType::None)) return compareWithNone(context, op, left, range);
    if (is(left->type, BuiltinType::None)) return compareWithNone(context, op, right, range);
    if (is(left->type, BuiltinType::Pointer) || is(right->type, BuiltinType::Pointer)) {
        if (!isLogical(op)) return pointerBinary(context, op, left, right, range);
        if (!shapeOf(left->type).isScalar() || !shapeOf(right->type).isScalar()) return nullptr;
        for (const Expr** operand : {&left, &right}) {
            if (is((*operand)->type, BuiltinType::Pointer))
                *operand = convertBuiltin(context, *operand, context.boolType());
        }
    }
    if (!isNumeric(context, left->type) || !isNumeric(context, right->type))
        return isEnum(context, left->type) ? enumBinary(context, op, left, right, range) : nullptr;
    for (const Type type : {left->type, right->type}) {
        if ((isShift(op) || isBitwise(op)) && isFloat(scalarKindOf(componentType(type)).value_or(ScalarKind::Bool)))
            return context.fail(range, diag::needsIntegers, spelling(op), toString(type));
    }
    if (isShift(op)) return shift(context, op, left, right, range);
    const bool isGeneric = componentType(left->type)->hasParameters || componentType(right->type)->hasParameters;
    if (isGeneric && !hasGenericOperator(context, op, left->type, right->type)) return nullptr;
    if (isLogical(op)) return logical(context, op, left, right, range);

    Type type = commonNumericType(context.program, left->type, right->type);
    if (type == nullptr) return nullptr;
    const Family family = familyOf(context, componentType(type));
    if ((op == BinaryOp::Divide || op == BinaryOp::Remainder) && family == Family::Integer &&
        isWrittenZero(context, right))
        return context.fail(range, diag::constantDivisionByZero);
    // Two `bool`s are put in order by `IComparable`.
    if (type == context.boolType() && isComparison(op) && !isEquality(op)) return nullptr;
    if (family == Family::Bool && !hasOperator(family, op))
        type = withComponent(context.program, type, context.intType());
    const Type result = isComparison(op) ? withComponent(context.program, type, context.boolType()) : type;
    return makeOperation(context, ExprKind::Binary, op, result, range,
                         {convertBuiltin(context, left, type), convertBuiltin(context, right, type)});
}

OperandTypes cheapestOperandTypes(Context& context, BinaryOp op, const Expr* left, const Expr* right) {
    OperandTypes best;
    const auto consider = [&](Type first, Type second) {
        const Cost one = conversionCost(context, left, first);
        const Cost total = one < cost::impossible ? one + conversionCost(context, right, second) : one;
        if (total < best.cost) {
            best = {total, first, second};
        } else if (total == best.cost && best.left != nullptr && componentType(first) != componentType(best.left)) {
            best.isAmbiguous = true;
        }
    };
    if (isShift(op)) return best;
    const Shape first = shapeOf(left->type);
    const Shape second = shapeOf(right->type);
    const bool fit = first.isScalar() || second.isScalar() || first.hasSizeOf(second);
    const auto considerComponent = [&](Type component) {
        if (!hasOperator(familyOf(context, component), op)) return;
        const Type leftType = withComponent(context.program, left->type, component);
        const Type rightType = withComponent(context.program, right->type, component);
        if (fit) return consider(leftType, rightType);
        // A vector of one is also a scalar.
        if (isLogical(op)) return;
        consider(component, rightType);
        consider(leftType, component);
    };
    considerComponent(context.boolType());
    for (const ScalarKind kind : numberKinds) considerComponent(context.scalar(kind));
    for (const Type type : {left->type, right->type}) {
        const Shape shape = shapeOf(type);
        if (shape.isMatrix() && shape.component->hasParameters && hasGenericOperator(context, op, type, type))
            consider(type, type);
    }
    return best;
}

}  // namespace slanglens::sema::exprs
