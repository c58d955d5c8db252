// WGSL's types, globals and signatures.
#include <algorithm>
#include <array>

#include "base/diagnostics/legalize.h"
#include "emit/text/textures.h"
#include "emit/wgsl/wgsl.h"
#include "layout/binding.h"
#include "layout/image_format.h"
#include "layout/type_layout.h"
#include "legalize/varying.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view reservedWords =
    "out alias const_assert continuing diagnostic discard enable fn let loop override requires var array atomic ptr "
    "sampler select bitcast f16 f32 i32 u32 NULL Self abstract active alignas alignof as asm async attribute await "
    "become cast catch co_await coherent column_major common compile concept constexpr crate debugger decltype delete "
    "demote explicit export extends external fallthrough filter final finally friend from fxgroup get groupshared "
    "highp impl implements import instanceof interface layout lowp macro match mediump meta mod module move mut "
    "mutable new nil noexcept noinline nointerpolation noperspective null nullptr of operator package packoffset "
    "partition pass patch precise precision premerge priv protected pub readonly ref regardless register require "
    "resource restrict self set shared smooth snorm std subroutine super target thread_local throw trait try type "
    "typeid typeof unless unorm unsafe unsized use varying virtual wgsl where with writeonly yield function private "
    "workgroup uniform storage read write read_write vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u "
    "arrayLength workgroupBarrier storageBarrier textureBarrier floatFromBits atomicLoad atomicStore atomicExchange "
    "atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor textureLoad textureStore textureSample "
    "textureSampleLevel textureSampleBias textureSampleGrad textureSampleCompare textureSampleCompareLevel "
    "textureGather textureGatherCompare textureDimensions textureNumLevels textureNumLayers textureNumSamples "
    "subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor subgroupAny dpdx dpdy i64 u64 "
    "vec2h vec3h vec4h mat2x2f mat3x3f mat4x4f binding_array constinit consteval co_return co_yield non_coherent "
    "noncoherent pixelfragment reinterpret_cast static_cast const_cast dynamic_cast static_assert";

struct Builtin {
    SystemValue value;
    std::string_view name;
    std::string_view type;
    std::string_view extension;
};

constexpr std::array builtins = std::to_array<Builtin>({
    {SystemValue::Position, "position", "vec4f"},
    {SystemValue::VulkanVertexID, "vertex_index", "u32"},
    {SystemValue::VulkanInstanceID, "instance_index", "u32"},
    {SystemValue::IsFrontFace, "front_facing", "bool"},
    {SystemValue::SampleIndex, "sample_index", "u32"},
    {SystemValue::Coverage, "sample_mask", "u32"},
    {SystemValue::Depth, "frag_depth", "f32"},
    {SystemValue::DepthGreaterEqual, "frag_depth", "f32"},
    {SystemValue::DepthLessEqual, "frag_depth", "f32"},
    {SystemValue::DispatchThreadID, "global_invocation_id", "vec3u"},
    {SystemValue::GroupID, "workgroup_id", "vec3u"},
    {SystemValue::GroupThreadID, "local_invocation_id", "vec3u"},
    {SystemValue::GroupIndex, "local_invocation_index", "u32"},
    {SystemValue::GroupCount, "num_workgroups", "vec3u"},
    {SystemValue::WaveLaneIndex, "subgroup_invocation_id", "u32", "subgroups"},
    {SystemValue::WaveLaneCount, "subgroup_size", "u32", "subgroups"},
});

std::string varyingDeclaration(WgslDialect& dialect, const Inst* global, const legalize::Varying& varying,
                               bool isInterpolated) {
    const std::string name = dialect.nameOf(global);
    if (varying.system != SystemValue::None) {
        const auto found = std::find_if(builtins.begin(), builtins.end(),
                                        [&](const Builtin& row) { return row.value == varying.system; });
        if (found == builtins.end())
            return dialect.output.refuse(fmt::format("the system value of '{}'", global->name));
        if (!found->extension.empty()) dialect.output.require(fmt::format("enable {};", found->extension));
        return fmt::format("@builtin({}) {}: {}", found->name, name, found->type);
    }
    const auto has = [&](AnnotationKind kind) { return global->has(kind); };
    std::string how =
        join({has(Modifier::NoPerspective) ? "linear" : "perspective", has(Modifier::Centroid) ? "centroid"
                                                                       : has(Modifier::Sample) ? "sample"
                                                                                               : ""});
    if (has(Modifier::NoInterpolation) || has(Modifier::PerVertex) || !global->type->element->hasFloats()) how = "flat";
    const std::vector<Inst*>& globals = dialect.output.module.globals;
    const bool blendsTwo =
        has(AttributeKind::Index) && std::any_of(globals.begin(), globals.end(), [](const Inst* other) {
            return argumentText(other->annotation(AttributeKind::Index)) == "1";
        });
    if (blendsTwo) dialect.output.require("enable dual_source_blending;");
    return fmt::format(
        "@location({}) {}{}{}", varying.location,
        blendsTwo ? fmt::format("@blend_src({}) ", argumentText(global->annotation(AttributeKind::Index))) : "",
        isInterpolated && how != "perspective" ? fmt::format("@interpolate({}) ", how) : "",
        dialect.declarator(global->type->element, name));
}

std::string storageFormat(Output& output, const Inst* global, const Type* texture) {
    if (global != nullptr && layout::imageFormatOf(texture, global->annotations) == "bgra8") return "bgra8unorm";
    const std::string glsl = imageFormat(global, texture);
    if (glsl == "r11f_g11f_b10f") return "rg11b10ufloat";
    if (glsl == "rgb10_a2") return "rgb10a2unorm";
    if (glsl == "rgb10_a2ui") return "rgb10a2uint";
    if (glsl.empty()) return output.refuse(fmt::format("a writable texture of {}", toString(texture->element)));
    const size_t digits = glsl.find_first_not_of("rgba0123456789");
    const std::string suffix = digits == std::string_view::npos ? "" : glsl.substr(digits);
    const std::string_view kind = suffix == "f"        ? "float"
                                  : suffix == "i"      ? "sint"
                                  : suffix == "ui"     ? "uint"
                                  : suffix == "_snorm" ? "snorm"
                                                       : "unorm";
    return fmt::format("{}{}", glsl.substr(0, digits), kind);
}

/// The Global that a pointer leads into, also through a buffer; or else the local that it starts from.
const Inst* ownerOf(const Inst* address) {
    while (address->op != Op::Global && address->operandCount() > 0) address = address->operand(0);
    return address;
}

/// Whether it matters to the result if the instruction comes before the tests of depth and stencil or after them.
bool dependsOnEarlyTests(const Inst* inst) {
    if (inst->op == Op::Discard || inst->op == Op::TextureStore) return true;
    if (inst->operandCount() == 0 || effectOf(inst->op) != Effect::Write) return false;
    const Type* address = inst->operand(0)->type;
    if (!address->is(TypeKind::Pointer)) return false;
    const std::optional<legalize::Varying> output = legalize::varyingOf(ownerOf(inst->operand(0)));
    return address->space == AddressSpace::Storage || (output && output->system != SystemValue::None);
}

bool needsEarlyTests(Function* root) {
    if (!root->has(AttributeKind::EarlyDepthStencil)) return false;
    return std::ranges::any_of(reachableFunctions({&root, 1}), [](const Function* function) {
        return function->body != nullptr && std::ranges::any_of(allInsts(function->body), dependsOnEarlyTests);
    });
}

}  // namespace

WgslDialect::WgslDialect(Module& module, Diagnostics& diagnostics)
    : Dialect(module, diagnostics, "WGSL", reservedWords), diagnostics_(diagnostics) {
    for (const Function* function : reachableFunctions(module.roots)) {
        for (const Inst* inst : allInsts(function->body)) {
            if (!isAtomic(inst->op) || !inst->operand(0)->type->element->is(TypeKind::Scalar)) continue;
            const Inst* global = ownerOf(inst->operand(0));
            const Type* held = global->op == Op::Global ? layout::innermostElement(global->type->element) : inst->type;
            const bool isWords = layout::isByteAddressBuffer(held) ||
                                 (layout::isStructuredBuffer(held) ? held->element : held)->is(TypeKind::Scalar);
            if (global->op == Op::Global && isWords) atomicGlobals_.insert(global);
        }
    }
    for (Function* root : module.roots) {
        output.range = root->range;
        if (needsEarlyTests(root))
            output.refuse("'[earlydepthstencil]' in a shader that discards or writes more than colours");
    }
    for (const Inst* global : module.globals) {
        const Type* resource = layout::innermostElement(global->type->element);
        if (layout::isParameterGroup(resource)) alignForUniforms(resource->element);
    }
}

void WgslDialect::warnOfWgpu(std::string_view what) {
    if (warned_.emplace(what).second) diagnostics_.report(output.range, diag::needsWgpu, what);
}

bool WgslDialect::isAtomicWord(const Inst* address) const {
    return address->type->element->is(TypeKind::Scalar) && isPlace(address) &&
           atomicGlobals_.contains(ownerOf(address));
}

void WgslDialect::alignForUniforms(const Type* type) {
    bool followsStruct = false;
    for (const Field& field : layout::innermostElement(type)->fields) {
        const bool isAggregate = field.type->is(TypeKind::Struct) || field.type->is(TypeKind::Array);
        if (isAggregate || followsStruct || &field == layout::innermostElement(type)->fields.data())
            aligned_.insert(&field);
        followsStruct = isAggregate;
        alignForUniforms(field.type);
    }
}

std::string WgslDialect::textureName(const Type* type, const Inst* global) {
    static constexpr std::array<std::string_view, 6> shapes{"", "1d", "2d", "3d", "cube", ""};
    const TextureInfo info = textureInfo(type);
    if (info.shape == TextureShape::Buffer || (info.isArray && (info.shape == TextureShape::D1 || info.isMultisampled)))
        return output.refuse("this kind of texture");
    const std::string shape = fmt::format("{}{}{}", info.isMultisampled ? "multisampled_" : "",
                                          shapes.at(static_cast<size_t>(info.shape)), info.isArray ? "_array" : "");
    if (info.access != TextureAccess::Read) {
        return fmt::format("texture_storage_{}<{}, {}>", shape, storageFormat(output, global, type),
                           info.access == TextureAccess::Write ? "write" : "read_write");
    }
    return info.isShadow
               ? "texture_depth_" + shape
               : fmt::format("texture_{}<{}>", shape, typeName(output.module.scalarType(sampledKind(type->element))));
}

std::string WgslDialect::typeName(const Type* type) {
    if (type->is(TypeKind::Struct)) return structName(type);
    if (type->is(TypeKind::Array)) return fmt::format("array<{}>", join({typeName(type->element), arrayLength(type)}));
    if (type->is(OpaqueKind::Atomic) && !type->element->hasFloats())
        return fmt::format("atomic<{}>", typeName(type->element));
    if (type->is(OpaqueKind::Texture)) return textureName(type, nullptr);
    if (type->is(OpaqueKind::SamplerState)) return "sampler";
    if (type->is(OpaqueKind::SamplerComparisonState)) return "sampler_comparison";
    if (type->is(OpaqueKind::DescriptorHandle)) return "vec2u";
    static constexpr std::array<std::string_view, scalarKindCount> scalars{
        "bool", "", "", "i32", "i64", "i64", "", "", "u32", "u64", "u64", "f16", "f32", ""};
    const std::string_view scalar = scalars[static_cast<size_t>(type->scalar)];
    if (!type->isNumeric() || scalar.empty() || type->count > 4)
        return output.refuse(type->is(TypeKind::Pointer) ? "a pointer" : fmt::format("the type {}", toString(type)));
    if (type->scalar == ScalarKind::Half) output.require("enable f16;");
    const bool isWide = bitWidth(type->scalar) == 64;
    if (isWide) warnOfWgpu("a 64-bit integer");
    if (type->is(TypeKind::Scalar)) return std::string(scalar);
    const std::string suffix = type->scalar == ScalarKind::Bool || isWide ? fmt::format("<{}>", scalar)
                               : type->scalar == ScalarKind::Half         ? "h"
                                                                          : std::string(scalar.substr(0, 1));
    return type->is(TypeKind::Vector) ? fmt::format("vec{}{}", type->count, suffix)
                                      : fmt::format("mat{}x{}{}", type->count, type->columns, suffix);
}

std::string WgslDialect::fieldDeclaration(const Field& field, const std::string& name) {
    return (aligned_.contains(&field) ? "@align(16) " : "") + declarator(field.type, name) + ",";
}

std::string WgslDialect::resourceArray(const Inst* global) {
    const Type* array = global->type->element;
    const Type* resource = array->element;
    // As in slangc, an array of constant buffers is one buffer.
    if (layout::isParameterGroup(resource) && resource->element->is(TypeKind::Struct) && array->count != unsized)
        return fmt::format("var<uniform> {}: array<{}, {}>", nameOf(global), typeName(resource->element),
                           arrayLength(array));
    if (resource->opaque < OpaqueKind::Texture) return output.refuse("this array of buffers");
    warnOfWgpu("an array of textures or samplers");
    const std::string element = resource->is(OpaqueKind::Texture) ? textureName(resource, global) : typeName(resource);
    return fmt::format("var {}: binding_array<{}>", nameOf(global), join({element, arrayLength(array)}));
}

void WgslDialect::declareGlobal(const Inst* global) {
    const Type* type = global->type->element;
    const AddressSpace space = global->type->space;
    if (space == AddressSpace::Input || space == AddressSpace::Output) return;
    const std::string name = nameOf(global);
    const std::string initial = global->operandCount() > 0 ? " = " + operand(global, 0) : "";
    const auto stored = [&](const Type* held) {
        std::string text = typeName(held);
        const std::string word = typeName(layout::innermostElement(held));
        return atomicGlobals_.contains(global) ? text.replace(text.find(word), word.size(), "atomic<" + word + ">")
                                               : text;
    };
    if (space != AddressSpace::Uniform) {
        return output.declare(
            fmt::format("var<{}> {}: {}{};", space == AddressSpace::Workgroup ? "workgroup" : "private", name,
                        stored(type), initial),
            output.range);
    }
    const layout::Binding binding = layout::bindingOf(global).value_or(layout::Binding());
    if (binding.slot == layout::Slot::SpecializationConstant)
        return output.declare(fmt::format("@id({}) override {}{};", binding.index, declarator(type, name), initial),
                              output.range);
    std::string text;
    if (layout::isParameterGroup(type)) {
        text = fmt::format("var<uniform> {}", declarator(type->element, name));
    } else if (layout::isStructuredBuffer(type) || layout::isByteAddressBuffer(type)) {
        const Type* element = layout::isByteAddressBuffer(type) ? output.module.uintType() : type->element;
        text = fmt::format("var<storage, {}> {}: array<{}>", layout::isWritable(type) ? "read_write" : "read", name,
                           stored(element));
    } else if (type->is(TypeKind::Array)) {
        text = resourceArray(global);
    } else {
        text =
            fmt::format("var {}: {}", name, type->is(OpaqueKind::Texture) ? textureName(type, global) : typeName(type));
    }
    output.declare(fmt::format("@group({}) @binding({}) {};", binding.space, binding.index, text), output.range);
}

std::string WgslDialect::passedGlobal(const Inst* global) {
    if (global->type->space != AddressSpace::Input) return {};
    const Type* type = global->type->element;
    return declarator(type->scalar == ScalarKind::Int32 ? output.module.uintType() : type, nameOf(global));
}

std::string WgslDialect::parameter(const Inst* parameter) {
    if (parameter->direction == Direction::In) return declarator(parameter->type, nameOf(parameter));
    return fmt::format("{}: ptr<function, {}>", nameOf(parameter), typeName(parameter->type->element));
}

std::string WgslDialect::entrySignature(const Function* entry) {
    const Stage stage = entry->stage.value_or(Stage::Compute);
    if (stage > Stage::Fragment) return output.refuse(fmt::format("a {} shader", stageName(stage)));
    std::vector<std::string> parameters;
    std::string fields;
    for (const Inst* global : globalsOf(entry)) {
        const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
        if (!varying) continue;
        if (global->type->space == AddressSpace::Input) {
            parameters.push_back(varyingDeclaration(*this, global, *varying, stage == Stage::Fragment));
        } else {
            fields += fmt::format("    {},\n", varyingDeclaration(*this, global, *varying, stage == Stage::Vertex));
            output.setName(global, "out." + nameOf(global));
        }
    }
    resultName_ = fields.empty() ? "" : output.names.claim(functionName(entry) + "_Output");
    if (!fields.empty()) output.declare(fmt::format("struct {} {{\n{}}}", resultName_, fields), entry->range);
    const std::string size =
        stage == Stage::Compute ? fmt::format(" @workgroup_size({})", join(groupSize(output, entry, true))) : "";
    return fmt::format("@{}{}\nfn {}({}){}", stageName(stage), size, functionName(entry), join(parameters),
                       fields.empty() ? "" : " -> " + resultName_);
}

std::string WgslDialect::signature(const Function* function, std::vector<std::string> parameters) {
    if (function->stage) return entrySignature(function);
    return fmt::format("fn {}({}){}", functionName(function), join(parameters),
                       function->result->is(TypeKind::Void) ? "" : " -> " + typeName(function->result));
}

std::vector<std::string> WgslDialect::prologue(const Function* function) {
    if (!function->stage || resultName_.empty()) return {};
    return {fmt::format("var out: {};", resultName_)};
}

std::string WgslDialect::local(const Type* type, const std::string& name, const std::string& initial, bool isMutable) {
    if (type->length != nullptr) return output.refuse("a local array whose length is a specialization constant");
    return (isMutable ? "var " : "let ") + Dialect::local(type, name, initial, isMutable);
}

}  // namespace slanglens::emit
