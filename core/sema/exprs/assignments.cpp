#include "sema/exprs/assignments.h"

#include "base/diagnostics/operators.h"
#include "sema/exprs/builtin_operators.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/members.h"
#include "sema/exprs/operators.h"
#include "sema/exprs/variables.h"

namespace slanglens::sema::exprs {
namespace {

/// Stores what `compute` makes of the old value.
template <typename Compute>
const Expr* update(Context& context, const syntax::Expr& expr, const Expr* place, Compute compute) {
    if (!place->isMutable) return context.fail(place->range, diag::argumentNotAssignable, whyImmutable(place));
    context.markWritten(place);
    const Expr* value = compute(context.make(ExprKind::Current, place->type, place->range));
    Expr* result =
        context.make(ExprKind::Update, place->type, expr.range, {place, convertBuiltin(context, value, place->type)});
    result->op = expr.kind == syntax::ExprKind::Postfix ? 1 : 0;
    return result;
}

/// Whether converting `right` to the place's component first, as slangc does, can change the result. The reference
/// says that `a op= b` is `a = a op b`. Between floats only the rounding differs, and there we do as slangc does.
bool dependsOnOrder(Context& context, BinaryOp op, Type place, const Expr* right) {
    const std::optional<ScalarKind> target = scalarKindOf(componentType(place));
    const std::optional<ScalarKind> source = scalarKindOf(componentType(right->type));
    if (!target || !source || isFloat(*target)) return false;
    const Type common = commonNumericType(context.program, componentType(place), componentType(right->type));
    if (common == componentType(place) || (isFloat(*source) && isBitwise(op))) return false;
    const Term* constant = foldConstant(context.program, right);
    const bool fits = constant != nullptr && constant->kind == TermKind::Constant &&
                      fitsIn(convert(constant->value, *source), *target);
    if (*target == ScalarKind::Bool) return !fits && op != BinaryOp::BitOr;
    if (isFloat(*source)) return !fits;
    // The other operators wrap alike at every width.
    const bool losesSign = isSignedInteger(*target) && !isSignedInteger(*scalarKindOf(common));
    return (op == BinaryOp::Divide || op == BinaryOp::Remainder) && (!fits || losesSign);
}

/// What the right side of a built-in `op=` converts to, or null when there is no such operator.
Type rightTypeOf(Context& context, BinaryOp op, Type place, const Operand& right) {
    if (isEnum(context, place)) return isBitwise(op) && right.type == place ? place : nullptr;
    const Shape shape = shapeOf(place);
    const Family family = familyOf(context, shape.component);
    if (!hasOperator(family, op)) return nullptr;
    if (!right.isValue()) return right.isList() && !shape.isScalar() ? place : nullptr;
    const Shape other = shapeOf(right.type);
    if (shape.isVector() && other.isVector() && !shape.hasSizeOf(other)) return nullptr;
    if (!shape.isScalar() && !other.isScalar() && shape.isMatrix() && !other.isMatrix()) return nullptr;
    const Type type = other.isScalar() && !isEnum(context, right.type) ? shape.component : place;
    const bool isGeneric = shape.component->hasParameters || other.component->hasParameters;
    if (!isGeneric || isInLibrary(context.site)) return type;
    if (isBitwise(op) && family == Family::Integer && (shape.isMatrix() || right.type != place)) return nullptr;
    if (isSameType(context, shape.component, other.component)) return type;
    return shape.isMatrix() && other.isScalar() && conversionCost(context, right, place) < cost::impossible ? place
                                                                                                            : nullptr;
}

const Expr* shiftAssign(Context& context, const syntax::Expr& expr, BinaryOp op, const Expr* place, const Expr* right) {
    const Shape shape = shapeOf(place->type);
    const Family family = familyOf(context, componentType(right->type));
    if (familyOf(context, shape.component) != Family::Integer || (family != Family::Integer && family != Family::Bool))
        return nullptr;
    if (shape.isScalar() && shapeOf(right->type).isVector())
        return context.fail(expr.range, diag::argumentNotAssignable, ", of type '" + toString(right->type) + "'");
    if (!shapeOf(right->type).isScalar() && !shape.hasSizeOf(shapeOf(right->type))) return nullptr;
    return update(context, expr, place,
                  [&](const Expr* old) { return tryBuiltinBinary(context, op, old, right, expr.range); });
}

const Expr* tryBuiltinUpdate(Context& context, const syntax::Expr& expr, BinaryOp op, const Expr* place,
                             const Operand& right) {
    if (isShift(op)) return right.isValue() ? shiftAssign(context, expr, op, place, right.value) : nullptr;
    const Type type = rightTypeOf(context, op, place->type, right);
    if (type == nullptr) return nullptr;
    // slangc's only candidate for these takes a vector of one component, which the place is not.
    if (right.isValue() && is(place->type, BuiltinType::Scalar) &&
        (shapeOf(right.type).isVector() ||
         (isEnum(context, right.type) && conversionCost(context, right, type) < cost::impossible))) {
        return context.fail(expr.range, diag::argumentNotAssignable,
                            ", of type '" + toString(right.type) + "'; cast the right side");
    }
    const Expr* value = coerce(context, right, type);
    if (value->type->hasError) return value;
    if (right.isValue() && dependsOnOrder(context, op, place->type, right.value)) {
        context.report(expr.range, diag::slangcConvertsFirst, toString(type), expr.name, spelling(op));
        value = right.value;
    }
    return update(context, expr, place,
                  [&](const Expr* old) { return tryBuiltinBinary(context, op, old, value, expr.range); });
}

/// Whether slangc's nearest candidate for a missing `op=` is the one for the right side's type, which makes it E30019.
bool blamesPlace(Context& context, BinaryOp op, Type place, const Operand& right) {
    if (!right.isValue() || !is(right.type, BuiltinType::Scalar) || isShift(op) || op == BinaryOp::Remainder)
        return false;
    const bool isUsersStruct = isRefTo(place, DeclKind::Struct) && !isInLibrary(place->decl);
    if (!isUsersStruct && (!is(componentType(place), BuiltinType::Scalar) || shapeOf(place).isMatrix())) return false;
    return hasOperator(familyOf(context, right.type), op) || right.type == context.boolType();
}

const Expr* assign(Context& context, const syntax::Expr& expr, const Expr* place, const Operand& right) {
    if (is(place->type, BuiltinType::Atomic) && !right.isList()) {
        const Operand store = memberOfValue(context, place, Name("store"), {}, expr.range);
        if (store.isGroup()) return callGroup(context, *store.group, {&right, 1}, expr.range);
    }
    if (!place->isMutable) context.report(place->range, diag::notAssignable, whyImmutable(place));
    context.markWritten(place);
    // From here on slangc opens the variable anew at each use.
    if (place->kind == ExprKind::Local && isInterfaceType(place->type) && !context.isOnTrial())
        context.reassigned.push_back(place->decl->range);
    return context.make(ExprKind::Assign, place->type, expr.range, {place, coerce(context, right, place->type)});
}

}  // namespace

const Expr* checkAssignment(Context& context, const syntax::Expr& expr) {
    // In `no_diff place = value;` the keyword is a modifier of the statement, and has no effect.
    const syntax::Expr* target = expr.operands[0];
    const Expr* place = checkValue(context, target->kind == syntax::ExprKind::NoDiff ? target->operands[0] : target);
    const Operand right = check(context, expr.operands[1]);
    if (place->type->hasError) return context.error(expr.range);
    const std::string_view symbol = expr.name.text();
    if (symbol == "=") return assign(context, expr, place, right);
    if (right.isError()) return context.error(expr.range);
    if (isNumeric(context, place->type) && !right.isValue() && !right.isList())
        return coerce(context, right, place->type);

    const std::optional<BinaryOp> op = binaryOpNamed(symbol.substr(0, symbol.size() - 1));
    if (!op) throw InternalError("unknown operator " + expr.name.str(), expr.range);
    const std::array<Operand, 2> operands{place, right};
    if (const Expr* glsl = right.isValue() ? tryGlslOperator(context, expr, operands) : nullptr) return glsl;
    // A declared operator comes first, unless the built-in one takes both sides as they are.
    const auto isNumber = [&](const Operand& side) { return side.isValue() && isNumeric(context, side.type); };
    const bool isPlain = std::ranges::all_of(operands, isNumber) &&
                         (is(place->type, BuiltinType::Scalar) || shapeOf(right.type).isScalar() ||
                          shapeOf(right.type).hasSizeOf(shapeOf(place->type)));
    if (const Expr* call = isPlain ? nullptr : tryOverload(context, expr, operands)) return call;
    if (const Expr* builtin = tryBuiltinUpdate(context, expr, *op, place, right)) return builtin;
    if (const Expr* call = isPlain ? tryOverload(context, expr, operands) : nullptr) return call;
    return context.fail(expr.range,
                        blamesPlace(context, *op, place->type, right) ? diag::noUpdateOfType : diag::noUpdate,
                        expr.name, describe(operands), spelling(*op));
}

const Expr* checkIncrement(Context& context, const syntax::Expr& expr, const Expr* place) {
    const BinaryOp op = expr.name == "++" ? BinaryOp::Add : BinaryOp::Subtract;
    const bool isNumber = hasOperator(familyOf(context, componentType(place->type)), op);
    if (!isNumber && !is(place->type, BuiltinType::Pointer)) {
        const Operand operand(place);
        const Expr* call = tryOverload(context, expr, {&operand, 1});
        return call != nullptr ? call : context.fail(expr.range, diag::noOverload, expr.name, toString(place->type));
    }
    const Expr* one = context.literal(Scalar::ofInteger(ScalarKind::Int32, 1), expr.nameRange);
    if (isNumber) one = convertBuiltin(context, one, componentType(place->type));
    return update(context, expr, place,
                  [&](const Expr* old) { return tryBuiltinBinary(context, op, old, one, expr.range); });
}

}  // namespace slanglens::sema::exprs
