// Declares a variable the first time that it is used.
#include "emit/spirv/globals.h"

#include <algorithm>

#include "base/letters.h"
#include "layout/binding.h"
#include "layout/image_format.h"
#include "legalize/resources.h"

namespace slanglens::emit::spirv {
namespace {

using ir::AddressSpace;
using ir::Inst;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;
using layout::Slot;

spv::BuiltIn builtInOf(SystemValue system, bool isInput, bool isFragmentInput) {
    switch (system) {
    case SystemValue::Position: return isFragmentInput ? spv::BuiltInFragCoord : spv::BuiltInPosition;
    case SystemValue::PointSize: return spv::BuiltInPointSize;
    case SystemValue::PointCoord: return spv::BuiltInPointCoord;
    case SystemValue::ClipDistance: return spv::BuiltInClipDistance;
    case SystemValue::CullDistance: return spv::BuiltInCullDistance;
    case SystemValue::VulkanVertexID: return spv::BuiltInVertexIndex;
    case SystemValue::VulkanInstanceID: return spv::BuiltInInstanceIndex;
    case SystemValue::StartVertexLocation: return spv::BuiltInBaseVertex;
    case SystemValue::StartInstanceLocation: return spv::BuiltInBaseInstance;
    case SystemValue::DrawIndex: return spv::BuiltInDrawIndex;
    case SystemValue::DeviceIndex: return spv::BuiltInDeviceIndex;
    case SystemValue::ViewID: return spv::BuiltInViewIndex;
    case SystemValue::PrimitiveID: return spv::BuiltInPrimitiveId;
    case SystemValue::RenderTargetArrayIndex: return spv::BuiltInLayer;
    case SystemValue::ViewportArrayIndex: return spv::BuiltInViewportIndex;
    case SystemValue::IsFrontFace: return spv::BuiltInFrontFacing;
    case SystemValue::SampleIndex: return spv::BuiltInSampleId;
    case SystemValue::VulkanSamplePosition: return spv::BuiltInSamplePosition;
    case SystemValue::Coverage: return spv::BuiltInSampleMask;
    case SystemValue::InnerCoverage: return spv::BuiltInFullyCoveredEXT;
    case SystemValue::Depth:
    case SystemValue::DepthGreaterEqual:
    case SystemValue::DepthLessEqual: return spv::BuiltInFragDepth;
    case SystemValue::StencilRef: return spv::BuiltInFragStencilRefEXT;
    case SystemValue::Barycentrics: return spv::BuiltInBaryCoordKHR;
    case SystemValue::ShadingRate: return isInput ? spv::BuiltInShadingRateKHR : spv::BuiltInPrimitiveShadingRateKHR;
    case SystemValue::FragSize: return spv::BuiltInFragSizeEXT;
    case SystemValue::FragInvocationCount: return spv::BuiltInFragInvocationCountEXT;
    case SystemValue::DispatchThreadID: return spv::BuiltInGlobalInvocationId;
    case SystemValue::GroupID: return spv::BuiltInWorkgroupId;
    case SystemValue::GroupThreadID: return spv::BuiltInLocalInvocationId;
    case SystemValue::GroupIndex: return spv::BuiltInLocalInvocationIndex;
    case SystemValue::GroupCount: return spv::BuiltInNumWorkgroups;
    case SystemValue::WaveLaneIndex: return spv::BuiltInSubgroupLocalInvocationId;
    case SystemValue::WaveLaneCount: return spv::BuiltInSubgroupSize;
    case SystemValue::WaveIndex: return spv::BuiltInSubgroupId;
    case SystemValue::GSInstanceID:
    case SystemValue::OutputControlPointID: return spv::BuiltInInvocationId;
    case SystemValue::DomainLocation: return spv::BuiltInTessCoord;
    case SystemValue::TessFactor: return spv::BuiltInTessLevelOuter;
    case SystemValue::InsideTessFactor: return spv::BuiltInTessLevelInner;
    case SystemValue::CullPrimitive: return spv::BuiltInCullPrimitiveEXT;
    case SystemValue::PointIndices: return spv::BuiltInPrimitivePointIndicesEXT;
    case SystemValue::LineIndices: return spv::BuiltInPrimitiveLineIndicesEXT;
    case SystemValue::TriangleIndices: return spv::BuiltInPrimitiveTriangleIndicesEXT;
    default: throw Inexpressible{"this system value as an output"};
    }
}

std::string formatName(const ir::Module& module, const Inst* global, const Type* texture) {
    const std::string named = layout::namedImageFormat(texture, global->annotations);
    if (!named.empty()) return named;
    if (layout::isWritable(texture) && legalize::hasAtomicUse(module, global))
        return layout::exactImageFormat(texture->element);
    if (legalize::takesAnyFormat(global)) return {};
    const bool isSigned = global->has(Modifier::Snorm);
    if (!isSigned && !global->has(Modifier::Unorm)) return layout::imageFormatOf(texture, nullptr);
    const uint32_t count = texture->element->count;
    return fmt::format("{}8{}", count > 2 ? "rgba" : count == 2 ? "rg" : "r", isSigned ? "_snorm" : "");
}

uint32_t formatOf(const ir::Module& module, const Inst* global, const Type* texture) {
    const std::string wanted = plainLetters(formatName(module, global, texture));
    for (const GrammarEntry& entry : allGrammarEntries()) {
        if (entry.kind == std::string_view("ImageFormat") && plainLetters(entry.name) == wanted) return entry.value;
    }
    return spv::ImageFormatUnknown;
}

bool needsFlat(const Type* type) {
    type = layout::innermostElement(type);
    return isInteger(type->scalar) || type->scalar == ScalarKind::Double;
}

}  // namespace

spv::StorageClass storageClassOf(AddressSpace space) {
    switch (space) {
    case AddressSpace::Function: return spv::StorageClassFunction;
    case AddressSpace::Private: return spv::StorageClassPrivate;
    case AddressSpace::Workgroup: return spv::StorageClassWorkgroup;
    case AddressSpace::Uniform: return spv::StorageClassUniform;
    case AddressSpace::Storage: return spv::StorageClassStorageBuffer;
    case AddressSpace::Device: return spv::StorageClassPhysicalStorageBuffer;
    case AddressSpace::Image: return spv::StorageClassImage;
    case AddressSpace::Input: return spv::StorageClassInput;
    case AddressSpace::Output: return spv::StorageClassOutput;
    case AddressSpace::PushConstant: return spv::StorageClassPushConstant;
    case AddressSpace::RayPayload: return spv::StorageClassRayPayloadKHR;
    case AddressSpace::IncomingRayPayload: return spv::StorageClassIncomingRayPayloadKHR;
    case AddressSpace::HitAttribute: return spv::StorageClassHitAttributeKHR;
    case AddressSpace::CallableData: return spv::StorageClassCallableDataKHR;
    case AddressSpace::IncomingCallableData: return spv::StorageClassIncomingCallableDataKHR;
    case AddressSpace::ShaderRecord: return spv::StorageClassShaderRecordBufferKHR;
    case AddressSpace::TaskPayload: return spv::StorageClassTaskPayloadWorkgroupEXT;
    }
    return spv::StorageClassFunction;
}

Value Globals::declare(spv::StorageClass storage, Id type, SourceRange source, Id initial) {
    binary_.require(findEntry("StorageClass", storage));
    Words operands{storage};
    if (initial != 0) operands.push_back(initial);
    return {binary_.addGlobal(spv::OpVariable, operands, types_.pointer(storage, type), source), storage, {}, type};
}

Value Globals::variable(const Inst* global) {
    if (const auto known = variables_.find(global); known != variables_.end()) return known->second;
    const Type* type = global->type->element;
    Value value;
    if (global->type->space == AddressSpace::Uniform) {
        value = declareResource(global);
    } else if (const auto varying = legalize::varyingOf(global)) {
        value = declareVarying(global, *varying);
    } else {
        const bool hasInitial =
            global->operandCount() != 0 && global->type->space == AddressSpace::Private && !holdsDevicePointer(type);
        value = declare(storageClassOf(global->type->space), types_.of(type), global->range,
                        hasInitial ? types_.constant(global->operand(0)) : 0);
    }
    if (isDevicePointers(type)) binary_.decorate(value.id, spv::DecorationAliasedPointer);
    binary_.name(value.id, global->name.text());
    return variables_[global] = value;
}

Value Globals::describeResource(const Inst* global, const Type* resource) {
    Value value;
    value.storage = spv::StorageClassUniformConstant;
    const bool isGroup = layout::isParameterGroup(resource);
    if (isGroup || layout::isStructuredBuffer(resource) || layout::isByteAddressBuffer(resource)) {
        const bool isUniform = isGroup && !resource->is(OpaqueKind::TextureBuffer);
        value.storage = isUniform ? spv::StorageClassUniform : spv::StorageClassStorageBuffer;
        if (layout::bindingOf(global, Slot::PushConstant)) value.storage = spv::StorageClassPushConstant;
        if (layout::bindingOf(global, Slot::ShaderRecord)) value.storage = spv::StorageClassShaderRecordBufferKHR;
        const Type* contents = layout::isByteAddressBuffer(resource) ? module_.uintType() : resource->element;
        value.memory = types_.memoryOf(resource);
        if (layout::innermostElement(contents)->is(TypeKind::Matrix)) {
            if (global->has(Modifier::RowMajor)) value.memory->order = MatrixLayout::RowMajor;
            if (global->has(Modifier::ColumnMajor)) value.memory->order = MatrixLayout::ColumnMajor;
        }
        value.target = types_.block(contents, *value.memory, !isGroup);
        requireNarrowAccess(contents, value.storage);
    } else if (resource->is(OpaqueKind::Texture)) {
        const ir::TextureInfo info = ir::textureInfo(resource);
        value.format = formatOf(module_, global, resource);
        value.image = types_.image(resource, value.format);
        value.target = info.isCombined ? binary_.intern(spv::OpTypeSampledImage, {value.image}) : value.image;
    } else {
        value.target = types_.of(resource);
    }
    return value;
}

Value Globals::declareResource(const Inst* global) {
    const Type* type = global->type->element;
    const Type* resource = layout::innermostElement(type);
    Value value = describeResource(global, resource);
    if (type->count == ir::unsized) binary_.requireCapability(spv::CapabilityRuntimeDescriptorArray);
    value.id =
        declare(value.storage, type == resource ? value.target : types_.arrayOf(value.target, type), global->range).id;
    decorateResource(value.id, global, resource);
    return value;
}

void Globals::decorateResource(Id id, const Inst* global, const Type* resource) {
    if (const auto binding = layout::bindingOf(global, Slot::Descriptor)) {
        binary_.decorate(id, spv::DecorationDescriptorSet, {binding->space});
        binary_.decorate(id, spv::DecorationBinding, {binding->index});
    }
    if (const auto attachment = layout::bindingOf(global, Slot::InputAttachment)) {
        binary_.decorate(id, spv::DecorationInputAttachmentIndex, {attachment->index});
    }
    const bool isWritable = layout::isWritable(resource);
    const bool isReadOnlyBuffer = resource->is(OpaqueKind::StructuredBuffer) ||
                                  resource->is(OpaqueKind::ByteAddressBuffer) ||
                                  resource->is(OpaqueKind::TextureBuffer);
    const bool isWriteOnly =
        resource->is(OpaqueKind::Texture) && ir::textureInfo(resource).access == ir::TextureAccess::Write;
    const auto has = [&](Modifier modifier) { return isWritable && global->has(modifier); };
    if (isReadOnlyBuffer || has(Modifier::ReadOnly)) binary_.decorate(id, spv::DecorationNonWritable);
    if (isWriteOnly || has(Modifier::WriteOnly)) binary_.decorate(id, spv::DecorationNonReadable);
    if (has(Modifier::GloballyCoherent) || has(Modifier::Coherent)) binary_.decorate(id, spv::DecorationCoherent);
    if (has(Modifier::Volatile)) binary_.decorate(id, spv::DecorationVolatile);
    if (has(Modifier::Restrict)) binary_.decorate(id, spv::DecorationRestrict);
}

void Globals::requireNarrowAccess(const Type* type, spv::StorageClass storage) {
    const auto holdsWidth = [&](uint32_t width) {
        return legalize::holds(type,
                               [&](const Type* part) { return part->isNumeric() && bitWidth(part->scalar) == width; });
    };
    const auto require = [&](spv::Capability sixteen, std::optional<spv::Capability> eight) {
        if (holdsWidth(16)) binary_.requireCapability(sixteen);
        if (eight && holdsWidth(8)) binary_.requireCapability(*eight);
    };
    if (storage == spv::StorageClassUniform) {
        require(spv::CapabilityUniformAndStorageBuffer16BitAccess, spv::CapabilityUniformAndStorageBuffer8BitAccess);
    } else if (storage == spv::StorageClassPushConstant) {
        require(spv::CapabilityStoragePushConstant16, spv::CapabilityStoragePushConstant8);
    } else if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) {
        require(spv::CapabilityStorageInputOutput16, std::nullopt);
    } else {
        require(spv::CapabilityStorageBuffer16BitAccess, spv::CapabilityStorageBuffer8BitAccess);
    }
}

Value Globals::declareVarying(const Inst* global, const legalize::Varying& varying) {
    const Type* type = global->type->element;
    const Value value = declare(storageClassOf(global->type->space), types_.of(type), global->range);
    const bool isInput = value.storage == spv::StorageClassInput;
    requireNarrowAccess(type, value.storage);
    if (isInput && needsFlat(type)) integerInputs_.insert(value.id);
    decorateVarying(value.id, global, varying);
    if (varying.system == SystemValue::None) return value;

    spv::BuiltIn which = builtInOf(varying.system, isInput, isInput && !varying.isArrayed);
    if (which == spv::BuiltInBaryCoordKHR && global->has(Modifier::NoPerspective)) {
        which = spv::BuiltInBaryCoordNoPerspKHR;
    }
    binary_.decorate(value.id, spv::DecorationBuiltIn, {which});
    if (isInput) builtInInputs_[which] = value;
    return value;
}

void Globals::decorateVarying(Id id, const Inst* global, const legalize::Varying& varying) {
    const auto has = [&](ir::AnnotationKind kind) { return global->has(kind); };
    const bool isLevel = varying.system == SystemValue::TessFactor || varying.system == SystemValue::InsideTessFactor;
    if (isLevel || (varying.perPatch && varying.system == SystemValue::None))
        binary_.decorate(id, spv::DecorationPatch);
    if (varying.perPrimitive) binary_.decorate(id, spv::DecorationPerPrimitiveEXT);
    if (const ir::Annotation* stream = global->annotation(ir::Mark::Stream))
        binary_.decorate(id, spv::DecorationStream, {static_cast<uint32_t>(stream->arguments.at(0).value.integer())});
    if (varying.system != SystemValue::None) return;
    binary_.decorate(id, spv::DecorationLocation, {varying.location});
    if (const ir::Annotation* index = global->annotation(AttributeKind::Index)) {
        binary_.decorate(id, spv::DecorationIndex, {static_cast<uint32_t>(index->arguments.at(0).value.integer())});
    }
    if (!varying.isInterpolated) return;
    if (has(ir::Mark::PerVertex)) return binary_.decorate(id, spv::DecorationPerVertexKHR);
    if (has(Modifier::NoInterpolation) || has(Modifier::PerVertex)) binary_.decorate(id, spv::DecorationFlat);
    if (has(Modifier::NoPerspective)) binary_.decorate(id, spv::DecorationNoPerspective);
    if (has(Modifier::Centroid)) binary_.decorate(id, spv::DecorationCentroid);
    if (has(Modifier::Sample)) binary_.decorate(id, spv::DecorationSample);
}

Value Globals::builtIn(uint32_t which, const Type* type) {
    if (const auto known = builtInInputs_.find(which); known != builtInInputs_.end()) return known->second;
    const Value value = declare(spv::StorageClassInput, types_.of(type));
    binary_.decorate(value.id, spv::DecorationBuiltIn, {which});
    if (needsFlat(type)) integerInputs_.insert(value.id);
    return builtInInputs_[which] = value;
}

Value Globals::outgoing(spv::StorageClass storage, const Type* type) {
    if (const auto known = outgoing_.find({storage, type}); known != outgoing_.end()) return known->second;
    const Value value = declare(storage, types_.of(type));
    binary_.name(value.id, "outgoing_" + ir::toString(type));
    return outgoing_[{storage, type}] = value;
}

Value Globals::table(const Inst* constant) {
    if (const auto known = variables_.find(constant); known != variables_.end()) return known->second;
    return variables_[constant] =
               declare(spv::StorageClassPrivate, types_.of(constant->type), {}, types_.constant(constant));
}

}  // namespace slanglens::emit::spirv
