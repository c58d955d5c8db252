#include "base/known.h"

#include <algorithm>
#include <vector>

#include "base/hash.h"
#include "base/words.h"

namespace slanglens {
namespace {

constexpr KnownTypeInfo types[] = {
    {KnownType::None, "", KnownTypeInfo::Group::Other, 0},
#define KNOWN_TYPE(tag, name, group, registerClass) {KnownType::tag, name, KnownTypeInfo::Group::group, registerClass},
#include "base/known_types.def"
#undef KNOWN_TYPE
};

constexpr FunctionRoleInfo roles[] = {
#define FUNCTION_ROLE(role, names) {FunctionRole::role, names},
#include "base/function_roles.def"
#undef FUNCTION_ROLE
};

struct RoleIndex {
    HashMap<std::string_view, FunctionRole> byName;
    std::vector<FunctionRoleInfo> byStart;

    RoleIndex() {
        for (const FunctionRoleInfo& row : roles) {
            forEachWord(row.names, [&](std::string_view name) {
                if (name.ends_with('*'))
                    byStart.push_back({row.role, name.substr(0, name.size() - 1)});
                else
                    byName.emplace(name, row.role);
            });
        }
    }
};

}  // namespace

std::span<const KnownTypeInfo> knownTypes() { return types; }

const KnownTypeInfo& infoOf(KnownType type) { return types[static_cast<size_t>(type)]; }

KnownType findKnownType(std::string_view name) {
    if (name.empty()) return KnownType::None;
    const auto* found = std::ranges::find(types, name, &KnownTypeInfo::name);
    return found != std::end(types) ? found->tag : KnownType::None;
}

std::span<const FunctionRoleInfo> functionRoles() { return roles; }

FunctionRole findFunctionRole(std::string_view name) {
    // Never destroyed, since other threads may still check while the process exits.
    static const auto* const index = new RoleIndex;
    if (const auto found = index->byName.find(name); found != index->byName.end()) return found->second;
    for (const FunctionRoleInfo& family : index->byStart) {
        if (name.starts_with(family.names)) return family.role;
    }
    return FunctionRole::None;
}

}  // namespace slanglens
