// The shapes of scalars, vectors and matrices, and what converting between them costs.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Overload resolution prefers the lowest sum. These are slangc's numbers, which `__implicit_conversion` competes with.
using Cost = int;
namespace cost {
inline constexpr Cost vectorToScalar = 1;
inline constexpr Cost scalarToVector = 2;
inline constexpr Cost matrixLayout = 5;
inline constexpr Cost scalarToMatrix = 10;
inline constexpr Cost dereference = 10;
inline constexpr Cost unconstrainedGeneric = 20;
inline constexpr Cost toReadOnlyPointer = 20;
inline constexpr Cost literal = 23;
inline constexpr Cost toUnsizedArray = 30;
inline constexpr Cost literalToUnsigned = 32;
inline constexpr Cost toInterface = 50;
inline constexpr Cost literalToSigned = 81;
inline constexpr Cost boolToInt = 120;
inline constexpr Cost promotion = 150;
inline constexpr Cost unsignedToWiderSigned = 200;
inline constexpr Cost signedToUnsigned = 250;
inline constexpr Cost unsignedToSigned = 300;
inline constexpr Cost integerToFloat = 400;
inline constexpr Cost enumToBool = 450;
inline constexpr Cost intToShortMatrix = 450;
/// From here on, an implicit conversion draws a warning.
inline constexpr Cost lossy = 500;
inline constexpr Cost assignedThroughCast = 800;
inline constexpr Cost general = 900;
inline constexpr Cost impossible = 1 << 24;
}  // namespace cost

/// Of two that cost the same to reach, the earlier is taken.
inline constexpr ScalarKind numberKinds[] = {
    ScalarKind::Int32,  ScalarKind::Int8,   ScalarKind::Int16,  ScalarKind::Int64,  ScalarKind::IntPtr,
    ScalarKind::Half,   ScalarKind::Float,  ScalarKind::Double, ScalarKind::UInt32, ScalarKind::UInt8,
    ScalarKind::UInt16, ScalarKind::UInt64, ScalarKind::UIntPtr};

/// What is known of a component type. A generic one may belong to several families.
enum class Family : uint8_t { None, Bool, Integer, Float, AnyArithmetic, AnyLogical, AnyBuiltin };

struct Shape {
    Type component = nullptr;
    /// A vector's length is its `rows`. Both are null for a scalar.
    const Term* rows = nullptr;
    const Term* columns = nullptr;

    bool isScalar() const { return rows == nullptr; }
    bool isVector() const { return rows != nullptr && columns == nullptr; }
    bool isMatrix() const { return columns != nullptr; }
    bool hasSizeOf(const Shape& other) const { return rows == other.rows && columns == other.columns; }
    /// Nothing while a size is generic.
    std::optional<int64_t> componentCount() const;
};

/// Any other type counts as a scalar.
Shape shapeOf(Type type);
Family familyOf(Context& context, Type component);
inline bool isNumeric(Context& context, Type type) { return familyOf(context, componentType(type)) != Family::None; }

/// An enum's underlying type, and any other type itself.
Type withoutEnum(Context& context, Type type);
inline bool isEnum(Context& context, Type type) { return withoutEnum(context, type) != type; }

Cost scalarCost(ScalarKind from, ScalarKind to);
/// Of filling a matrix of any floats with this scalar.
Cost floatFillCost(Type from);
/// The cost of the implicit conversion. `value`, which may be null, makes a literal that fits cheaper.
Cost numericCost(Type from, Type to, const Expr* value);
/// The type that an arithmetic operator computes two known numbers in, or null when their shapes do not fit.
Type commonNumericType(Program& program, Type left, Type right);
/// What a generic parameter becomes when it is given both types, or null. Only scalars and vectors have such a type.
Type joinedType(Program& program, Type left, Type right);
bool fitsIn(Scalar value, ScalarKind kind);

}  // namespace slanglens::sema::exprs
