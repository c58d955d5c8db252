// A texture's texels, and a sampler's settings.
#pragma once

#include <vector>

#include "interp/texture/texel_format.h"
#include "ir/type.h"

namespace slanglens::interp {

/// Width, height and depth. What a shape lacks is 1.
using Extent = std::array<uint32_t, 3>;

struct TextureLayout {
    ir::TextureShape shape = ir::TextureShape::D2;
    bool isArray = false;
    const TexelFormat* format = findTexelFormat("rgba32f");
    Extent extent{1, 1, 1};
    /// Six for each cube, in the order +x, -x, +y, -y, +z, -z.
    uint32_t layers = 1;
    uint32_t levels = 1;
    uint32_t samples = 1;

    Extent extentAt(uint32_t level) const;
    /// In all its layers and samples.
    uint64_t texelsAt(uint32_t level) const;
    uint64_t byteCount() const;
    /// Down to one texel.
    uint32_t mostLevels() const;
    /// How many numbers place a texel in a layer: 1, 2 or 3.
    uint32_t axes() const;
};

/// Levels follow each other with no gaps. Within one, the order is layer, z, y, x and sample, as Vulkan copies them.
class Texture : public TextureLayout {
public:
    /// With no texels. It reads as zeros, and its size is zero.
    Texture() = default;
    /// With no `bytes`, every texel is zero.
    explicit Texture(const TextureLayout& layout, std::vector<uint8_t> bytes = {});

    bool isEmpty() const { return bytes_.empty(); }
    std::span<uint8_t> bytes() { return bytes_; }
    std::span<const uint8_t> bytes() const { return bytes_; }
    uint64_t offsetOf(uint32_t level) const { return offsets_[level]; }
    /// Fills each level after the first with the average of the one before.
    void generateLevels();

private:
    std::vector<uint8_t> bytes_;
    std::array<uint64_t, 32> offsets_{};
};

/// These four are numbered as in Vulkan.
enum class Filter : uint8_t { Nearest, Linear };
enum class Addressing : uint8_t { Repeat, Mirror, Clamp, Border, MirrorOnce };
enum class Comparison : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };
enum class Border : uint8_t { Transparent = 0, Black = 2, White = 4 };

struct Sampler {
    Filter magnify = Filter::Linear;
    Filter minify = Filter::Linear;
    Filter mip = Filter::Linear;
    std::array<Addressing, 3> addressing{};
    /// The reference is on the left, and the texel on the right.
    Comparison comparison = Comparison::LessEqual;
    Border border = Border::Transparent;
    float bias = 0;
    float minLevel = 0;
    float maxLevel = 1000;
};

}  // namespace slanglens::interp
