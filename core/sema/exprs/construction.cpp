#include "sema/exprs/construction.h"

#include <algorithm>

#include "base/diagnostics/initialization.h"
#include "sema/conformance.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/casts.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/initializer_lists.h"
#include "sema/exprs/memberwise.h"
#include "sema/exprs/numeric_construction.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"

namespace slanglens::sema::exprs {
namespace {

/// A `vector<T, 4>` and a `matrix<T, 2, 2>` hold their components in the same order. A row makes a matrix of one row.
bool isReshape(const Shape& from, const Shape& to) {
    if (from.isScalar() || to.isScalar() || from.isMatrix() == to.isMatrix()) return false;
    const Shape& matrix = from.isMatrix() ? from : to;
    const bool isSquare = integerValue(matrix.rows) == 2 && integerValue(matrix.columns) == 2;
    return (isSquare || (to.isMatrix() && integerValue(to.rows) == 1)) && from.componentCount() &&
           from.componentCount() == to.componentCount();
}

bool isZeroLiteral(const Operand& argument) {
    const syntax::Expr* written = argument.isValue() ? argument.value->syntax : nullptr;
    return written != nullptr && written->kind == syntax::ExprKind::Literal && isInteger(written->value.kind) &&
           written->value.integer() == 0;
}

/// The casts that come before any constructor.
const Expr* tryBuiltinCast(Context& context, Type type, const Operand& argument, SourceRange range) {
    if (!argument.isValue()) return nullptr;
    const Expr* value = argument.value;
    if (is(type, BuiltinType::Void)) return context.make(ExprKind::Convert, type, range, {value});
    if (value->type == type) return value->kind == ExprKind::Literal ? context.literal(value->value, range) : value;
    if (const Expr* converted = tryNumericCast(context, value, type, range)) return converted;
    if (isReshape(shapeOf(value->type), shapeOf(type))) {
        const Type converted = withComponent(context.program, value->type, componentType(type));
        if (conversionCost(context, argument, converted) >= cost::impossible) return nullptr;
        return context.make(ExprKind::Construct, type, range, {convertBuiltin(context, value, converted)});
    }
    return toBase(context, value, type);
}

/// `(S)0` is the old way to write `{}`.
const Expr* castZero(Context& context, Type type, SourceRange range) {
    const bool hasNoZero = !isBuiltinValue(type) && (writesConstructor(type) || !isFilledAsInC(context, type)) &&
                           !Memberwise(context, type).exists();
    if (!hasNoZero) return initializeFromList(context, type, {}, range);
    context.report(range, diag::zeroCastOfConstructed, toString(type));
    return context.make(ExprKind::Error, type, range);
}

/// One argument is a cast, which may go on to make the first field.
const Expr* tryCastToFirstField(Context& context, Type type, const Operand& argument, SourceRange nameRange,
                                SourceRange range) {
    const Memberwise memberwise(context, type);
    const Type first = memberwise.firstType();
    if (first == nullptr || !writesConstructor(first) || isBuiltinValue(first)) return nullptr;
    const Group constructors = writtenConstructorsOf(context, first, {});
    const OverloadResolver resolver(context, constructors, {&argument, 1});
    if (resolver.best() == nullptr) return nullptr;
    const Operand made = buildCall(context, constructors, *resolver.best(), {&argument, 1}, range);
    return memberwise.call({&made, 1}, nameRange, range);
}

}  // namespace

bool isBuiltinValue(Type type) {
    return is(type, BuiltinType::Scalar) || !shapeOf(type).isScalar() || is(type, BuiltinType::Array) ||
           is(type, BuiltinType::Pointer) || is(type, BuiltinType::Tuple);
}

Group constructorsOf(Context& context, Type type, SourceRange nameRange) {
    static const Name constructorName("__init");
    Group group;
    group.name = type->decl != nullptr ? type->decl->name : constructorName;
    group.nameRange = nameRange;
    group.candidates = lookupMember(context.site, type, constructorName);
    // Those of a base struct make the base.
    std::erase_if(group.candidates, [&](const Found& found) {
        return found.owner != nullptr && found.owner != type && isRefTo(type, DeclKind::Struct);
    });
    return group;
}

Group writtenConstructorsOf(Context& context, Type type, SourceRange nameRange) {
    Group group = isInterfaceType(type) ? Group() : constructorsOf(context, type, nameRange);
    std::erase_if(group.candidates, [&](const Found& found) {
        return found.decl->isSynthesized || (isRequirement(found.decl) && isRefTo(type, DeclKind::Struct));
    });
    return group;
}

const Expr* tryDefaultConstructor(Context& context, Type type, SourceRange range) {
    type = withoutNoDiff(type);
    const bool isGeneric = type->kind == TermKind::Parameter || isRefTo(type, DeclKind::AssociatedType);
    if (!isGeneric && (!isRefTo(type, DeclKind::Struct) || type->decl->builtin != BuiltinType::NotBuiltin))
        return nullptr;
    Group group = writtenConstructorsOf(context, type, {});
    std::erase_if(group.candidates, [](const Found& found) { return !found.isAccessible; });
    const OverloadResolver resolver(context, group, {});
    const auto fits = [](const Candidate& each) {
        return each.status == Candidate::Status::Applicable && ownGenericParameters(each.found.decl).empty();
    };
    if (!isGeneric && std::ranges::count_if(resolver.candidates(), fits) > 1)
        return context.fail(range, diag::ambiguousDefaultConstructor, toString(type));
    if (resolver.best() != nullptr) return buildCall(context, group, *resolver.best(), {}, range);
    if (isGeneric) return nullptr;
    if (isInLibrary(type->decl) || writesConstructor(type)) return nullptr;
    const Type promise = builtinType(context.program, BuiltinType::IDefaultInitializable);
    const auto isPromise = [&](Decl* base) { return typeOf(base) == promise; };
    return std::ranges::any_of(basesOf(type->decl), isPromise) ? context.make(ExprKind::Default, type, range) : nullptr;
}

const Expr* tryConstructors(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range,
                            Cost most) {
    const Memberwise memberwise(context, type);
    const Cost memberwiseCost = memberwise.costOf(arguments, range);
    const Group written = writtenConstructorsOf(context, type, nameRange);
    const OverloadResolver resolver(context, written, arguments);
    if (resolver.best() != nullptr && resolver.best()->cost <= std::min(most, memberwiseCost)) {
        // Building the call converts each argument again, which in nested lists would double the work at every level.
        if (context.isOnTrial()) return context.make(ExprKind::Zero, type, range);
        return buildCall(context, written, *resolver.best(), arguments, range);
    }
    return memberwiseCost <= most ? memberwise.call(arguments, nameRange, range) : nullptr;
}

const Expr* reportNoConstructor(Context& context, Type type, Operands arguments, SourceRange nameRange,
                                SourceRange range) {
    const Memberwise memberwise(context, type);
    const Group written = writtenConstructorsOf(context, type, nameRange);
    if (written.candidates.empty()) return memberwise.call(arguments, nameRange, range);
    if (context.isOnTrial() || memberwise.exists() || isBuiltinValue(type)) {
        context.report(range, diag::noOverload, toString(type), describe(arguments));
    } else {
        OverloadResolver(context, written, arguments).reportFailure(range);
    }
    return context.make(ExprKind::Error, type, range);
}

const Expr* tryConvertNumber(Context& context, Type type, const Operand& argument, SourceRange range) {
    const bool isNumber = argument.isValue() && isNumeric(context, argument.type);
    return isNumber ? tryBuiltinCast(context, type, argument, range) : nullptr;
}

namespace {

/// `T(t)` needs a constructor that takes a `T`, if the constraints have any. `IArithmetic` promises a copy.
bool isCopiedByConstructor(Context& context, Type type) {
    if (type->kind != TermKind::Parameter || isInLibrary(context.site)) return false;
    const auto isArithmetic = [&](const Conformance& each) { return is(each.interface, KnownType::IArithmetic); };
    return !constructorsOf(context, type, {}).candidates.empty() &&
           std::ranges::none_of(conformancesOf(context.site, type), isArithmetic);
}

const Expr* cast(Context& context, Type type, const Operand& argument, SourceRange nameRange, SourceRange range) {
    if (argument.isValue() && argument.type == type && isCopiedByConstructor(context, type))
        return callGroup(context, constructorsOf(context, type, nameRange), {&argument, 1}, range);
    if (const Expr* builtin = tryBuiltinCast(context, type, argument, range)) return builtin;
    if (argument.isList() && isNumeric(context, type))
        return coerce(context, coerce(context, argument, componentType(type)), type);
    const bool isComposite =
        isRefTo(type, DeclKind::Struct) && !isNumeric(context, type) && !is(type, BuiltinType::Pointer);
    if (isComposite && !nameRange.valid() && isZeroLiteral(argument) && argument.value->range.last == range.last)
        return castZero(context, type, range);
    const Operands arguments(&argument, 1);
    const Cost implicit = argument.isList() ? cost::impossible : conversionCost(context, argument, type);
    if (const Expr* made =
            tryConstructors(context, type, arguments, nameRange, range, std::min(implicit, cost::impossible - 1)))
        return made;
    if (implicit < cost::impossible) return coerce(context, argument, type);
    if (const Expr* refused = argument.isValue() ? tryRefuseGenericCast(context, argument.value, type, range) : nullptr)
        return refused;
    const Group written = writtenConstructorsOf(context, type, nameRange);
    if (argument.isValue() && OverloadResolver(context, written, arguments).isAmbiguous()) {
        context.report(range, diag::ambiguousConversion, toString(argument.type), toString(type));
        return context.make(ExprKind::Error, type, range);
    }
    if (!isComposite) return coerce(context, argument, type);
    if (writesConstructor(type) || (argument.isList() && Memberwise(context, type).exists()))
        return reportNoConstructor(context, type, arguments, nameRange, range);
    if (const Expr* made = tryCastToFirstField(context, type, argument, nameRange, range)) return made;
    if (isInLibrary(type->decl) && !isBuiltinValue(type) && fieldsOf(type->decl).empty())
        return coerce(context, argument, type);
    return initializeFromList(context, type, arguments, range);
}

/// slangc infers the type of a global or a field before it knows that an enum converts from numbers.
bool isEarlyEnumCast(const Context& context, Type type, const Operand& argument) {
    const Decl* site = context.site;
    return isRefTo(type, DeclKind::Enum) && type->decl->module == site->module && site->kind == DeclKind::Variable &&
           site->syntax != nullptr && site->syntax->type == nullptr && argument.isValue() &&
           is(argument.type, BuiltinType::Scalar);
}

}  // namespace

const Expr* construct(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range) {
    type = withoutNoDiff(type);
    if (type->hasError) return context.error(range);
    if (std::any_of(arguments.begin(), arguments.end(), [](const Operand& each) { return each.isError(); })) {
        return context.make(ExprKind::Error, type, range);
    }
    if (arguments.size() == 1 && isEarlyEnumCast(context, type, arguments[0]))
        return context.fail(range, diag::earlyEnumCast, toString(type), context.site->name);
    if (arguments.size() == 1) return cast(context, type, arguments[0], nameRange, range);
    const bool isShaped = !shapeOf(type).isScalar();
    if (arguments.empty() && is(componentType(type), BuiltinType::Scalar))
        return constructFromPieces(context, type, {}, range);
    if (const Expr* numeric = isShaped ? tryConstructFromPieces(context, type, arguments, range) : nullptr)
        return numeric;
    if (const Expr* made = tryConstructors(context, type, arguments, nameRange, range)) return made;
    if (isShaped || isRefTo(type, DeclKind::Enum) || is(type, BuiltinType::Scalar) || is(type, BuiltinType::Pointer))
        return constructFromPieces(context, type, arguments, range);
    if (Memberwise(context, type).exists() || !writtenConstructorsOf(context, type, {}).candidates.empty())
        return reportNoConstructor(context, type, arguments, nameRange, range);
    // What has no constructor at all takes its arguments as a list.
    if (isBuiltinValue(type) || isFilledAsInC(context, type) || type->decl == nullptr || !isInLibrary(type->decl))
        return initializeFromList(context, type, arguments, range);
    return context.fail(range, diag::noOverload, toString(type), describe(arguments));
}

}  // namespace slanglens::sema::exprs
