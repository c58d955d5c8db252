#include "sema/exprs/expressions.h"

#include "base/diagnostics/common.h"
#include "base/diagnostics/placement.h"
#include "sema/conformance.h"
#include "sema/differentiation.h"
#include "sema/exprs/assembly.h"
#include "sema/exprs/assignments.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/error_handling.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/keywords.h"
#include "sema/exprs/lambdas.h"
#include "sema/exprs/members.h"
#include "sema/exprs/names.h"
#include "sema/exprs/operators.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/quotes.h"
#include "sema/exprs/rivals.h"
#include "sema/terms/parts.h"
#include "sema/type_modifiers.h"

namespace slanglens::sema::exprs {
namespace {

using Syntax = syntax::ExprKind;

const Expr* checkString(Context& context, const syntax::Expr& expr) {
    Expr* text = context.make(ExprKind::String, builtinType(context.program, BuiltinType::String), expr.range);
    text->name = expr.name;
    return text;
}

/// `none` and `nullptr` are not reserved, so a declaration may hide them.
Operand checkEmptyValue(Context& context, const syntax::Expr& expr, BuiltinType type) {
    if (!expr.name.empty() && !lookup(context.site, expr.name).empty()) return checkIdentifier(context, expr);
    return context.make(ExprKind::Zero, builtinType(context.program, type), expr.range);
}

Operand checkParenthesized(Context& context, const syntax::Expr& expr) {
    const Operand inner = check(context, expr.operands[0]);
    return inner.isList() ? toValue(context, inner) : inner;
}

Operand checkList(Context& context, const syntax::Expr& expr) {
    std::vector<Operand> elements = checkAll(context, expr.operands);
    spreadPacks(context, elements);
    Operand list;
    list.kind = Operand::Kind::List;
    list.firstElement = context.scratch.copy(elements).data();
    list.elementCount = elements.size();
    return list;
}

Operand checkTuple(Context& context, const syntax::Expr& expr) {
    const std::vector<Operand> elements = checkAll(context, expr.operands);
    std::vector<const Expr*> values;
    std::vector<Type> types;
    for (const Operand& element : elements) types.push_back(values.emplace_back(toValue(context, element))->type);
    if (!values.empty() && context.version() < LanguageVersion::V2026) {
        values.back() = opened(context, values.back());
        return context.make(ExprKind::Sequence, values.back()->type, expr.range, values);
    }
    return context.make(ExprKind::Aggregate, tupleType(context.program, types), expr.range, values);
}

const Expr* checkCast(Context& context, const syntax::Expr& expr) {
    const Operand target = check(context, expr.operands[0]);
    const bool isFunction = target.isGroup() && isCallable(target.group->candidates.front().decl);
    if ((target.isValue() && !target.isError()) || isFunction) context.hint(expr.nameRange, false);
    const Type type = toType(context, target);
    const Operand argument = check(context, expr.operands[1]);
    return construct(context, type, {&argument, 1}, {}, expr.range);
}

Operand checkFunctionType(Context& context, const syntax::Expr& expr) {
    std::vector<Type> types;
    for (const syntax::Expr* operand : expr.operands) types.push_back(checkTypeName(context, operand));
    return Operand::ofType(makeTerm(context.program, TermKind::Function, types), expr.range);
}

void checkTypeModifiers(Context& context, const syntax::Modifiers& modifiers, Type type) {
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    for (const auto& [modifier, range] : modifiers.written) {
        if (modifier == syntax::Modifier::Const) context.report(range, diag::qualifierInType);
        if (modifier == syntax::Modifier::Volatile) context.report(range, diag::volatileInType);
        const bool isLayout = modifier == syntax::Modifier::RowMajor || modifier == syntax::Modifier::ColumnMajor;
        if (isLayout && !type->hasError && !is(type, BuiltinType::Matrix))
            context.report(range, diag::layoutOnNonMatrix, spelling(modifier), toString(type));
    }
}

Operand checkModifiedType(Context& context, const syntax::Expr& expr) {
    Type type = checkTypeName(context, expr.operands[0]);
    checkTypeModifiers(context, *expr.modifiers, type);
    if (expr.modifiers->has(syntax::Modifier::NoDiff) && !type->hasError)
        type = makeTerm(context.program, TermKind::NoDiff, {&type, 1});
    return Operand::ofType(withTypeModifiers(type, *expr.modifiers), expr.range);
}

/// A function that has nothing to do with derivatives: it has none, and is none.
bool isPlainFunction(Context& context, Decl* function) {
    if (function->kind != DeclKind::Function || isInLibrary(function)) return false;
    for (const syntax::Attribute& attribute : function->syntax->modifiers.attributes) {
        if (hasTrait(attribute.kind, AttributeInfo::aboutDerivatives)) return false;
    }
    return differentiabilityOf(context.site, selfRef(function)) == Differentiability::None;
}

Operand checkNoDiff(Context& context, const syntax::Expr& expr) {
    const Operand operand = check(context, expr.operands[0]);
    if (operand.isType()) {
        return Operand::ofType(makeTerm(context.program, TermKind::NoDiff, {&operand.type, 1}), expr.range);
    }
    const Expr* value = toValue(context, operand);
    const syntax::Expr* marked = expr.operands[0];
    while (marked->kind == Syntax::Parenthesized) marked = marked->operands[0];
    const bool isCall = marked->kind == Syntax::Call || marked->kind == Syntax::Index ||
                        (value->kind == ExprKind::Call && marked->kind != Syntax::Member);
    // In a lambda it is the function around that counts.
    const Frame* frame = context.frame;
    while (frame != nullptr && frame->closure != nullptr) frame = frame->outer;
    if (!isCall && !value->type->hasError && !isInLibrary(context.site)) {
        context.report(expr.range, diag::noDiffOnNonCall);
    } else if (frame != nullptr && isPlainFunction(context, frame->function)) {
        context.report(expr.range, diag::noDiffOutsideDifferentiable, frame->function->name);
    }
    return context.make(ExprKind::NoDiff, value->type, expr.range, {value});
}

const Expr* checkNew(Context& context, const syntax::Expr& expr) {
    const syntax::Expr& operand = *expr.operands[0];
    // A call that is checked as any other would ask for this `new`.
    const bool hasArguments = operand.kind == Syntax::Call;
    const Type type = checkTypeName(context, hasArguments ? operand.operands[0] : &operand);
    const std::vector<Operand> arguments =
        checkAll(context, hasArguments ? operand.operands.subspan(1) : syntax::Exprs());
    const Expr* value = construct(context, type, arguments, {}, expr.range);
    if (isRefTo(value->type, DeclKind::Struct) && !isNumeric(context, value->type) && !isClass(value->type))
        context.report(expr.range, diag::newOfNonClass, toString(value->type));
    return value;
}

Operand checkPointerType(Context& context, const syntax::Expr& expr) {
    const Type pointee = checkTypeName(context, expr.operands[0]);
    return Operand::ofType(applyGeneric(context.site, BuiltinType::Pointer, {&pointee, 1}), expr.range);
}

Operand dispatch(Context& context, const syntax::Expr& expr) {
    switch (expr.kind) {
    case Syntax::Error: return context.error(expr.range);
    case Syntax::Literal: return context.literal(expr.value, expr.range);
    case Syntax::String: return checkString(context, expr);
    case Syntax::Null: return checkEmptyValue(context, expr, BuiltinType::NullPointer);
    case Syntax::None: return checkEmptyValue(context, expr, BuiltinType::None);
    case Syntax::Identifier: return isQuote(expr) ? checkQuote(context, expr) : checkIdentifier(context, expr);
    case Syntax::GlobalName: return checkIdentifier(context, expr);
    case Syntax::This: return checkThis(context, expr.range);
    case Syntax::Member:
    case Syntax::StaticMember:
    case Syntax::ArrowMember: return checkMember(context, expr);
    case Syntax::Generic: return checkGenericApplication(context, expr);
    case Syntax::Call: return checkCall(context, expr);
    case Syntax::Index: return checkIndex(context, expr);
    case Syntax::Prefix:
    case Syntax::Postfix: return checkUnary(context, expr);
    case Syntax::Binary: return checkBinary(context, expr);
    case Syntax::Assign: return checkAssignment(context, expr);
    case Syntax::Conditional: return checkConditional(context, expr);
    case Syntax::Cast: return checkCast(context, expr);
    case Syntax::Parenthesized: return checkParenthesized(context, expr);
    case Syntax::Tuple: return checkTuple(context, expr);
    case Syntax::InitializerList: return checkList(context, expr);
    case Syntax::Is:
    case Syntax::As: return checkTypeTest(context, expr);
    case Syntax::Keyword: return checkKeyword(context, expr);
    case Syntax::NoDiff: return checkNoDiff(context, expr);
    case Syntax::Try: return checkTry(context, expr);
    case Syntax::New: return checkNew(context, expr);
    case Syntax::Each: return checkEach(context, expr);
    case Syntax::Expand: return checkExpand(context, expr);
    case Syntax::Lambda: return checkLambda(context, expr);
    case Syntax::PointerType: return checkPointerType(context, expr);
    case Syntax::FunctionType: return checkFunctionType(context, expr);
    case Syntax::ModifiedType: return checkModifiedType(context, expr);
    case Syntax::SpirvAsm: return checkSpirvAsm(context, expr);
    }
    throw InternalError("unknown kind of expression", expr.range);
}

/// A type or a generic where a value should be may be the parser's wrong guess at a cast or a `<`.
void hintAtType(Context& context, const Operand& operand) {
    if (operand.isType() && operand.syntax != nullptr && operand.syntax->kind == Syntax::Parenthesized) {
        context.hint(operand.range, true);
    }
    const uint32_t next = operand.range.last + 1;
    if (operand.isGroup() && !context.openComparisons.empty() && context.openComparisons.back() == next) {
        context.hint({operand.range.segment, next, next}, true);
    }
}

/// Each alias or call can double a type, so those that pass a limit become errors before anything walks them.
Operand withinLimits(Context& context, const Operand& operand, SourceRange range) {
    const Type type = operand.type;
    if (type == nullptr || (type->depth <= 4 && packOf(type) == nullptr)) return operand;
    if (type->depth > termDepthLimit)
        return context.fail(range, diag::limitExceeded, "the nesting of types", termDepthLimit);
    if (!isTooLongToWrite(type)) return operand;
    return context.fail(range, diag::limitExceeded, "the number of names in one type", writtenSizeLimit);
}

}  // namespace

Operand check(Context& context, const syntax::Expr* expr) {
    // The parser limits a chain of operators, which may be far longer than anything nests.
    const Override depth(context.depth, context.depth + (expr->kind == Syntax::Binary ? 0 : 1));
    if (context.depth > nestingLimit) {
        return context.fail(expr->range, diag::limitExceeded, "the nesting of this expression", nestingLimit);
    }
    Operand result = withinLimits(context, dispatch(context, *expr), expr->range);
    result.range = expr->range;
    result.syntax = expr;
    if (result.isValue() && result.value->syntax == nullptr) {
        // Nothing else holds the node yet: it was made for this expression.
        const_cast<Expr*>(result.value)->syntax = expr;  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    }
    return result;
}

std::vector<Operand> checkAll(Context& context, syntax::Exprs exprs) {
    std::vector<Operand> operands;
    operands.reserve(exprs.size());
    for (const syntax::Expr* expr : exprs) operands.push_back(check(context, expr));
    return operands;
}

const Expr* toValue(Context& context, const Operand& operand) {
    if (operand.isValue()) return operand.value;
    if (operand.isError()) return context.error(operand.range);
    hintAtType(context, operand);
    if (hasRivals(operand)) return toValue(context, chooseValue(context, operand));
    if (operand.isGroup()) {
        const Group& group = *operand.group;
        if (!isCallable(group.candidates.front().decl))
            return context.fail(operand.range, diag::expectedValue, describe(operand));
        if (const Expr* function = tryFunctionValue(context, group, nullptr, operand.range)) return function;
        context.refer(Reference::Role::Read, group.nameRange, group.candidates.front().decl, nullptr, nullptr);
        if (group.candidates.size() > 1) return context.fail(operand.range, diag::overloadedFunctionValue, group.name);
    }
    return context.fail(operand.range, diag::expectedValue, describe(operand));
}

Type toType(Context& context, const Operand& operand) {
    if (operand.isType()) return operand.type;
    if (operand.isError()) return errorType(context.program);
    if (hasRivals(operand)) return toType(context, chooseType(context, operand));
    if (operand.isGroup() && !isCallable(operand.group->candidates.front().decl)) {
        return toType(context, specialize(context, *operand.group, operand.range));
    }
    if (operand.isGroup() && operand.group->mayUseThis && !operand.group->hasWritten) {
        if (Group types = hiddenTypes(context, *operand.group); !types.candidates.empty())
            return toType(context, resolveName(context, std::move(types), operand.range));
    }
    context.report(operand.range, diag::expectedType, operand.isValue() ? "a value" : describe(operand));
    return errorType(context.program);
}

const Term* toTerm(Context& context, const Operand& operand) {
    if (hasRivals(operand)) return toTerm(context, chooseType(context, operand));
    if (operand.isGroup() && !isCallable(operand.group->candidates.front().decl)) {
        return toTerm(context, specialize(context, *operand.group, operand.range));
    }
    return operand.isValue() ? requireFixedConstant(context, operand.value) : toType(context, operand);
}

std::string describe(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::Value: return toString(operand.type);
    case Operand::Kind::Type: return "the type " + toString(operand.type);
    case Operand::Kind::Namespace: return "the namespace " + operand.space->name.str();
    case Operand::Kind::Group:
        return (isCallable(operand.group->candidates.front().decl) ? "the function " : "the generic ") +
               operand.group->name.str();
    case Operand::Kind::List: return "an initializer list";
    }
    return {};
}

std::string describe(Operands operands) {
    std::string text;
    for (const Operand& operand : operands) text += (text.empty() ? "" : ", ") + describe(operand);
    return text;
}

}  // namespace slanglens::sema::exprs
