#include "sema/exprs/operators.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/exprs/builtin_operators.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/keywords.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/variables.h"

namespace slanglens::sema::exprs {
namespace {

using Syntax = syntax::ExprKind;

Name functionNameOf(std::string_view symbol) { return Name("operator" + std::string(symbol)); }

/// The functions that an operator may call.
Group overloadsOf(Context& context, const syntax::Expr& expr, std::string_view symbol) {
    Group group;
    group.name = functionNameOf(symbol);
    group.nameRange = expr.nameRange;
    group.candidates = lookup(context.site, group.name);
    const syntax::Modifier otherSide =
        expr.kind == Syntax::Postfix ? syntax::Modifier::Prefix : syntax::Modifier::Postfix;
    std::erase_if(group.candidates, [&](const Found& found) {
        return !isCallable(found.decl) || found.decl->has(otherSide) ||
               (found.owner != nullptr && !isStatic(found.decl));
    });
    return group;
}

/// GLSL multiplies matrices as linear algebra does, and compares vectors as wholes.
bool hasGlslMeaning(const Context& context, std::string_view symbol, Operands operands) {
    if (operands.size() != 2 || shapeOf(operands[0].type).isScalar() || shapeOf(operands[1].type).isScalar())
        return false;
    const std::vector<Import>& imports = context.site->module->imports;
    const auto isGlsl = [](const Import& import) { return import.syntax != nullptr && import.syntax->name == "glsl"; };
    return (symbol == "*" || symbol == "==" || symbol == "!=") && std::any_of(imports.begin(), imports.end(), isGlsl);
}

/// Looks for a user's overload that needs no costlier conversions than the built-in meaning does.
const Expr* tryUserOverload(Context& context, const syntax::Expr& expr, Operands operands, const Expr* builtin) {
    // What an operator does to numbers cannot be changed, except for `&&` and `||`.
    const auto isNumber = [&](const Operand& operand) { return isNumeric(context, operand.type); };
    if (std::all_of(operands.begin(), operands.end(), isNumber) && expr.name != "&&" && expr.name != "||")
        return nullptr;
    const auto known = context.overloadedOperators.find(expr.name);
    if (known != context.overloadedOperators.end() && !known->second) return nullptr;
    Group group = overloadsOf(context, expr, expr.name.text());
    std::erase_if(group.candidates, [&](const Found& found) { return found.decl->module == context.program.core(); });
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

const Expr* tryMemberOperator(Context& context, const syntax::Expr& expr, Name name, Operands operands) {
    if (!operands[0].isValue()) return nullptr;
    Group group;
    group.name = name;
    group.nameRange = expr.nameRange;
    group.self = operands[0].value;
    group.candidates = findMember(context, group.self, name);
    for (const bool wantsStatic : {false, true}) {
        const Operands arguments = wantsStatic ? operands : operands.subspan(1);
        Group kind = group;
        std::erase_if(kind.candidates, [&](const Found& found) { return isStatic(found.decl) != wantsStatic; });
        const OverloadResolver resolver(context, kind, arguments);
        if (resolver.best() != nullptr) return buildCall(context, kind, *resolver.best(), arguments, expr.range);
    }
    return nullptr;
}

const Expr* tryOverload(Context& context, const syntax::Expr& expr, std::string_view symbol, Operands operands) {
    const Group group = overloadsOf(context, expr, symbol);
    if (const Expr* member = tryMemberOperator(context, expr, group.name, operands)) return member;
    const OverloadResolver resolver(context, group, operands);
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

/// One side is a number and the other converts to it.
const Expr* tryConverting(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range) {
    left = revealed(context, left);
    right = revealed(context, right);
    if (const Expr* builtin = tryBuiltinBinary(context, op, left, right, range)) return builtin;
    const bool isLogical = op == BinaryOp::And || op == BinaryOp::Or;
    const bool takesLeft =
        isNumeric(context, left->type) && (!left->type->hasParameters || !isNumeric(context, right->type));
    Type type = isLogical ? context.boolType() : takesLeft ? left->type : right->type;
    if (const Type other = takesLeft ? right->type : left->type; !isLogical && shapeOf(type).isScalar()) {
        type = withComponent(context.program, other, type);
    }
    if (!isNumeric(context, type) || conversionCost(context, left, type) >= cost::impossible ||
        conversionCost(context, right, type) >= cost::impossible) {
        return nullptr;
    }
    return tryBuiltinBinary(context, op, coerce(context, left, type), coerce(context, right, type), range);
}

const Expr* applyBinary(Context& context, const syntax::Expr& expr, BinaryOp op, const Operand& left,
                        const Operand& right) {
    if (left.isError() || right.isError()) return context.error(expr.range);
    const std::array operands{left, right};
    const bool areValues = left.isValue() && right.isValue();
    if (areValues && hasGlslMeaning(context, spelling(op), operands)) {
        Group group = overloadsOf(context, expr, spelling(op));
        std::erase_if(group.candidates,
                      [&](const Found& found) { return found.decl->module == context.program.core(); });
        const OverloadResolver resolver(context, group, operands);
        if (resolver.best() != nullptr) return buildCall(context, group, *resolver.best(), operands, expr.range);
    }
    if (areValues) {
        if (const Expr* builtin = tryBuiltinBinary(context, op, left.value, right.value, expr.range)) {
            const Expr* user =
                expr.kind == Syntax::Binary ? tryUserOverload(context, expr, operands, builtin) : nullptr;
            return user != nullptr ? user : builtin;
        }
    }
    if (const Expr* call = tryOverload(context, expr, spelling(op), operands)) return call;
    if (areValues) {
        if (const Expr* builtin = tryConverting(context, op, left.value, right.value, expr.range)) return builtin;
    } else if (toValue(context, left)->type->hasError || toValue(context, right)->type->hasError) {
        return context.error(expr.range);
    }
    if (expr.kind == Syntax::Assign && is(left.type, BuiltinType::Scalar) &&
        (!right.isValue() || !isNumeric(context, right.type))) {
        return coerce(context, right, left.type);
    }
    return context.fail(expr.range, diag::noOverload, expr.name, describe(operands));
}

/// `place op= right`, `++place` and their like.
const Expr* update(Context& context, const syntax::Expr& expr, BinaryOp op, const Expr* place, const Operand& right) {
    if (!place->isMutable) return context.fail(place->range, diag::argumentNotAssignable, whyImmutable(place));
    const bool isArithmetic =
        op == BinaryOp::Add || op == BinaryOp::Subtract || op == BinaryOp::Multiply || op == BinaryOp::Divide;
    if (isArithmetic && componentType(place->type) == context.boolType()) {
        return context.fail(expr.range, diag::noOverload, expr.name, toString(place->type));
    }
    context.markWritten(place);
    const Expr* current = context.make(ExprKind::Current, place->type, place->range);
    const Expr* value = applyBinary(context, expr, op, current, right);
    const Shape shape = shapeOf(place->type);
    if (isNumeric(context, place->type) && shape.isScalar() && !shapeOf(value->type).isScalar() &&
        shapeOf(value->type).componentCount() != 1) {
        return context.fail(expr.range, diag::argumentNotAssignable, ", of type '" + toString(value->type) + "'");
    }
    // Only the right side can lose anything: `byte += 1` is computed as an `int`, and is no cause for a warning.
    if (right.isValue() && value->kind != ExprKind::Call && shapeOf(value->type).hasSizeOf(shape) &&
        is(componentType(value->type), BuiltinType::Scalar) && isNumeric(context, place->type)) {
        if (is(componentType(right.type), BuiltinType::Scalar) && value->type != place->type) {
            coerce(context, right, withComponent(context.program, right.type, shape.component));
        }
        value = convertBuiltin(context, value, place->type);
    }
    Expr* result =
        context.make(ExprKind::Update, place->type, expr.range, {place, coerce(context, value, place->type)});
    result->op = expr.kind == Syntax::Postfix ? 1 : 0;
    return result;
}

const Expr* checkIncrement(Context& context, const syntax::Expr& expr, const Expr* place) {
    const Operand operand(place);
    const bool isNumber = isNumeric(context, place->type);
    if (!isNumber && !is(place->type, BuiltinType::Pointer)) {
        if (const Expr* call = tryOverload(context, expr, expr.name.text(), {&operand, 1})) return call;
    }
    if (isEnum(context, place->type))
        return context.fail(expr.range, diag::noOverload, expr.name, toString(place->type));
    const Expr* one = context.literal(Scalar::ofInteger(ScalarKind::Int32, 1), expr.nameRange);
    if (isNumber) one = convertBuiltin(context, one, componentType(place->type));
    return update(context, expr, expr.name == "++" ? BinaryOp::Add : BinaryOp::Subtract, place, one);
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

/// The type of a `?:` with these sides, or null.
Type commonType(Context& context, const Operand& left, const Operand& right) {
    if (!left.isValue() || !right.isValue()) return left.isValue() ? left.type : right.isValue() ? right.type : nullptr;
    if (const Type numeric = commonNumericType(context.program, left.type, right.type)) return numeric;
    const Cost rightwards = conversionCost(context, left, right.type);
    const Cost leftwards = conversionCost(context, right, left.type);
    if (std::min(rightwards, leftwards) < cost::impossible) return rightwards < leftwards ? right.type : left.type;
    if (is(left.type, BuiltinType::None) || is(right.type, BuiltinType::None)) {
        const Type held = is(left.type, BuiltinType::None) ? right.type : left.type;
        return applyGeneric(context.site, BuiltinType::Optional, {&held, 1});
    }
    return left.type->kind == TermKind::Opened ? (*left.type)[0] : nullptr;
}

}  // namespace

Operand checkUnary(Context& context, const syntax::Expr& expr) {
    const Expr* value = checkValue(context, expr.operands[0]);
    if (value->type->hasError) return context.error(expr.range);
    const std::string_view symbol = expr.name.text();
    if (symbol == "++" || symbol == "--") return checkIncrement(context, expr, value);
    if (symbol == "&") {
        if (!value->isMutable && !isBehindPointer(value) && context.site->module != context.program.core())
            return context.fail(expr.range, diag::addressOfImmutable, whyImmutable(value));
        return addressOf(context, value, expr.range);
    }

    const auto builtinFor = [&](const Expr* operand) -> const Expr* {
        if (symbol == "*") return dereference(context, operand, expr.range);
        if (symbol == "+") return isNumeric(context, operand->type) ? context.readOnly(operand) : nullptr;
        const UnaryOp op = symbol == "-" ? UnaryOp::Negate : symbol == "!" ? UnaryOp::Not : UnaryOp::BitNot;
        return tryBuiltinUnary(context, op, operand, expr.range);
    };
    const Operand operand(value);
    if (const Expr* builtin = builtinFor(value)) {
        const Expr* user = tryUserOverload(context, expr, {&operand, 1}, builtin);
        return user != nullptr ? user : builtin;
    }
    if (const Expr* call = tryOverload(context, expr, symbol, {&operand, 1})) return call;
    if (symbol == "*" && is(value->type, BuiltinType::DescriptorHandle))
        return coerce(context, value, (*value->type)[0]);
    const bool isUsersStruct =
        isRefTo(value->type, DeclKind::Struct) && value->type->decl->module != context.program.core();
    if (symbol == "+" && !isUsersStruct) return context.readOnly(value);
    if (symbol == "!" && conversionCost(context, value, context.boolType()) < cost::impossible) {
        value = coerce(context, value, context.boolType());
    }
    if (const Expr* builtin = builtinFor(revealed(context, value))) return builtin;
    if (symbol == "!" && isUsersStruct) return coerce(context, value, context.boolType());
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
        const Expr* last = toValue(context, right);
        return context.make(ExprKind::Sequence, last->type, expr.range, {first, last});
    }
    if (expr.name == "&" && !left.isValue() && !right.isValue()) {
        return Operand::ofType(conjunctionOf(context, toType(context, left), toType(context, right)), expr.range);
    }
    const std::optional<BinaryOp> op = binaryOpNamed(expr.name.text());
    if (!op) throw InternalError("unknown operator " + expr.name.str(), expr.range);
    return applyBinary(context, expr, *op, left, right);
}

const Expr* checkAssignment(Context& context, const syntax::Expr& expr) {
    // In `no_diff place = value;` the keyword is a modifier of the statement, and has no effect.
    const syntax::Expr* target = expr.operands[0];
    const Expr* place = checkValue(context, target->kind == Syntax::NoDiff ? target->operands[0] : target);
    const Operand right = check(context, expr.operands[1]);
    if (place->type->hasError) return context.error(expr.range);
    const std::string_view symbol = expr.name.text();
    if (symbol == "=" && is(place->type, BuiltinType::Atomic) && !right.isList() && right.type != place->type) {
        const Operand store = memberOfValue(context, place, Name("store"), {}, expr.range);
        if (store.isGroup()) return callGroup(context, *store.group, {&right, 1}, expr.range);
    }
    if (symbol == "=") {
        if (!place->isMutable) context.report(place->range, diag::notAssignable, whyImmutable(place));
        context.markWritten(place);
        const Expr* value = isNumeric(context, place->type) ? coerceInitializer(context, right, place->type)
                                                            : coerce(context, right, place->type);
        return context.make(ExprKind::Assign, place->type, expr.range, {place, value});
    }
    if (right.isError()) return context.error(expr.range);
    const std::array<Operand, 2> operands{place, right};
    if (!right.isValue() || !isNumeric(context, place->type) || !isNumeric(context, right.type)) {
        if (const Expr* call = tryOverload(context, expr, symbol, operands)) return call;
    }
    const std::optional<BinaryOp> op = binaryOpNamed(symbol.substr(0, symbol.size() - 1));
    if (!op) throw InternalError("unknown operator " + expr.name.str(), expr.range);
    return update(context, expr, *op, place, right);
}

const Expr* checkConditional(Context& context, const syntax::Expr& expr) {
    const Expr* condition = checkValue(context, expr.operands[0]);
    const size_t assumed = context.assumptions.size();
    assumeTrue(context, condition);
    const Operand left = check(context, expr.operands[1]);
    context.assumptions.resize(assumed);
    const Operand right = check(context, expr.operands[2]);
    if (condition->type->hasError || left.isError() || right.isError()) return context.error(expr.range);

    Type type = commonType(context, left, right);
    if (type == nullptr && left.isGroup()) type = toValue(context, left)->type;
    if (shapeOf(condition->type).isScalar()) {
        condition = coerceCondition(context, condition);
    } else if (type != nullptr) {
        if (context.site->module != context.program.core()) {
            const bool isDifferentiable =
                context.frame != nullptr && context.frame->function->attribute("Differentiable") != nullptr;
            context.report(condition->range,
                           isDifferentiable ? diag::vectorConditionalInDerivative : diag::vectorConditional);
        }
        if (!isNumeric(context, type) && !isEnum(context, type) && !type->hasParameters)
            return coerce(context, condition, context.boolType());
        condition =
            convertBuiltin(context, condition, withComponent(context.program, condition->type, context.boolType()));
        const Type shaped = withComponent(context.program, condition->type, componentType(type));
        type = commonNumericType(context.program, shaped, type);
    }
    if (type == nullptr && left.isValue() && right.isValue() && commonType(context, left, right) == nullptr &&
        isNumeric(context, left.type) != isNumeric(context, right.type)) {
        return coerce(context, right, left.type);
    }
    if (type == nullptr) {
        return context.fail(expr.range, diag::noOverload,
                            "?:", describe(std::array<Operand, 3>{condition, left, right}));
    }
    return context.make(ExprKind::Conditional, type, expr.range,
                        {condition, coerce(context, left, type), coerce(context, right, type)});
}

}  // namespace slanglens::sema::exprs
