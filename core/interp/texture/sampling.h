// What texture instructions compute, by the chapter "Image Operations" of the Vulkan specification.
//
// Each call serves `count` threads. An operand is a pointer to one value for each thread, or null when the instruction
// has none. Any bits are safe in them, so idle threads need no mask, except to write.
#pragma once

#include "interp/texture/texture.h"

namespace slanglens::interp {

/// One pointer for each component.
template <typename T, size_t components>
using Columns = std::array<T*, components>;
/// As in `Texel`. Null for a component that is not wanted.
using TexelColumns = Columns<uint32_t, 4>;

struct SampleOperands {
    /// As in the IR: a cube takes a direction, and an array's layer comes last.
    Columns<const float, 4> coordinate{};
    /// With neither this nor gradients, the level is 0.
    const float* level = nullptr;
    /// For an implicit level, the caller gives the differences of `coordinate` across each quad.
    Columns<const float, 3> gradientX{};
    Columns<const float, 3> gradientY{};
    const float* bias = nullptr;
    const float* minLevel = nullptr;
    const float* reference = nullptr;
    Columns<const int32_t, 3> offset{};
    /// A gather's four.
    std::array<Columns<const int32_t, 2>, 4> offsets{};
};

/// With a `reference`, the result is the first component.
void sampleTexture(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                   const TexelColumns& result);
void gatherTexture(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, uint32_t channel,
                   size_t count, const TexelColumns& result);
/// The level that would be read, and the one before any clamping.
void queryLevel(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                const Columns<float, 2>& result);

struct TexelOperands {
    /// The layer comes last. For a cube that is `6 * cube + face`.
    Columns<const int32_t, 3> coordinate{};
    Columns<const int32_t, 3> offset{};
    const int32_t* level = nullptr;
    const int32_t* sample = nullptr;
};

inline constexpr uint64_t noTexel = UINT64_MAX;

/// Where each texel starts in `Texture::bytes`, or `noTexel` when it is out of bounds. Loads, stores, atomics and the
/// checks for races all start from this.
void locateTexels(const Texture& texture, const TexelOperands& operands, size_t count, uint64_t* places);
/// `noTexel` reads as a texel of zero bytes, and any texel of an empty texture as zeros.
void loadTexels(const Texture& texture, const uint64_t* places, size_t count, const TexelColumns& result);
/// In order, skipping `noTexel`: give an idle thread that place. A null component is zero.
void storeTexels(Texture& texture, const uint64_t* places, size_t count, const Columns<const uint32_t, 4>& values);

/// What `TextureSize` gives: the extent along each axis, then the length of an array. Zeros past the last level.
std::array<uint32_t, 4> textureSize(const Texture& texture, uint32_t level);

}  // namespace slanglens::interp
