// Metal's types and signatures. It has no globals but constants, so an entry point hands them to its callees.
#include <algorithm>
#include <array>
#include <cctype>

#include "emit/metal/metal.h"
#include "emit/text/textures.h"
#include "layout/binding.h"
#include "layout/type_layout.h"
#include "legalize/stage_objects.h"
#include "legalize/varying.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view reservedWords =
    "main in out kernel vertex fragment device constant thread threadgroup metal array sampler access level bias uchar "
    "ushort ulong size_t and or not xor compl bitand bitor operator new delete private protected virtual friend "
    "mutable explicit try catch throw constexpr decltype nullptr register export alignas alignof asm noexcept typeid "
    "static_assert static_cast const_cast reinterpret_cast select fmod clz as_type object_data ray_data visible "
    "component local global generic raytracing RayQuery reinterpret "
    // Macros.
    "NAN INFINITY MAXFLOAT HUGE_VALF M_PI_F M_E_F FLT_MIN FLT_MAX FLT_EPSILON HALF_MAX INT_MIN INT_MAX UINT_MAX assert";

constexpr std::string_view libraryNames =
    "vec matrix atomic texture mesh topology filter address coord compare_func round fast precise median3 min3 max3 "
    "fmin fmax fabs fdim powr exp10 sincos sinpi cospi tanpi ldexp frexp modf copysign signbit isfinite isnormal "
    "rotate faceforward length_squared distance_squared fwidth extract_bits insert_bits mulhi hadd absdiff addsat "
    "subsat";

struct Attribute {
    SystemValue value;
    std::string_view name;
    std::string_view type;
};

constexpr std::array attributes = std::to_array<Attribute>({
    {SystemValue::Position, "position", "float4"},
    {SystemValue::PointSize, "point_size", "float"},
    {SystemValue::ClipDistance, "clip_distance", "float"},
    {SystemValue::PointCoord, "point_coord", "float2"},
    {SystemValue::VulkanVertexID, "vertex_id", "uint"},
    {SystemValue::VulkanInstanceID, "instance_id", "uint"},
    {SystemValue::StartVertexLocation, "base_vertex", "uint"},
    {SystemValue::StartInstanceLocation, "base_instance", "uint"},
    {SystemValue::ViewID, "amplification_id", "uint"},
    {SystemValue::PrimitiveID, "primitive_id", "uint"},
    {SystemValue::RenderTargetArrayIndex, "render_target_array_index", "uint"},
    {SystemValue::ViewportArrayIndex, "viewport_array_index", "uint"},
    {SystemValue::IsFrontFace, "front_facing", "bool"},
    {SystemValue::SampleIndex, "sample_id", "uint"},
    {SystemValue::Coverage, "sample_mask", "uint"},
    {SystemValue::Depth, "depth(any)", "float"},
    {SystemValue::DepthGreaterEqual, "depth(greater)", "float"},
    {SystemValue::DepthLessEqual, "depth(less)", "float"},
    {SystemValue::StencilRef, "stencil", "uint"},
    {SystemValue::Barycentrics, "barycentric_coord", "float3"},
    {SystemValue::DispatchThreadID, "thread_position_in_grid", "uint3"},
    {SystemValue::GroupID, "threadgroup_position_in_grid", "uint3"},
    {SystemValue::GroupThreadID, "thread_position_in_threadgroup", "uint3"},
    {SystemValue::GroupIndex, "thread_index_in_threadgroup", "uint"},
    {SystemValue::GroupCount, "threadgroups_per_grid", "uint3"},
    {SystemValue::WaveLaneIndex, "thread_index_in_simdgroup", "uint"},
    {SystemValue::WaveLaneCount, "threads_per_simdgroup", "uint"},
    {SystemValue::CullPrimitive, "primitive_culled", "bool"},
    {SystemValue::WaveIndex, "simdgroup_index_in_threadgroup", "uint"},
});

std::string interpolation(const Inst* global) {
    if (global->has(Modifier::NoInterpolation) || !global->type->element->hasFloats()) return ", flat";
    const std::string_view where = global->has(Modifier::Centroid) ? "centroid"
                                   : global->has(Modifier::Sample) ? "sample"
                                                                   : "center";
    const bool isLinear = global->has(Modifier::NoPerspective);
    return where == "center" && !isLinear ? "" : fmt::format(", {}_{}perspective", where, isLinear ? "no_" : "");
}

/// Metal matches two stages' values by these names, which are slangc's.
std::string userName(const Inst* global, uint32_t location) {
    const Annotation* semantic = global->annotation(Mark::FlatSemantic);
    std::string name = semantic != nullptr ? semantic->arguments[0].text.str() : "_SLANG_ATTR";
    for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const int64_t index = semantic != nullptr ? semantic->arguments[0].value.integer() : location;
    return index == 0 ? name : fmt::format("{}_{}", name, index);
}

/// As a field or a parameter of the entry point.
std::string varyingDeclaration(MetalDialect& dialect, const Inst* global, SystemValue system, Stage stage) {
    const std::string name = dialect.nameOf(global);
    const std::string attribute = metalVaryingAttribute(global, stage);
    const Type* type = global->type->element;
    if (attribute.empty()) return dialect.output.refuse(fmt::format("the system value of '{}'", global->name));
    if (system == SystemValue::None) return fmt::format("{} [[{}]]", dialect.declarator(type, name), attribute);
    const std::string length = system == SystemValue::ClipDistance ? fmt::format(" [{}]", type->count) : "";
    return fmt::format("{} {} [[{}]]{}", std::ranges::find(attributes, system, &Attribute::value)->type, name,
                       attribute, length);
}

std::string resourceAttribute(const Inst* global) {
    if (const auto attachment = layout::bindingOf(global, layout::Slot::InputAttachment))
        return fmt::format(" [[color({})]]", attachment->index);
    const layout::Binding binding = layout::bindingOf(global).value_or(layout::Binding());
    const std::string_view kind = binding.slot == layout::Slot::Sampler          ? "sampler"
                                  : binding.slot == layout::Slot::ShaderResource ? "texture"
                                                                                 : "buffer";
    const bool isOrdered = legalize::isOrderedResource(layout::innermostElement(global->type->element));
    return fmt::format(" [[{}({}){}]]", kind, binding.index, isOrdered ? ", raster_order_group(0)" : "");
}

bool isAtFileScope(const Inst* global) {
    return layout::bindingOf(global, layout::Slot::SpecializationConstant) ||
           (global->has(Mark::Immutable) && global->type->space == AddressSpace::Private && global->operandCount() > 0);
}

}  // namespace

std::string metalVaryingAttribute(const Inst* global, Stage stage) {
    const legalize::Varying varying = legalize::varyingOf(global).value_or(legalize::Varying());
    const bool isInput = global->type->space == AddressSpace::Input;
    if (varying.system != SystemValue::None) {
        const auto row = std::ranges::find(attributes, varying.system, &Attribute::value);
        const bool isMissing = row == attributes.end() || (isInput && varying.system == SystemValue::ClipDistance);
        return std::string(isMissing ? "" : row->name);
    }
    std::string attribute =
        fmt::format("user({}){}", userName(global, varying.location), isInput ? interpolation(global) : "");
    if (isInput && stage == Stage::Vertex) attribute = fmt::format("attribute({})", varying.location);
    if (!isInput && stage == Stage::Fragment) attribute = fmt::format("color({})", varying.location);
    if (const Annotation* index = global->annotation(AttributeKind::Index))
        attribute += fmt::format(", index({})", argumentText(index));
    return attribute;
}

std::string_view metalSpace(AddressSpace space) {
    switch (space) {
    case AddressSpace::Workgroup: return "threadgroup";
    case AddressSpace::TaskPayload: return "const object_data";
    case AddressSpace::Uniform: return "constant";
    case AddressSpace::Storage:
    case AddressSpace::Device: return "device";
    default: return "thread";
    }
}

MetalDialect::MetalDialect(Module& module, Diagnostics& diagnostics)
    : Dialect(module, diagnostics, "Metal", reservedWords) {
    output.libraryNames.reserve(libraryNames);
}

std::string MetalDialect::fieldDeclaration(const Field& field, const std::string& name) {
    const Annotation* attribute = findAnnotation(field.annotations, Mark::MetalAttribute);
    if (attribute == nullptr) return Dialect::fieldDeclaration(field, name);
    if (attribute->arguments[0].text.empty()) return output.refuse(fmt::format("the system value of '{}'", field.name));
    if (field.type->is(TypeKind::Array))
        return fmt::format("{} [[{}]] [{}];", declarator(field.type->element, name), argumentText(attribute),
                           field.type->count);
    return fmt::format("{} [[{}]];", declarator(field.type, name), argumentText(attribute));
}

std::string MetalDialect::opaqueTypeName(const Type* type) {
    if (layout::isParameterGroup(type)) return typeName(type->element) + " constant*";
    if (layout::isStructuredBuffer(type)) return pointeeName(type->element) + " device*";
    if (layout::isByteAddressBuffer(type)) return "uint device*";
    switch (type->opaque) {
    case OpaqueKind::SamplerState:
    case OpaqueKind::SamplerComparisonState: return "sampler";
    case OpaqueKind::SubpassInput:
    case OpaqueKind::Atomic:
    case OpaqueKind::DescriptorHandle: return typeName(type->element);
    case OpaqueKind::AccelerationStructure:
        output.require("#include <metal_raytracing>");
        return "raytracing::instance_acceleration_structure";
    case OpaqueKind::RayQuery: return metalRayQueryType(*this);
    case OpaqueKind::OutputVertices: {
        // The mesh that `lowerMetalMeshStages` made.
        const std::string vertex = typeName(type->element->part(0));
        return fmt::format("metal::mesh<{}, {}, {}, {}, topology::{}>", vertex, typeName(type->element->part(1)),
                           type->arguments.at(0), type->arguments.at(1), type->name);
    }
    case OpaqueKind::Texture: break;
    default:
        if (type->is(KnownType::MeshGrid)) return type->name.str();
        return output.refuse(fmt::format("a value of type {}", toString(type)));
    }
    static constexpr std::array<std::string_view, 6> shapes{"", "1d", "2d", "3d", "cube", "_buffer"};
    const TextureInfo info = textureInfo(type);
    const ScalarKind kind = metalTexelKind(type);
    const std::string_view access = info.access == TextureAccess::Read    ? ""
                                    : info.access == TextureAccess::Write ? ", access::write"
                                                                          : ", access::read_write";
    return fmt::format("{}{}{}{}<{}{}>", info.isShadow ? "depth" : "texture",
                       shapes.at(static_cast<size_t>(info.shape)), info.isMultisampled ? "_ms" : "",
                       info.isArray ? "_array" : "", typeName(output.module.scalarType(kind)), access);
}

std::string MetalDialect::typeName(const Type* type) {
    static constexpr std::array<std::string_view, scalarKindCount> scalars{"bool",  "char",  "short",  "int",  "long",
                                                                           "long",  "uchar", "ushort", "uint", "ulong",
                                                                           "ulong", "half",  "float",  ""};
    switch (type->kind) {
    case TypeKind::Void: return "void";
    case TypeKind::String: return "char constant*";
    case TypeKind::Struct: return structName(type);
    case TypeKind::Opaque: return opaqueTypeName(type);
    case TypeKind::Pointer: return fmt::format("{} {}*", pointeeName(type->element), metalSpace(type->space));
    case TypeKind::Array:
        return fmt::format("array<{}, {}>", typeName(type->element), type->count == unsized ? 1 : type->count);
    default: break;
    }
    const std::string_view scalar = scalars[static_cast<size_t>(type->scalar)];
    if (scalar.empty() || type->count > 4) return output.refuse(fmt::format("the type {}", toString(type)));
    if (type->is(TypeKind::Matrix)) return fmt::format("{}{}x{}", scalar, type->count, type->columns);
    if (type->is(TypeKind::Scalar)) return std::string(scalar);
    return fmt::format("{}{}{}", type->is(KnownType::PackedVector) ? "packed_" : "", scalar, type->count);
}

void MetalDialect::declareGlobal(const Inst* global) {
    if (!isAtFileScope(global)) return;
    const Type* type = global->type->element;
    const std::string name = nameOf(global);
    std::string initial = global->operandCount() > 0 ? operand(global, 0) : literal({type->scalar, 0}).text;
    if (const std::optional<layout::Binding> id = layout::bindingOf(global, layout::Slot::SpecializationConstant)) {
        const std::string given = output.names.claim(name + "_given");
        output.declare(fmt::format("constant {} [[function_constant({})]];", declarator(type, given), id->index),
                       output.range);
        initial = fmt::format("is_function_constant_defined({0}) ? {0} : {1}", given, initial);
    }
    output.declare(fmt::format("constant {} = {};", declarator(type, name), initial), output.range);
}

std::string MetalDialect::passedGlobal(const Inst* global) {
    if (isAtFileScope(global)) return {};
    const AddressSpace space = global->type->space;
    if (space == AddressSpace::Uniform || space == AddressSpace::Input)
        return declarator(global->type->element, nameOf(global));
    return fmt::format("{} {}& {}", typeName(global->type->element),
                       global->has(Mark::Written) ? "object_data" : metalSpace(space), nameOf(global));
}

std::string MetalDialect::parameter(const Inst* parameter) {
    if (parameter->direction == Direction::In) return declarator(parameter->type, nameOf(parameter));
    return fmt::format("{} {}& {}", typeName(parameter->type->element), metalSpace(parameter->type->space),
                       nameOf(parameter));
}

std::string MetalDialect::entrySignature(const Function* entry) {
    const Stage stage = entry->stage.value_or(Stage::Compute);
    if (stage > Stage::Fragment && stage != Stage::Mesh && stage != Stage::Amplification)
        return output.refuse(fmt::format("a {} shader", stageName(stage)));
    std::vector<std::string> parameters;
    std::array<std::string, 2> fields;
    for (const Inst* global : globalsOf(entry)) {
        const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
        const bool isInput = global->type->space == AddressSpace::Input;
        if (global->type->space == AddressSpace::Uniform && !isAtFileScope(global))
            parameters.push_back(passedGlobal(global) + resourceAttribute(global));
        if (global->type->space == AddressSpace::TaskPayload)
            parameters.push_back(passedGlobal(global) + " [[payload]]");
        if (isInput && !varying) parameters.push_back(passedGlobal(global));
        if (!varying) continue;
        const std::string declaration = varyingDeclaration(*this, global, varying->system, stage);
        if (isInput && varying->system != SystemValue::None) {
            parameters.push_back(declaration);
        } else {
            fields[isInput ? 0 : 1] += fmt::format("    {};\n", declaration);
            output.setName(global, (isInput ? "in." : "out.") + nameOf(global));
        }
    }
    std::array<std::string, 2> structs{"", "void"};
    for (size_t side = 0; side < 2; ++side) {
        if (fields[side].empty()) continue;
        structs[side] = output.names.claim(functionName(entry) + (side == 0 ? "_Input" : "_Output"));
        output.declare(fmt::format("struct {} {{\n{}}};", structs[side], fields[side]), entry->range);
    }
    if (!fields[0].empty()) parameters.insert(parameters.begin(), structs[0] + " in [[stage_in]]");
    hasOutputs_ = !fields[1].empty();
    resultName_ = structs[1];
    const std::string_view kind = stage == Stage::Compute         ? "kernel"
                                  : stage == Stage::Amplification ? "object"
                                                                  : stageName(stage);
    const std::string_view early = entry->has(AttributeKind::EarlyDepthStencil) ? "[[early_fragment_tests]] " : "";
    return fmt::format("{}[[{}]] {} {}({})", early, kind, structs[1], functionName(entry), join(parameters));
}

std::string MetalDialect::signature(const Function* function, std::vector<std::string> parameters) {
    if (function->stage) return entrySignature(function);
    return fmt::format("{} {}({})", typeName(function->result), functionName(function), join(parameters));
}

std::vector<std::string> MetalDialect::prologue(const Function* function) {
    std::vector<std::string> lines;
    if (!function->stage) return lines;
    if (hasOutputs_) lines.push_back(resultName_ + " out;");
    for (const Inst* global : globalsOf(function)) {
        const AddressSpace space = global->type->space;
        if (isAtFileScope(global) || (space != AddressSpace::Private && space != AddressSpace::Workgroup)) continue;
        lines.push_back(
            (space == AddressSpace::Workgroup ? "threadgroup " : "") +
            local(global->type->element, nameOf(global), global->operandCount() > 0 ? operand(global, 0) : "", true) +
            ";");
    }
    return lines;
}

}  // namespace slanglens::emit
