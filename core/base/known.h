// Tags for the types, and roles for the functions, that the compiler knows. A declaration of the library gets its own
// when it is declared, and the IR keeps it, so that nothing later goes by a name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace slanglens {

enum class KnownType : uint8_t {
    None,
#define KNOWN_TYPE(tag, name, group, registerClass) tag,
#include "base/known_types.def"
#undef KNOWN_TYPE
};

struct KnownTypeInfo {
    enum class Group : uint8_t { Other, StructuredBuffer, Resource, Stream, MeshOutput };

    KnownType tag;
    std::string_view name;
    Group group;
    char registerClass;

    bool isStructuredBuffer() const { return group == Group::StructuredBuffer; }
    bool isResource() const { return group == Group::Resource || isStructuredBuffer(); }
    bool isStream() const { return group == Group::Stream; }
    bool isMeshOutput() const { return group == Group::MeshOutput; }
};

std::span<const KnownTypeInfo> knownTypes();
const KnownTypeInfo& infoOf(KnownType type);
KnownType findKnownType(std::string_view name);
constexpr bool isTensorView(KnownType type) {
    return type == KnownType::TensorView || type == KnownType::DiffTensorView;
}

enum class FunctionRole : uint8_t {
    None,
#define FUNCTION_ROLE(role, names) role,
#include "base/function_roles.def"
#undef FUNCTION_ROLE
};

struct FunctionRoleInfo {
    FunctionRole role;
    std::string_view names;
};

std::span<const FunctionRoleInfo> functionRoles();
FunctionRole findFunctionRole(std::string_view name);

}  // namespace slanglens
