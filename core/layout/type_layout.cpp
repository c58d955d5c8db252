// The layout rules of each kind of buffer.
#include "layout/type_layout.h"

#include "base/target_info.h"

#include <algorithm>
#include <optional>

namespace slanglens::layout {
namespace {

using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

/// Constant buffers are made of rows of this many bytes.
constexpr uint32_t rowSize = 16;
constexpr uint32_t pointerSize = 8;

uint64_t roundUp(uint64_t value, uint64_t alignment) { return (value + alignment - 1) / alignment * alignment; }

bool alignsToRows(Rules rules) { return rules == Rules::Std140 || rules == Rules::HlslConstantBuffer; }
bool padsEnd(Rules rules) { return rules != Rules::Scalar && rules != Rules::HlslConstantBuffer; }
bool isLikeC(Rules rules) { return rules == Rules::C || rules == Rules::Metal || rules == Rules::Cuda; }

TypeLayout vectorLayout(ScalarKind scalar, uint32_t count, Rules rules) {
    const uint32_t width = scalar == ScalarKind::Bool && isLikeC(rules) ? 1 : bitWidth(scalar) / 8;
    const uint32_t padded = count == 3 ? 4 : count;
    TypeLayout layout{uint64_t{width} * count, width, width, {}};
    switch (rules) {
    case Rules::Std140:
    case Rules::Std430: layout.alignment = width * padded; break;
    case Rules::Metal:
        layout.alignment = width * padded;
        layout.size = layout.alignment;
        break;
    case Rules::Cuda:
        if (scalar == ScalarKind::Half && count > 2) {
            layout.alignment = 2 * width;
            layout.size = uint64_t{width} * padded;
        } else if (count != 3) {
            layout.alignment = std::min(width * count, rowSize);
        }
        break;
    default: break;
    }
    return layout;
}

TypeLayout arrayLayout(const TypeLayout& element, uint32_t count, Rules rules) {
    if (element.size == 0) return {};
    TypeLayout layout;
    layout.alignment = alignsToRows(rules) ? std::max(element.alignment, rowSize) : element.alignment;
    layout.stride = roundUp(element.size, layout.alignment);
    if (count == 0 || count == ir::unsized) return layout;
    layout.size = layout.stride * (count - 1) + (padsEnd(rules) ? layout.stride : element.size);
    return layout;
}

std::optional<uint64_t> explicitOffset(const ir::Field& field) {
    if (const auto* offset = ir::findAnnotation(field.annotations, AttributeKind::Offset);
        offset && !offset->arguments.empty()) {
        return offset->arguments[0].value.integer();
    }
    const auto* packed = ir::findAnnotation(field.annotations, SemanticKind::PackOffset);
    if (packed == nullptr || packed->arguments.empty()) return std::nullopt;
    // `c2.y`, in one argument or in two.
    uint64_t row = 0;
    uint64_t component = 0;
    for (const auto& argument : packed->arguments) {
        for (const char letter : argument.text.text()) {
            if (letter >= '0' && letter <= '9') row = row * 10 + static_cast<uint64_t>(letter - '0');
            if (const size_t at = std::string_view("xyzw").find(letter); at != std::string_view::npos) component = at;
        }
    }
    return row * rowSize + component * 4;
}

TypeLayout structLayout(const Type* type, Rules rules, MatrixLayout matrices) {
    TypeLayout layout;
    for (const ir::Field& field : type->fields) {
        const TypeLayout member = layoutOf(field.type, rules, matricesOf(field, matrices));
        uint64_t offset = roundUp(layout.size, member.alignment);
        if (rules == Rules::HlslConstantBuffer && member.size != 0 && offset % rowSize + member.size > rowSize) {
            offset = roundUp(offset, rowSize);
        }
        offset = explicitOffset(field).value_or(offset);
        layout.offsets.push_back(offset);
        layout.size = std::max(layout.size, offset + member.size);
        layout.alignment = std::max(layout.alignment, member.alignment);
    }
    if (alignsToRows(rules) && layout.size != 0) layout.alignment = std::max(layout.alignment, rowSize);
    if (padsEnd(rules)) layout.size = roundUp(layout.size, layout.alignment);
    return layout;
}

TypeLayout opaqueLayout(const Type* type, Rules rules, MatrixLayout matrices) {
    switch (type->opaque) {
    case OpaqueKind::Atomic: return layoutOf(type->element, rules, matrices);
    case OpaqueKind::CoopVec:
        return arrayLayout(layoutOf(type->element, rules, matrices), static_cast<uint32_t>(type->arguments.at(0)),
                           rules);
    case OpaqueKind::DescriptorHandle:
        if (rules == Rules::Metal || rules == Rules::Cuda) return layoutOf(type->element, rules, matrices);
        return vectorLayout(ScalarKind::UInt32, 2, rules);
    default: break;
    }
    if (!isLikeC(rules)) return {};
    // The counter is a second buffer.
    const bool isCounted =
        type->is(OpaqueKind::AppendStructuredBuffer) || type->is(OpaqueKind::ConsumeStructuredBuffer);
    if (isCounted && rules != Rules::Metal) return {4 * pointerSize, pointerSize, 0, {}};
    if (rules == Rules::Metal && type->is(OpaqueKind::Texture) && ir::textureInfo(type).isCombined)
        return {2 * pointerSize, pointerSize, 0, {}};
    const bool holdsLength = rules != Rules::Metal && (isStructuredBuffer(type) || isByteAddressBuffer(type));
    return {holdsLength ? 2 * pointerSize : pointerSize, pointerSize, 0, {}};
}

std::optional<Rules> requestedRules(const Type* buffer) {
    if (buffer->arguments.empty()) return std::nullopt;
    switch (static_cast<ir::DataLayout>(buffer->arguments[0])) {
    case ir::DataLayout::Std140: return Rules::Std140;
    case ir::DataLayout::Std430: return Rules::Std430;
    case ir::DataLayout::Scalar: return Rules::Scalar;
    case ir::DataLayout::C: return Rules::C;
    default: return std::nullopt;
    }
}

}  // namespace

TypeLayout layoutOf(const Type* type, Rules rules, MatrixLayout matrices) {
    switch (type->kind) {
    case TypeKind::Void: return {};
    case TypeKind::Scalar: return vectorLayout(type->scalar, 1, rules);
    case TypeKind::Vector: return vectorLayout(type->scalar, type->count, rules);
    case TypeKind::Matrix: {
        const bool byColumn = matrices == MatrixLayout::ColumnMajor;
        const TypeLayout line = vectorLayout(type->scalar, byColumn ? type->count : type->columns, rules);
        return arrayLayout(line, byColumn ? type->columns : type->count, rules);
    }
    case TypeKind::Array:
        // In C++ and CUDA it is a pointer and a count.
        if (type->count == ir::unsized && holdsResource(type) && (rules == Rules::C || rules == Rules::Cuda))
            return {2 * pointerSize, pointerSize, 0, {}};
        return arrayLayout(layoutOf(type->element, rules, matrices), type->count, rules);
    case TypeKind::Struct: return structLayout(type, rules, matrices);
    case TypeKind::Pointer:
    case TypeKind::String: return {pointerSize, pointerSize, 0, {}};
    case TypeKind::Opaque: return opaqueLayout(type, rules, matrices);
    }
    return {};
}

uint64_t strideOf(const Type* element, Rules rules, MatrixLayout matrices) {
    return arrayLayout(layoutOf(element, rules, matrices), 1, rules).stride;
}

Rules rulesFor(const Type* buffer, Target target) {
    const bool isUniform = buffer->is(OpaqueKind::ConstantBuffer) || buffer->is(OpaqueKind::ParameterBlock);
    using Api = TargetInfo::Api;
    switch (infoOf(target).api) {
    case Api::Native: return Rules::C;
    case Api::Cuda: return Rules::Cuda;
    case Api::Metal:
        if (isByteAddressBuffer(buffer)) return Rules::Scalar;
        return isParameterGroup(buffer) ? Rules::Metal : Rules::C;
    case Api::Direct3D: return isParameterGroup(buffer) ? Rules::HlslConstantBuffer : Rules::HlslStructuredBuffer;
    case Api::Interpreter:
    case Api::Vulkan:
    case Api::WebGpu: break;
    }
    if (const auto requested = requestedRules(buffer)) return *requested;
    if (buffer->is(TypeKind::Pointer) || isByteAddressBuffer(buffer)) return Rules::Scalar;
    return isUniform ? Rules::Std140 : Rules::Std430;
}

bool isStructuredBuffer(const Type* type) {
    return type->is(TypeKind::Opaque) && type->opaque <= OpaqueKind::ConsumeStructuredBuffer;
}

bool isByteAddressBuffer(const Type* type) {
    return type->is(OpaqueKind::ByteAddressBuffer) || type->is(OpaqueKind::RWByteAddressBuffer) ||
           type->is(OpaqueKind::RasterizerOrderedByteAddressBuffer);
}

bool isParameterGroup(const Type* type) {
    return type->is(OpaqueKind::ConstantBuffer) || type->is(OpaqueKind::TextureBuffer) ||
           type->is(OpaqueKind::ParameterBlock);
}

bool isResource(const Type* type) {
    return type->is(TypeKind::Opaque) && (type->opaque <= OpaqueKind::AccelerationStructure || isDynamicResource(type));
}

bool isDynamicResource(const Type* type) { return type->is(KnownType::DynamicResource); }

bool holdsResource(const Type* type) {
    type = innermostElement(type);
    return isResource(type) || std::any_of(type->fields.begin(), type->fields.end(),
                                           [](const ir::Field& field) { return holdsResource(field.type); });
}

bool isWritable(const Type* resource) {
    if (resource->is(OpaqueKind::Texture)) return ir::textureInfo(resource).access != ir::TextureAccess::Read;
    if (resource->is(OpaqueKind::StructuredBuffer) || resource->is(OpaqueKind::ByteAddressBuffer)) return false;
    return isStructuredBuffer(resource) || isByteAddressBuffer(resource);
}

const Type* innermostElement(const Type* type) {
    while (type->is(TypeKind::Array)) type = type->element;
    return type;
}

}  // namespace slanglens::layout
