#include "sema/exprs/construction.h"

#include <algorithm>

#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/initializer_lists.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"

namespace slanglens::sema::exprs {
namespace {

bool isAtMost(const Term* size, const Term* limit) {
    const std::optional<int64_t> known = integerValue(size);
    const std::optional<int64_t> knownLimit = integerValue(limit);
    return size == limit || (known && knownLimit && *known <= *knownLimit);
}

/// A vector and a matrix with as many components hold them in the same order.
bool isReshape(const Shape& from, const Shape& to) {
    return !from.isScalar() && !to.isScalar() && from.isMatrix() != to.isMatrix() && from.componentCount() &&
           from.componentCount() == to.componentCount();
}

const Expr* castBuiltin(Context& context, const Expr* value, Type to, SourceRange range) {
    value = convertBuiltin(context, value, withoutEnum(context, value->type));
    value = convertBuiltin(context, value, withoutEnum(context, to));
    Expr* result = context.copy(convertBuiltin(context, value, to));
    result->range = range;
    result->syntax = nullptr;
    return result;
}

bool isZeroLiteral(const Operand& argument) {
    return argument.isValue() && argument.value->kind == ExprKind::Literal && isInteger(argument.value->value.kind) &&
           argument.value->value.integer() == 0;
}

/// The casts that come before any constructor.
const Expr* tryBuiltinCast(Context& context, Type type, const Operand& argument, SourceRange range) {
    if (!argument.isValue()) return nullptr;
    const Expr* value = argument.value;
    if (is(type, BuiltinType::Void)) return context.make(ExprKind::Convert, type, range, {value});
    if (value->type == type) return value->kind == ExprKind::Literal ? context.literal(value->value, range) : value;
    if (hasBuiltinCast(context, value->type, type)) return castBuiltin(context, value, type, range);
    if (const Expr* base = toBase(context, value, type)) return base;
    return nullptr;
}

bool hasOwnConstructor(const Group& constructors) {
    return std::any_of(constructors.candidates.begin(), constructors.candidates.end(),
                       [](const Found& found) { return !found.decl->isSynthesized && !isRequirement(found.decl); });
}

/// What `S(...)` means when no constructor fits: the same as an initializer list.
const Expr* tryLegacyConstruction(Context& context, Type type, const Group& constructors, Operands arguments,
                                  SourceRange range) {
    const bool isAggregate = isRefTo(type, DeclKind::Struct) && !isNumeric(context, type);
    if (arguments.size() == 1 && isZeroLiteral(arguments[0]) && !isInterfaceType(type)) {
        if (!isAggregate || hasOwnConstructor(constructors)) return context.make(ExprKind::Default, type, range);
        arguments = {};
    } else if (isInterfaceType(type) || (!arguments.empty() && (!isAggregate || hasOwnConstructor(constructors))) ||
               (arguments.empty() && isAggregate && type->decl->module != context.program.core() &&
                hasOwnConstructor(constructors))) {
        return nullptr;
    }
    {
        const Trial trial(context);
        initializeFromList(context, type, arguments, range);
        if (trial.failed()) return nullptr;
    }
    return initializeFromList(context, type, arguments, range);
}

}  // namespace

bool hasBuiltinCast(Context& context, Type from, Type to) {
    const bool fromPointer = is(from, BuiltinType::Pointer);
    const bool toPointer = is(to, BuiltinType::Pointer);
    if (fromPointer && toPointer) return (*from)[2] == (*to)[2];
    if (fromPointer || toPointer) {
        const Family other = familyOf(context, fromPointer ? to : from);
        return other == Family::Integer || other == Family::Bool;
    }
    const Shape source = shapeOf(withoutEnum(context, from));
    const Shape target = shapeOf(withoutEnum(context, to));
    if (familyOf(context, source.component) == Family::None || familyOf(context, target.component) == Family::None) {
        return isConvertibleByConstraint(context, from, to, false);
    }
    if (source.isScalar() || source.hasSizeOf(target)) return true;
    if (source.componentCount() == 1) return !target.isMatrix();
    return source.isMatrix() && target.isMatrix() && isAtMost(target.rows, source.rows) &&
           isAtMost(target.columns, source.columns);
}

const Expr* tryConstructNumeric(Context& context, Type type, Operands arguments, SourceRange range) {
    const Shape target = shapeOf(type);
    if (target.isScalar() || arguments.empty()) return nullptr;
    std::vector<Type> partTypes;
    int64_t total = 0;
    for (const Operand& argument : arguments) {
        if (!argument.isValue()) return nullptr;
        const Shape shape = shapeOf(argument.type);
        if (!shape.componentCount()) return nullptr;
        total += *shape.componentCount();
        partTypes.push_back(withComponent(context.program, argument.type, target.component));
        if (conversionCost(context, argument, partTypes.back()) >= cost::impossible &&
            !hasBuiltinCast(context, argument.type, partTypes.back())) {
            return nullptr;
        }
    }
    const bool isSplat = arguments.size() == 1 && shapeOf(arguments[0].type).isScalar();
    // Before 2026, `float4(v2, s)` repeats the scalar.
    if (total == 3 && arguments.size() == 2 && target.isVector() && target.componentCount() == 4) {
        if (context.version() >= LanguageVersion::V2026) {
            context.report(range, diag::removedUse, "a vector of four from three components", "write the scalar twice");
        }
        partTypes[0] = partTypes[1] = partTypes[shapeOf(partTypes[0]).isScalar() ? 1 : 0];
        ++total;
    }
    if (!isSplat && total != target.componentCount()) return nullptr;

    std::vector<const Expr*> parts;
    for (const Operand& argument : arguments) {
        const Type part = partTypes[parts.size()];
        const bool isCast = argument.type != part && hasBuiltinCast(context, argument.type, part);
        parts.push_back(isCast ? castBuiltin(context, argument.value, part, argument.range)
                               : coerce(context, argument, part));
    }
    return context.make(isSplat ? ExprKind::Convert : ExprKind::Construct, type, range, parts);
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

const Expr* tryDefaultConstructor(Context& context, Type type, SourceRange range) {
    const bool isGeneric = type->kind == TermKind::Parameter || isRefTo(type, DeclKind::AssociatedType);
    if (!isGeneric && (!isRefTo(type, DeclKind::Struct) || type->decl->builtin != BuiltinType::NotBuiltin))
        return nullptr;
    Group group = constructorsOf(context, type, {});
    std::erase_if(group.candidates, [&](const Found& found) {
        return found.decl->isSynthesized || (isRequirement(found.decl) && !isGeneric) || !found.isAccessible;
    });
    const OverloadResolver resolver(context, group, {});
    return resolver.best() != nullptr ? buildCall(context, group, *resolver.best(), {}, range) : nullptr;
}

const Expr* construct(Context& context, Type type, Operands arguments, SourceRange nameRange, SourceRange range) {
    type = withoutNoDiff(type);
    if (type->hasError) return context.error(range);
    if (std::any_of(arguments.begin(), arguments.end(), [](const Operand& each) { return each.isError(); })) {
        return context.make(ExprKind::Error, type, range);
    }
    const bool isSingle = arguments.size() == 1;
    if (const Expr* cast = isSingle ? tryBuiltinCast(context, type, arguments[0], range) : nullptr) return cast;
    if (!isSingle || (arguments[0].isValue() && isReshape(shapeOf(arguments[0].type), shapeOf(type)))) {
        if (const Expr* numeric = tryConstructNumeric(context, type, arguments, range)) return numeric;
    }
    if (arguments.empty() && isInterfaceType(type)) return initializeFromList(context, type, {}, range);
    if (arguments.empty() && is(componentType(type), BuiltinType::Scalar))
        return context.make(ExprKind::Zero, type, range);

    const Group constructors = isInterfaceType(type) ? Group() : constructorsOf(context, type, nameRange);
    const OverloadResolver resolver(context, constructors, arguments);
    const bool isZeroCast = isSingle && isZeroLiteral(arguments[0]) && !nameRange.valid() &&
                            isRefTo(type, DeclKind::Struct) && !hasOwnConstructor(constructors);
    const Cost implicit = isSingle ? conversionCost(context, arguments[0], type) : cost::impossible;
    if (const Candidate* best = resolver.best(); best != nullptr && !isZeroCast && best->cost <= implicit) {
        return buildCall(context, constructors, *best, arguments, range);
    }
    if (implicit < cost::impossible) return coerce(context, arguments[0], type);
    if (!resolver.isAmbiguous()) {
        if (const Expr* legacy = tryLegacyConstruction(context, type, constructors, arguments, range)) return legacy;
    }
    if (isSingle && !resolver.isAmbiguous() && (isNumeric(context, type) || !hasOwnConstructor(constructors))) {
        return coerce(context, arguments[0], type);
    }
    if (isSingle && resolver.isAmbiguous() && arguments[0].isValue()) {
        context.report(range, diag::ambiguousConversion, toString(arguments[0].type), toString(type));
    } else if (!hasOwnConstructor(constructors) || isNumeric(context, type)) {
        context.report(range, diag::noOverload, toString(type), describe(arguments));
    } else {
        resolver.reportFailure(range);
    }
    return context.make(ExprKind::Error, type, range);
}

}  // namespace slanglens::sema::exprs
