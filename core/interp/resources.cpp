#include "interp/resources.h"

#include <algorithm>

#include "base/diagnostics/execution.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr uint32_t wordSize = 4;
constexpr size_t mostMissingIndices = 65536;

uint64_t readBytes(std::span<const uint8_t> bytes, uint64_t offset, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t at = 0; at < count && offset + at < bytes.size(); ++at)
        bits |= uint64_t{bytes[offset + at]} << (8 * at);
    return bits;
}

}  // namespace

void Resources::visitScalars(const Type* type, Place place, const LeafVisitor& visit) {
    if (type->is(TypeKind::Scalar)) return visit(type->scalar, place.cell, place.byte);
    if (type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle))
        return visit(ScalarKind::UInt64, place.cell, place.byte);
    if (type->is(OpaqueKind::Atomic)) return visitScalars(type->element, place, visit);
    if (type->is(OpaqueKind::CoopVec))
        return visitScalars(module_.arrayType(type->element, interp::lengthOf(type)), place, visit);
    const layout::TypeLayout layout = layout::layoutOf(type, place.rules, place.matrices);
    if (type->is(TypeKind::Struct)) {
        for (size_t index = 0; index < type->fields.size(); ++index) {
            const Field& field = type->fields[index];
            const MatrixLayout order = layout::matricesOf(field, place.matrices);
            visitScalars(field.type, {place.rules, order, place.cell, place.byte + layout.offsets[index]}, visit);
            place.cell += widths_.of(field.type);
        }
        return;
    }
    const bool byColumn = type->is(TypeKind::Matrix) && place.matrices == MatrixLayout::ColumnMajor;
    for (size_t index = 0; index < interp::lengthOf(type); ++index) {
        if (!byColumn) {
            visitScalars(type->element, {place.rules, place.matrices, place.cell, place.byte + index * layout.stride},
                         visit);
        }
        for (size_t column = 0; byColumn && column < type->columns; ++column) {
            visit(type->scalar, place.cell + column,
                  place.byte + column * layout.stride + index * bitWidth(type->scalar) / 8);
        }
        place.cell += widths_.of(type->element);
    }
}

void Resources::forEachScalar(const Type* type, const LeafVisitor& visit) {
    visitScalars(type, {layout::Rules::Scalar, MatrixLayout::RowMajor}, visit);
}

Cell Resources::numberOf(Cell address) {
    const Contents* contents = memory_.contentsAt(address);
    const auto width = static_cast<Cell>(contents != nullptr ? widths_.of(contents->element) : 0);
    if (width == 0) return address;
    const Cell offset = Memory::offsetOf(address);
    uint64_t bytes = offset / width * layout::strideOf(contents->element, contents->rules, module_.matrixLayout);
    visitScalars(contents->element, {contents->rules, module_.matrixLayout},
                 [&](ScalarKind, size_t cell, uint64_t byte) {
                     if (static_cast<Cell>(cell) == offset % width) bytes += byte;
                 });
    return address - offset + static_cast<Cell>(bytes);
}

Cell Resources::addressOf(Cell number) {
    const Contents* contents = memory_.contentsAt(number);
    const uint64_t stride =
        contents != nullptr ? layout::strideOf(contents->element, contents->rules, module_.matrixLayout) : 0;
    if (stride == 0) return number;
    const Cell offset = Memory::offsetOf(number);
    std::optional<uint64_t> cells;
    visitScalars(contents->element, {contents->rules, module_.matrixLayout},
                 [&](ScalarKind, size_t cell, uint64_t byte) {
                     if (byte == offset % stride) cells = offset / stride * widths_.of(contents->element) + cell;
                 });
    if (!cells) trap(diag::cannotInterpret, "a pointer into the middle of a number");
    return number - offset + static_cast<Cell>(*cells);
}

std::vector<std::pair<ScalarKind, size_t>> Resources::scalarsOf(const Type* type) {
    std::vector<std::pair<ScalarKind, size_t>> scalars;
    forEachScalar(type, [&](ScalarKind kind, size_t cell, uint64_t) { scalars.emplace_back(computedAs(kind), cell); });
    return scalars;
}

void Resources::fill(const BufferData& data, const Type* type, Place place, std::span<Cell> cells, size_t& nextNumber) {
    visitScalars(type, place, [&](ScalarKind kind, size_t cell, uint64_t byte) {
        if (nextNumber < data.numbers.size())
            cells[cell] = Scalar::ofReal(computedAs(kind), data.numbers[nextNumber++]).payload;
        else
            cells[cell] = Scalar::ofBits(kind, readBytes(data.bytes, byte, bitWidth(kind) / 8)).payload;
    });
}

void Resources::setMatrixLayout(const Annotations* annotations) {
    matrices_ = module_.matrixLayout;
    if (findAnnotation(annotations, Modifier::RowMajor) != nullptr) matrices_ = MatrixLayout::RowMajor;
    if (findAnnotation(annotations, Modifier::ColumnMajor) != nullptr) matrices_ = MatrixLayout::ColumnMajor;
}

void Resources::bind(const std::string& name, const Type* type, std::span<Cell> cells, layout::Rules rules) {
    if (type->is(TypeKind::Opaque) && holdsOpaque(type) && !type->is(OpaqueKind::CoopVec)) {
        cells[0] = addBuffer(name, type);
        return;
    }
    if (const auto given = input_.buffers.find(name); given != input_.buffers.end()) {
        size_t nextNumber = 0;
        fill(given->second, type, {rules, matrices_}, cells, nextNumber);
    }
    if (!type->is(TypeKind::Struct) && !(type->is(TypeKind::Array) && holdsOpaque(type))) return;
    const bool isStruct = type->is(TypeKind::Struct);
    for (size_t index = 0; index < (isStruct ? type->fields.size() : interp::lengthOf(type)); ++index) {
        const std::string inner = isStruct
                                      ? fmt::format("{}{}{}", name, name.empty() ? "" : ".", type->fields[index].name)
                                      : fmt::format("{}[{}]", name, index);
        bind(inner, type->part(index), cells, rules);
        cells = cells.subspan(widths_.of(type->part(index)));
    }
}

Resources::Place Resources::placeOf(const Buffer& buffer) const {
    return {layout::rulesFor(buffer.type, Target::Interpreter), buffer.matrices};
}

Cell Resources::addBuffer(const std::string& name, const Type* type) {
    Buffer& buffer =
        buffers_.emplace_back(Buffer{.name = name, .type = type, .element = type->element, .matrices = matrices_});
    const auto handle = static_cast<Cell>(buffers_.size());
    if (layout::isByteAddressBuffer(type)) buffer.element = module_.uintType();
    if (layout::isParameterGroup(type)) {
        buffer.address = memory_.allocate(widths_.of(type->element), {type->element, placeOf(buffer).rules});
        bind(name, type->element, memory_.blockAt(buffer.address), placeOf(buffer).rules);
    }
    if (!layout::isByteAddressBuffer(type) && !layout::isStructuredBuffer(type)) return handle;

    buffer.counter = memory_.allocate(1, {module_.intType()});
    bind(name + "_counter", module_.intType(), memory_.blockAt(buffer.counter));
    const auto given = input_.buffers.find(name);
    buffer.grows = given == input_.buffers.end() && layout::isWritable(type);
    buffer.address = memory_.allocate(0, {buffer.element, placeOf(buffer).rules});
    const std::vector<std::pair<ScalarKind, size_t>> leaves = scalarsOf(buffer.element);
    const size_t scalars = leaves.size();
    if (given == input_.buffers.end() || scalars == 0) return handle;
    const BufferData& data = given->second;
    const uint64_t stride = strideOf(buffer);
    const size_t length =
        std::max<size_t>((data.bytes.size() + stride - 1) / stride, (data.numbers.size() + scalars - 1) / scalars);
    const size_t width = widths_.of(buffer.element);
    memory_.grow(buffer.address, length * width);
    std::vector<Cell>& cells = memory_.blockAt(buffer.address);
    // Whole elements of numbers need no layout, which is slow to work out for each.
    const size_t numbered = data.numbers.size() / scalars;
    size_t nextNumber = 0;
    for (size_t index = 0; index < numbered; ++index) {
        for (const auto& [kind, cell] : leaves)
            cells[index * width + cell] = Scalar::ofReal(kind, data.numbers[nextNumber++]).payload;
    }
    for (size_t index = numbered; index < length; ++index) {
        Place place = placeOf(buffer);
        place.cell = index * width;
        place.byte = index * stride;
        fill(data, buffer.element, place, cells, nextNumber);
    }
    for (size_t index = 0; index < data.farIndices.size(); ++index)
        buffer.farElements[data.farIndices[index]] = length - data.farIndices.size() + index;
    return handle;
}

Buffer& Resources::buffer(Cell handle) {
    if (handle < 1 || handle > std::ssize(buffers_) || buffers_[static_cast<size_t>(handle - 1)].address == 0) {
        trap(diag::cannotInterpret, "an access to a resource that is not bound");
    }
    return buffers_[static_cast<size_t>(handle - 1)];
}

size_t Resources::lengthOf(const Buffer& buffer) {
    return memory_.blockAt(buffer.address).size() / std::max<size_t>(widths_.of(buffer.element), 1) -
           buffer.farElements.size();
}

uint64_t Resources::strideOf(const Buffer& buffer) const {
    return layout::strideOf(buffer.element, placeOf(buffer).rules, buffer.matrices);
}

Cell Resources::elementAddress(Buffer& buffer, uint64_t index) {
    const size_t width = widths_.of(buffer.element);
    if (buffer.grows && index <= INT32_MAX) memory_.grow(buffer.address, (index + 1) * width);
    if (index < lengthOf(buffer)) return buffer.address + static_cast<Cell>(index * width);
    if (const auto found = buffer.farElements.find(index); found != buffer.farElements.end())
        return buffer.address + static_cast<Cell>(found->second * width);
    if (buffer.missingIndices.size() < mostMissingIndices) buffer.missingIndices.insert(index);
    return Memory::nowhere;
}

void Resources::transferBytes(Buffer& buffer, uint64_t offset, const Type* type, std::span<Cell> value, bool stores) {
    visitScalars(type, {layout::Rules::Scalar, module_.matrixLayout, 0, offset},
                 [&](ScalarKind kind, size_t cell, uint64_t byte) {
                     uint64_t bits = stores ? convert({computedAs(kind), value[cell]}, kind).bits() : 0;
                     for (uint32_t at = 0; at < bitWidth(kind) / 8; ++at) {
                         Cell& word = memory_.at(elementAddress(buffer, (byte + at) / wordSize), 1)[0];
                         const uint64_t shift = (byte + at) % wordSize * 8;
                         if (stores)
                             word = (word & ~(Cell{0xFF} << shift)) | static_cast<Cell>(bits >> (8 * at) & 0xFF)
                                                                          << shift;
                         else
                             bits |= static_cast<uint64_t>(word >> shift & 0xFF) << (8 * at);
                     }
                     if (!stores) value[cell] = Scalar::ofBits(kind, bits).payload;
                 });
}

std::vector<uint8_t> Resources::bytesOf(const Buffer& buffer) {
    const uint64_t stride = strideOf(buffer);
    std::vector<uint8_t> bytes;
    // Padding keeps the bytes that it came with.
    if (const auto given = input_.buffers.find(buffer.name); given != input_.buffers.end()) bytes = given->second.bytes;
    if (bytes.empty()) bytes.resize(lengthOf(buffer) * stride);
    const std::vector<Cell>& cells = memory_.blockAt(buffer.address);
    Place place = placeOf(buffer);
    for (size_t index = 0; index < lengthOf(buffer);
         ++index, place.cell += widths_.of(buffer.element), place.byte += stride) {
        visitScalars(buffer.element, place, [&](ScalarKind kind, size_t cell, uint64_t byte) {
            const uint64_t bits = convert({computedAs(kind), cells[cell]}, kind).bits();
            for (uint32_t at = 0; at < bitWidth(kind) / 8 && byte + at < bytes.size(); ++at)
                bytes[byte + at] = static_cast<uint8_t>(bits >> (8 * at));
        });
    }
    return bytes;
}

std::vector<BufferResult> Resources::results(bool withBytes) {
    std::vector<BufferResult> results;
    for (const Buffer& buffer : buffers_) {
        if (buffer.address == 0) continue;
        BufferResult& result =
            results.emplace_back(BufferResult{.name = buffer.name, .isWritable = layout::isWritable(buffer.type)});
        if (withBytes) result.bytes = bytesOf(buffer);
        result.missingIndices.assign(buffer.missingIndices.begin(), buffer.missingIndices.end());
        const std::vector<Cell>& cells = memory_.blockAt(buffer.address);
        const std::vector<std::pair<ScalarKind, size_t>> scalars = scalarsOf(buffer.element);
        const size_t width = widths_.of(buffer.element);
        for (size_t start = 0; start < cells.size(); start += width) {
            for (const auto& [kind, cell] : scalars) result.values.push_back({kind, cells[start + cell]});
        }
    }
    return results;
}

}  // namespace slanglens::interp
