// One channel of a texel, between its bits in memory and the 32 bits that a shader sees.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/scalar.h"
#include "interp/texture/texel_format.h"

namespace slanglens::interp::channels {

inline float asFloat(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t asBits(float value) { return std::bit_cast<uint32_t>(value); }
/// NaN gives `low`.
inline float clamped(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

inline uint32_t widenHalf(uint32_t half) {
    const uint32_t shifted = (half & 0x7FFF) << 13;
    const uint32_t magnitude = (half & 0x7C00) == 0x7C00 ? shifted | 0x7F800000 : asBits(asFloat(shifted) * 0x1p112F);
    return (half & 0x8000) << 16 | magnitude;
}

inline uint32_t narrowToHalf(uint32_t bits) {
    return static_cast<uint32_t>(Scalar::ofReal(ScalarKind::Half, asFloat(bits)).bits());
}

inline uint32_t normalized(uint32_t bits, float low, float largest) {
    return static_cast<uint32_t>(std::lrint(clamped(std::isnan(asFloat(bits)) ? 0 : asFloat(bits), low, 1) * largest));
}

/// What a format with fewer than four channels leaves.
constexpr Texel blank(ChannelKind kind) {
    return {0, 0, 0, kind >= ChannelKind::UInt ? 1 : std::bit_cast<uint32_t>(1.0F)};
}

/// `Stored` is signed for the signed kinds, and a `uint16_t` for a half.
template <ChannelKind kind, typename Stored, size_t count>
struct Plain {
    static constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());

    static Texel decode(const uint8_t* texel) {
        std::array<Stored, count> stored;
        std::memcpy(stored.data(), texel, sizeof stored);
        Texel value = blank(kind);
        for (size_t at = 0; at < count; ++at) {
            if constexpr (kind == ChannelKind::UNorm)
                value[at] = asBits(static_cast<float>(stored[at]) / largest);
            else if constexpr (kind == ChannelKind::SNorm)
                value[at] = asBits(std::max(static_cast<float>(stored[at]) / largest, -1.0F));
            else if constexpr (kind == ChannelKind::Float && sizeof(Stored) == 2)
                value[at] = widenHalf(stored[at]);
            else
                value[at] = static_cast<uint32_t>(stored[at]);
        }
        return value;
    }

    static void encode(const Texel& value, uint8_t* texel) {
        using Limits = std::numeric_limits<Stored>;
        std::array<Stored, count> stored;
        for (size_t at = 0; at < count; ++at) {
            uint32_t bits = value[at];
            if constexpr (kind == ChannelKind::UNorm || kind == ChannelKind::SNorm)
                bits = normalized(bits, kind == ChannelKind::SNorm ? -1 : 0, largest);
            else if constexpr (kind == ChannelKind::Float && sizeof(Stored) == 2)
                bits = narrowToHalf(bits);
            else if constexpr (kind == ChannelKind::SInt)
                bits = std::clamp<int32_t>(static_cast<int32_t>(bits), Limits::min(), Limits::max());
            else
                bits = std::min<uint32_t>(bits, Limits::max());
            stored[at] = static_cast<Stored>(bits);
        }
        std::memcpy(texel, stored.data(), sizeof stored);
    }
};

using Rgba8 = Plain<ChannelKind::UNorm, uint8_t, 4>;
using Rgba32f = Plain<ChannelKind::Float, uint32_t, 4>;

}  // namespace slanglens::interp::channels
