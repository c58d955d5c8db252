// What GLSL says of a stage and of its inputs and outputs.
#include <algorithm>
#include <array>

#include "emit/glsl/glsl.h"
#include "layout/binding.h"
#include "layout/program_layout.h"
#include "legalize/varying.h"

namespace slanglens::emit {

using namespace ir;

namespace {

struct BuiltinVariable {
    SystemValue value;
    std::string_view name;
    std::string_view extension;
};

constexpr std::array builtinVariables = std::to_array<BuiltinVariable>({
    {SystemValue::Position, "gl_Position"},
    {SystemValue::PointSize, "gl_PointSize"},
    {SystemValue::PointCoord, "gl_PointCoord"},
    {SystemValue::ClipDistance, "gl_ClipDistance"},
    {SystemValue::CullDistance, "gl_CullDistance"},
    {SystemValue::VulkanVertexID, "gl_VertexIndex"},
    {SystemValue::VulkanInstanceID, "gl_InstanceIndex"},
    {SystemValue::StartVertexLocation, "gl_BaseVertex"},
    {SystemValue::StartInstanceLocation, "gl_BaseInstance"},
    {SystemValue::DrawIndex, "gl_DrawID"},
    {SystemValue::DeviceIndex, "gl_DeviceIndex", "EXT_device_group"},
    {SystemValue::ViewID, "gl_ViewIndex", "EXT_multiview"},
    {SystemValue::PrimitiveID, "gl_PrimitiveID"},
    {SystemValue::RenderTargetArrayIndex, "gl_Layer", "ARB_shader_viewport_layer_array"},
    {SystemValue::ViewportArrayIndex, "gl_ViewportIndex", "ARB_shader_viewport_layer_array"},
    {SystemValue::IsFrontFace, "gl_FrontFacing"},
    {SystemValue::SampleIndex, "gl_SampleID"},
    {SystemValue::VulkanSamplePosition, "gl_SamplePosition"},
    {SystemValue::Coverage, "gl_SampleMask"},
    {SystemValue::InnerCoverage, "gl_FragFullyCoveredNV", "NV_conservative_raster_underestimation"},
    {SystemValue::Depth, "gl_FragDepth"},
    {SystemValue::DepthGreaterEqual, "gl_FragDepth"},
    {SystemValue::DepthLessEqual, "gl_FragDepth"},
    {SystemValue::StencilRef, "gl_FragStencilRefARB", "ARB_shader_stencil_export"},
    {SystemValue::Barycentrics, "gl_BaryCoordEXT", "EXT_fragment_shader_barycentric"},
    {SystemValue::ShadingRate, "gl_PrimitiveShadingRateEXT", "EXT_fragment_shading_rate"},
    {SystemValue::FragSize, "gl_FragSizeEXT", "EXT_fragment_invocation_density"},
    {SystemValue::FragInvocationCount, "gl_FragInvocationCountEXT", "EXT_fragment_invocation_density"},
    {SystemValue::DispatchThreadID, "gl_GlobalInvocationID"},
    {SystemValue::GroupID, "gl_WorkGroupID"},
    {SystemValue::GroupThreadID, "gl_LocalInvocationID"},
    {SystemValue::GroupIndex, "gl_LocalInvocationIndex"},
    {SystemValue::GroupCount, "gl_NumWorkGroups"},
    {SystemValue::WaveLaneIndex, "gl_SubgroupInvocationID", "KHR_shader_subgroup_basic"},
    {SystemValue::WaveLaneCount, "gl_SubgroupSize", "KHR_shader_subgroup_basic"},
    {SystemValue::WaveIndex, "gl_SubgroupID", "KHR_shader_subgroup_basic"},
    {SystemValue::GSInstanceID, "gl_InvocationID"},
    {SystemValue::OutputControlPointID, "gl_InvocationID"},
    {SystemValue::DomainLocation, "gl_TessCoord"},
    {SystemValue::TessFactor, "gl_TessLevelOuter"},
    {SystemValue::InsideTessFactor, "gl_TessLevelInner"},
    {SystemValue::CullPrimitive, "gl_CullPrimitiveEXT"},
    {SystemValue::PointIndices, "gl_PrimitivePointIndicesEXT"},
    {SystemValue::LineIndices, "gl_PrimitiveLineIndicesEXT"},
    {SystemValue::TriangleIndices, "gl_PrimitiveTriangleIndicesEXT"},
});

/// The name of an arrayed one has `[]` where its index goes.
std::string builtinName(GlslDialect& dialect, const Inst* global, const legalize::Varying& varying, Stage stage) {
    const auto found = std::find_if(builtinVariables.begin(), builtinVariables.end(),
                                    [&](const BuiltinVariable& row) { return row.value == varying.system; });
    if (found == builtinVariables.end())
        return dialect.output.refuse(fmt::format("the system value of '{}'", global->name));
    if (!found->extension.empty()) dialect.enable(found->extension);
    std::string name(found->name);
    const bool isInput = global->type->space == AddressSpace::Input;
    if (isInput && stage == Stage::Fragment && varying.system == SystemValue::Position) return "gl_FragCoord";
    if (isInput && stage == Stage::Geometry && varying.system == SystemValue::PrimitiveID) return "gl_PrimitiveIDIn";
    if (isInput && varying.system == SystemValue::Coverage) return "gl_SampleMaskIn";
    if (isInput && varying.system == SystemValue::ShadingRate) return "gl_ShadingRateEXT";
    if (varying.system == SystemValue::Barycentrics && global->has(Modifier::NoPerspective))
        return "gl_BaryCoordNoPerspEXT";
    if (varying.system == SystemValue::DepthGreaterEqual || varying.system == SystemValue::DepthLessEqual) {
        dialect.output.helper(fmt::format("layout(depth_{}) out float gl_FragDepth;",
                                          varying.system == SystemValue::DepthLessEqual ? "less" : "greater"));
    }
    if (!isInput && !varying.isArrayed && global->has(Modifier::Precise))
        dialect.output.helper(fmt::format("precise {};", name));
    if (varying.system == SystemValue::ClipDistance || varying.system == SystemValue::CullDistance) {
        // The built-in array has no length of its own.
        if (!varying.isArrayed)
            dialect.output.helper(
                fmt::format("{} {};", isInput ? "in" : "out", dialect.declarator(global->type->element, name)));
    }
    if (!varying.isArrayed || isMeshIndices(varying.system)) return name;
    if (stage == Stage::Mesh)
        return (varying.perPrimitive ? "gl_MeshPrimitivesEXT[]." : "gl_MeshVerticesEXT[].") + name;
    return (isInput ? "gl_in[]." : "gl_out[].") + name;
}

std::string primitiveLayout(const Function* entry, Stage stage) {
    const legalize::Primitives primitives = legalize::primitivesOf(entry);
    const auto attribute = [&](AttributeKind kind) { return argumentText(entry->annotation(kind)); };
    if (stage == Stage::Hull)
        return fmt::format("layout(vertices = {}) out;", attribute(AttributeKind::OutputControlPoints));
    if (stage == Stage::Domain) {
        const std::string domain = attribute(AttributeKind::Domain);
        const std::string spacing = attribute(AttributeKind::Partitioning);
        const std::string topology = attribute(AttributeKind::OutputTopology);
        return fmt::format("layout({}) in;", join({domain == "quad"      ? "quads"
                                                   : domain == "isoline" ? "isolines"
                                                                         : "triangles",
                                                   spacing.starts_with("fractional") ? spacing + "_spacing" : "",
                                                   topology == "triangle_cw" ? "cw"
                                                   : topology == "point"     ? "point_mode"
                                                                             : ""}));
    }
    const size_t shape = std::clamp(primitives.outputVertices, 1U, 3U) - 1;
    if (stage == Stage::Mesh) {
        return fmt::format("layout({}, max_vertices = {}, max_primitives = {}) out;",
                           std::array{"points", "lines", "triangles"}[shape], std::max(primitives.maxVertices, 1U),
                           std::max(primitives.maxPrimitives, 1U));
    }
    static constexpr std::array inputs{
        "points", "points", "lines", "triangles", "lines_adjacency", "", "triangles_adjacency"};
    const std::string instances = attribute(AttributeKind::Instance);
    return fmt::format(
        "layout({}{}) in;\nlayout({}, max_vertices = {}) out;", inputs[std::min(primitives.inputVertices, 6U)],
        instances.empty() ? "" : ", invocations = " + instances,
        std::array{"points", "line_strip", "triangle_strip"}[shape],
        attribute(AttributeKind::MaxVertexCount).empty() ? "1" : attribute(AttributeKind::MaxVertexCount));
}

bool reaches(Function* entry, const std::function<bool(const Inst*)>& picks) {
    const std::vector<Function*> functions = reachableFunctions({&entry, 1});
    return std::any_of(functions.begin(), functions.end(), [&](const Function* function) {
        const std::vector<Inst*> insts = allInsts(function->body);
        return std::any_of(insts.begin(), insts.end(), picks);
    });
}

bool takesDerivatives(const Inst* inst) {
    return inst->op == Op::DerivativeX || inst->op == Op::DerivativeY || inst->op == Op::TextureQueryLod ||
           (inst->op == Op::TextureSample && (inst->immediate & (textureLevel | textureGradient)) == 0);
}

void declareWorkgroup(GlslDialect& dialect, Function* entry) {
    std::vector<std::string> sizes = groupSize(dialect.output, entry, false);
    const auto isEven = [&](size_t axis) { return (sizes[axis].back() - '0') % 2 == 0; };
    const bool isLinear = entry->has(AttributeKind::DerivativeGroupLinear) || !isEven(0) || !isEven(1);
    const Annotation* threads = entry->annotation(AttributeKind::NumThreads);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        const Inst* constant =
            threads != nullptr && axis < threads->arguments.size() ? threads->arguments[axis].global : nullptr;
        const std::optional<layout::Binding> id = constant != nullptr ? layout::bindingOf(constant) : std::nullopt;
        const char letter = "xyz"[axis];
        sizes[axis] = fmt::format("local_size_{} = {}", letter, sizes[axis]);
        if (id) sizes[axis] += fmt::format(", local_size_{}_id = {}", letter, id->index);
    }
    dialect.output.declare(fmt::format("layout({}) in;", join(sizes)), entry->range);
    if (!reaches(entry, takesDerivatives)) return;
    dialect.enable("NV_compute_shader_derivatives");
    dialect.output.declare(fmt::format("layout(derivative_group_{}NV) in;", isLinear ? "linear" : "quads"),
                           entry->range);
}

/// Its arrays of distances have no length until the block is declared again, with all of it that is used.
void declareMeshVertices(GlslDialect& dialect, const Function* entry) {
    std::string members;
    bool hasArray = false;
    for (const Inst* global : dialect.output.module.globals) {
        const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
        if (!varying || !varying->isArrayed || varying->perPrimitive) continue;
        const auto row = std::ranges::find(builtinVariables, varying->system, &BuiltinVariable::value);
        const Type* type = global->type->element->element;
        // The indices are arrayed too, but are no part of a vertex.
        if (row == builtinVariables.end() || !layout::innermostElement(type)->hasFloats()) continue;
        hasArray = hasArray || type->is(TypeKind::Array);
        members += dialect.declarator(type, std::string(row->name)) + "; ";
    }
    if (hasArray)
        dialect.output.declare(fmt::format("out gl_MeshPerVertexEXT {{ {}}} gl_MeshVerticesEXT[];", members),
                               entry->range);
}

void declareFragmentModes(GlslDialect& dialect, Function* entry) {
    const auto mode = [&](bool isWanted, std::string_view name, std::string_view extension) {
        if (!isWanted) return;
        if (!extension.empty()) dialect.enable(extension);
        dialect.output.declare(fmt::format("layout({}) in;", name), entry->range);
    };
    const auto interlocks = [](const Inst* inst) { return inst->op == Op::BeginInterlock; };
    mode(entry->has(AttributeKind::EarlyDepthStencil), "early_fragment_tests", "");
    mode(entry->has(AttributeKind::QuadDerivatives), "quad_derivatives", "EXT_shader_quad_control");
    mode(entry->has(AttributeKind::RequireFullQuads), "full_quads", "EXT_shader_quad_control");
    mode(reaches(entry, interlocks), "pixel_interlock_ordered", "ARB_fragment_shader_interlock");
}

}  // namespace

void declareGlslVarying(GlslDialect& dialect, const Inst* global) {
    const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
    if (!varying) return;
    const Stage stage = dialect.output.module.roots.front()->stage.value_or(Stage::Compute);
    if (varying->system != SystemValue::None)
        return dialect.output.setName(global, builtinName(dialect, global, *varying, stage));
    const bool isInput = global->type->space == AddressSpace::Input;
    const Type* type = global->type->element;
    const ScalarKind kind = layout::innermostElement(type)->scalar;
    std::string qualifiers = fmt::format("layout(location = {}", varying->location);
    if (const Annotation* index = global->annotation(AttributeKind::Index))
        qualifiers += ", index = " + argumentText(index);
    if (const Annotation* stream = global->annotation(Mark::Stream)) qualifiers += ", stream = " + argumentText(stream);
    qualifiers += ") ";
    const bool isInterpolated = isInput ? stage != Stage::Vertex : stage != Stage::Fragment;
    const bool mustBeFlat = isInput && stage == Stage::Fragment && (!isFloat(kind) || kind == ScalarKind::Double);
    if (global->has(Mark::PerVertex)) {
        dialect.enable("EXT_fragment_shader_barycentric");
        qualifiers += "pervertexEXT ";
    } else if (isInterpolated &&
               (mustBeFlat || global->has(Modifier::NoInterpolation) || global->has(Modifier::PerVertex))) {
        qualifiers += "flat ";
    }
    for (const Modifier word : {Modifier::NoPerspective, Modifier::Centroid, Modifier::Sample}) {
        if (isInterpolated && global->has(word)) qualifiers += fmt::format("{} ", spelling(word));
    }
    if (!isInput && global->has(Modifier::Precise)) qualifiers += "precise ";
    if (varying->perPatch) qualifiers += "patch ";
    if (varying->perPrimitive) qualifiers += "perprimitiveEXT ";
    const std::string name = dialect.nameOf(global);
    const std::string declared = varying->isArrayed && stage != Stage::Mesh
                                     ? dialect.declarator(type->element, name + "[]")
                                     : dialect.declarator(type, name);
    dialect.output.declare(fmt::format("{}{} {};", qualifiers, isInput ? "in" : "out", declared), dialect.output.range);
}

void declareGlslStage(GlslDialect& dialect, Function* entry) {
    const Stage stage = entry->stage.value_or(Stage::Compute);
    Output& output = dialect.output;
    if (stage == Stage::Mesh || stage == Stage::Amplification) dialect.enable("EXT_mesh_shader");
    if (layout::isRayTracing(stage)) dialect.enable("EXT_ray_tracing");
    if (stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification)
        declareWorkgroup(dialect, entry);
    if (stage >= Stage::Geometry && stage <= Stage::Mesh) output.declare(primitiveLayout(entry, stage), entry->range);
    if (stage == Stage::Mesh) declareMeshVertices(dialect, entry);
    if (stage == Stage::Fragment) declareFragmentModes(dialect, entry);
}

}  // namespace slanglens::emit
