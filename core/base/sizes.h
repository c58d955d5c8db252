#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace slanglens {

/// For the size of an allocation, which must not wrap where `size_t` has 32 bits.
inline size_t allocatable(uint64_t size) {
    if (size > PTRDIFF_MAX) throw std::bad_alloc();
    return static_cast<size_t>(size);
}

}  // namespace slanglens
