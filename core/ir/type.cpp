#include "ir/type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ir/inst.h"
#include "ir/text_names.h"

namespace slanglens::ir {
namespace {

constexpr std::array<std::string_view, 17> spaceNames{"function",      "private",       "workgroup",
                                                      "uniform",       "storage",       "device",
                                                      "image",         "input",         "output",
                                                      "push_constant", "ray_payload",   "incoming_ray_payload",
                                                      "hit_attribute", "callable_data", "incoming_callable_data",
                                                      "shader_record", "task_payload"};

std::string opaqueText(const Type* type) {
    std::string arguments = type->element != nullptr ? toString(type->element) : "";
    const bool allDefault =
        std::all_of(type->arguments.begin(), type->arguments.end(), [](int64_t value) { return value == 0; });
    if (!allDefault) {
        for (const int64_t argument : type->arguments)
            arguments += fmt::format("{}{}", arguments.empty() ? "" : ", ", argument);
    }
    const std::string_view name = type->is(OpaqueKind::Other) ? type->name.text() : opaqueName(type->opaque);
    return arguments.empty() ? std::string(name) : fmt::format("{}<{}>", name, arguments);
}

}  // namespace

TextureInfo textureInfo(const Type* texture) {
    const auto at = [&](size_t index) { return index < texture->arguments.size() ? texture->arguments[index] : 0; };
    return {static_cast<TextureShape>(at(0)),  at(1) != 0, at(2) != 0, at(3),
            static_cast<TextureAccess>(at(4)), at(5) != 0, at(6) != 0, at(7)};
}

bool holdsOpaque(const Type* type) {
    if (type->is(TypeKind::Array)) return holdsOpaque(type->element);
    if (type->is(TypeKind::Opaque)) return !type->is(OpaqueKind::Atomic) && !type->is(OpaqueKind::DescriptorHandle);
    return std::any_of(type->fields.begin(), type->fields.end(),
                       [](const Field& field) { return holdsOpaque(field.type); });
}

std::string_view opaqueName(OpaqueKind kind) {
    static constexpr std::array names{
#define OPAQUE_TYPE(name) std::string_view(#name),
#include "ir/opaque_types.def"
#undef OPAQUE_TYPE
    };
    return names[static_cast<size_t>(kind)];
}

std::optional<AddressSpace> findAddressSpace(std::string_view name) {
    const auto found = std::ranges::find(spaceNames, name);
    if (found == spaceNames.end()) return std::nullopt;
    return static_cast<AddressSpace>(found - spaceNames.begin());
}

std::string toString(const Type* type) {
    switch (type->kind) {
    case TypeKind::Void: return "void";
    case TypeKind::String: return "string";
    case TypeKind::Scalar: return std::string(scalarName(type->scalar));
    case TypeKind::Vector: return fmt::format("{}{}", scalarName(type->scalar), type->count);
    case TypeKind::Matrix: return fmt::format("{}{}x{}", scalarName(type->scalar), type->count, type->columns);
    case TypeKind::Struct: return type->name.str();
    case TypeKind::Opaque: return opaqueText(type);
    case TypeKind::Array:
        if (type->length != nullptr) return fmt::format("{}[{}]", toString(type->element), type->length->name.text());
        return fmt::format("{}[{}]", toString(type->element),
                           type->count == unsized ? "" : std::to_string(type->count));
    case TypeKind::Pointer:
        if (type->space == AddressSpace::Function) return toString(type->element) + "*";
        return fmt::format("{} {}*", toString(type->element), spaceNames.at(static_cast<size_t>(type->space)));
    }
    return {};
}

}  // namespace slanglens::ir
