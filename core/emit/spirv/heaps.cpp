#include "emit/spirv/heaps.h"

#include "base/diagnostics/profiles.h"
#include "emit/spirv/body.h"
#include "legalize/resources.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::OpaqueKind;
using ir::Type;

uint32_t opcode(std::string_view name) { return requireEntry("Op", name).value; }

bool opensHandle(const Inst* inst) {
    return inst->op == ir::Op::Convert && inst->operand(0)->type->is(OpaqueKind::DescriptorHandle);
}

Id untypedPointer(Binary& binary) {
    return binary.intern(opcode("OpTypeUntypedPointerKHR"), {spv::StorageClassUniformConstant});
}

Id bufferDescriptor(Binary& binary, spv::StorageClass storage) {
    return binary.intern(opcode("OpTypeBufferEXT"), {storage});
}

Id sizeOf(Body& body, Id descriptor) {
    return body.binary.intern(opcode("OpConstantSizeOfEXT"), {descriptor}, body.types.scalar(ScalarKind::UInt32));
}

/// The larger of the sizes of an image's and a buffer's descriptor.
Id unifiedStride(Body& body) {
    Binary& binary = body.binary;
    const Id image = sizeOf(body, binary.intern(spv::OpTypeImage, {body.types.scalar(ScalarKind::Float), spv::Dim2D, 2,
                                                                   0, 0, 1, spv::ImageFormatUnknown}));
    const Id buffer = sizeOf(body, bufferDescriptor(binary, spv::StorageClassUniform));
    const Id isImageLarger =
        binary.intern(spv::OpSpecConstantOp, {spv::OpUGreaterThan, image, buffer}, body.types.scalar(ScalarKind::Bool));
    return binary.intern(spv::OpSpecConstantOp, {spv::OpSelect, isImageLarger, image, buffer},
                         body.types.scalar(ScalarKind::UInt32));
}

}  // namespace

void splitCombinedHandles(ir::Module& module, Diagnostics& diagnostics) {
    const Inst* combined = nullptr;
    legalize::rewriteInsts(module, [&](ir::Builder&, const Inst* inst) -> Inst* {
        if (opensHandle(inst) && legalize::isCombinedTexture(inst->type)) combined = inst;
        return nullptr;
    });
    if (combined == nullptr) return;
    // All values of the type are split, and one that the host binds whole cannot be.
    const auto isBound = [](const auto& self, const Type* type) -> bool {
        return legalize::holds(type, [&](const Type* part) {
            return legalize::isCombinedTexture(part) || (layout::isParameterGroup(part) && self(self, part->element));
        });
    };
    std::vector<Inst*> parameters = module.globals;
    for (const ir::Function* root : module.roots)
        parameters.insert(parameters.end(), root->parameters.begin(), root->parameters.end());
    for (const Inst* parameter : parameters) {
        const bool isGlobal = parameter->op == ir::Op::Global;
        if (isGlobal && parameter->type->space != ir::AddressSpace::Uniform) continue;
        if (!isBound(isBound, isGlobal ? parameter->type->element : parameter->type)) continue;
        diagnostics.report(parameter->range, diag::boundBesideHeap, parameter->name);
        return;
    }
    legalize::pairCombinedTextures(module);
    legalize::rewriteInsts(module, [&](ir::Builder& builder, Inst* inst) -> Inst* {
        if (!opensHandle(inst) || !inst->type->is(ir::TypeKind::Struct)) return nullptr;
        Inst* words = builder.emit(ir::Op::Convert, module.vectorType(ScalarKind::UInt32, 2), {inst->operand(0)});
        std::vector<Inst*> parts;
        for (const ir::Field& field : inst->type->fields) {
            Inst* handle = builder.emit(ir::Op::Convert, module.opaqueType(OpaqueKind::DescriptorHandle, field.type),
                                        {builder.splat(words->type, builder.part(words, parts.size()))});
            parts.push_back(builder.emit(ir::Op::Convert, field.type, {handle}, inst->immediate));
        }
        return builder.construct(inst->type, parts);
    });
}

/// A `stride` of zero is the size of the device's descriptor.
Id Heaps::entry(Body& body, Id type, bool isSampler, Id index, uint32_t stride) {
    Binary& binary = body.binary;
    Id& variable = variables_[isSampler ? 1 : 0];
    if (variable == 0) {
        binary.requireVersion(2);
        variable = binary.addGlobal(opcode("OpUntypedVariableKHR"), {spv::StorageClassUniformConstant},
                                    untypedPointer(binary));
        binary.name(variable, isSampler ? "samplerHeap" : "resourceHeap");
        binary.decorate(variable, spv::DecorationBuiltIn,
                        {requireEntry("BuiltIn", isSampler ? "SamplerHeapEXT" : "ResourceHeapEXT").value});
    }
    Id& array = arrays_[type];
    if (array == 0) {
        const bool isUnified = !isSampler && body.context.options.heapStrides.isUnified;
        const Id size = stride != 0 ? 0 : isUnified ? unifiedStride(body) : sizeOf(body, type);
        array = binary.addGlobal(spv::OpTypeRuntimeArray, {type});
        if (stride != 0) binary.decorate(array, spv::DecorationArrayStride, {stride});
        if (stride == 0) {
            binary.section(Section::Decorations)
                .add(spv::OpDecorateId, {array, requireEntry("Decoration", "ArrayStrideIdEXT").value, size});
        }
    }
    body.use({variable});
    return body.emit(opcode("OpUntypedAccessChainKHR"), untypedPointer(binary), {array, variable, index});
}

Value Heaps::element(Body& body, const Inst* heap, Id index) {
    const Type* resource = heap->type->element->element;
    const bool isSampler = resource->is(OpaqueKind::SamplerState) || resource->is(OpaqueKind::SamplerComparisonState);
    const HeapStrides& strides = body.context.options.heapStrides;
    Value value = body.context.globals.describeResource(heap, resource);
    const bool isBuffer = value.memory.has_value();
    value.id = entry(body, isBuffer ? bufferDescriptor(body.binary, value.storage) : value.target, isSampler, index,
                     isSampler ? strides.samplers : strides.resources);
    pointers_.insert(value.id);
    if (!isBuffer) return value;
    value.id = body.emit(opcode("OpBufferPointerEXT"), body.types.pointer(value.storage, value.target), {value.id});
    if (value.storage == spv::StorageClassStorageBuffer && !layout::isWritable(resource))
        body.binary.decorate(value.id, spv::DecorationNonWritable);
    return value;
}

Id Heaps::accelerationAddress(Body& body, Id handle) {
    constexpr uint32_t addressSize = 8;
    const uint32_t asked = body.context.options.heapStrides.resources;
    if (asked != 0 && asked < addressSize)
        throw Inexpressible{"an acceleration structure in a heap of a stride below 8"};
    const Id address = body.types.scalar(ScalarKind::UInt64);
    const Id index = body.emit(spv::OpCompositeExtract, body.types.scalar(ScalarKind::UInt32), {handle, 0});
    return body.emit(spv::OpLoad, address, {entry(body, address, false, index, std::max(asked, addressSize))});
}

}  // namespace slanglens::emit::spirv
