// Sizes and offsets of plain data in memory.
#pragma once

#include <vector>

#include "ir/type.h"

namespace slanglens::layout {

enum class Rules : uint8_t { Std140, Std430, Scalar, C, HlslConstantBuffer, Metal, Cuda };

struct TypeLayout {
    uint64_t size = 0;
    uint32_t alignment = 1;
    /// Between an array's elements, a vector's components, or a matrix's rows (columns, when column-major).
    uint64_t stride = 0;
    /// Of a struct's fields.
    std::vector<uint64_t> offsets;
};

/// `matrices` is never Default; a field's own layout overrides it.
TypeLayout layoutOf(const ir::Type* type, Rules rules, MatrixLayout matrices);
/// Between the elements of an array or a structured buffer of this type.
uint64_t strideOf(const ir::Type* element, Rules rules, MatrixLayout matrices);
/// For the contents of a buffer type on the target. The interpreter's are SPIR-V's.
Rules rulesFor(const ir::Type* buffer, Target target);

}  // namespace slanglens::layout
