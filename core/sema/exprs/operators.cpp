#include "sema/exprs/operators.h"

#include <algorithm>

#include "base/diagnostics/statements.h"
#include "sema/conformance.h"
#include "sema/exprs/assignments.h"
#include "sema/exprs/builtin_operators.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/keywords.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"

namespace slanglens::sema::exprs {
namespace {

using Syntax = syntax::ExprKind;

/// The functions that an operator may call.
Group overloadsOf(Context& context, const syntax::Expr& expr) {
    Group group;
    group.name = Name("operator" + expr.name.str());
    group.nameRange = expr.nameRange;
    group.candidates = lookup(context.site, group.name);
    const syntax::Modifier otherSide =
        expr.kind == Syntax::Postfix ? syntax::Modifier::Prefix : syntax::Modifier::Postfix;
    std::erase_if(group.candidates, [&](const Found& found) {
        // A user's `++` or `--` must say on which side it stands.
        const bool lacksSide = (expr.name == "++" || expr.name == "--") && !isInLibrary(found.decl) &&
                               !found.decl->has(syntax::Modifier::Prefix) &&
                               !found.decl->has(syntax::Modifier::Postfix);
        return !isCallable(found.decl) || found.decl->has(otherSide) || lacksSide ||
               (found.owner != nullptr && !isStatic(found.decl));
    });
    return group;
}

/// Looks for a user's overload that needs no costlier conversions than the built-in meaning does.
const Expr* tryUserOverload(Context& context, const syntax::Expr& expr, Operands operands, const Expr* builtin) {
    // What an operator does to numbers cannot be changed, except for `&&` and `||`.
    const auto isNumber = [&](const Operand& operand) { return isNumeric(context, operand.type); };
    if (std::all_of(operands.begin(), operands.end(), isNumber) && expr.name != "&&" && expr.name != "||")
        return nullptr;
    const auto known = context.overloadedOperators.find(expr.name);
    if (known != context.overloadedOperators.end() && !known->second) return nullptr;
    Group group = overloadsOf(context, expr);
    std::erase_if(group.candidates, [&](const Found& found) { return isInLibrary(found.decl); });
    context.overloadedOperators[expr.name] = !group.candidates.empty();
    if (group.candidates.empty()) return nullptr;

    const OverloadResolver resolver(context, group, operands);
    const Candidate* best = resolver.best();
    if (best == nullptr) return nullptr;
    Cost builtinCost = 0;
    for (size_t i = 0; builtin->kind == ExprKind::Binary && i < operands.size(); ++i) {
        builtinCost += conversionCost(context, operands[i], builtin->operands[i]->type);
    }
    return best->cost <= builtinCost ? buildCall(context, group, *best, operands, expr.range) : nullptr;
}

const Expr* callOrReportTie(Context& context, const syntax::Expr& expr, const Group& group,
                            const OverloadResolver& resolver, Operands operands) {
    if (resolver.best() != nullptr) return buildCall(context, group, *resolver.best(), operands, expr.range);
    if (!resolver.isAmbiguous()) return nullptr;
    resolver.reportFailure(expr.range);
    return context.error(expr.range);
}

/// The value as a number, where its type is one only by a `where` clause or lies in a buffer of constants.
const Expr* revealed(Context& context, const Expr* value) {
    if (!is(value->type, BuiltinType::Pointer)) {
        if (const Expr* contents = dereference(context, value, value->range)) return contents;
    }
    return value->type->hasParameters ? convertBuiltin(context, value, equalTypeOf(context, value->type)) : value;
}

/// The cheaper of a declared operator and the built-in one on converted operands. Null when neither fits.
const Expr* tryConverting(Context& context, const syntax::Expr& expr, BinaryOp op, Operands operands) {
    const Group group = overloadsOf(context, expr);
    const OverloadResolver resolver(context, group, operands);
    const Candidate* declared = resolver.best();
    const auto mayBeNumber = [&](const Operand& operand) {
        return operand.isValue() && (declared == nullptr || isNumeric(context, withoutEnum(context, operand.type)));
    };
    if (std::ranges::all_of(operands, mayBeNumber)) {
        const Expr* left = revealed(context, operands[0].value);
        const Expr* right = revealed(context, operands[1].value);
        const bool isRevealed = left != operands[0].value || right != operands[1].value;
        if (const Expr* builtin = isRevealed ? tryBuiltinBinary(context, op, left, right, expr.range) : nullptr)
            return builtin;
        const OperandTypes types = cheapestOperandTypes(context, op, left, right);
        if (types.cost < (declared != nullptr ? declared->cost : cost::impossible)) {
            if (types.isAmbiguous) return context.fail(expr.range, diag::ambiguousCall, expr.name, describe(operands));
            left = coerce(context, left, types.left);
            return tryBuiltinBinary(context, op, left, coerce(context, right, types.right), expr.range);
        }
    }
    return callOrReportTie(context, expr, group, resolver, operands);
}

const Expr* applyBinary(Context& context, const syntax::Expr& expr, BinaryOp op, const Operand& left,
                        const Operand& right) {
    if (left.isError() || right.isError()) return context.error(expr.range);
    const std::array operands{left, right};
    const bool areValues = left.isValue() && right.isValue();
    if (const Expr* glsl = areValues ? tryGlslOperator(context, expr, operands) : nullptr) return glsl;
    if (areValues) {
        if (const Expr* builtin = tryBuiltinBinary(context, op, left.value, right.value, expr.range)) {
            const Expr* user = tryUserOverload(context, expr, operands, builtin);
            return user != nullptr ? user : builtin;
        }
    }
    if (const Expr* result = tryConverting(context, expr, op, operands)) return result;
    for (const Operand& operand : operands) {
        if (!operand.isValue() && !operand.isType() && toValue(context, operand)->type->hasError)
            return context.error(expr.range);
    }
    if (areValues && isLogical(op) && left.type == right.type && shapeOf(left.type).isScalar())
        return coerce(context, left, context.boolType());
    return context.fail(expr.range, whyNoneFits(context, operands), expr.name, describe(operands));
}

bool isBehindPointer(const Expr* place) {
    const ExprKind kind = place->kind;
    const bool isPart = kind == ExprKind::Field || kind == ExprKind::Base || kind == ExprKind::Swizzle ||
                        kind == ExprKind::Index || kind == ExprKind::Dereference;
    return isPart && (is(place->operands[0]->type, BuiltinType::Pointer) || isBehindPointer(place->operands[0]));
}

Type conjunctionOf(Context& context, Type left, Type right) {
    std::vector<Type> parts;
    for (const Type& side : {left, right}) {
        if (side->hasError) return side;
        const Terms more = side->kind == TermKind::Conjunction ? side->arguments : Terms(&side, 1);
        parts.insert(parts.end(), more.begin(), more.end());
    }
    return makeTerm(context.program, TermKind::Conjunction, parts);
}

/// The type of a `?:` with these sides, or null. As in slangc, it is that of one generic function for any type, one
/// for vectors and one for matrices. So a side that is no number can still meet a number, as a vector of one.
Type commonType(Context& context, const Operand& left, const Operand& right) {
    if (!left.isValue() || !right.isValue()) {
        const Type other = left.isValue() ? left.type : right.isValue() ? right.type : nullptr;
        return other != nullptr && (isNumeric(context, other) || !(left.isList() || right.isList())) ? other : nullptr;
    }
    if (left.type->kind == TermKind::Opened) return left.type == right.type ? left.type : nullptr;
    if (isSameType(context, left.type, right.type)) return left.type;
    if (const Type joined = joinedType(context.program, left.type, right.type)) return joined;
    for (const auto& [side, other] : {std::pair(left, right), std::pair(right, left)}) {
        const Shape shape = shapeOf(side.type);
        if (shape.isScalar() && !is(side.type, BuiltinType::Scalar)) continue;
        if (shapeOf(other.type).isScalar() && !is(other.type, BuiltinType::Scalar)) {
            const Term* one = makeInteger(context.program, 1);
            return shape.isScalar() ? vectorType(context.program, side.type, one) : side.type;
        }
        if (shape.isMatrix() && shape.hasSizeOf(shapeOf(other.type))) {
            const Type component = joinedType(context.program, shape.component, componentType(other.type));
            return component != nullptr ? withComponent(context.program, side.type, component) : nullptr;
        }
        if (shape.isMatrix() && conversionCost(context, other, side.type) < cost::impossible) return side.type;
    }
    return nullptr;
}

}  // namespace

const Expr* tryGlslOperator(Context& context, const syntax::Expr& expr, Operands operands) {
    if (shapeOf(operands[0].type).isScalar() || shapeOf(operands[1].type).isScalar()) return nullptr;
    const auto isGlsl = [](const Import& import) { return import.syntax != nullptr && import.syntax->name == "glsl"; };
    if (std::ranges::none_of(context.site->module->imports, isGlsl)) return nullptr;
    Group group = overloadsOf(context, expr);
    std::erase_if(group.candidates, [&](const Found& found) { return isInLibrary(found.decl); });
    const OverloadResolver resolver(context, group, operands);
    return resolver.best() != nullptr ? buildCall(context, group, *resolver.best(), operands, expr.range) : nullptr;
}

const Expr* tryOverload(Context& context, const syntax::Expr& expr, Operands operands) {
    const Group group = overloadsOf(context, expr);
    return callOrReportTie(context, expr, group, OverloadResolver(context, group, operands), operands);
}

Operand checkUnary(Context& context, const syntax::Expr& expr) {
    const Expr* value = checkValue(context, expr.operands[0]);
    if (value->type->hasError) return context.error(expr.range);
    const std::string_view symbol = expr.name.text();
    if (symbol == "++" || symbol == "--") return checkIncrement(context, expr, value);
    if (symbol == "&") {
        if (!value->isMutable && !isBehindPointer(value) && !isInLibrary(context.site))
            return context.fail(expr.range, diag::addressOfImmutable, whyImmutable(value));
        if (isInterfaceType(value->type)) return context.fail(expr.range, diag::addressOfInterface);
        return addressOf(context, value, expr.range);
    }

    const auto builtinFor = [&](const Expr* operand) -> const Expr* {
        if (symbol == "*")
            return is(operand->type, BuiltinType::Pointer) ? dereference(context, operand, expr.range) : nullptr;
        if (symbol == "+") return tryBuiltinPlus(context, operand);
        const UnaryOp op = symbol == "-" ? UnaryOp::Negate : symbol == "!" ? UnaryOp::Not : UnaryOp::BitNot;
        return tryBuiltinUnary(context, op, operand, expr.range);
    };
    const Operand operand(value);
    if (const Expr* builtin = builtinFor(value)) {
        const Expr* user = tryUserOverload(context, expr, {&operand, 1}, builtin);
        return user != nullptr ? user : builtin;
    }
    if (const Expr* call = tryOverload(context, expr, {&operand, 1})) return call;
    if (symbol == "*" && is(value->type, BuiltinType::DescriptorHandle))
        return coerce(context, value, (*value->type)[0]);
    if (const Expr* builtin = builtinFor(revealed(context, value))) return builtin;
    if (symbol == "!" && shapeOf(value->type).isScalar()) {
        value = coerce(context, value, context.boolType());
        return value->type->hasError ? value : builtinFor(value);
    }
    return context.fail(expr.range, diag::noOverload, expr.name, toString(value->type));
}

Operand checkBinary(Context& context, const syntax::Expr& expr) {
    const bool isLess = expr.name == "<";
    if (isLess) context.openComparisons.push_back(expr.nameRange.first);
    Operand left = check(context, expr.operands[0]);
    if (isLess && left.isGroup()) left = toValue(context, left);
    if (isLess) context.openComparisons.pop_back();

    const size_t assumed = context.assumptions.size();
    if (expr.name == "&&" && left.isValue()) assumeTrue(context, left.value);
    const Operand right = check(context, expr.operands[1]);
    context.assumptions.resize(assumed);

    if (expr.name == ",") {
        const Expr* first = toValue(context, left);
        const Expr* last = opened(context, toValue(context, right));
        return context.make(ExprKind::Sequence, last->type, expr.range, {first, last});
    }
    if (expr.name == "&" && !left.isValue() && !right.isValue()) {
        return Operand::ofType(conjunctionOf(context, toType(context, left), toType(context, right)), expr.range);
    }
    const std::optional<BinaryOp> op = binaryOpNamed(expr.name.text());
    if (!op) throw InternalError("unknown operator " + expr.name.str(), expr.range);
    return applyBinary(context, expr, *op, left, right);
}

const Expr* checkConditional(Context& context, const syntax::Expr& expr) {
    const Expr* condition = checkValue(context, expr.operands[0]);
    const size_t assumed = context.assumptions.size();
    assumeTrue(context, condition);
    Operand left = check(context, expr.operands[1]);
    context.assumptions.resize(assumed);
    Operand right = check(context, expr.operands[2]);
    // Each interface value holds a type of its own.
    if (left.isValue() && (isInterfaceType(left.type) || left.type->kind == TermKind::Opened)) {
        left = opened(context, left.value);
        if (right.isValue()) right = opened(context, right.value);
    }
    if (condition->type->hasError || left.isError() || right.isError()) return context.error(expr.range);

    Type type = commonType(context, left, right);
    if (type == nullptr && left.isGroup()) type = toValue(context, left)->type;
    if (shapeOf(condition->type).isScalar()) {
        if (conversionCost(context, condition, context.boolType()) >= cost::impossible) type = nullptr;
        if (type != nullptr) condition = coerceCondition(context, condition);
    } else if (type != nullptr) {
        if (!isInLibrary(context.site)) {
            const bool isDifferentiable =
                context.frame != nullptr && context.frame->function->has(AttributeKind::Differentiable);
            context.report(condition->range,
                           isDifferentiable ? diag::vectorConditionalInDerivative : diag::vectorConditional);
        }
        if (!isNumeric(context, type) && !isEnum(context, type) && !type->hasParameters)
            return coerce(context, condition, context.boolType());
        condition =
            convertBuiltin(context, condition, withComponent(context.program, condition->type, context.boolType()));
        const Type joined = left.isValue() && right.isValue()
                                ? joinedType(context.program, componentType(left.type), componentType(right.type))
                                : nullptr;
        const Type shaped =
            withComponent(context.program, condition->type, joined != nullptr ? joined : componentType(type));
        type = shapeOf(type).isScalar() || shapeOf(type).hasSizeOf(shapeOf(shaped)) ? shaped : nullptr;
    }
    if (type == nullptr) {
        return context.fail(expr.range, diag::noOverload,
                            "?:", describe(std::array<Operand, 3>{condition, left, right}));
    }
    return context.make(ExprKind::Conditional, type, expr.range,
                        {condition, coerce(context, left, type), coerce(context, right, type)});
}

}  // namespace slanglens::sema::exprs
