// `__intrinsic_asm` in GLSL. Its templates have further placeholders, for what GLSL passes in other ways:
//   $P7, $C1, $A9   the location of a ray payload, callable data or hit object attribute that carries the operand
//   $H2             the variable of hit attributes
//   $E0             an element's array and its index, as two arguments
//   $R              the result, as an `out` argument
//   $V              `EXT` or `NV`, by the extension that gives the shader its hit objects
//   $F              an argument for the ray's flags, which only the EXT form of a miss takes
#include <array>
#include <charconv>

#include "emit/glsl/glsl.h"
#include "legalize/emulation.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The extension that a template needs when it has the word.
constexpr auto extensions = std::to_array<std::array<std::string_view, 2>>({
    {"clock2x32ARB", "ARB_shader_clock"},
    {"clockRealtime", "EXT_shader_realtime_clock"},
    {"InvocationInterlock", "ARB_fragment_shader_interlock"},
    {"MotionNV", "NV_ray_tracing_motion_blur"},
    {"RayTimeNV", "NV_ray_tracing_motion_blur"},
    {"TriangleVertexPositions", "EXT_ray_tracing_position_fetch"},
    {"helperInvocationEXT", "EXT_demote_to_helper_invocation"},
    {"reorderThreadEXT", "EXT_shader_invocation_reorder"},
    {"reorderThreadNV", "NV_shader_invocation_reorder"},
    {"sparseTexelsResident", "ARB_sparse_texture2"},
    {"Cluster", "NV_cluster_acceleration_structure"},
    {"Sphere", "NV_linear_swept_spheres"},
    {"LSS", "NV_linear_swept_spheres"},
    {"ubgroup", "KHR_shader_subgroup_ballot"},
    {"ubgroup", "KHR_shader_subgroup_shuffle"},
    {"ubgroup", "KHR_shader_subgroup_shuffle_relative"},
    {"ubgroup", "KHR_shader_subgroup_arithmetic"},
    {"ubgroup", "KHR_shader_subgroup_vote"},
    {"subgroupRotate", "KHR_shader_subgroup_rotate"},
    {"subgroupClusteredRotate", "KHR_shader_subgroup_rotate"},
});

struct Carrier {
    std::string_view mark;
    std::string_view name;
    std::string_view qualifier;
};

constexpr std::array carriers{Carrier{"$P", "payload", "rayPayloadEXT"},
                              Carrier{"$C", "callableData", "callableDataEXT"},
                              Carrier{"$A", "attributes", "hitObjectAttribute"}};

struct Placeholder {
    size_t at = 0;
    size_t length = 0;
    size_t index = 0;
    const Inst* operand = nullptr;

    const Type* type() const { return isPlace(operand) ? operand->type->element : operand->type; }
};

std::optional<Placeholder> find(const std::string& pattern, std::string_view mark, const Inst* inst) {
    const size_t at = pattern.find(mark);
    if (at == std::string::npos) return std::nullopt;
    size_t index = inst->operandCount();
    const char* end = std::from_chars(pattern.data() + at + mark.size(), pattern.data() + pattern.size(), index).ptr;
    if (index >= inst->operandCount()) return std::nullopt;
    return Placeholder{at, static_cast<size_t>(end - pattern.data()) - at, index, inst->operand(index)};
}

void fill(std::string& pattern, std::string_view mark, std::string_view text) {
    for (size_t at = pattern.find(mark); at != std::string::npos; at = pattern.find(mark, at))
        pattern.replace(at, mark.size(), text);
}

void carry(GlslDialect& dialect, std::string& pattern, const Carrier& carrier, const Placeholder& found) {
    const std::string name = dialect.output.names.claim(carrier.name);
    dialect.output.declare(fmt::format("layout(location = {}) {}{} {};", dialect.nextPayload, carrier.qualifier,
                                       carrier.qualifier.ends_with("EXT") ? "" : dialect.hitObjectVendor,
                                       dialect.declarator(found.type(), name)),
                           dialect.output.range);
    pattern.replace(found.at, found.length, std::to_string(dialect.nextPayload++));
    pattern = fmt::format("{} = ${};\n{}", name, found.index, pattern);
    if (isPlace(found.operand)) pattern += fmt::format(";\n${} = {}", found.index, name);
}

std::string arrayAndIndex(GlslDialect& dialect, const Inst* element) {
    if (element->op != Op::BufferElement && element->op != Op::ElementAddress)
        return dialect.output.refuse("a cooperative matrix in anything but a buffer or an array");
    const std::string index = dialect.operand(element, 1);
    const std::string text = dialect.place(element).text;
    const size_t bracket = constantInteger(element->operand(1)) ? text.rfind('[') : text.size() - index.size() - 2;
    return fmt::format("{}, {}", text.substr(0, bracket), index);
}

}  // namespace

bool needsVendorHitObjects(Module& module) {
    return std::ranges::any_of(legalize::definedFunctions(module), [](const Function* function) {
        return std::ranges::any_of(instsOfBody(function->body),
                                   [](const Inst* inst) { return inst->op == Op::VendorHitObject; });
    });
}

void passVariablesToTargetCode(Module& module) {
    legalize::rewriteInsts(module, [&](Builder& builder, Inst* inst) -> Inst* {
        if (!hasTemplate(inst->op)) return nullptr;
        std::string pattern = inst->name.str();
        const size_t result = pattern.find("$R");
        if (result == std::string::npos) return nullptr;
        std::vector<Inst*> operands(inst->operands().begin(), inst->operands().end());
        operands.push_back(builder.variable(inst->type, Name("made")));
        Inst* call = builder.emit(inst->op, module.voidType(), operands);
        call->name = Name(pattern.replace(result, 2, fmt::format("${}", operands.size() - 1)));
        call->assembly = inst->assembly;
        return builder.load(operands.back());
    });
    legalize::mergeQueryObjects(module);
    legalize::rewriteInsts(module, [](Builder&, Inst* inst) -> Inst* {
        for (size_t index = 0; hasTemplate(inst->op) && index < inst->operandCount(); ++index) {
            const Inst* value = inst->operand(index);
            if (value->op == Op::Load && legalize::isQueryObject(value->type))
                inst->setOperand(index, value->operand(0));
        }
        return nullptr;
    });
}

Text glslTargetCode(GlslDialect& dialect, const Inst* inst) {
    std::string pattern = inst->name.str();
    fill(pattern, "$V", dialect.hitObjectVendor);
    fill(pattern, "$F", dialect.hitObjectVendor == "EXT" ? ", 0u" : "");
    for (const auto& [word, extension] : extensions) {
        if (pattern.find(word) != std::string::npos) dialect.enable(extension);
    }
    for (const Carrier& carrier : carriers) {
        if (const auto found = find(pattern, carrier.mark, inst)) carry(dialect, pattern, carrier, *found);
    }
    if (const auto found = find(pattern, "$H", inst)) {
        const std::string name = dialect.output.nameOf(&dialect.nextPayload, "hitAttributes");
        dialect.output.helper(fmt::format("hitAttributeEXT {};", dialect.declarator(found->type(), name)));
        pattern.replace(found->at, found->length, name);
    }
    if (const auto found = find(pattern, "$E", inst))
        pattern.replace(found->at, found->length, arrayAndIndex(dialect, found->operand));
    return dialect.spell(pattern, inst);
}

}  // namespace slanglens::emit
