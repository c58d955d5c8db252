#include "sema/exprs/builtin_operators.h"

#include "sema/exprs/conversions.h"
#include "sema/exprs/members.h"

namespace slanglens::sema::exprs {
namespace {

bool isShift(BinaryOp op) { return op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight; }
bool isBitwise(BinaryOp op) { return op == BinaryOp::BitAnd || op == BinaryOp::BitOr || op == BinaryOp::BitXor; }
bool isLogical(BinaryOp op) { return op == BinaryOp::And || op == BinaryOp::Or; }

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

/// A zero that a macro or a constant gives may well be tested first, so only a written one counts.
bool isWrittenZero(const Context& context, const Expr* value) {
    return value->kind == ExprKind::Literal && value->value.integer() == 0 && value->range.valid() &&
           context.program.sources().text(value->range).starts_with('0');
}

/// The shape that both fit, with the given component. Null when there is none.
Type commonShape(Context& context, Type left, Type right, Type component) {
    return commonNumericType(context.program, withComponent(context.program, left, component),
                             withComponent(context.program, right, component));
}

const Expr* pointerBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    if (isComparison(op)) {
        if (right->kind == ExprKind::Literal) right = convertBuiltin(context, right, left->type);
        if (is(left->type, BuiltinType::Pointer) && is(right->type, BuiltinType::Pointer) &&
            (*left->type)[2] == (*right->type)[2])
            right = convertBuiltin(context, right, left->type);
        const bool takesLeft = conversionCost(context, right, left->type) < cost::impossible;
        const Type type = takesLeft ? left->type : right->type;
        if (!is(type, BuiltinType::Pointer) || conversionCost(context, left, type) >= cost::impossible) return nullptr;
        return makeOperation(context, ExprKind::Binary, op, context.boolType(), range,
                             {coerce(context, left, type), coerce(context, right, type)});
    }
    if (op == BinaryOp::Add && is(right->type, BuiltinType::Pointer)) std::swap(left, right);
    right = asNumber(context, right);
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
        if (other->type == context.boolType() && shapeOf((*side)->type).componentCount() != 1 &&
            conversionCost(context, *side, other->type) < cost::impossible) {
            *side = coerce(context, *side, other->type);
        }
    }
    const Type type = commonShape(context, left->type, right->type, context.boolType());
    if (type == nullptr) return nullptr;
    return makeOperation(context, type == context.boolType() ? ExprKind::ShortCircuit : ExprKind::Binary, op, type,
                         range, {convertBuiltin(context, left, type), convertBuiltin(context, right, type)});
}

const Expr* shift(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    for (const Expr** operand : {&left, &right}) {
        const Family family = familyOf(context, componentType((*operand)->type));
        if (family == Family::Float)
            return context.fail(range, diag::needsIntegers, spelling(op), toString((*operand)->type));
        if (family == Family::Bool) *operand = withComponents(context, *operand, ScalarKind::Int32);
    }
    const Type type = commonShape(context, left->type, right->type, componentType(left->type));
    if (type == nullptr) return nullptr;
    const Type amount = withComponent(context.program, type, componentType(right->type));
    return makeOperation(context, ExprKind::Binary, op, type, range,
                         {convertBuiltin(context, left, type), convertBuiltin(context, right, amount)});
}

}  // namespace

std::optional<BinaryOp> binaryOpNamed(std::string_view text) {
    for (uint8_t op = 0; op <= static_cast<uint8_t>(BinaryOp::GreaterEqual); ++op) {
        if (spelling(static_cast<BinaryOp>(op)) == text) return static_cast<BinaryOp>(op);
    }
    return std::nullopt;
}

const Expr* tryBuiltinUnary(Context& context, UnaryOp op, const Expr* operand, SourceRange range) {
    const Type written = operand->type;
    if (op == UnaryOp::Not && is(written, BuiltinType::Pointer))
        operand = convertBuiltin(context, operand, context.boolType());
    operand = asNumber(context, operand);
    const Family family = familyOf(context, componentType(operand->type));
    if (family == Family::None || family == Family::AnyBuiltin) return nullptr;
    if (op == UnaryOp::BitNot && family == Family::Float) {
        return context.fail(range, diag::needsIntegers, spelling(op), toString(written));
    }
    if (family == Family::Bool && op == UnaryOp::BitNot) op = UnaryOp::Not;
    if (family == Family::Bool && op == UnaryOp::Negate) operand = withComponents(context, operand, ScalarKind::Int32);
    if (op == UnaryOp::Not) operand = withComponents(context, operand, ScalarKind::Bool);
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
    return isEnum(context, written) && op == UnaryOp::BitNot ? convertBuiltin(context, result, written) : result;
}

const Expr* tryBuiltinBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    if (is(right->type, BuiltinType::None)) return compareWithNone(context, op, left, range);
    if (is(left->type, BuiltinType::None)) return compareWithNone(context, op, right, range);
    if (is(left->type, BuiltinType::Pointer) || is(right->type, BuiltinType::Pointer)) {
        if (!isLogical(op)) return pointerBinary(context, op, left, right, range);
        for (const Expr** operand : {&left, &right}) {
            if (is((*operand)->type, BuiltinType::Pointer))
                *operand = convertBuiltin(context, *operand, context.boolType());
        }
    }
    const Type flags = left->type == right->type && isBitwise(op) && isEnum(context, left->type) ? left->type : nullptr;
    left = asNumber(context, left);
    right = asNumber(context, right);
    if (!isNumeric(context, left->type) || !isNumeric(context, right->type)) return nullptr;
    if (isLogical(op)) return logical(context, op, left, right, range);
    if (isShift(op)) return shift(context, op, left, right, range);

    Type type = commonNumericType(context.program, left->type, right->type);
    if (type == nullptr) return nullptr;
    const Family family = familyOf(context, componentType(type));
    if ((op == BinaryOp::Divide || op == BinaryOp::Remainder) && family == Family::Integer &&
        isWrittenZero(context, right))
        return context.fail(range, diag::constantDivisionByZero);
    const bool mayBeFloat = family == Family::AnyArithmetic && context.site->module != context.program.core();
    if (isBitwise(op) && (family == Family::Float || mayBeFloat))
        return context.fail(range, diag::needsIntegers, spelling(op), toString(type));
    if (family == Family::Bool && !isBitwise(op) && op != BinaryOp::Equal && op != BinaryOp::NotEqual) {
        type = withComponent(context.program, type, context.intType());
    }
    const Type result = isComparison(op) ? withComponent(context.program, type, context.boolType()) : type;
    const Expr* operation = makeOperation(context, ExprKind::Binary, op, result, range,
                                          {convertBuiltin(context, left, type), convertBuiltin(context, right, type)});
    return flags != nullptr ? convertBuiltin(context, operation, flags) : operation;
}

}  // namespace slanglens::sema::exprs
