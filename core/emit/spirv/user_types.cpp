#include "emit/spirv/user_types.h"

#include "base/letters.h"
#include "layout/program_layout.h"

namespace slanglens::emit::spirv {
namespace {

using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

std::string elementName(const Type* type) {
    if (type->is(TypeKind::Vector)) return fmt::format("vector<{},{}>", ir::toString(type->element), type->count);
    if (!type->is(TypeKind::Matrix)) return ir::toString(type);
    return fmt::format("matrix<{},{},{}>", ir::toString(type->element->element), type->count, type->columns);
}

/// Without its arguments.
std::string resourceName(const Type* type) {
    if (type->is(OpaqueKind::ConstantBuffer) || type->is(OpaqueKind::ParameterBlock)) return "cbuffer";
    if (type->is(OpaqueKind::AccelerationStructure)) return "RaytracingAccelerationStructure";
    if (!type->is(OpaqueKind::Texture)) {
        const std::string whole = ir::toString(type);
        return whole.substr(0, whole.find('<'));
    }
    const ir::TextureInfo info = ir::textureInfo(type);
    if (info.shape == ir::TextureShape::Buffer) return "Buffer";
    return fmt::format("{}{}{}{}", info.isCombined ? "Sampler" : "Texture",
                       info.shape == ir::TextureShape::Cube ? "Cube" : fmt::format("{}D", static_cast<int>(info.shape)),
                       info.isMultisampled ? "MS" : "", info.isArray ? "Array" : "");
}

std::string userTypeOf(const Type* type) {
    if (type->is(TypeKind::Array)) {
        const std::string length = type->count == ir::unsized ? "" : fmt::format(",{}", type->count);
        return fmt::format("array:<{}{}>", resourceName(type->element), length);
    }
    const std::string name = lowerCase(resourceName(type));
    const bool namesElement = layout::isStructuredBuffer(type) || layout::isParameterGroup(type);
    return namesElement ? fmt::format("{}:<{}>", name, elementName(type->element)) : name;
}

}  // namespace

void nameUserTypes(Context& context) {
    for (const ir::Inst* global : context.module.globals) {
        const Type* type = global->type->element;
        if (global->type->space != ir::AddressSpace::Uniform || !layout::innermostElement(type)->is(TypeKind::Opaque))
            continue;
        Words operands{context.globals.variable(global).id, spv::DecorationUserTypeGOOGLE};
        appendString(operands, userTypeOf(type));
        context.binary.requireExtension("SPV_GOOGLE_user_type");
        context.binary.requireOpcode(spv::OpDecorateString);
        context.binary.section(Section::Decorations).add(spv::OpDecorateString, operands);
    }
}

}  // namespace slanglens::emit::spirv
