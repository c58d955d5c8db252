// HLSL's types, globals and signatures.
#include <algorithm>
#include <array>

#include "base/letters.h"
#include "emit/hlsl/hlsl.h"
#include "layout/binding.h"
#include "layout/type_layout.h"
#include "legalize/rewrite.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view reservedWords =
    "in out inout uniform matrix vector string sampler texture Texture point line triangle lineadj triangleadj linear "
    "centroid sample nointerpolation noperspective precise shared groupshared globallycoherent register packoffset "
    "cbuffer tbuffer row_major column_major snorm unorm discard pass technique compile interface export asm dword "
    "min16float min16int min16uint vertices indices primitives payload operator new delete private protected virtual "
    "friend mutable explicit try catch throw NULL Buffer RWBuffer Texture1D Texture2D Texture3D TextureCube "
    "SamplerState StructuredBuffer RWStructuredBuffer ConstantBuffer ByteAddressBuffer RayDesc RayQuery "
    "BuiltInTriangleIntersectionAttributes and or select wordsOf asfloat asint asuint asdouble asfloat16 asint16 "
    "asuint16 fmod ddx ddy printf dx InterlockedAdd InterlockedMin InterlockedMax InterlockedAnd InterlockedOr "
    "InterlockedXor InterlockedExchange InterlockedCompareExchange WaveActiveSum WaveActiveProduct WaveActiveMin "
    "WaveActiveMax WavePrefixSum WavePrefixProduct GroupMemoryBarrier GroupMemoryBarrierWithGroupSync sampler_state";

std::string modifiers(const Annotations* annotations) {
    using enum Modifier;
    static constexpr std::array kept{NoInterpolation,  NoPerspective, Linear, Centroid, Sample,  Precise,
                                     GloballyCoherent, Point,         Line,   Triangle, LineAdj, TriangleAdj};
    std::string text;
    for (const Modifier modifier : kept) {
        if (findAnnotation(annotations, modifier) != nullptr) text += fmt::format("{} ", spelling(modifier));
    }
    if (findAnnotation(annotations, Modifier::Coherent) != nullptr &&
        findAnnotation(*annotations, Modifier::GloballyCoherent) == nullptr)
        text += "globallycoherent ";
    return text;
}

/// Only the declaration of a resource says that its floats are normalized integers in memory.
std::string withNormalization(std::string declaration, const Inst* global) {
    if (!layout::innermostElement(global->type->element)->is(OpaqueKind::Texture)) return declaration;
    for (const Modifier word : {Modifier::Unorm, Modifier::Snorm}) {
        if (global->has(word)) declaration.insert(declaration.find('<') + 1, fmt::format("{} ", spelling(word)));
    }
    return declaration;
}

std::string semantic(const Annotations* annotations) {
    const std::string name =
        annotations != nullptr ? argumentText(findAnnotation(*annotations, SemanticKind::Named)) : "";
    return name.empty() ? "" : " : " + name;
}

std::string registerOf(const Inst* global) {
    const std::optional<layout::Binding> binding = layout::bindingOf(global);
    if (!binding || binding->slot < layout::Slot::ConstantBuffer || binding->slot > layout::Slot::Sampler) return {};
    const char letter = "btus"[static_cast<int>(binding->slot) - static_cast<int>(layout::Slot::ConstantBuffer)];
    return fmt::format(" : register({}{}{})", letter, binding->index,
                       binding->space != 0 ? fmt::format(", space{}", binding->space) : "");
}

/// DXC has subpass inputs only when it writes SPIR-V, and then it needs their index.
std::string attachmentOf(const Inst* global) {
    const std::optional<layout::Binding> attachment = layout::bindingOf(global, layout::Slot::InputAttachment);
    return attachment ? fmt::format("[[vk::input_attachment_index({})]] ", attachment->index) : "";
}

std::string textureName(Dialect& dialect, const Type* type) {
    static constexpr std::array<std::string_view, 5> accesses{"", "RW", "RasterizerOrdered", "RW", "Feedback"};
    static constexpr std::array<std::string_view, 6> shapes{"",          "Texture1D",   "Texture2D",
                                                            "Texture3D", "TextureCube", "Buffer"};
    const TextureInfo info = textureInfo(type);
    return fmt::format("{}{}{}{}<{}{}>", accesses.at(static_cast<size_t>(info.access)),
                       shapes.at(static_cast<size_t>(info.shape)), info.isMultisampled ? "MS" : "",
                       info.isArray ? "Array" : "", dialect.typeName(type->element),
                       info.sampleCount > 0 ? fmt::format(", {}", info.sampleCount) : "");
}

/// The library's structs that HLSL declares itself.
bool isPredeclared(const Type* type) { return type->is(KnownType::RayDesc) || type->is(KnownType::TriangleHit); }

}  // namespace

std::string hlslOpaqueName(Dialect& dialect, const Type* type) {
    const std::string_view name = opaqueName(type->opaque);
    switch (type->opaque) {
    case OpaqueKind::Texture: return textureName(dialect, type);
    case OpaqueKind::Atomic: return dialect.typeName(type->element);
    case OpaqueKind::AccelerationStructure: return "RaytracingAccelerationStructure";
    case OpaqueKind::DescriptorHandle: return "uint2";
    case OpaqueKind::ParameterBlock: return fmt::format("ConstantBuffer<{}>", dialect.typeName(type->element));
    case OpaqueKind::RayQuery: return fmt::format("RayQuery<{}>", type->arguments.at(0));
    case OpaqueKind::HitObject: return "dx::HitObject";
    case OpaqueKind::CoopVec:
        return fmt::format("vector<{}, {}>", dialect.typeName(type->element), type->arguments.at(0));
    case OpaqueKind::InputPatch:
    case OpaqueKind::OutputPatch:
        return fmt::format("{}<{}, {}>", name, dialect.typeName(type->element), type->arguments.at(0));
    case OpaqueKind::CoopMat:
    case OpaqueKind::TensorView:
    case OpaqueKind::TorchTensor: return dialect.output.refuse(toString(type));
    case OpaqueKind::Other: return type->name.str();
    default:
        return type->element != nullptr ? fmt::format("{}<{}>", name, dialect.typeName(type->element))
                                        : std::string(name);
    }
}

HlslDialect::HlslDialect(Module& module, Diagnostics& diagnostics, std::string_view language)
    : Dialect(module, diagnostics, language, reservedWords) {}

std::string HlslDialect::typeName(const Type* type) {
    switch (type->kind) {
    case TypeKind::Struct: return isPredeclared(type) ? type->name.str() : structName(type);
    case TypeKind::Opaque: return hlslOpaqueName(*this, type);
    case TypeKind::Pointer: return output.refuse("a pointer");
    case TypeKind::Array: return bracketed(type);
    default:
        if (type->isNumeric() && bitWidth(type->scalar) == 8) return output.refuse("an 8-bit integer");
        return type->is(TypeKind::Vector) && type->count > 4
                   ? fmt::format("vector<{}, {}>", scalarName(type->scalar), type->count)
                   : toString(type);
    }
}

std::string HlslDialect::fieldDeclaration(const Field& field, const std::string& name) {
    std::string order;
    if (field.matrixLayout != MatrixLayout::Default && layout::innermostElement(field.type)->is(TypeKind::Matrix)) {
        order = field.matrixLayout == MatrixLayout::RowMajor ? "row_major " : "column_major ";
    }
    const auto given = stageTypes.suffixes.find(&field);
    return modifiers(&field.annotations) + order + declarator(field.type, name) +
           (given != stageTypes.suffixes.end() ? given->second : semantic(&field.annotations)) + ";";
}

void HlslDialect::declareGlobal(const Inst* global) {
    const Type* type = global->type->element;
    const std::string name = nameOf(global);
    const std::string initial = global->operandCount() > 0 ? " = " + initializer(global->operand(0)) : "";
    std::string text;
    if (global->type->space == AddressSpace::Workgroup) {
        text = "groupshared " + declarator(type, name) + ";";
    } else if (global->type->space != AddressSpace::Uniform || !holdsOpaque(type)) {
        const bool isConst =
            !initial.empty() && (global->type->space == AddressSpace::Uniform || global->has(Mark::Immutable));
        text = (isConst ? "static const " : "static ") + declarator(type, name) + initial + ";";
    } else if (layout::isParameterGroup(type) && !type->element->is(TypeKind::Struct)) {
        text = fmt::format("cbuffer {}{} {{ {}; }}", output.names.claim(name + "_block"), registerOf(global),
                           declarator(type->element, name));
    } else {
        text = attachmentOf(global) + modifiers(global->annotations) +
               withNormalization(declarator(type, name), global) + registerOf(global) + ";";
    }
    const auto isPlaced = [](const Field& field) {
        return findAnnotation(field.annotations, SemanticKind::PackOffset) != nullptr;
    };
    if (layout::isParameterGroup(type) &&
        std::any_of(type->element->fields.begin(), type->element->fields.end(), isPlaced)) {
        text = fmt::format("cbuffer {}{} {{\n", name, registerOf(global));
        const layout::TypeLayout placed =
            layout::layoutOf(type->element, layout::Rules::HlslConstantBuffer, output.module.matrixLayout);
        for (size_t index = 0; index < placed.offsets.size(); ++index) {
            const Field& field = type->element->fields[index];
            const std::string member = fieldDeclaration(field, output.nameOf(&field, field.name.text()));
            text += fmt::format("    {} : packoffset(c{}.{});\n", member.substr(0, member.size() - 1),
                                placed.offsets[index] / 16, "xyzw"[placed.offsets[index] / 4 % 4]);
        }
        text += "}";
    }
    output.declare(text, output.range);
}

std::string HlslDialect::parameter(const Inst* parameter) {
    static constexpr std::array<std::string_view, 4> directions{"", "out ", "inout ", "inout "};
    const Type* type = legalize::valueTypeOf(parameter);
    const std::string name = nameOf(parameter);
    if (type->is(TypeKind::Opaque) && type->opaque >= OpaqueKind::OutputVertices &&
        type->opaque <= OpaqueKind::OutputPrimitives) {
        return fmt::format("out {} {} {}[{}]{}", lowerCase(opaqueName(type->opaque).substr(6)), typeName(type->element),
                           name, type->arguments.at(0), semantic(parameter->annotations));
    }
    if (parameter->has(Modifier::Payload)) return "in payload " + declarator(type, name);
    return modifiers(parameter->annotations) + std::string(directions[static_cast<size_t>(parameter->direction)]) +
           declarator(type, name) + semantic(parameter->annotations);
}

std::string HlslDialect::resultType(const Type* type) {
    if (!type->is(TypeKind::Array)) return typeName(type);
    const std::string name = output.nameOf(type, "Array " + toString(type));
    output.helper(fmt::format("typedef {};", declarator(type, name)));
    return name;
}

std::string HlslDialect::signature(const Function* function, std::vector<std::string> parameters) {
    // DXC keeps a call only when it passes no struct or array.
    const auto isPlain = [](const Type* type) {
        return (type->is(TypeKind::Pointer) ? type->element : type)->kind <= TypeKind::Matrix;
    };
    const bool staysCalled = function->has(AttributeKind::NoInline) && isPlain(function->result) &&
                             std::all_of(function->parameters.begin(), function->parameters.end(),
                                         [&](const Inst* parameter) { return isPlain(parameter->type); });
    const std::string attributes = function->stage ? hlslEntryAttributes(*this, function)
                                   : staysCalled   ? "[noinline]\n"
                                                   : "";
    return fmt::format("{}{} {}({}){}", attributes, resultType(function->result), functionName(function),
                       join(parameters), semantic(&function->resultAnnotations));
}

std::string HlslDialect::controlHints(const Inst* control) {
    if (control->has(AttributeKind::ForceUnroll)) return "[unroll] ";
    using enum AttributeKind;
    for (const AttributeKind hint :
         {Unroll, Loop, FastOptimization, AllowUavCondition, Branch, Flatten, ForceCase, Call}) {
        if (control->has(hint)) return fmt::format("[{}] ", spelling(hint));
    }
    return {};
}

}  // namespace slanglens::emit
