#include "sema/exprs/casts.h"

#include "base/diagnostics/operators.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"

namespace slanglens::sema::exprs {
namespace {

bool isAtMost(const Term* size, const Term* limit) {
    const std::optional<int64_t> known = integerValue(size);
    const std::optional<int64_t> knownLimit = integerValue(limit);
    return size == limit || (known && knownLimit && *known <= *knownLimit);
}

bool haveCastableShapes(Type from, Type to) {
    const Shape source = shapeOf(from);
    const Shape target = shapeOf(to);
    if (source.isScalar() || source.hasSizeOf(target)) return true;
    if (source.isVector() && source.componentCount() == 1)
        return !target.isMatrix() || numericCost(source.component, to, nullptr) < cost::impossible;
    return source.isMatrix() && target.isMatrix() && isAtMost(target.rows, source.rows) &&
           isAtMost(target.columns, source.columns);
}

bool isFloatOrInteger(Family family) { return family == Family::Float || family == Family::Integer; }

/// A user's generic number has only the constructors that its constraint promises. The library may cast any.
bool isLimited(const Context& context, Type from, Type to) {
    const Type source = componentType(from);
    const Type target = componentType(to);
    return source != target && (source->hasParameters || target->hasParameters) && !isInLibrary(context.site);
}

/// The parameter type of the constructor that makes a generic number from a known scalar, or null. Every family has
/// one for `int`; floats also have one for `float`, and integers one for `int64_t`.
Type constructorParameter(Context& context, const Expr* value, Type to) {
    const Shape target = shapeOf(to);
    const Family family = familyOf(context, target.component);
    const Type narrow = context.intType();
    if (family == Family::AnyBuiltin) return nullptr;
    if (!isFloatOrInteger(family)) return target.isScalar() || value->type == narrow ? narrow : nullptr;
    const Type wide = context.scalar(family == Family::Float ? ScalarKind::Float : ScalarKind::Int64);
    if (family == Family::Integer && target.isMatrix())
        return value->type == narrow || value->type == wide ? value->type : nullptr;
    // A vector also has one from any other vector, which a scalar fills.
    if (target.isVector() && value->type != context.boolType()) return value->type;
    const Cost toNarrow = conversionCost(context, value, narrow);
    const Cost toWide = conversionCost(context, value, wide);
    if (toNarrow == toWide && family == Family::Integer && target.isScalar()) return nullptr;
    // slangc rounds a `double` to `float` on the way only when it is written out.
    if (scalarKindOf(value->type) == ScalarKind::Double && value->kind != ExprKind::Literal) return value->type;
    return toNarrow < toWide ? narrow : wide;
}

/// The type that a cast goes through, which may be the value's own. Null when there is no cast.
Type routeOf(Context& context, const Expr* value, Type to) {
    const Type from = value->type;
    const bool fromPointer = is(from, BuiltinType::Pointer);
    const bool toPointer = is(to, BuiltinType::Pointer);
    if (fromPointer && toPointer) return (*from)[2] == (*to)[2] ? from : nullptr;
    if (fromPointer || toPointer) {
        const Family other = familyOf(context, fromPointer ? to : from);
        return other == Family::Integer || other == Family::Bool ? from : nullptr;
    }
    const Type number = withoutEnum(context, from);
    const Shape source = shapeOf(number);
    const Shape target = shapeOf(withoutEnum(context, to));
    const Family sourceFamily = familyOf(context, source.component);
    const Family targetFamily = familyOf(context, target.component);
    if (sourceFamily == Family::None || targetFamily == Family::None ||
        !haveCastableShapes(number, withoutEnum(context, to)))
        return nullptr;
    if (isEnum(context, to) && !isInLibrary(context.site)) {
        const bool isReached =
            is(number, BuiltinType::Scalar) || number != from ||
            (!to->hasParameters && conversionCost(context, value, withoutEnum(context, to)) < cost::impossible);
        return isReached ? number : nullptr;
    }
    if (!isLimited(context, from, to)) return number;
    if (number != from && !to->hasParameters) {
        // A generic enum has a cast to the integers, and reaches all else only as a `bool`.
        if (target.isScalar()) return targetFamily == Family::Float ? context.boolType() : number;
        return conversionCost(context, value, to) < cost::impossible ? number : nullptr;
    }
    if (source.isVector() && source.hasSizeOf(target)) {
        const bool isKnown = is(source.component, BuiltinType::Scalar);
        return isFloatOrInteger(targetFamily) && (isKnown || isFloatOrInteger(sourceFamily)) ? from : nullptr;
    }
    if (!is(number, BuiltinType::Scalar)) return nullptr;
    if (number == from) return constructorParameter(context, value, to);
    const bool takesEnum =
        target.isScalar() || targetFamily == Family::Float || (targetFamily == Family::Integer && target.isVector());
    return takesEnum ? constructorParameter(context, placeholder(context, number), to) : nullptr;
}

}  // namespace

bool hasBuiltinCast(Context& context, Type from, Type to) {
    return routeOf(context, placeholder(context, from), to) != nullptr;
}

const Expr* tryNumericCast(Context& context, const Expr* value, Type to, SourceRange range) {
    const Type route = routeOf(context, value, to);
    if (route == nullptr) return nullptr;
    for (const Type step : {withoutEnum(context, value->type), route, withoutEnum(context, to)})
        value = convertBuiltin(context, value, step);
    Expr* result = context.copy(convertBuiltin(context, value, to));
    result->range = range;
    result->syntax = nullptr;
    return result;
}

const Expr* tryRefuseGenericCast(Context& context, const Expr* value, Type to, SourceRange range) {
    const Type from = value->type;
    if (!isLimited(context, from, to) || !isNumeric(context, from)) return nullptr;
    if (to->kind == TermKind::Parameter && !constructorsOf(context, to, {}).candidates.empty()) {
        context.report(range, diag::noCastToGeneric, toString(to), toString(from));
    } else if (componentType(from)->hasParameters && isNumeric(context, to)) {
        const Family family = familyOf(context, from);
        const bool areFloats = family == Family::Float && familyOf(context, to) == Family::Float;
        context.report(range, areFloats ? diag::noCastFromGenericFloat : diag::noCastFromGeneric, toString(from),
                       toString(to),
                       family == Family::Float     ? "; call 'toFloat()'"
                       : family == Family::Integer ? "; call 'toInt()'"
                                                   : "; call '__arithmetic_cast<Type>(value)'");
    } else {
        return nullptr;
    }
    return context.make(ExprKind::Error, to, range);
}

}  // namespace slanglens::sema::exprs
