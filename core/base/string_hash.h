#pragma once

#include <cstdint>
#include <string_view>

namespace slanglens {

/// `getStringHash`. Hosts compute the same hash to look strings up, so its constants are fixed.
inline int32_t stringHash(std::string_view text) {
    uint32_t hash = 0;
    for (const char character : text) hash = hash * 65599U + static_cast<uint32_t>(static_cast<signed char>(character));
    return static_cast<int32_t>(hash);
}

}  // namespace slanglens
