// Between a vector's mask and the machine's bits. Like Highway's own headers, this is read once for each instruction
// set.
#if defined(SLANGLENS_WIDE_MASKS) == defined(HWY_TARGET_TOGGLE)
#ifdef SLANGLENS_WIDE_MASKS
#undef SLANGLENS_WIDE_MASKS
#else
#define SLANGLENS_WIDE_MASKS
#endif

#include <hwy/highway.h>

#include "interp/run/machine.h"

HWY_BEFORE_NAMESPACE();
namespace slanglens::interp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::CappedTag<T, laneBlock>;

template <typename AnyTag>
HWY_INLINE uint32_t bitsOf(AnyTag tag, hn::Mask<AnyTag> mask) {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
    return static_cast<uint32_t>(bits);
}

/// Of the vector that starts at a lane.
template <typename T>
HWY_INLINE hn::Mask<Tag<T>> activeAt(const Machine& machine, size_t lane) {
    const uint64_t bits = machine.active[lane / 64] >> lane % 64;
    return hn::LoadMaskBits(Tag<T>(), reinterpret_cast<const uint8_t*>(&bits));
}

}  // namespace slanglens::interp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
