#include "sema/exprs/numeric.h"

#include <algorithm>
#include <bit>

#include "sema/conformance.h"

namespace slanglens::sema::exprs {
namespace {

/// Pointer-sized integers rank above all others, whatever the target.
uint32_t rankOf(ScalarKind kind) {
    if (kind == ScalarKind::Bool) return 0;
    return kind == ScalarKind::IntPtr || kind == ScalarKind::UIntPtr ? 65 : bitWidth(kind);
}

/// Only the size of a literal counts, so -1 is as good a `uint8_t` as 255 is an `int8_t`.
bool isSmallLiteral(const Expr* value, ScalarKind target) {
    if (value == nullptr || value->kind != ExprKind::Literal || !isInteger(value->value.kind) || !isInteger(target))
        return false;
    // To slangc, one in parentheses or under a cast to another type is no literal any more.
    const syntax::Expr* written = value->syntax;
    while (written != nullptr && written->kind != syntax::ExprKind::Literal) {
        if (written->kind == syntax::ExprKind::Parenthesized || written->operands.empty()) return false;
        written = written->operands.back();
    }
    if (written != value->syntax && written->value.kind != value->value.kind) return false;
    const auto bits = static_cast<uint64_t>(value->value.integer());
    return static_cast<uint32_t>(std::bit_width(value->value.real() < 0 ? 0 - bits : bits)) <= bitWidth(target);
}

Cost componentCost(Type from, Type to, const Expr* value) {
    if (from == to) return 0;
    const std::optional<ScalarKind> source = scalarKindOf(from);
    const std::optional<ScalarKind> target = scalarKindOf(to);
    if (!source || !target) return cost::impossible;
    if (!isSmallLiteral(value, *target)) return scalarCost(*source, *target);
    if (isSignedInteger(*source) == isSignedInteger(*target)) return cost::literal;
    return isSignedInteger(*source) ? cost::literalToUnsigned : cost::literalToSigned;
}

/// A matrix is filled from its own component, and from few other scalars.
Cost fillCost(Type from, Type component) {
    if (from == component) return cost::scalarToMatrix;
    const std::optional<ScalarKind> target = scalarKindOf(component);
    if (!target) return cost::impossible;
    if (isFloat(*target)) return floatFillCost(from);
    const bool isShort = scalarKindOf(from) == ScalarKind::Int32 && target == ScalarKind::Int16;
    return isShort ? cost::intToShortMatrix : cost::impossible;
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
    if (from == ScalarKind::Bool && to == ScalarKind::Int32) return cost::boolToInt;
    if (to == ScalarKind::Bool || (isFloat(from) && !isFloat(to))) return cost::general;
    if (isFloat(to) && !isFloat(from)) {
        return from == ScalarKind::Bool ? cost::general : to == ScalarKind::Half ? cost::lossy : cost::integerToFloat;
    }
    if (rankOf(to) < rankOf(from)) return cost::general;
    if (isSignedInteger(from) == isSignedInteger(to)) return cost::promotion;
    if (isSignedInteger(from)) return cost::signedToUnsigned;
    return rankOf(to) > rankOf(from) ? cost::unsignedToWiderSigned : cost::unsignedToSigned;
}

Cost floatFillCost(Type from) {
    if (scalarKindOf(from) == ScalarKind::Float) return cost::scalarToMatrix;
    return scalarKindOf(from) == ScalarKind::Int32 ? cost::integerToFloat + cost::scalarToMatrix : cost::impossible;
}

Cost numericCost(Type from, Type to, const Expr* value) {
    const Shape source = shapeOf(from);
    const Shape target = shapeOf(to);
    if (source.isScalar() && target.isMatrix()) return fillCost(from, target.component);
    const Cost each = componentCost(source.component, target.component, target.isScalar() ? value : nullptr);
    if (each == cost::impossible) return each;
    if (source.hasSizeOf(target)) return each == 0 && from != to ? cost::matrixLayout : each;
    if (source.isScalar()) return each + cost::scalarToVector;
    if (source.isVector() && isOne(source.rows) && !target.isMatrix() && each == 0) {
        return cost::vectorToScalar + (target.isVector() ? cost::scalarToVector : 0);
    }
    return cost::impossible;
}

Type commonNumericType(Program& program, Type left, Type right) {
    if (left == right) return left;
    const Shape first = shapeOf(left);
    const Shape second = shapeOf(right);
    // Between `bool` and a float neither way is cheap, but only one keeps the value.
    const bool isBool = scalarKindOf(first.component) == ScalarKind::Bool;
    const Type component = isBool ? joinedType(program, second.component, first.component)
                                  : joinedType(program, first.component, second.component);
    if (component == nullptr || !(first.isScalar() || second.isScalar() || first.hasSizeOf(second))) return nullptr;
    return withComponent(program, first.isScalar() ? right : left, component);
}

Type joinedType(Program& program, Type left, Type right) {
    if (left == right) return left;
    if (is(right, BuiltinType::Vector) && !is(left, BuiltinType::Vector)) std::swap(left, right);
    const Shape first = shapeOf(left);
    const Shape second = shapeOf(right);
    if (first.isMatrix() || !(second.isVector() ? first.hasSizeOf(second) : is(right, BuiltinType::Scalar)))
        return nullptr;
    const Cost rightwards = componentCost(first.component, second.component, nullptr);
    if (rightwards == cost::impossible) return nullptr;
    const bool takesRight = rightwards < componentCost(second.component, first.component, nullptr);
    return takesRight ? withComponent(program, left, second.component) : left;
}

bool fitsIn(Scalar value, ScalarKind kind) {
    const Scalar converted = convert(value, kind);
    if (convert(converted, value.kind) != value) return false;
    return (value.real() < 0) == (converted.real() < 0);
}

}  // namespace slanglens::sema::exprs
