// How a texel lies in memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace slanglens::interp {

/// Red, green, blue and alpha: the bits of four `float`s, or four integers of 32 bits. An integer of 64 bits takes the
/// first two, the low half first.
using Texel = std::array<uint32_t, 4>;

enum class ChannelKind : uint8_t { Float, UNorm, SNorm, Srgb, UInt, SInt };

struct TexelFormat {
    /// As GLSL and `[format]` spell it: `rgba8`, `rg16_snorm`.
    std::string_view name;
    ChannelKind kind;
    uint8_t channels;
    uint8_t bytes;
    /// Its `VkFormat`.
    uint32_t vulkan;
    /// Channels that it lacks read as 0, and alpha as 1.
    Texel (*decode)(const uint8_t* texel);
    /// It rounds and clamps, as a write to a storage image does.
    void (*encode)(const Texel& value, uint8_t* texel);

    bool isInteger() const { return kind >= ChannelKind::UInt; }
};

std::span<const TexelFormat> allTexelFormats();
/// Null when there is none of that name.
const TexelFormat* findTexelFormat(std::string_view name);

}  // namespace slanglens::interp
