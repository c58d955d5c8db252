#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <cstdint>
#include <functional>
#include <type_traits>

namespace slanglens {

inline size_t hashCombine(size_t seed, uint64_t value) {
    const uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ULL;
    return static_cast<size_t>(mixed ^ (mixed >> 32));
}

inline size_t hashPointer(const void* pointer) { return hashCombine(0, reinterpret_cast<uintptr_t>(pointer)); }

/// Mixes pointers and integers, whose standard hash is the identity and would crowd a power-of-two table.
template <typename T>
struct Hash {
    size_t operator()(const T& value) const {
        if constexpr (std::is_pointer_v<T> || std::is_integral_v<T> || std::is_enum_v<T>) {
            return hashCombine(0, std::hash<T>()(value));
        } else {
            return std::hash<T>()(value);
        }
    }
};

/// Flat tables. An insertion moves their entries, so hold no reference across one. Change a value by `it.value()`.
template <typename Key, typename Value, typename Hasher = Hash<Key>>
using HashMap = tsl::robin_map<Key, Value, Hasher>;
template <typename Key, typename Hasher = Hash<Key>>
using HashSet = tsl::robin_set<Key, Hasher>;

}  // namespace slanglens
