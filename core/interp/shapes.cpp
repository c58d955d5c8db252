#include "interp/shapes.h"

#include <bit>

#include "base/diagnostics/common.h"
#include "interp/trap.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr uint64_t mostLeaves = uint64_t{1} << 26;

bool isSequence(const Type* type) {
    return type->is(TypeKind::Vector) || type->is(TypeKind::Matrix) || type->is(TypeKind::Array) ||
           type->is(OpaqueKind::CoopVec);
}

Leaf leafOf(const Type* type) {
    if (type->is(TypeKind::Scalar)) return {type->scalar, Leaf::Role::Number, 0, 0};
    if (type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle))
        return {ScalarKind::UInt64, Leaf::Role::Address, 0, 0};
    return {ScalarKind::UInt32, Leaf::Role::Handle, 0, 0};
}

}  // namespace

Cell cellOf(Scalar value) {
    if (value.kind == ScalarKind::Half) return std::bit_cast<uint32_t>(static_cast<float>(value.real()));
    if (value.kind == ScalarKind::Float) return value.bits();
    return isWide(value.kind) ? static_cast<Cell>(value.payload) : static_cast<uint32_t>(value.payload);
}

Scalar scalarOf(ScalarKind kind, Cell cell) {
    if (kind == ScalarKind::Half) return {kind, Scalar::ofBits(ScalarKind::Float, cell).payload};
    return Scalar::ofBits(kind, isWide(kind) ? cell : static_cast<uint32_t>(cell));
}

uint32_t lengthOf(const Type* type) {
    constexpr uint32_t unsizedLength = 64;
    if (type->is(OpaqueKind::CoopVec)) return static_cast<uint32_t>(type->arguments.at(0));
    return type->count == unsized ? unsizedLength : type->count;
}

Shapes::Extent Shapes::extentOf(const Type* type) {
    if (type->is(TypeKind::Void)) return {};
    if (type->is(OpaqueKind::Atomic)) return extentOf(type->element);
    if (!type->is(TypeKind::Struct) && !isSequence(type)) return {1, rowsFor(computedAs(leafOf(type).kind))};
    Extent extent = type->is(TypeKind::Struct) ? fieldsOf(type).back() : extentOf(type->element);
    if (isSequence(type)) extent = {extent.leaves * lengthOf(type), extent.rows * lengthOf(type)};
    if (extent.leaves > mostLeaves) trap(diag::limitExceeded, "the number of scalars in one value", mostLeaves);
    return extent;
}

const std::vector<Shapes::Extent>& Shapes::fieldsOf(const Type* type) {
    if (const auto found = fields_.find(type); found != fields_.end()) return found->second;
    std::vector<Extent> starts(1);
    for (const Field& field : type->fields) {
        const Extent extent = extentOf(field.type);
        starts.push_back({starts.back().leaves + extent.leaves, starts.back().rows + extent.rows});
    }
    return fields_[type] = std::move(starts);
}

uint64_t Shapes::strideOf(const Type* type, const Placement& placement) {
    if (placement.unit != Placement::Unit::Bytes) return extentOf(type).in(placement);
    return layout::strideOf(type, placement.rules, placement.matrices);
}

Shapes::Part Shapes::partOf(const Type* type, const Placement& placement, size_t index) {
    const bool isStruct = type->is(TypeKind::Struct);
    if (placement.unit != Placement::Unit::Bytes)
        return {isStruct ? fieldsOf(type)[index].in(placement) : index * strideOf(type->element, placement), placement};
    const layout::TypeLayout whole = layout::layoutOf(type, placement.rules, placement.matrices);
    Placement inner = inBytes(placement.rules, placement.matrices);
    if (isStruct) {
        inner.matrices = layout::matricesOf(type->fields[index], placement.matrices);
        return {whole.offsets[index], inner};
    }
    if (type->is(TypeKind::Matrix) && placement.matrices == MatrixLayout::ColumnMajor) {
        inner.componentStride = whole.stride;
        return {index * layout::layoutOf(type->element, inner.rules, inner.matrices).stride, inner};
    }
    return {index * (placement.componentStride != 0 ? placement.componentStride : whole.stride), inner};
}

void Shapes::addLeaves(const Type* type, const Part& part, std::vector<Leaf>& leaves) {
    const auto inner = [&](size_t index) {
        Part found = partOf(type, part.placement, index);
        found.offset += part.offset;
        return found;
    };
    if (type->is(OpaqueKind::Atomic)) return addLeaves(type->element, part, leaves);
    if (type->is(TypeKind::Struct) || type->is(TypeKind::Void)) {
        for (size_t index = 0; index < type->fields.size(); ++index)
            addLeaves(type->fields[index].type, inner(index), leaves);
    } else if (!isSequence(type)) {
        Leaf leaf = leafOf(type);
        const uint32_t rows = rowsFor(computedAs(leaf.kind));
        leaf.offset = part.offset;
        leaf.size = part.placement.unit == Placement::Unit::Rows ? rows : rows * 4;
        if (part.placement.unit == Placement::Unit::Bytes)
            leaf.size =
                static_cast<uint32_t>(layout::layoutOf(type, part.placement.rules, part.placement.matrices).size);
        leaves.push_back(leaf);
    } else if (lengthOf(type) > 0) {
        const size_t first = leaves.size();
        addLeaves(type->element, inner(0), leaves);
        const size_t count = leaves.size() - first;
        const uint64_t stride = inner(1).offset - part.offset;
        for (size_t at = 0; at < (lengthOf(type) - 1) * count; ++at) {
            Leaf next = leaves[first + at];
            next.offset += stride;
            leaves.push_back(next);
        }
    }
}

std::vector<Leaf> Shapes::leavesOf(const Type* type, const Placement& placement) {
    std::vector<Leaf> leaves;
    leaves.reserve(leafCount(type));
    addLeaves(type, {0, placement}, leaves);
    return leaves;
}

std::vector<Leaf> Shapes::dataOf(const Type* type, const Placement& placement) {
    std::vector<Leaf> leaves = leavesOf(type, placement);
    std::erase_if(leaves, [](const Leaf& leaf) { return leaf.role == Leaf::Role::Handle; });
    return leaves;
}

}  // namespace slanglens::interp
