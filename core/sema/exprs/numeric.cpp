#include "sema/exprs/numeric.h"

#include <algorithm>
#include "sema/conformance.h"

namespace slanglens::sema::exprs {
namespace {

/// Pointer-sized integers rank above all others, whatever the target.
uint32_t rankOf(ScalarKind kind) {
    if (kind == ScalarKind::Bool) return 0;
    return kind == ScalarKind::IntPtr || kind == ScalarKind::UIntPtr ? 65 : bitWidth(kind);
}

Cost componentCost(Type from, Type to, const Expr* value) {
    if (from == to) return 0;
    const std::optional<ScalarKind> source = scalarKindOf(from);
    const std::optional<ScalarKind> target = scalarKindOf(to);
    if (!source || !target) return cost::impossible;
    if (value != nullptr && value->kind == ExprKind::Literal && isInteger(*source) && isInteger(*target) &&
        fitsIn(value->value, *target)) {
        if (isSignedInteger(*source) == isSignedInteger(*target)) return cost::literal;
        return isSignedInteger(*source) ? cost::literalToUnsigned : cost::literalToSigned;
    }
    return scalarCost(*source, *target);
}

bool isAbstract(Type type) {
    return type->kind == TermKind::Parameter || type->kind == TermKind::Each || type->kind == TermKind::PackQuery ||
           isRefTo(type, DeclKind::AssociatedType);
}

bool isOne(const Term* size) { return integerValue(size) == 1; }

}  // namespace

std::optional<int64_t> Shape::componentCount() const {
    const std::optional<int64_t> down = rows != nullptr ? integerValue(rows) : 1;
    const std::optional<int64_t> across = columns != nullptr ? integerValue(columns) : 1;
    if (!down || !across) return std::nullopt;
    // No size beyond these has a type, and their product could overflow.
    return std::clamp<int64_t>(*down, -1, INT32_MAX) * std::clamp<int64_t>(*across, -1, INT32_MAX);
}

Shape shapeOf(Type type) {
    if (is(type, BuiltinType::Vector)) return {withoutNoDiff((*type)[0]), (*type)[1]};
    if (is(type, BuiltinType::Matrix)) return {withoutNoDiff((*type)[0]), (*type)[1], (*type)[2]};
    return {type};
}

Family familyOf(Context& context, Type component) {
    if (const std::optional<ScalarKind> kind = scalarKindOf(component)) {
        return isFloat(*kind) ? Family::Float : isInteger(*kind) ? Family::Integer : Family::Bool;
    }
    if (!isAbstract(component)) return Family::None;
    if (component->decl != nullptr && component->decl->parent == context.program.builtin(BuiltinType::IEnum))
        return Family::Integer;
    static constexpr std::pair<BuiltinType, Family> families[] = {
        {BuiltinType::IBuiltinFloat, Family::Float},
        {BuiltinType::IBuiltinInteger, Family::Integer},
        {BuiltinType::IBuiltinArithmetic, Family::AnyArithmetic},
        {BuiltinType::IBuiltinLogical, Family::AnyLogical},
        {BuiltinType::IBuiltin, Family::AnyBuiltin},
    };
    for (const auto& [interface, family] : families) {
        if (findWitness(context.site, component, builtinType(context.program, interface)) != nullptr) return family;
    }
    return Family::None;
}

Type withoutEnum(Context& context, Type type) {
    if (isRefTo(type, DeclKind::Enum)) return underlyingTypeOf(type->decl);
    if (!isAbstract(type) ||
        findWitness(context.site, type, builtinType(context.program, BuiltinType::IEnum)) == nullptr)
        return type;
    const LookupResult tag = lookupMember(context.site, type, Name("__Tag"));
    return tag.empty() ? type : makeRef(tag[0].decl, tag[0].outerArguments);
}

Cost scalarCost(ScalarKind from, ScalarKind to) {
    if (from == to) return 0;
    if (from == ScalarKind::Bool)
        return to == ScalarKind::Int32 ? cost::boolToInt : isInteger(to) ? cost::integerToFloat : cost::general;
    if (to == ScalarKind::Bool || (isFloat(from) && !isFloat(to))) return cost::general;
    if (isFloat(to) && !isFloat(from)) {
        // One more for `double`, so that an integer picks the `float` overload.
        return to == ScalarKind::Half ? cost::lossy : cost::integerToFloat + (to == ScalarKind::Double ? 1 : 0);
    }
    if (rankOf(to) < rankOf(from)) return cost::general;
    if (isSignedInteger(from) == isSignedInteger(to)) return cost::promotion;
    if (isSignedInteger(from)) return cost::signedToUnsigned;
    return rankOf(to) > rankOf(from) ? cost::unsignedToWiderSigned : cost::unsignedToSigned;
}

Cost numericCost(Type from, Type to, const Expr* value) {
    const Shape source = shapeOf(from);
    const Shape target = shapeOf(to);
    const Cost each = componentCost(source.component, target.component, value);
    if (each == cost::impossible) return each;
    if (source.hasSizeOf(target)) return each == 0 && from != to ? cost::matrixLayout : each;
    if (source.isScalar()) return each + (target.isVector() ? cost::scalarToVector : cost::scalarToMatrix);
    if (source.isVector() && isOne(source.rows) && !target.isMatrix()) {
        return each + cost::vectorToScalar + (target.isVector() ? cost::scalarToVector : 0);
    }
    return cost::impossible;
}

Type commonNumericType(Program& program, Type left, Type right) {
    if (left == right) return left;
    const Shape first = shapeOf(left);
    const Shape second = shapeOf(right);
    const Cost rightwards = componentCost(first.component, second.component, nullptr);
    const Cost leftwards = componentCost(second.component, first.component, nullptr);
    if (rightwards == cost::impossible) return nullptr;
    Type component = rightwards < leftwards ? second.component : first.component;
    // Between `bool` and a float neither way is cheap, but only one keeps the value.
    if (scalarKindOf(component) == ScalarKind::Bool) component = second.component;

    if (second.isScalar() || first.hasSizeOf(second)) return withComponent(program, left, component);
    if (first.isScalar() || (first.isVector() && isOne(first.rows) && second.isVector())) {
        return withComponent(program, right, component);
    }
    if (second.isVector() && isOne(second.rows) && first.isVector()) return withComponent(program, left, component);
    return nullptr;
}

bool fitsIn(Scalar value, ScalarKind kind) {
    const Scalar converted = convert(value, kind);
    if (convert(converted, value.kind) != value) return false;
    return (value.real() < 0) == (converted.real() < 0);
}

}  // namespace slanglens::sema::exprs
