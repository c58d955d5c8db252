// GLSL's types, globals and signatures.
#include <algorithm>
#include <array>

#include "emit/glsl/glsl.h"
#include "emit/glsl/reserved_words.h"
#include "emit/text/textures.h"
#include "layout/binding.h"
#include "layout/image_format.h"
#include "legalize/resources.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// `MemoryScope.Workgroup`.
constexpr int64_t workgroupScope = 2;

std::string_view storageQualifier(AddressSpace space) {
    switch (space) {
    case AddressSpace::Workgroup: return "shared ";
    case AddressSpace::IncomingRayPayload: return "rayPayloadInEXT ";
    case AddressSpace::HitAttribute: return "hitAttributeEXT ";
    case AddressSpace::IncomingCallableData: return "callableDataInEXT ";
    case AddressSpace::TaskPayload: return "taskPayloadSharedEXT ";
    default: return "";
    }
}

std::string bindingQualifiers(const Inst* global) {
    if (layout::bindingOf(global, layout::Slot::PushConstant)) return "push_constant";
    if (layout::bindingOf(global, layout::Slot::ShaderRecord)) return "shaderRecordEXT";
    const layout::Binding binding = layout::bindingOf(global, layout::Slot::Descriptor).value_or(layout::Binding());
    const std::optional<layout::Binding> attachment = layout::bindingOf(global, layout::Slot::InputAttachment);
    return join({attachment ? fmt::format("input_attachment_index = {}", attachment->index) : "",
                 binding.space != 0 ? fmt::format("set = {}", binding.space) : "",
                 fmt::format("binding = {}", binding.index)});
}

std::string memoryQualifiers(const Inst* global, const Type* resource) {
    if (!layout::isWritable(resource)) return {};
    std::string text = global->has(Modifier::GloballyCoherent) || global->has(Modifier::Coherent) ||
                               legalize::isOrderedResource(resource)
                           ? "coherent "
                           : "";
    for (const Modifier word : {Modifier::ReadOnly, Modifier::Volatile, Modifier::Restrict}) {
        if (global->has(word)) text += fmt::format("{} ", spelling(word));
    }
    const bool isWriteOnly = resource->is(OpaqueKind::Texture) && textureInfo(resource).access == TextureAccess::Write;
    return isWriteOnly || global->has(Modifier::WriteOnly) ? text + "writeonly " : text;
}

/// Whether C's layout, which GLSL lacks, puts every field where the scalar layout does.
bool liesNaturally(const Type* type, MatrixLayout matrices) {
    type = layout::innermostElement(type);
    const auto offsets = [&](layout::Rules rules) { return layout::layoutOf(type, rules, matrices).offsets; };
    return offsets(layout::Rules::C) == offsets(layout::Rules::Scalar) &&
           std::all_of(type->fields.begin(), type->fields.end(),
                       [&](const Field& field) { return liesNaturally(field.type, matrices); });
}

std::string_view samplePrefix(const Type* element) {
    if (bitWidth(element->scalar) == 64 && !element->hasFloats())
        return isSignedInteger(element->scalar) ? "i64" : "u64";
    return sampledKind(element) == ScalarKind::Float ? "" : sampledKind(element) == ScalarKind::Int32 ? "i" : "u";
}

}  // namespace

std::string glslTextureName(const Type* texture, bool asCombined, bool isShadow) {
    static constexpr std::array<std::string_view, 6> shapes{"", "1D", "2D", "3D", "Cube", "Buffer"};
    const TextureInfo info = textureInfo(texture);
    const std::string_view kind = info.access != TextureAccess::Read ? "image" : asCombined ? "sampler" : "texture";
    return fmt::format("{}{}{}{}{}{}", samplePrefix(texture->element), kind, shapes.at(static_cast<size_t>(info.shape)),
                       info.isMultisampled ? "MS" : "", info.isArray ? "Array" : "",
                       asCombined && isShadow ? "Shadow" : "");
}

GlslDialect::GlslDialect(Module& module, const layout::Options& options, Diagnostics& diagnostics)
    : Dialect(module, diagnostics, "GLSL", glslReservedWords()), options_(options) {}

std::string GlslDialect::numericName(const Type* type) {
    static constexpr std::array<std::string_view, scalarKindCount> prefixes{
        "b", "i8", "i16", "i", "i64", "i64", "u8", "u16", "u", "u64", "u64", "f16", "", "d"};
    if (bitWidth(type->scalar) != 32 && type->scalar != ScalarKind::Double)
        enable("EXT_shader_explicit_arithmetic_types");
    const std::string_view prefix = prefixes[static_cast<size_t>(type->scalar)];
    if (type->count > 4) return output.refuse("a vector of more than four components");
    if (type->is(TypeKind::Vector)) return fmt::format("{}vec{}", prefix, type->count);
    if (type->is(TypeKind::Matrix)) return fmt::format("{}mat{}x{}", prefix, type->count, type->columns);
    return type->scalar == ScalarKind::Half ? "float16_t" : toString(type);
}

std::string GlslDialect::pointerName(const Type* type) {
    if (type->space != AddressSpace::Device) return output.refuse("a pointer to anything but device memory");
    if (output.hasName(type)) return output.nameOf(type, {});
    enable("EXT_buffer_reference2");
    enable("EXT_scalar_block_layout");
    const std::string name = output.nameOf(type, toString(type->element) + " pointer");
    output.declare(fmt::format("layout(buffer_reference) buffer {};", name), output.range);
    // A struct that points to itself is not complete yet, so its block waits until the struct is declared.
    pendingPointers_.push_back(type);
    return name;
}

void GlslDialect::finishDeclarations() {
    while (!pendingPointers_.empty()) {
        const Type* type = pendingPointers_.back();
        pendingPointers_.pop_back();
        const Type* target = type->element->is(TypeKind::Void) ? output.module.uintType() : type->element;
        const uint32_t alignment =
            layout::layoutOf(target, layout::Rules::Scalar, output.module.matrixLayout).alignment;
        output.declare(fmt::format("layout(buffer_reference, {}, buffer_reference_align = {}) buffer {} {{ {}}};",
                                   blockLayout(type), alignment, output.nameOf(type, {}),
                                   blockMembers(type, target, isSpreadInBlock(target) ? "" : "value")),
                       output.range);
    }
}

std::string GlslDialect::typeName(const Type* type) {
    if (type->isNumeric()) return numericName(type);
    if (type->is(TypeKind::Void)) return "void";
    if (type->is(TypeKind::Struct)) return structName(type);
    if (type->is(TypeKind::Pointer)) return pointerName(type);
    return type->is(TypeKind::Array) ? bracketed(type) : opaqueTypeName(type);
}

std::string GlslDialect::opaqueTypeName(const Type* type) {
    switch (type->opaque) {
    case OpaqueKind::Texture:
        if (bitWidth(type->element->scalar) == 64) enable("EXT_shader_image_int64");
        return glslTextureName(type, textureInfo(type).isCombined, textureInfo(type).isShadow);
    case OpaqueKind::SamplerState: return "sampler";
    case OpaqueKind::SamplerComparisonState: return "samplerShadow";
    case OpaqueKind::SubpassInput:
        return fmt::format("{}subpassInput{}", samplePrefix(type->element),
                           !type->arguments.empty() && type->arguments[0] != 0 ? "MS" : "");
    case OpaqueKind::Atomic: return typeName(type->element);
    case OpaqueKind::DescriptorHandle: return "uvec2";
    case OpaqueKind::InputPatch:
    case OpaqueKind::OutputPatch:
        return typeName(output.module.arrayType(type->element, static_cast<uint32_t>(type->arguments.at(0))));
    case OpaqueKind::AccelerationStructure:
    case OpaqueKind::RayQuery:
        enable("EXT_ray_query");
        return type->is(OpaqueKind::RayQuery) ? "rayQueryEXT" : "accelerationStructureEXT";
    case OpaqueKind::CoopMat:
        enable("KHR_memory_scope_semantics");
        enable("KHR_cooperative_matrix");
        return fmt::format("coopmat<{}, {}, {}, {}, gl_MatrixUse{}>", typeName(type->element),
                           type->arguments.at(0) == workgroupScope ? "gl_ScopeWorkgroup" : "gl_ScopeSubgroup",
                           type->arguments.at(1), type->arguments.at(2),
                           std::array{"A", "B", "Accumulator"}.at(static_cast<size_t>(type->arguments.at(3))));
    case OpaqueKind::HitObject:
        enable(fmt::format("{}_shader_invocation_reorder", hitObjectVendor));
        return fmt::format("hitObject{}", hitObjectVendor);
    default: return output.refuse(fmt::format("a value of type {}", toString(type)));
    }
}

// Two arrays have one type only if the same constant gives their lengths, and it must have 32 bits.
std::string GlslDialect::arrayLength(const Type* array) {
    const Inst* length = array->length;
    if (length == nullptr || (length->op == Op::Global && bitWidth(length->type->element->scalar) == 32))
        return Dialect::arrayLength(array);
    const std::string name = output.nameOf(&length->value, "count");
    output.helper(fmt::format("const int {} = int({});", name, Dialect::arrayLength(array)));
    return name;
}

std::string GlslDialect::blockLayout(const Type* buffer) {
    const layout::Rules rules = layout::rulesFor(buffer, Target::Glsl, options_);
    if (rules == layout::Rules::C && buffer->element != nullptr &&
        !liesNaturally(buffer->element, output.module.matrixLayout)) {
        output.refuse("a buffer whose C layout differs from the scalar one");
    }
    const bool isPlain =
        rules == layout::Rules::Std140 || (rules == layout::Rules::Std430 && !layout::isParameterGroup(buffer));
    if (!isPlain) enable("EXT_scalar_block_layout");
    const std::string_view name = rules == layout::Rules::Std140   ? "std140"
                                  : rules == layout::Rules::Std430 ? "std430"
                                                                   : "scalar";
    // Our matrices are the transposes of GLSL's.
    return fmt::format("{}, {}_major", name, output.module.matrixLayout == MatrixLayout::RowMajor ? "column" : "row");
}

std::string GlslDialect::formatQualifier(const Inst* global, const Type* image) {
    const std::string named = layout::namedImageFormat(image, global->annotations);
    const bool isOpen = named == "unknown" || (named.empty() && legalize::takesAnyFormat(global));
    if (!isOpen || legalize::hasAtomicUse(output.module, global)) return imageFormat(global, image);
    enable("EXT_shader_image_load_formatted");
    return {};
}

void GlslDialect::declareResource(const Inst* global) {
    const Type* whole = global->type->element;
    const Type* type = layout::innermostElement(whole);
    const std::string name = nameOf(global);
    const std::string dimensions = whole != type ? fmt::format("[{}]", arrayLength(whole)) : "";
    if (whole != type) enable("EXT_nonuniform_qualifier");
    const std::string memory = memoryQualifiers(global, type);
    const bool isGroup = layout::isParameterGroup(type);
    if (!isGroup && !layout::isStructuredBuffer(type) && !layout::isByteAddressBuffer(type)) {
        const bool isImage = type->is(OpaqueKind::Texture) && layout::isWritable(type);
        const std::string qualifiers = join({bindingQualifiers(global), isImage ? formatQualifier(global, type) : ""});
        return output.declare(
            fmt::format("layout({}) {}uniform {} {}{};", qualifiers, memory, typeName(type), name, dimensions),
            output.range);
    }
    const Type* element = layout::isByteAddressBuffer(type) ? output.module.uintType() : type->element;
    const bool isRecord = layout::bindingOf(global, layout::Slot::ShaderRecord).has_value();
    const std::string storage = isGroup && !isRecord
                                    ? "uniform"
                                    : memory + (layout::isWritable(type) || isRecord ? "buffer" : "readonly buffer");
    const bool isSpread = isGroup && isSpreadInBlock(element);
    const std::string member = (dimensions.empty() ? name : "data") + (isGroup ? "" : "[]");
    const std::string members = blockMembers(type, element, isSpread ? "" : member);
    const std::string instance = isSpread || !dimensions.empty() ? " " + name + dimensions : "";
    output.declare(fmt::format("layout({}, {}) {} {} {{ {}}}{};", blockLayout(type), bindingQualifiers(global), storage,
                               output.names.claim(name + "_block"), members, instance),
                   output.range);
}

void GlslDialect::declareGlobal(const Inst* global) {
    const Type* type = global->type->element;
    const AddressSpace space = global->type->space;
    if (space == AddressSpace::Input || space == AddressSpace::Output) return declareGlslVarying(*this, global);
    const std::optional<layout::Binding> constant = layout::bindingOf(global, layout::Slot::SpecializationConstant);
    if (space == AddressSpace::Uniform && !constant) return declareResource(global);
    std::string qualifier(storageQualifier(space));
    if (constant)
        qualifier = fmt::format("layout(constant_id = {}) const ", constant->index);
    else if (global->has(Mark::Immutable) && global->operandCount() > 0)
        qualifier = "const ";
    const std::string initial = global->operandCount() > 0 ? operand(global, 0)
                                : constant                 ? literal({type->scalar, 0}).text
                                                           : "";
    output.declare(qualifier + local(type, nameOf(global), initial, true) + ";", output.range);
}

std::string GlslDialect::parameter(const Inst* parameter) {
    if (parameter->direction == Direction::In) return declarator(parameter->type, nameOf(parameter));
    const std::string text = declarator(parameter->type->element, nameOf(parameter));
    if (parameter->type->element->is(TypeKind::Opaque) && holdsOpaque(parameter->type->element)) return text;
    return (parameter->direction == Direction::Out ? "out " : "inout ") + text;
}

std::string GlslDialect::signature(const Function* function, std::vector<std::string> parameters) {
    const bool reconverges = function->stage && function->has(AttributeKind::MaximallyReconverges);
    if (reconverges) enable("EXT_maximal_reconvergence");
    return fmt::format("{} {}({}){}", typeName(function->result), functionName(function), join(parameters),
                       reconverges ? " [[maximally_reconverges]]" : "");
}

std::string GlslDialect::controlHints(const Inst* control) {
    for (const AttributeKind hint : {AttributeKind::Flatten, AttributeKind::Branch}) {
        if (control->op == Op::Loop || !control->has(hint)) continue;
        enable("EXT_control_flow_attributes");
        return fmt::format("[[{}]] ", spelling(hint));
    }
    const bool unrolls = control->has(AttributeKind::ForceUnroll) || control->has(AttributeKind::Unroll);
    if (!unrolls && !control->has(AttributeKind::Loop)) return {};
    enable("EXT_control_flow_attributes");
    return unrolls ? "[[unroll]] " : "[[dont_unroll]] ";
}

}  // namespace slanglens::emit
