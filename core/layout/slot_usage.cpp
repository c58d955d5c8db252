// Which slots each type takes on each target.
#include "layout/slot_usage.h"

#include "base/target_info.h"

#include <algorithm>

namespace slanglens::layout {
namespace {

using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

Parameter partOf(const Parameter& whole, const Type* type) {
    Parameter part;
    part.type = type;
    part.range = whole.range;
    part.rules = whole.rules;
    part.matrices = whole.matrices;
    part.followsShifts = whole.followsShifts && !whole.type->is(OpaqueKind::ParameterBlock);
    return part;
}

uint32_t times(uint32_t left, uint32_t right) {
    return static_cast<uint32_t>(std::min<uint64_t>(uint64_t{left} * right, ir::unsized));
}

bool holdsOnlyPointers(const Type* type) {
    type = innermostElement(type);
    if (!type->is(TypeKind::Struct)) return type->is(TypeKind::Pointer);
    return std::ranges::all_of(type->fields, [](const ir::Field& field) { return holdsOnlyPointers(field.type); });
}

bool hasCounter(const Type* type) {
    return type->is(OpaqueKind::AppendStructuredBuffer) || type->is(OpaqueKind::ConsumeStructuredBuffer);
}

bool isCombined(const Type* resource) {
    return resource->is(OpaqueKind::Texture) && ir::textureInfo(resource).isCombined;
}

/// Of a resource that takes one kind of register in HLSL.
Slot registerSlotOf(const Type* resource) {
    if (resource->is(OpaqueKind::SamplerState) || resource->is(OpaqueKind::SamplerComparisonState))
        return Slot::Sampler;
    if (resource->is(OpaqueKind::ConstantBuffer)) return Slot::ConstantBuffer;
    return isWritable(resource) ? Slot::UnorderedAccess : Slot::ShaderResource;
}

}  // namespace

char registerClassOf(Slot slot) {
    switch (slot) {
    case Slot::ConstantBuffer: return 'b';
    case Slot::ShaderResource: return 't';
    case Slot::UnorderedAccess: return 'u';
    case Slot::Sampler: return 's';
    default: return 0;
    }
}

Cursor::Cursor() {
    for (size_t slot = 0; slot < slotCount; ++slot) next_[slot].slot = static_cast<Slot>(slot);
}

Binding Cursor::take(Slot slot, uint32_t count) {
    Binding taken = (*this)[slot];
    taken.count = count;
    (*this)[slot].index += count;
    return taken;
}

std::vector<Binding> Cursor::since(const Cursor& start) const {
    std::vector<Binding> taken;
    for (Binding binding : start.next_) {
        binding.count = (*this)[binding.slot].index - binding.index;
        if (binding.count != 0) taken.push_back(binding);
    }
    return taken;
}

bool isMarkedAsShaderRecord(const Parameter& parameter) { return parameter.has(AttributeKind::ShaderRecord); }

bool SlotAssigner::usesDescriptors() const { return !infoOf(module_.target).bindsRegisters(); }

bool SlotAssigner::holdsResourcesInMemory() const { return infoOf(module_.target).holdsResourcesInMemory(); }

Rules SlotAssigner::rulesOfBuffer(const Type* group, Slot slot) const {
    const bool isSpecial = (slot == Slot::PushConstant || slot == Slot::ShaderRecord) &&
                           !infoOf(module_.target).uses(TargetInfo::Api::WebGpu);
    const Rules rules = rulesFor(group, module_.target, options_);
    const bool namesLayout = !group->arguments.empty() && group->arguments[0] != 0;
    return isSpecial && rules == Rules::Std140 && !namesLayout ? Rules::Std430 : rules;
}

const Type* SlotAssigner::plainPart(const Type* type) {
    if (type->is(TypeKind::Array)) {
        const Type* element = plainPart(type->element);
        return element != nullptr && type->count != 0 ? module_.arrayType(element, type->count, type->length) : nullptr;
    }
    if (!type->is(TypeKind::Struct)) return isResource(type) || type->is(TypeKind::Void) ? nullptr : type;
    if (const auto known = plainStructs_.find(type); known != plainStructs_.end()) return known->second;
    std::vector<ir::Field> fields;
    for (ir::Field field : type->fields) {
        field.type = plainPart(field.type);
        if (field.type != nullptr) fields.push_back(std::move(field));
    }
    const Type* plain = fields.empty() ? nullptr : type;
    if (plain != nullptr && holdsResource(type)) {
        Type* stripped = module_.makeStruct(Name(type->name.str() + "_data"));
        stripped->range = type->range;
        stripped->fields = std::move(fields);
        plain = stripped;
    }
    return plainStructs_[type] = plain;
}

std::optional<Slot> SlotAssigner::specialBufferSlot(const Parameter& parameter) const {
    const bool isVulkan = infoOf(module_.target).uses(TargetInfo::Api::Vulkan);
    const bool isWgslGlobal = infoOf(module_.target).uses(TargetInfo::Api::WebGpu) &&
                              parameter.declaration != nullptr && parameter.declaration->op == ir::Op::Global;
    if ((isVulkan || isWgslGlobal) && parameter.has(AttributeKind::PushConstant)) return Slot::PushConstant;
    if (isVulkan && isParameterGroup(parameter.type) && isMarkedAsShaderRecord(parameter)) return Slot::ShaderRecord;
    return std::nullopt;
}

void SlotAssigner::assign(Parameter& parameter, Cursor& cursor, uint32_t copies) {
    const Type* type = parameter.type;
    parameter.parts.clear();
    parameter.bindings.clear();
    parameter.plain = holdsResourcesInMemory() ? type : plainPart(type);
    if (holdsResourcesInMemory()) return;

    const Cursor start = cursor;
    const std::optional<Slot> special = specialBufferSlot(parameter);
    if (parameter.declaration != nullptr && isSpecializationConstant(parameter.declaration) &&
        !infoOf(module_.target).uses(TargetInfo::Api::Direct3D)) {
        cursor.take(Slot::SpecializationConstant);
    } else if (special && !isParameterGroup(type)) {
        assignContents(parameter, type, *special, cursor, copies);
    } else if (type->is(OpaqueKind::ParameterBlock)) {
        assignBlock(parameter, cursor, copies);
    } else if (isParameterGroup(type)) {
        const bool isTexture =
            type->is(OpaqueKind::TextureBuffer) && infoOf(module_.target).uses(TargetInfo::Api::Direct3D);
        assignContents(parameter, type->element,
                       special.value_or(isTexture ? Slot::ShaderResource : shifted(parameter, bufferSlot(), type)),
                       cursor, copies);
    } else if (isResource(type)) {
        return assignResource(parameter, cursor, copies);
    } else if (type->is(TypeKind::Array) && holdsResource(type)) {
        parameter.parts.push_back(partOf(parameter, type->element));
        parameter.parts[0].annotations = parameter.annotations;
        assign(parameter.parts[0], cursor, times(copies, type->count));
    } else if (holdsResource(type)) {
        assignFields(parameter, cursor, copies);
    } else if (infoOf(module_.target).uses(TargetInfo::Api::Metal)) {
        skipSlotsOfHandles(type, cursor, copies);
    }
    parameter.bindings = cursor.since(start);
}

// On Metal a handle lies in memory, yet slangc also counts its resource's slots, and later parameters come after them.
void SlotAssigner::skipSlotsOfHandles(const Type* type, Cursor& cursor, uint32_t copies) {
    if (type->is(TypeKind::Array) && type->count != ir::unsized)
        skipSlotsOfHandles(type->element, cursor, times(copies, type->count));
    for (const ir::Field& field : type->fields) skipSlotsOfHandles(field.type, cursor, copies);
    if (!type->is(OpaqueKind::DescriptorHandle) || copies == ir::unsized) return;
    for (const Slot slot : slotsOf(type->element)) cursor.take(slot, copies);
}

void SlotAssigner::assignFields(Parameter& parameter, Cursor& cursor, uint32_t copies) {
    std::vector<uint64_t> offsets;
    if (parameter.plain != nullptr) offsets = layoutOf(parameter.plain, parameter.rules, parameter.matrices).offsets;
    size_t plainIndex = 0;
    for (const ir::Field& field : parameter.type->fields) {
        Parameter& part = parameter.parts.emplace_back(partOf(parameter, field.type));
        part.name = field.name;
        part.annotations = &field.annotations;
        part.matrices = matricesOf(field, parameter.matrices);
        assign(part, cursor, copies);
        if (part.plain != nullptr) part.offset = offsets[plainIndex++];
    }
}

void SlotAssigner::assignContents(Parameter& group, const Type* contents, Slot slot, Cursor& cursor, uint32_t copies) {
    if (plainPart(contents) != nullptr) {
        const bool needsSpace = copies == ir::unsized && !usesDescriptors();
        // HLSL has no pointers, so code can never use a buffer of nothing else. slangc gives it no register.
        if (infoOf(module_.target).uses(TargetInfo::Api::Direct3D) && holdsOnlyPointers(contents)) copies = 0;
        group.buffer = needsSpace ? Binding{slot, 0, cursor.take(Slot::Space).index, copies}
                                  : cursor.take(slot, usesDescriptors() ? 1 : copies);
    } else if (infoOf(module_.target).uses(TargetInfo::Api::Metal) && copies != ir::unsized) {
        // There slangc counts the buffer even if nothing is in it.
        cursor.take(slot, copies);
    }
    Parameter& element = group.parts.emplace_back(partOf(group, contents));
    const Type* buffer =
        contents == group.type ? module_.opaqueType(OpaqueKind::ConstantBuffer, contents, {0}) : group.type;
    // A shader record that is declared is a constant buffer like any other; only an entry point's is packed.
    element.rules = rulesOfBuffer(buffer, slot == Slot::ShaderRecord ? bufferSlot() : slot);
    assign(element, cursor, copies);
}

void SlotAssigner::assignBlock(Parameter& block, Cursor& cursor, uint32_t copies) {
    if (infoOf(module_.target).uses(TargetInfo::Api::Metal)) {
        // An argument buffer holds its resources itself.
        block.buffer = cursor.take(Slot::ConstantBuffer, copies);
        return;
    }
    const Type* contents = block.type->element;
    if (infoOf(module_.target).uses(TargetInfo::Api::Direct3D) && !options_.registerSpaces) {
        return assignContents(block, contents, bufferSlot(), cursor, copies);
    }
    // A block of nothing but blocks takes no space of its own.
    Cursor trial;
    assignContents(block, contents, bufferSlot(), trial, copies);
    const std::vector<Binding> taken = trial.since(Cursor());
    const bool needsSpace =
        std::any_of(taken.begin(), taken.end(), [](const Binding& binding) { return binding.slot != Slot::Space; });

    Cursor inner;
    const uint32_t space = needsSpace ? cursor.take(Slot::Space).index : 0;
    for (size_t slot = 0; slot < slotCount; ++slot) inner[static_cast<Slot>(slot)].space = space;
    inner[Slot::Space] = cursor[Slot::Space];
    block.parts.clear();
    assignContents(block, contents, bufferSlot(), inner, copies);
    cursor[Slot::Space] = inner[Slot::Space];
}

std::vector<Slot> SlotAssigner::slotsOf(const Type* resource) const {
    if (usesDescriptors()) {
        if (resource->is(OpaqueKind::SubpassInput)) return {Slot::Descriptor, Slot::InputAttachment};
        const bool takesTwo =
            hasCounter(resource) || (isCombined(resource) && infoOf(module_.target).uses(TargetInfo::Api::WebGpu));
        return std::vector<Slot>(takesTwo ? 2 : 1, Slot::Descriptor);
    }
    if (isCombined(resource)) return {Slot::ShaderResource, Slot::Sampler};
    if (resource->is(OpaqueKind::SubpassInput)) return {Slot::ShaderResource, Slot::InputAttachment};
    if (const Slot slot = registerSlotOf(resource);
        infoOf(module_.target).uses(TargetInfo::Api::Direct3D) || slot == Slot::Sampler)
        return {slot};
    if (resource->is(OpaqueKind::Texture)) return {Slot::ShaderResource};
    return std::vector<Slot>(hasCounter(resource) ? 3 : 1, Slot::ConstantBuffer);
}

Slot SlotAssigner::shifted(const Parameter& parameter, Slot slot, const Type* resource) const {
    if (!parameter.followsShifts || slot != Slot::Descriptor || isCombined(resource)) return slot;
    const Slot own = registerSlotOf(resource);
    return std::ranges::count(options_.shifts, registerClassOf(own), &RegisterShift::registerClass) != 0 ? own : slot;
}

void SlotAssigner::assignResource(Parameter& resource, Cursor& cursor, uint32_t copies) {
    for (const Slot slot : slotsOf(resource.type)) {
        if (usesDescriptors()) {
            resource.bindings.push_back(cursor.take(shifted(resource, slot, resource.type)));
        } else if (copies == ir::unsized) {
            resource.bindings.push_back({slot, 0, cursor.take(Slot::Space).index, copies});
        } else {
            resource.bindings.push_back(cursor.take(slot, copies));
        }
    }
}

}  // namespace slanglens::layout
