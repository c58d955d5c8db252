// Variables, addresses, loads and stores, and the values that are put together and taken apart.
#include "emit/spirv/body.h"
#include "layout/program_layout.h"
#include "legalize/resources.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

bool isImmovable(const Type* type) { return legalize::isQueryObject(layout::innermostElement(type)); }

void appendAlignment(Words& operands, const Value& pointer, const Type* type) {
    if (pointer.storage != spv::StorageClassPhysicalStorageBuffer) return;
    operands.push_back(spv::MemoryAccessAlignedMask);
    operands.push_back(layout::layoutOf(type, layout::Rules::Scalar, MatrixLayout::RowMajor).alignment);
}

/// The same value as the type `result`, which differs only in its offsets and strides.
Id relaid(Body& body, Id value, const Type* type, MaybeMemory from, MaybeMemory to, Id result) {
    if (type->length != nullptr) body.binary.requireVersion(4);
    if (body.binary.version >= 4) return body.emit(spv::OpCopyLogical, result, {value});
    Words parts;
    for (uint32_t index = 0; index < type->partCount(); ++index) {
        const auto inside = [&](MaybeMemory memory) {
            if (memory && type->is(TypeKind::Struct))
                memory->order = layout::matricesOf(type->fields[index], memory->order);
            return memory;
        };
        const Id source = body.types.of(type->part(index), inside(from));
        const Id target = body.types.of(type->part(index), inside(to));
        const Id part = body.emit(spv::OpCompositeExtract, source, {value, index});
        parts.push_back(source == target ? part
                                         : relaid(body, part, type->part(index), inside(from), inside(to), target));
    }
    return body.emit(spv::OpCompositeConstruct, result, parts);
}

void markNonUniform(Body& body, const Value& value) {
    if (value.isNonUniform) body.binary.decorate(value.id, spv::DecorationNonUniform);
}

/// `from` has the storage class and the memory of the result.
Value accessChain(Body& body, Value from, const Type* pointerType, const Words& indices) {
    Words operands{from.id};
    operands.insert(operands.end(), indices.begin(), indices.end());
    const bool isDevice = from.storage == spv::StorageClassPhysicalStorageBuffer;
    if (isDevice) from.memory = body.types.memoryOf(pointerType);
    from.target = body.types.of(pointerType->element, from.memory);
    from.id =
        body.emit(spv::OpAccessChain,
                  isDevice ? body.types.of(pointerType) : body.types.pointer(from.storage, from.target), operands);
    markNonUniform(body, from);
    return from;
}

spv::Capability nonUniformIndexing(const Value& array, const Type* resource) {
    if (array.storage == spv::StorageClassUniform) return spv::CapabilityUniformBufferArrayNonUniformIndexing;
    if (array.storage == spv::StorageClassStorageBuffer) return spv::CapabilityStorageBufferArrayNonUniformIndexing;
    if (resource->is(OpaqueKind::SubpassInput)) return spv::CapabilityInputAttachmentArrayNonUniformIndexing;
    const bool isTexels =
        resource->is(OpaqueKind::Texture) && ir::textureInfo(resource).shape == ir::TextureShape::Buffer;
    if (layout::isWritable(resource)) {
        return isTexels ? spv::CapabilityStorageTexelBufferArrayNonUniformIndexing
                        : spv::CapabilityStorageImageArrayNonUniformIndexing;
    }
    return isTexels ? spv::CapabilityUniformTexelBufferArrayNonUniformIndexing
                    : spv::CapabilitySampledImageArrayNonUniformIndexing;
}

Value resourceElement(Body& body, Value array, const Inst* address) {
    const Value index = body.value(address->operand(1));
    array.id = body.emit(spv::OpAccessChain, body.types.pointer(array.storage, array.target), {array.id, index.id});
    array.isNonUniform = index.isNonUniform;
    if (array.isNonUniform) body.binary.requireCapability(nonUniformIndexing(array, address->type->element));
    markNonUniform(body, array);
    return array;
}

Value writeLoad(Body& body, const Inst* inst) {
    const Inst* address = inst->operand(0);
    if (layout::isSpecializationConstant(address)) return {body.types.specializationConstant(address)};
    Value pointer = body.value(address);
    if (isImmovable(inst->type)) return pointer;
    if (!layout::isResource(inst->type)) return body.plain(load(body, pointer, inst->type), inst->type);
    if (pointer.memory) return pointer;
    pointer.id = body.emit(spv::OpLoad, pointer.target, {pointer.id});
    markNonUniform(body, pointer);
    return pointer;
}

Value writeBuffer(Body& body, const Inst* inst) {
    const Type* bufferType = inst->operand(0)->type;
    if (inst->op == Op::BufferStride) {
        const Memory memory = body.types.memoryOf(bufferType);
        return {body.types.uintConstant(
            static_cast<uint32_t>(layout::strideOf(bufferType->element, memory.rules, memory.order)))};
    }
    const Value buffer = body.value(inst->operand(0));
    switch (inst->op) {
    case Op::BufferElement:
        if (endsUnsized(inst->type->element)) return buffer;

        return accessChain(body, buffer, inst->type, {body.types.uintConstant(0), body.id(inst->operand(1))});
    case Op::BufferContents:
        return inst->type->element->is(TypeKind::Struct)
                   ? buffer
                   : accessChain(body, buffer, inst->type, {body.types.uintConstant(0)});
    case Op::BufferLength: return {body.emit(spv::OpArrayLength, inst->type, {buffer.id, 0})};
    default: throw InternalError(fmt::format("a {} is left for the SPIR-V writer", ir::opName(inst->op)), inst->range);
    }
}

Id writeElement(Body& body, const Inst* inst) {
    const Inst* whole = inst->operand(0);
    const std::optional<int64_t> index = ir::constantInteger(inst->operand(1));
    if (index && *index >= 0 && *index < whole->type->count) {
        return body.emit(spv::OpCompositeExtract, inst->type, {body.id(whole), static_cast<uint32_t>(*index)});
    }
    if (whole->type->is(TypeKind::Vector))
        return body.emit(spv::OpVectorExtractDynamic, inst->type, body.ids(inst->operands()));
    // Only memory can be indexed by a value.
    Value copy;
    if (ir::isConstant(whole) && whole->op != Op::Undefined && !holdsDevicePointer(whole->type)) {
        copy = body.use(body.context.globals.table(whole));
    } else {
        copy = body.variable(whole->type);
        body.add(spv::OpStore, {copy.id, body.id(whole)});
    }
    const Value element =
        accessChain(body, copy, body.context.module.pointerType(inst->type), {body.id(inst->operand(1))});
    return load(body, element, inst->type);
}

}  // namespace

Id load(Body& body, const Value& pointer, const Type* type) {
    Words operands{pointer.id};
    appendAlignment(operands, pointer, type);
    const Id loaded = body.emit(spv::OpLoad, pointer.target, operands);
    return pointer.target == body.types.of(type) ? loaded
                                                 : relaid(body, loaded, type, pointer.memory, {}, body.types.of(type));
}

void store(Body& body, const Value& pointer, Id value, const Type* type) {
    if (pointer.target != body.types.of(type)) value = relaid(body, value, type, {}, pointer.memory, pointer.target);
    Words operands{pointer.id, value};
    appendAlignment(operands, pointer, type);
    body.add(spv::OpStore, operands);
}

Id loadBuiltIn(Body& body, uint32_t which, const Type* type) {
    const Value variable = body.use(body.context.globals.builtIn(which, type));
    const Id loaded = body.emit(spv::OpLoad, variable.target, {variable.id});
    return variable.target == body.types.of(type) ? loaded : body.emit(spv::OpBitcast, type, {loaded});
}

Value writeMemory(Body& body, const Inst* inst) {
    switch (inst->op) {
    case Op::Variable: return body.variable(inst->type->element);
    case Op::Load: return writeLoad(body, inst);
    case Op::Store: {
        const Inst* value = inst->operand(1);
        if (isImmovable(value->type) && !ir::isConstant(value))
            throw Inexpressible{"a copy of a " + ir::toString(value->type)};
        if (!isImmovable(value->type) && value->op != Op::Undefined) {
            const Value pointer = body.value(inst->operand(0));
            store(body, pointer, body.id(value), value->type);
        }
        return {};
    }
    case Op::FieldAddress: {
        Value base = body.value(inst->operand(0));
        const ir::Field& field = inst->operand(0)->type->element->fields[static_cast<size_t>(inst->immediate)];
        if (base.memory) base.memory->order = layout::matricesOf(field, base.memory->order);
        return accessChain(body, base, inst->type, {body.types.uintConstant(static_cast<uint32_t>(inst->immediate))});
    }
    case Op::ElementAddress: {
        if (body.context.options.device.descriptorHeaps && legalize::isDescriptorHeap(inst->operand(0)))
            return body.context.heaps.element(body, inst->operand(0), body.id(inst->operand(1)));
        const Value base = body.value(inst->operand(0));
        if (layout::isResource(inst->type->element)) return resourceElement(body, base, inst);
        return accessChain(body, base, inst->type, {body.id(inst->operand(1))});
    }
    case Op::Offset:
        if (inst->type->space != ir::AddressSpace::Device)
            throw Inexpressible{"arithmetic on a pointer that is not to device memory"};
        return body.plain(body.emit(spv::OpPtrAccessChain, inst->type, body.ids(inst->operands())), inst->type);
    default: return writeBuffer(body, inst);
    }
}

Id writeAggregate(Body& body, const Inst* inst) {
    const Type* type = inst->type;
    switch (inst->op) {
    case Op::Construct:
        if (inst->operandCount() == 1 && inst->operand(0)->type == type) return body.id(inst->operand(0));
        return body.emit(spv::OpCompositeConstruct, type, body.ids(inst->operands()));
    case Op::Splat: {
        Id part = body.id(inst->operand(0));
        if (inst->operand(0)->type != type->element) {
            part = body.emit(spv::OpCompositeConstruct, type->element, Words(type->element->count, part));
        }
        return body.emit(spv::OpCompositeConstruct, type, Words(type->is(TypeKind::Opaque) ? 1 : type->count, part));
    }
    case Op::Field:
        return body.emit(spv::OpCompositeExtract, type,
                         {body.id(inst->operand(0)), static_cast<uint32_t>(inst->immediate)});
    case Op::Element: return writeElement(body, inst);
    default: {
        Words operands = ir::swizzleIndices(inst);
        operands.insert(operands.begin(), 2, body.id(inst->operand(0)));
        return body.emit(spv::OpVectorShuffle, type, operands);
    }
    }
}

}  // namespace slanglens::emit::spirv
