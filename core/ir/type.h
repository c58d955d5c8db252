// The IR's types. All are concrete. Structs are told apart by identity, and the rest are interned by `Module`.
#pragma once

#include <string>
#include <vector>

#include "base/known.h"
#include "base/name.h"
#include "base/scalar.h"
#include "base/source.h"
#include "base/target.h"
#include "ir/annotation.h"

namespace slanglens::ir {

struct Function;
struct Inst;
struct Type;

enum class AddressSpace : uint8_t {
    Function,
    Private,    ///< a `static` global: one for each thread
    Workgroup,  ///< `groupshared`
    /// A shader parameter, specialization and push constants included, and the inside of a constant buffer.
    Uniform,
    Storage,  ///< inside a structured or byte address buffer
    Device,   ///< a user's `T*`
    Image,
    Input,
    Output,
    PushConstant,  ///< this and the rest appear only after legalization
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    ShaderRecord,
    TaskPayload,
};

enum class OpaqueKind : uint8_t {
#define OPAQUE_TYPE(name) name,
#include "ir/opaque_types.def"
#undef OPAQUE_TYPE
};

enum class DataLayout : uint8_t { Default, Std140, Std430, Scalar, C };

/// Enums are integers, `intptr_t` is `int64_t`, and `vector<T, 1>` is `T`. Tuples, optionals, closures and
/// interface values are structs.
enum class TypeKind : uint8_t { Void, Scalar, Vector, Matrix, Array, Struct, Pointer, String, Opaque };

struct Field {
    Name name;
    const Type* type = nullptr;
    /// The field of the struct's `differential` that holds this one's derivative, or -1.
    int derivative = -1;
    /// For matrices in it, when it is in a buffer.
    MatrixLayout matrixLayout = MatrixLayout::Default;
    SourceRange range;
    Annotations annotations;

    bool has(AnnotationKind kind) const { return findAnnotation(annotations, kind) != nullptr; }
};

inline constexpr uint32_t unsized = UINT32_MAX;

struct Type {
    TypeKind kind = TypeKind::Void;
    /// Of a scalar, and of the components of a vector or a matrix.
    ScalarKind scalar = ScalarKind::Bool;
    AddressSpace space = AddressSpace::Function;
    OpaqueKind opaque = OpaqueKind::Other;
    KnownType known = KnownType::None;
    /// A vector's components, a matrix's rows, an array's length.
    uint32_t count = 0;
    /// A matrix's columns.
    uint32_t columns = 0;
    /// A vector's scalar, a matrix's row, an array's element, a pointer's target, what an opaque type holds.
    const Type* element = nullptr;
    /// The specialization constant that gives an array's length. `count` is then the default.
    Inst* length = nullptr;
    std::vector<int64_t> arguments;

    // A struct's. Names need not be unique or valid in any target.
    Name name;
    SourceRange range;
    std::vector<Field> fields;
    Annotations annotations;
    /// What a `TensorView` or a `DiffTensorView` holds, which its untyped pointer does not say.
    const Type* tensorElement = nullptr;
    /// Null when it is not differentiable.
    const Type* differential = nullptr;
    /// A `DifferentialPair` or a `DifferentialPtrPair`, whose fields are the primal and the differential.
    bool isPair = false;
    /// An `IDifferentiablePtrType`: its differential travels forwards beside it in both modes.
    bool isDifferentiablePointer = false;
    /// Of a type that is some type's differential: its `dzero` and `dadd`, when they are not simply by field.
    Function* writtenZero = nullptr;
    Function* writtenAdd = nullptr;

    bool is(TypeKind other) const { return kind == other; }
    bool is(OpaqueKind other) const { return kind == TypeKind::Opaque && opaque == other; }
    bool is(KnownType other) const { return known == other; }
    bool has(AnnotationKind wanted) const { return findAnnotation(annotations, wanted) != nullptr; }
    /// A scalar, a vector or a matrix.
    bool isNumeric() const { return kind >= TypeKind::Scalar && kind <= TypeKind::Matrix; }
    bool hasFloats() const { return isNumeric() && isFloat(scalar); }
    /// The fields of a struct, or the elements of an array, a vector or a matrix.
    uint32_t partCount() const { return is(TypeKind::Struct) ? static_cast<uint32_t>(fields.size()) : count; }
    const Type* part(size_t index) const { return is(TypeKind::Struct) ? fields[index].type : element; }
};

enum class TextureShape : uint8_t { D1 = 1, D2 = 2, D3 = 3, Cube = 4, Buffer = 5 };
enum class TextureAccess : uint8_t { Read, ReadWrite, RasterizerOrdered, Write, Feedback };

/// A Texture's `arguments`, in this order.
struct TextureInfo {
    TextureShape shape;
    bool isArray;
    bool isMultisampled;
    int64_t sampleCount;
    TextureAccess access;
    bool isShadow;
    bool isCombined;
    /// SPIR-V's number for the image format; 0 when unknown.
    int64_t format;
};
TextureInfo textureInfo(const Type* texture);

/// Whether it is, or has a field or an element that is, opaque and not an Atomic or a DescriptorHandle.
bool holdsOpaque(const Type* type);
std::string_view opaqueName(OpaqueKind kind);
std::string toString(const Type* type);

}  // namespace slanglens::ir
