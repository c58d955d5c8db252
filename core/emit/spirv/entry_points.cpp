// Entry points, with the execution modes that their attributes and their outputs ask for.
#include <algorithm>

#include "emit/spirv/body.h"
#include "emit/spirv/debug_information.h"
#include "emit/spirv/rewrites.h"

namespace slanglens::emit::spirv {
namespace {

spv::ExecutionModel modelOf(Stage stage) {
    switch (stage) {
    case Stage::Compute: return spv::ExecutionModelGLCompute;
    case Stage::Vertex: return spv::ExecutionModelVertex;
    case Stage::Fragment: return spv::ExecutionModelFragment;
    case Stage::Geometry: return spv::ExecutionModelGeometry;
    case Stage::Hull: return spv::ExecutionModelTessellationControl;
    case Stage::Domain: return spv::ExecutionModelTessellationEvaluation;
    case Stage::Mesh: return spv::ExecutionModelMeshEXT;
    case Stage::Amplification: return spv::ExecutionModelTaskEXT;
    case Stage::RayGeneration: return spv::ExecutionModelRayGenerationKHR;
    case Stage::Intersection: return spv::ExecutionModelIntersectionKHR;
    case Stage::AnyHit: return spv::ExecutionModelAnyHitKHR;
    case Stage::ClosestHit: return spv::ExecutionModelClosestHitKHR;
    case Stage::Miss: return spv::ExecutionModelMissKHR;
    case Stage::Callable: return spv::ExecutionModelCallableKHR;
    default: throw Inexpressible{fmt::format("a {} shader", stageName(stage))};
    }
}

class EntryPointWriter {
public:
    EntryPointWriter(Context& context, const ir::Function* entryPoint, const Needs& needs)
        : context_(context),
          binary_(context.binary),
          function_(entryPoint),
          id_(context.functions.at(entryPoint)),
          stage_(*entryPoint->stage),
          primitives_(legalize::primitivesOf(entryPoint)),
          needs_(needs) {}

    void write(std::string_view name) {
        Words operands{modelOf(stage_), id_};
        binary_.require(findEntry("ExecutionModel", operands[0]));
        appendString(operands, name);
        const std::set<Id> listed = binary_.version >= 4 ? needs_.variables : inputsAndOutputs();
        operands.insert(operands.end(), listed.begin(), listed.end());
        binary_.section(Section::EntryPoints).add(spv::OpEntryPoint, operands, function_->range);

        if (stage_ == Stage::Compute || stage_ == Stage::Mesh || stage_ == Stage::Amplification) writeWorkgroup();
        if (stage_ == Stage::Fragment) writeFragment();
        if (stage_ == Stage::Geometry) writeGeometry();
        if (stage_ == Stage::Hull || stage_ == Stage::Domain) writeTessellation();
        if (stage_ == Stage::Mesh) writeMesh();
        if (has(AttributeKind::MaximallyReconverges))
            mode(requireEntry("ExecutionMode", "MaximallyReconvergesKHR").value);
        if (has(AttributeKind::QuadDerivatives)) mode(requireEntry("ExecutionMode", "QuadDerivativesKHR").value);
        if (has(AttributeKind::RequireFullQuads)) mode(requireEntry("ExecutionMode", "RequireFullQuadsKHR").value);
        for (const Words& asked : needs_.executionModes) mode(asked[0], Words(asked.begin() + 1, asked.end()));
        writeSystemValueModes();
        writeDenormals();
        if (context_.debug != nullptr) context_.debug->describeEntryPoint(function_);
    }

private:
    std::set<Id> inputsAndOutputs() {
        std::set<Id> found;
        const Instructions& globals = binary_.section(Section::Globals);
        rewritten(globals.words, globals.sources, [&](uint32_t opcode, const Words& operands) {
            if (opcode == spv::OpVariable && needs_.variables.contains(operands[1]) &&
                (operands[2] == spv::StorageClassInput || operands[2] == spv::StorageClassOutput))
                found.insert(operands[1]);
        });
        return found;
    }

    bool has(AttributeKind attribute) const { return function_->has(attribute); }

    std::string_view text(AttributeKind attribute) const {
        const ir::Annotation* found = function_->annotation(attribute);
        return found != nullptr && !found->arguments.empty() ? found->arguments[0].text.text() : "";
    }

    uint32_t number(AttributeKind attribute, size_t index = 0) const {
        const ir::Annotation* found = function_->annotation(attribute);
        return found != nullptr && index < found->arguments.size()
                   ? static_cast<uint32_t>(found->arguments[index].value.integer())
                   : 1;
    }

    void mode(uint32_t which, Words operands = {}, spv::Op opcode = spv::OpExecutionMode) {
        binary_.require(findEntry("ExecutionMode", which));
        operands.insert(operands.begin(), {id_, which});
        binary_.addOnce(Section::ExecutionModes, opcode, operands);
    }

    void writeWorkgroup() {
        const ir::Annotation* threads = function_->annotation(AttributeKind::NumThreads);
        const Words sizes{number(AttributeKind::NumThreads, 0), number(AttributeKind::NumThreads, 1),
                          number(AttributeKind::NumThreads, 2)};
        Words ids;
        bool isSpecialized = false;
        for (size_t axis = 0; threads != nullptr && axis < threads->arguments.size(); ++axis) {
            isSpecialized = isSpecialized || threads->arguments[axis].global != nullptr;
        }
        for (size_t axis = 0; isSpecialized && axis < sizes.size(); ++axis) {
            const ir::Inst* global = axis < threads->arguments.size() ? threads->arguments[axis].global : nullptr;
            ids.push_back(global != nullptr ? context_.types.specializationConstant(global)
                                            : context_.types.uintConstant(sizes[axis]));
        }
        if (isSpecialized) {
            mode(spv::ExecutionModeLocalSizeId, ids, spv::OpExecutionModeId);
        } else {
            mode(spv::ExecutionModeLocalSize, sizes);
        }
        if (has(AttributeKind::DerivativeGroupLinear)) {
            mode(spv::ExecutionModeDerivativeGroupLinearNV);
        } else if (has(AttributeKind::DerivativeGroupQuad) || needs_.derivatives) {
            mode(spv::ExecutionModeDerivativeGroupQuadsNV);
        }
    }

    void writeDenormals() {
        uint32_t width = 16;
        for (const Denormals denormals : context_.options.denormals) {
            if (denormals == Denormals::Preserve) mode(spv::ExecutionModeDenormPreserve, {width});
            if (denormals == Denormals::FlushToZero) mode(spv::ExecutionModeDenormFlushToZero, {width});
            width *= 2;
        }
    }

    void writeFragment() {
        mode(spv::ExecutionModeOriginUpperLeft);
        if (has(AttributeKind::EarlyDepthStencil)) mode(spv::ExecutionModeEarlyFragmentTests);
        for (const Id variable : needs_.variables) {
            if (context_.globals.isIntegerInput(variable)) binary_.decorate(variable, spv::DecorationFlat);
        }
    }

    void writeGeometry() {
        constexpr std::array inputs{spv::ExecutionModeInputPoints, spv::ExecutionModeInputLines,
                                    spv::ExecutionModeTriangles, spv::ExecutionModeInputLinesAdjacency};
        constexpr std::array outputs{spv::ExecutionModeOutputPoints, spv::ExecutionModeOutputLineStrip,
                                     spv::ExecutionModeOutputTriangleStrip};
        const uint32_t vertices = std::max(primitives_.inputVertices, 1U);
        mode(vertices <= inputs.size() ? inputs.at(vertices - 1) : spv::ExecutionModeInputTrianglesAdjacency);
        mode(outputs.at(std::max(primitives_.outputVertices, 1U) - 1));
        mode(spv::ExecutionModeOutputVertices, {number(AttributeKind::MaxVertexCount)});
        mode(spv::ExecutionModeInvocations, {number(AttributeKind::Instance)});
    }

    void writeTessellation() {
        const std::string_view domain = text(AttributeKind::Domain);
        if (domain == "tri") mode(spv::ExecutionModeTriangles);
        if (domain == "quad") mode(spv::ExecutionModeQuads);
        if (domain == "isoline") mode(spv::ExecutionModeIsolines);
        const std::string_view spacing = text(AttributeKind::Partitioning);
        if (spacing == "integer" || spacing == "pow2") mode(spv::ExecutionModeSpacingEqual);
        if (spacing == "fractional_even") mode(spv::ExecutionModeSpacingFractionalEven);
        if (spacing == "fractional_odd") mode(spv::ExecutionModeSpacingFractionalOdd);
        const std::string_view topology = text(AttributeKind::OutputTopology);
        if (topology == "triangle_cw") mode(spv::ExecutionModeVertexOrderCw);
        if (topology == "triangle_ccw") mode(spv::ExecutionModeVertexOrderCcw);
        if (topology == "point") mode(spv::ExecutionModePointMode);
        if (stage_ == Stage::Hull) mode(spv::ExecutionModeOutputVertices, {number(AttributeKind::OutputControlPoints)});
    }

    void writeMesh() {
        const std::string_view topology = text(AttributeKind::OutputTopology);
        if (topology == "point" || primitives_.outputVertices == 1) {
            mode(spv::ExecutionModeOutputPoints);
        } else {
            const bool isLines = topology == "line" || primitives_.outputVertices == 2;
            mode(isLines ? spv::ExecutionModeOutputLinesEXT : spv::ExecutionModeOutputTrianglesEXT);
        }
        mode(spv::ExecutionModeOutputVertices, {std::max(primitives_.maxVertices, 1U)});
        mode(spv::ExecutionModeOutputPrimitivesEXT, {std::max(primitives_.maxPrimitives, 1U)});
    }

    void writeSystemValueModes() {
        for (const ir::Inst* global : context_.module.globals) {
            const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
            if (!varying || needs_.variables.count(context_.globals.variable(global).id) == 0) continue;
            const SystemValue system = varying->system;
            if (isDepth(system)) mode(spv::ExecutionModeDepthReplacing);
            if (system == SystemValue::DepthGreaterEqual) mode(spv::ExecutionModeDepthGreater);
            if (system == SystemValue::DepthLessEqual) mode(spv::ExecutionModeDepthLess);
            if (system == SystemValue::StencilRef) mode(spv::ExecutionModeStencilRefReplacingEXT);
            if (isOfWave(system)) {
                binary_.requireCapability(spv::CapabilityGroupNonUniform);
            }
            // From SPIR-V 1.5 on, a device need not have geometry shaders or several viewports for these.
            if (binary_.version < 5 && stage_ != Stage::Vertex && stage_ != Stage::Domain) continue;
            const bool isLayer = system == SystemValue::RenderTargetArrayIndex;
            if (!isLayer && system != SystemValue::ViewportArrayIndex) continue;
            binary_.requireCapability(binary_.version < 5 ? spv::CapabilityShaderViewportIndexLayerEXT
                                      : isLayer           ? spv::CapabilityShaderLayer
                                                          : spv::CapabilityShaderViewportIndex);
        }
    }

    Context& context_;
    Binary& binary_;
    const ir::Function* function_;
    Id id_;
    Stage stage_;
    legalize::Primitives primitives_;
    const Needs& needs_;
};

}  // namespace

void writeEntryPoint(Context& context, const ir::Function* entryPoint, const Needs& needs, std::string_view name) {
    EntryPointWriter(context, entryPoint, needs).write(name);
}

}  // namespace slanglens::emit::spirv
