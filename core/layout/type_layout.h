// Sizes and offsets of plain data in memory.
#pragma once

#include <vector>

#include "ir/type.h"

namespace slanglens::layout {

/// `Scalar` is Slang's natural layout, which `sizeof`, pointers and byte address buffers use: unlike in `C`, a
/// struct or an array ends with its last member.
enum class Rules : uint8_t { Std140, Std430, Scalar, C, HlslConstantBuffer, HlslStructuredBuffer, Metal, Cuda };

struct TypeLayout {
    uint64_t size = 0;
    uint32_t alignment = 1;
    /// Between an array's elements, a vector's components, or a matrix's rows (columns, when column-major).
    uint64_t stride = 0;
    /// Of a struct's fields.
    std::vector<uint64_t> offsets;
};

/// `matrices` is never Default; a field's own layout overrides it. Resources take no room, except under the rules
/// of the targets that hold them in memory: `Metal` and `Cuda`, and `C`.
TypeLayout layoutOf(const ir::Type* type, Rules rules, MatrixLayout matrices);
/// Between the elements of an array or a structured buffer of this type.
uint64_t strideOf(const ir::Type* element, Rules rules, MatrixLayout matrices);
/// For the contents of a buffer type, or the target of a pointer type. The interpreter's are SPIR-V's.
Rules rulesFor(const ir::Type* buffer, Target target);
/// The layout of the matrices in a field of a struct whose own are `outer`.
inline MatrixLayout matricesOf(const ir::Field& field, MatrixLayout outer) {
    return field.matrixLayout == MatrixLayout::Default ? outer : field.matrixLayout;
}

bool isStructuredBuffer(const ir::Type* type);
bool isByteAddressBuffer(const ir::Type* type);
/// A constant buffer, a texture buffer or a parameter block.
bool isParameterGroup(const ir::Type* type);
/// Textures, samplers, buffers, acceleration structures and parameter groups.
bool isResource(const ir::Type* type);
/// A binding that each use converts to a resource of some type.
bool isDynamicResource(const ir::Type* type);
/// Whether it is a resource, or has a field or an element that is.
bool holdsResource(const ir::Type* type);
/// Whether shaders can write to the buffer or the texture.
bool isWritable(const ir::Type* resource);
/// The type with every level of array taken off.
const ir::Type* innermostElement(const ir::Type* type);

}  // namespace slanglens::layout
