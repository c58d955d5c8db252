// Names that the IR's printer and its parser must agree on.
#pragma once

#include <algorithm>
#include <optional>

#include "ir/type.h"

namespace slanglens::ir {

inline std::optional<OpaqueKind> findOpaqueKind(std::string_view name) {
    static constexpr OpaqueKind kinds[] = {
#define OPAQUE_TYPE(name) OpaqueKind::name,
#include "ir/opaque_types.def"
#undef OPAQUE_TYPE
    };
    const auto* found = std::ranges::find(kinds, name, opaqueName);
    return found != std::end(kinds) ? std::optional(*found) : std::nullopt;
}

std::optional<AddressSpace> findAddressSpace(std::string_view name);

/// As in `known_types.def`.
constexpr std::string_view knownTagName(KnownType type) {
    switch (type) {
    case KnownType::None: break;
#define KNOWN_TYPE(tag, ...) \
    case KnownType::tag: return #tag;
#include "base/known_types.def"
#undef KNOWN_TYPE
    }
    return {};
}

}  // namespace slanglens::ir
