#include "debug/reader.h"

#include <cstring>

#include "interp/run/kernels.h"

namespace slanglens::debug {

using namespace interp;
using ir::OpaqueKind;
using ir::SourceType;
using ir::TypeKind;
using Kind = Value::Kind;

namespace {

constexpr uint32_t presenceField = 1;

bool isOptional(const ir::Type* type) {
    return type->is(KnownType::Optional) && type->partCount() == 2 && type->part(presenceField)->is(TypeKind::Scalar);
}

bool isBuffer(const ir::Type* type) { return layout::isStructuredBuffer(type) || layout::isByteAddressBuffer(type); }

const SourceType* elementTypeOf(const Value& value) {
    return value.source != nullptr ? value.source->element : nullptr;
}

bool hasMembers(const Value& value) { return value.source != nullptr && !value.source->members.empty(); }

uint64_t maskOf(const Value& bitField) { return ~uint64_t{0} >> (64 - bitField.bitCount); }

}  // namespace

Scalar Reader::read(const Location& at, const Leaf& leaf) {
    const uint64_t offset = at.offset + leaf.offset;
    const ScalarKind kind = shapes.computedAs(leaf.kind);
    Cell cell = 0;
    if (at.kind == Location::Kind::Copy) {
        cell = at.copy->at(offset / sizeof(Cell));
    } else if (at.kind == Location::Kind::Rows && offset + leaf.size <= code_.rowCount) {
        const size_t size = size_t{leaf.size} * 4;
        std::memcpy(&cell, timeline_.rowsAt(at.clock) + offset * timeline_.machine().rowBytes + at.thread * size, size);
        if (cell == unwrittenWord && kind == ScalarKind::Float) cell = 0;
    } else if (at.kind == Location::Kind::Memory) {
        timeline_.seek(at.clock);
        const Memory& memory = timeline_.machine().memory(at.handle);
        if (offset + leaf.size <= memory.size) std::memcpy(&cell, memory.data + offset, leaf.size);
    }
    return at.placement.unit == Placement::Unit::Bytes ? Scalar::ofBits(leaf.kind, cell) : scalarOf(kind, cell);
}

Scalar Reader::read(const Location& location, const ir::Type* scalar) {
    return read(location, shapes.leavesOf(scalar, location.placement).at(0));
}

Location Reader::locate(const Probe& probe, Clock clock, Thread thread) {
    const Step& step = code_.steps[probe.step];
    const auto wordIn = [&](Row row) {
        return reinterpret_cast<const uint32_t*>(timeline_.rowsAt(clock) + row * timeline_.machine().rowBytes)[thread];
    };
    const bool isRows = probe.placement.unit == Placement::Unit::Rows;
    return {.kind = isRows ? Location::Kind::Rows : Location::Kind::Memory,
            .clock = clock,
            .thread = thread,
            .handle = isRows ? 0 : wordIn(step.a),
            .offset = probe.shift + (isRows ? step.a : 0) + (step.b != noRow ? wordIn(step.b) : 0),
            .placement = probe.placement,
            .firstStep = probe.step,
            .lastStep = probe.lastStep};
}

Location Reader::copyOf(const Location& location, const ir::Type* type) {
    auto cells = std::make_shared<std::vector<Cell>>();
    for (const Leaf& leaf : shapes.leavesOf(type, location.placement))
        cells->push_back(cellOf(convert(read(location, leaf), shapes.computedAs(leaf.kind))));
    return {.clock = location.clock, .thread = location.thread, .copy = std::move(cells)};
}

Location Reader::partOf(Location location, const ir::Type* type, uint64_t index) {
    const Shapes::Part part = shapes.partOf(type, location.placement, index);
    location.offset += part.offset;
    location.placement = part.placement;
    return location;
}

Location Reader::inMemory(const Location& from, uint32_t handle, uint64_t offset) {
    const Resource& resource = *timeline_.machine().memory(handle).resource;
    return {.kind = Location::Kind::Memory,
            .clock = resource.kind == Resource::Kind::Buffer ? from.present.value_or(from.clock) : from.clock,
            .thread = from.thread,
            .handle = handle,
            .offset = offset,
            .placement = resource.placement,
            .present = from.present};
}

const Memory& Reader::memoryOf(const Value& value) {
    const uint64_t bits = read(value.location, value.type).bits();
    const auto handle = static_cast<uint32_t>(value.type->is(TypeKind::Pointer) ? bits >> handleShift : bits);
    // Only the size of a buffer that grows depends on the moment.
    if (timeline_.machine().memory(handle).growth != nullptr)
        timeline_.seek(value.location.present.value_or(value.location.clock));
    return timeline_.machine().memory(handle);
}

std::string Reader::stringOf(const Value& value) {
    const uint64_t index = read(value.location, value.type).bits();
    return code_.texts[index < code_.texts.size() ? index : 0];
}

std::optional<Location> Reader::targetOf(const Value& pointer) {
    const uint64_t address = read(pointer.location, pointer.type).bits();
    const auto handle = static_cast<uint32_t>(address >> handleShift);
    Location target = inMemory(pointer.location, handle, address % (uint64_t{1} << handleShift));
    if (pointer.type->element->is(TypeKind::Void) || target.offset >= timeline_.machine().memory(handle).size)
        return {};
    if (target.placement.unit == Placement::Unit::Bytes && pointer.type->space != ir::AddressSpace::Storage)
        target.placement = inBytes(layout::Rules::Scalar, module_.matrixLayout);
    return target;
}

Value Reader::partOf(const Value& whole, uint64_t index, std::string name, const SourceType* source) {
    Value part{.name = std::move(name),
               .type = whole.type->part(index),
               .source = source,
               .variable = whole.variable,
               .location = partOf(whole.location, whole.type, index),
               .isTangent = whole.isTangent,
               .isDerivative = whole.isDerivative};
    const int64_t twin = whole.type->is(TypeKind::Struct) ? whole.type->fields[index].derivative : int64_t(index);
    if (whole.derivative && twin >= 0 && twin < whole.derivativeType->partCount()) {
        part.derivative = partOf(*whole.derivative, whole.derivativeType, twin);
        part.derivativeType = whole.derivativeType->part(twin);
    }
    return part;
}

Value Reader::memberOf(const Value& whole, uint64_t index) {
    if (!hasMembers(whole)) return partOf(whole, index, whole.type->fields[index].name.str(), nullptr);
    const SourceType::Member& member = whole.source->members[index];
    Value part = partOf(whole, member.field, member.name.str(), member.type);
    if (member.bitCount == 0) return part;
    part.wordType = std::exchange(part.type, member.type->lowered);
    part.bitCount = member.bitCount;
    part.firstBit = member.firstBit;
    return part;
}

Value Reader::elementOf(const Value& whole, uint64_t index) {
    std::string name = fmt::format("[{}]", index);
    if (whole.kind == Kind::Vector && whole.partCount <= 4) name = "xyzw"[index];
    if (whole.kind != Kind::Buffer) return partOf(whole, index, name, elementTypeOf(whole));
    const Memory& memory = memoryOf(whole);
    const auto handle = static_cast<uint32_t>(&memory - timeline_.machine().memories.data());
    return {.name = name,
            .type = memory.resource->input.element,
            .source = layout::isStructuredBuffer(whole.type) ? elementTypeOf(whole) : nullptr,
            .variable = whole.variable,
            .location = inMemory(whole.location, handle, index * memory.resource->stride)};
}

/// What stands for it, if it is only a wrapping.
std::optional<Value> Reader::contentsOf(const Value& value) {
    Value inner = value;
    inner.source = elementTypeOf(value);
    inner.type = value.type->element;
    if (value.type->is(OpaqueKind::Atomic)) return inner;
    if (layout::isParameterGroup(value.type)) {
        inner.location = inMemory(value.location, static_cast<uint32_t>(read(value.location, value.type).bits()), 0);
        return inner;
    }
    if (value.source == nullptr || value.source->kind != SourceType::Kind::Interface) return {};
    const uint64_t tag = read(partOf(value.location, value.type, 0), value.type->part(0)).bits();
    const auto held = std::ranges::find(value.source->members, tag, &SourceType::Member::tag);
    if (held == value.source->members.end()) return {};
    return partOf(value, held->field, value.name, held->type);
}

Value Reader::complete(Value value) {
    if (std::optional<Value> inner = contentsOf(value)) return complete(std::move(*inner));
    const ir::Type* type = value.type;
    value.typeName = value.source != nullptr ? value.source->name.str() : ir::toString(type);
    const auto is = [&](Kind kind, uint64_t partCount) {
        value.kind = kind;
        value.partCount = partCount;
    };
    if (type->is(TypeKind::Scalar)) is(Kind::Scalar, 0);
    if (type->is(TypeKind::Vector)) is(Kind::Vector, type->count);
    if (type->is(TypeKind::Matrix)) is(Kind::Matrix, type->count);
    if (type->is(TypeKind::Array) || type->is(OpaqueKind::CoopVec)) is(Kind::Array, lengthOf(type));
    if (type->is(TypeKind::Pointer)) is(Kind::Pointer, targetOf(value) ? 1 : 0);
    // A `TensorView` points to bytes, and only its memory knows their type.
    const bool isTensor = type->is(TypeKind::Pointer) && value.name == "__data" && value.partCount != 0 &&
                          targetOf(value).value().offset == 0 &&
                          memoryOf(value).resource->input.kind == Input::Kind::Tensor;
    if (isBuffer(type) || isTensor) {
        const Memory& memory = memoryOf(value);
        is(Kind::Buffer, memory.resource->stride != 0 ? memory.size / memory.resource->stride : 0);
    }
    if (isOptional(type)) {
        // A gradient is there whenever its value is, whatever its own flag says so far.
        const Location presence = partOf(value.location, type, presenceField);
        is(Kind::Optional, value.isDerivative || read(presence, type->part(presenceField)).truth() ? 1 : 0);
    } else if (type->is(TypeKind::Struct) && (!value.source || value.source->kind != SourceType::Kind::Interface)) {
        is(Kind::Struct, hasMembers(value) ? value.source->members.size() : type->fields.size());
    }
    return value;
}

std::vector<Value> Reader::parts(const Value& value, uint64_t first, uint64_t count) {
    std::vector<Value> found;
    for (uint64_t index = first; index < value.partCount && index - first < count; ++index) {
        if (value.kind == Kind::Pointer) {
            found.push_back(complete({.name = "*" + value.name,
                                      .type = value.type->element,
                                      .source = elementTypeOf(value),
                                      .variable = value.variable,
                                      .location = targetOf(value).value()}));
        } else {
            found.push_back(
                complete(value.type->is(TypeKind::Struct) ? memberOf(value, index) : elementOf(value, index)));
        }
    }
    return found;
}

std::optional<Value> Reader::derivativeOf(const Value& value) {
    if (!value.derivative || (value.kind == Kind::Optional && value.partCount == 0)) return {};
    return complete({.name = value.isTangent ? "tangent" : "grad",
                     .type = value.derivativeType,
                     .source = value.derivativeType == value.type ? value.source : nullptr,
                     .variable = value.variable,
                     .location = *value.derivative,
                     .isTangent = value.isTangent,
                     .isDerivative = true});
}

Values Reader::scalars(const Value& value) {
    if (value.bitCount != 0) {
        const uint64_t bits = read(value.location, value.wordType).bits() >> value.firstBit & maskOf(value);
        const bool isNegative = isSignedInteger(value.type->scalar) && bits >> (value.bitCount - 1) != 0;
        return {Scalar::ofInteger(value.type->scalar, static_cast<int64_t>(isNegative ? bits | ~maskOf(value) : bits))};
    }
    Values values;
    for (const Leaf& leaf : shapes.dataOf(value.type, value.location.placement))
        values.push_back(read(value.location, leaf));
    return values;
}

std::vector<Edit> Reader::editsFor(const Value& value, std::span<const Scalar> scalars) {
    Scalar word;
    if (value.bitCount != 0 && !scalars.empty()) {
        const uint64_t others = read(value.location, value.wordType).bits() & ~(maskOf(value) << value.firstBit);
        const uint64_t own = static_cast<uint64_t>(scalars[0].integer()) & maskOf(value);
        word = Scalar::ofBits(value.wordType->scalar, others | own << value.firstBit);
        scalars = {&word, 1};
    }
    std::vector<Edit> edits;
    for (const Leaf& leaf :
         shapes.dataOf(value.bitCount != 0 ? value.wordType : value.type, value.location.placement)) {
        if (edits.size() == scalars.size()) break;
        const Scalar given = scalars[edits.size()];
        const bool isBytes = value.location.placement.unit == Placement::Unit::Bytes;
        edits.push_back(
            {value.location, leaf.size,
             isBytes ? convert(given, leaf.kind).bits() : cellOf(convert(given, shapes.computedAs(leaf.kind)))});
        edits.back().location.offset += leaf.offset;
    }
    // A reference with an index that is out of range leads nowhere.
    if (!edits.empty() && value.location.kind == Location::Kind::Rows && edits.back().location.offset >= code_.rowCount)
        edits.clear();
    return edits;
}

}  // namespace slanglens::debug
