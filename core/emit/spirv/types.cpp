// Declares each type and constant once, with the capabilities that it needs.
#include "emit/spirv/types.h"

#include <algorithm>

#include "emit/spirv/opcodes.h"
#include "layout/binding.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

constexpr uint32_t unknownDepth = 2;

Words literalWords(Scalar value) {
    // Narrow signed integers are extended to a word, and everything else is padded with zeros.
    const uint64_t bits = isSignedInteger(value.kind) ? static_cast<uint64_t>(value.payload) : value.bits();
    Words words{static_cast<uint32_t>(bits)};
    if (bitWidth(value.kind) > 32) words.push_back(static_cast<uint32_t>(bits >> 32));
    return words;
}

spv::Dim dimensionOf(ir::TextureShape shape) {
    switch (shape) {
    case ir::TextureShape::D1: return spv::Dim1D;
    case ir::TextureShape::D3: return spv::Dim3D;
    case ir::TextureShape::Cube: return spv::DimCube;
    case ir::TextureShape::Buffer: return spv::DimBuffer;
    default: return spv::Dim2D;
    }
}

void requireImageCapabilities(Binary& binary, const ir::TextureInfo& info) {
    const bool isStorage = info.access != ir::TextureAccess::Read;
    const auto require = [&](bool needed, spv::Capability sampled, spv::Capability storage) {
        if (needed) binary.requireCapability(isStorage ? storage : sampled);
    };
    require(info.shape == ir::TextureShape::D1, spv::CapabilitySampled1D, spv::CapabilityImage1D);
    require(info.shape == ir::TextureShape::Buffer, spv::CapabilitySampledBuffer, spv::CapabilityImageBuffer);
    require(info.shape == ir::TextureShape::Cube && info.isArray, spv::CapabilitySampledCubeArray,
            spv::CapabilityImageCubeArray);
    require(info.isMultisampled, spv::CapabilityShader, spv::CapabilityStorageImageMultisample);
    require(info.isMultisampled && info.isArray, spv::CapabilityShader, spv::CapabilityImageMSArray);
}

Id lengthOf(Types& types, const Type* array) {
    return array->length != nullptr ? types.specializationConstant(array->length) : types.uintConstant(array->count);
}

/// Arithmetic on specialization constants, as the opcode and the operands of an `OpSpecConstantOp`.
Words specializedOperation(Types& types, const Inst* inst) {
    Words words{0};
    for (const Inst* operand : inst->operands())
        words.push_back(operand->op == Op::Constant ? types.constant(operand) : types.specializationConstant(operand));
    const Inst* first = inst->operand(0);
    const ScalarKind from = (first->op == Op::Global ? first->type->element : first->type)->scalar;
    const ScalarKind to = inst->type->scalar;
    if (isFloat(from) || isFloat(to))
        throw Inexpressible{"a length that is computed from a floating-point specialization constant"};
    if (inst->op == Op::Select) return {spv::OpSelect, words[1], words[2], words[3]};
    if (inst->op != Op::Convert) {
        words[0] = coreOpcode(inst->op, from);
        return words;
    }
    if (from == ScalarKind::Bool)
        return {spv::OpSelect, words[1], types.number(inst->type, 1), types.number(inst->type, 0)};
    if (to == ScalarKind::Bool) return {spv::OpINotEqual, words[1], types.constant(Scalar::ofInteger(from, 0))};
    // No cast is allowed here, but addition takes either signedness. A length is never negative.
    if (bitWidth(from) == bitWidth(to)) return {spv::OpIAdd, words[1], types.number(inst->type, 0)};
    return {spv::OpSConvert, words[1]};
}

}  // namespace

ScalarKind sampledKind(const Type* texel) {
    while (texel->is(TypeKind::Struct) && !texel->fields.empty()) texel = texel->fields[0].type;
    if (isFloat(texel->scalar)) return ScalarKind::Float;
    if (bitWidth(texel->scalar) > 32) return texel->scalar;
    return isSignedInteger(texel->scalar) ? ScalarKind::Int32 : ScalarKind::UInt32;
}

bool holdsDevicePointer(const Type* type) {
    type = layout::innermostElement(type);
    return type->is(TypeKind::Pointer) ||
           std::any_of(type->fields.begin(), type->fields.end(),
                       [](const ir::Field& field) { return holdsDevicePointer(field.type); });
}

bool endsUnsized(const Type* type) { return !type->fields.empty() && type->fields.back().type->count == ir::unsized; }

bool isDevicePointers(const Type* type) {
    type = layout::innermostElement(type);
    return type->is(TypeKind::Pointer) && type->space == ir::AddressSpace::Device;
}

const GrammarEntry& requireEntry(std::string_view kind, std::string_view name) {
    const GrammarEntry* entry = findEntry(kind, name);
    if (entry == nullptr) throw Inexpressible{fmt::format("{} with the SPIRV-Headers that this build has", name)};
    return *entry;
}

Memory Types::memoryOf(const Type* bufferOrPointer) const {
    return {layout::rulesFor(bufferOrPointer, Target::Spirv, options_), module_.matrixLayout};
}

Id Types::of(const Type* type, MaybeMemory memory) {
    if (type->is(OpaqueKind::Atomic)) return of(type->element);
    if (!type->is(TypeKind::Array) && !type->is(TypeKind::Struct)) memory.reset();
    // The order of matrices says nothing of an array of vectors, which must keep one id.
    if (memory && type->is(TypeKind::Array) && layout::innermostElement(type)->is(TypeKind::Vector))
        memory->order = module_.matrixLayout;
    if (const auto known = types_.find({type, memory}); known != types_.end()) return known->second;
    ++depth_;
    const Id id = make(type, memory);
    types_[{type, memory}] = id;
    while (depth_ == 1 && !forwardPointers_.empty()) {
        const auto [pointer, pointerType] = forwardPointers_.back();
        forwardPointers_.pop_back();
        defineDevicePointer(pointer, pointerType);
    }
    --depth_;
    return id;
}

Id Types::scalar(ScalarKind kind) {
    if (kind == ScalarKind::Bool) return binary_.intern(spv::OpTypeBool, {});
    const uint32_t width = bitWidth(kind);
    if (isFloat(kind)) {
        if (width != 32) binary_.requireCapability(width == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
        return binary_.intern(spv::OpTypeFloat, {width});
    }
    if (width == 8) binary_.requireCapability(spv::CapabilityInt8);
    if (width == 16) binary_.requireCapability(spv::CapabilityInt16);
    if (width == 64) binary_.requireCapability(spv::CapabilityInt64);
    return binary_.intern(spv::OpTypeInt, {width, isSignedInteger(kind) ? 1U : 0U});
}

Id Types::make(const Type* type, MaybeMemory memory) {
    switch (type->kind) {
    case TypeKind::Void: return binary_.intern(spv::OpTypeVoid, {});
    case TypeKind::Scalar: return scalar(type->scalar);
    case TypeKind::Vector:
        if (type->count > 4) throw Inexpressible{"a vector of more than four components"};
        return binary_.intern(spv::OpTypeVector, {scalar(type->scalar), type->count});
    // Rows are written as SPIR-V's columns, so that indexing needs no transposition.
    case TypeKind::Matrix: return binary_.intern(spv::OpTypeMatrix, {of(type->element), type->count});
    case TypeKind::Array: return makeArray(type, memory);
    case TypeKind::Struct: return makeStruct(type, memory);
    case TypeKind::Pointer:
        if (type->space == ir::AddressSpace::Device) return makeDevicePointer(type);
        if (type->space == ir::AddressSpace::Function) return pointer(spv::StorageClassFunction, of(type->element));
        if (type->space == ir::AddressSpace::Workgroup) {
            binary_.requireCapability(spv::CapabilityVariablePointers);
            return pointer(spv::StorageClassWorkgroup, of(type->element));
        }
        throw Inexpressible{"a variable that points into a buffer or a global"};
    case TypeKind::String: throw Inexpressible{"a string that is not a literal argument of printf"};
    case TypeKind::Opaque: break;
    }
    return makeOpaque(type);
}

Id Types::arrayOf(Id element, const Type* array) {
    if (array->count == ir::unsized) return binary_.intern(spv::OpTypeRuntimeArray, {element});
    return binary_.intern(spv::OpTypeArray, {element, lengthOf(*this, array)});
}

Id Types::makeArray(const Type* type, MaybeMemory memory) {
    const Id element = of(type->element, memory);
    if (!memory) return arrayOf(element, type);
    const Id id = type->count == ir::unsized ? binary_.addGlobal(spv::OpTypeRuntimeArray, {element})
                                             : binary_.addGlobal(spv::OpTypeArray, {element, lengthOf(*this, type)});
    const uint64_t stride = layout::strideOf(type->element, memory->rules, memory->order);
    binary_.decorate(id, spv::DecorationArrayStride, {stride != 0 ? static_cast<uint32_t>(stride) : 16});
    return id;
}

void Types::decorateMatrixMember(Id owner, uint32_t member, const Type* type, Memory memory) {
    type = layout::innermostElement(type);
    if (!type->is(TypeKind::Matrix)) return;
    const bool byRow = memory.order == MatrixLayout::RowMajor;
    binary_.decorateMember(owner, member, byRow ? spv::DecorationColMajor : spv::DecorationRowMajor);
    binary_.decorateMember(owner, member, spv::DecorationMatrixStride,
                           {static_cast<uint32_t>(layout::layoutOf(type, memory.rules, memory.order).stride)});
}

Id Types::makeStruct(const Type* type, MaybeMemory memory) {
    const auto memoryOfField = [&](const ir::Field& field) {
        return memory ? MaybeMemory({memory->rules, layout::matricesOf(field, memory->order)}) : std::nullopt;
    };
    Words members;
    for (const ir::Field& field : type->fields) members.push_back(of(field.type, memoryOfField(field)));
    const Id id = binary_.addGlobal(spv::OpTypeStruct, members, 0, type->range);
    constexpr size_t deepest = 255;
    size_t nesting = 1;
    for (const Id member : members) nesting = std::max(nesting, nestings_[member] + 1);
    if (nesting > deepest) throw PastLimit{"the nesting of structs in SPIR-V", deepest, type->range};
    nestings_[id] = nesting;
    binary_.name(id, type->name.text());
    std::vector<uint64_t> offsets;
    if (memory) offsets = layout::layoutOf(type, memory->rules, memory->order).offsets;
    if (memory && endsUnsized(type)) binary_.decorate(id, spv::DecorationBlock);
    for (uint32_t index = 0; index < members.size(); ++index) {
        const ir::Field& field = type->fields[index];
        Words name{id, index};
        appendString(name, field.name.text());
        binary_.section(Section::Names).add(spv::OpMemberName, name);
        if (!memory) continue;
        binary_.decorateMember(id, index, spv::DecorationOffset, {static_cast<uint32_t>(offsets[index])});
        decorateMatrixMember(id, index, field.type, *memoryOfField(field));
    }
    return id;
}

Id Types::block(const Type* contents, Memory memory, bool isArray) {
    if (const auto known = blocks_.find({contents, memory, isArray}); known != blocks_.end()) return known->second;
    Id id = 0;
    if (contents->is(TypeKind::Struct) && (!isArray || endsUnsized(contents))) {
        id = makeStruct(contents, memory);
    } else {
        id = binary_.addGlobal(spv::OpTypeStruct,
                               {of(isArray ? module_.arrayType(contents, ir::unsized) : contents, memory)});
        binary_.name(id, (isArray ? "Buffer_" : "Constant_") + ir::toString(contents));
        binary_.decorateMember(id, 0, spv::DecorationOffset, {0});
        decorateMatrixMember(id, 0, contents, memory);
    }
    binary_.decorate(id, spv::DecorationBlock);
    return blocks_[{contents, memory, isArray}] = id;
}

Id Types::makeDevicePointer(const Type* type) {
    binary_.requireCapability(spv::CapabilityPhysicalStorageBufferAddresses);
    const Id id = binary_.newId();
    if (type->element->is(TypeKind::Struct) && depth_ > 1) {
        binary_.section(Section::Globals).add(spv::OpTypeForwardPointer, {id, spv::StorageClassPhysicalStorageBuffer});
        forwardPointers_.emplace_back(id, type);
        return id;
    }
    // The target may hold this very pointer, which is then declared ahead of it.
    const bool isVoid = type->element->is(TypeKind::Void);
    if (!isVoid) of(type->element, memoryOf(type));
    if (const auto known = types_.find({type, std::nullopt}); known != types_.end()) return known->second;
    defineDevicePointer(id, type);
    return id;
}

void Types::defineDevicePointer(Id id, const Type* type) {
    const Memory memory = memoryOf(type);
    const Type* target = type->element->is(TypeKind::Void) ? module_.uintType() : type->element;
    const Id targetId = of(target, memory);
    binary_.section(Section::Globals).add(spv::OpTypePointer, {id, spv::StorageClassPhysicalStorageBuffer, targetId});
    const auto stride = static_cast<uint32_t>(layout::strideOf(target, memory.rules, memory.order));
    binary_.decorate(id, spv::DecorationArrayStride, {std::max(stride, 1U)});
}

Id Types::image(const Type* texture, uint32_t format) {
    const ScalarKind kind = sampledKind(texture->element);
    if (bitWidth(kind) > 32) binary_.requireCapability(spv::CapabilityInt64ImageEXT);
    if (texture->is(OpaqueKind::SubpassInput)) {
        binary_.requireCapability(spv::CapabilityInputAttachment);
        const uint32_t isMultisampled = !texture->arguments.empty() && texture->arguments[0] != 0 ? 1 : 0;
        return binary_.intern(spv::OpTypeImage, {scalar(kind), spv::DimSubpassData, unknownDepth, 0, isMultisampled, 2,
                                                 spv::ImageFormatUnknown});
    }
    const ir::TextureInfo info = ir::textureInfo(texture);
    if (info.access == ir::TextureAccess::Feedback) throw Inexpressible{"a feedback texture"};
    if (format == spv::ImageFormatUnknown) format = static_cast<uint32_t>(info.format);
    requireImageCapabilities(binary_, info);
    binary_.require(findEntry("ImageFormat", format));
    return binary_.intern(spv::OpTypeImage, {scalar(kind), dimensionOf(info.shape), info.isShadow ? 1U : unknownDepth,
                                             info.isArray ? 1U : 0U, info.isMultisampled ? 1U : 0U,
                                             info.access == ir::TextureAccess::Read ? 1U : 2U, format});
}

Id Types::makeOpaque(const Type* type) {
    const auto argument = [&](size_t index) { return uintConstant(static_cast<uint32_t>(type->arguments.at(index))); };
    switch (type->opaque) {
    case OpaqueKind::Texture:
        return ir::textureInfo(type).isCombined ? binary_.intern(spv::OpTypeSampledImage, {image(type)}) : image(type);
    case OpaqueKind::SubpassInput: return image(type);
    case OpaqueKind::SamplerState:
    case OpaqueKind::SamplerComparisonState: return binary_.intern(spv::OpTypeSampler, {});
    case OpaqueKind::AccelerationStructure: return binary_.intern(spv::OpTypeAccelerationStructureKHR, {});
    case OpaqueKind::DescriptorHandle: return vector(ScalarKind::UInt32, 2);
    case OpaqueKind::RayQuery: return binary_.intern(spv::OpTypeRayQueryKHR, {});
    case OpaqueKind::HitObject: return binary_.intern(requireEntry("Op", "OpTypeHitObjectNV").value, {});
    case OpaqueKind::CoopVec:
        return binary_.intern(requireEntry("Op", "OpTypeCooperativeVectorNV").value, {of(type->element), argument(0)});
    case OpaqueKind::CoopMat:
        return binary_.intern(requireEntry("Op", "OpTypeCooperativeMatrixKHR").value,
                              {of(type->element), argument(0), argument(1), argument(2), argument(3)});
    default: throw Inexpressible{fmt::format("a value of type '{}' here", ir::toString(type))};
    }
}

Id Types::constant(Scalar value) {
    const Id type = scalar(value.kind);
    if (value.kind == ScalarKind::Bool)
        return binary_.intern(value.truth() ? spv::OpConstantTrue : spv::OpConstantFalse, {}, type);
    return binary_.intern(spv::OpConstant, literalWords(value), type);
}

Id Types::constant(const Inst* value) {
    if (const auto known = constants_.find(value); known != constants_.end()) return known->second;
    const Id id = makeConstant(value);
    return constants_[value] = id;
}

Id Types::makeConstant(const Inst* value) {
    if (value->op == Op::Constant) return constant(value->value);
    if (value->op == Op::String) return binary_.string(value->name.text());
    const Id type = of(value->type);
    if (value->op == Op::Zero) return binary_.intern(spv::OpConstantNull, {}, type);
    if (value->op == Op::Undefined) return binary_.intern(spv::OpUndef, {}, type);
    Words parts;
    for (const Inst* part : value->operands()) parts.push_back(constant(part));
    if (value->op == Op::Splat) {
        const Type* element = value->type->element;
        if (value->operand(0)->type != element) {
            parts[0] = binary_.intern(spv::OpConstantComposite, Words(element->count, parts[0]), of(element));
        }
        if (!value->type->is(TypeKind::Opaque)) parts.resize(value->type->count, Id{parts[0]});
    }
    return binary_.intern(spv::OpConstantComposite, parts, type);
}

Id Types::specializationConstant(const Inst* global) {
    if (const auto known = constants_.find(global); known != constants_.end()) return known->second;
    if (global->op != Op::Global) {
        const Id computed =
            binary_.intern(spv::OpSpecConstantOp, specializedOperation(*this, global), of(global->type));
        return constants_[global] = computed;
    }
    const Type* type = global->type->element;
    if (!type->is(TypeKind::Scalar)) throw Inexpressible{"a specialization constant that is not a scalar"};
    const bool hasDefault = global->operandCount() != 0 && global->operand(0)->op == Op::Constant;
    const Scalar value = hasDefault ? global->operand(0)->value : convert(Scalar(), type->scalar);
    Id id = 0;
    if (type->scalar == ScalarKind::Bool) {
        id = binary_.addGlobal(value.truth() ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse, {}, of(type),
                               global->range);
    } else {
        id = binary_.addGlobal(spv::OpSpecConstant, literalWords(value), of(type), global->range);
    }
    binary_.name(id, global->name.text());
    if (const auto binding = layout::bindingOf(global)) binary_.decorate(id, spv::DecorationSpecId, {binding->index});
    return constants_[global] = id;
}

}  // namespace slanglens::emit::spirv
