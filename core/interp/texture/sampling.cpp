#include "interp/texture/sampling.h"

#include "interp/texture/channels.h"
#include "interp/texture/cube.h"

namespace slanglens::interp {
namespace {

using channels::clamped;
using ir::TextureShape;
using Colour = std::array<float, 4>;
using Vector = std::array<float, 3>;
using Position = std::array<int32_t, 3>;

/// Beyond it a float holds no fraction of a texel, and adding an offset could overflow.
constexpr float farthest = 0x1p30F;
constexpr int32_t farthestOffset = 1 << 16;
constexpr int32_t inBorder = -1;

template <typename T>
T valueAt(const T* column, size_t lane) {
    return column != nullptr ? column[lane] : T{};
}

template <size_t count>
Vector vectorAt(const Columns<const float, count>& columns, size_t lane) {
    return {valueAt(columns[0], lane), valueAt(columns[1], lane), valueAt(columns[2], lane)};
}

template <size_t count>
Position offsetAt(const Columns<const int32_t, count>& columns, size_t lane) {
    Position offset{};
    for (size_t axis = 0; axis < count && columns[axis] != nullptr; ++axis)
        offset[axis] = std::clamp(columns[axis][lane], -farthestOffset, farthestOffset);
    return offset;
}

/// `std::floor` is a call on the oldest processors that we build for.
int32_t floorOf(float value) {
    const auto whole = static_cast<int32_t>(value);
    return whole - (static_cast<float>(whole) > value ? 1 : 0);
}

int32_t wrapFromOutside(int32_t index, int32_t size, Addressing addressing) {
    const auto modulo = [](int64_t value, int64_t period) { return (value % period + period) % period; };
    const auto mirror = [](int64_t value) { return static_cast<int32_t>(value >= 0 ? value : -1 - value); };
    switch (addressing) {
    case Addressing::Repeat:
        return (size & (size - 1)) == 0 ? index & (size - 1) : static_cast<int32_t>(modulo(index, size));
    case Addressing::Mirror: return size - 1 - mirror(modulo(index, int64_t{2} * size) - size);
    case Addressing::Clamp: return std::clamp(index, 0, size - 1);
    case Addressing::MirrorOnce: return std::min(mirror(index), size - 1);
    default: return inBorder;
    }
}

inline int32_t wrap(int32_t index, int32_t size, Addressing addressing) {
    return index >= 0 && index < size ? index : wrapFromOutside(index, size, addressing);
}

bool passes(Comparison comparison, float reference, float depth) {
    switch (comparison) {
    case Comparison::Never: return false;
    case Comparison::Less: return reference < depth;
    case Comparison::Equal: return reference == depth;
    case Comparison::LessEqual: return reference <= depth;
    case Comparison::Greater: return reference > depth;
    case Comparison::NotEqual: return reference != depth;
    case Comparison::GreaterEqual: return reference >= depth;
    default: return true;
    }
}

inline void addTo(Colour& sum, const Colour& colour, float weight) {
    for (size_t at = 0; at < 4; ++at) sum[at] += colour[at] * weight;
}

/// One thread's place in a texture, at any level.
struct Lookup {
    /// From 0 to 1 across the layer or the face.
    Vector at{};
    Position offset{};
    /// For a cube, with the face.
    uint32_t layer = 0;
    float reference = 0;
};

inline Lookup lookupOf(const Texture& texture, const SampleOperands& operands, size_t lane) {
    Lookup lookup{vectorAt(operands.coordinate, lane), offsetAt(operands.offset, lane)};
    const bool isCube = texture.shape == TextureShape::Cube;
    if (texture.isArray) {
        const uint32_t faces = isCube ? 6 : 1;
        const uint32_t last = texture.layers / faces - 1;
        const float layer = valueAt(operands.coordinate[isCube ? 3 : texture.axes()], lane);
        lookup.layer = faces * static_cast<uint32_t>(std::lrint(clamped(layer, 0, static_cast<float>(last))));
    }
    if (isCube) {
        const uint32_t face = cube::faceOf(lookup.at);
        const Vector seen = cube::seenFrom(face, lookup.at);
        for (size_t axis = 0; axis < 2; ++axis) lookup.at[axis] = clamped(0.5F * seen[axis] / seen[2] + 0.5F, 0, 1);
        lookup.layer += face;
        lookup.offset = {};
    }
    lookup.reference = valueAt(operands.reference, lane);
    if (texture.format->kind == ChannelKind::UNorm) lookup.reference = clamped(lookup.reference, 0, 1);
    return lookup;
}

/// The square of how many texels of the first level a step of one pixel crosses.
float squaredScale(const Texture& texture, const SampleOperands& operands, Vector gradient, size_t lane) {
    if (texture.shape == TextureShape::Cube) {
        const Vector direction = vectorAt(operands.coordinate, lane);
        const uint32_t face = cube::faceOf(direction);
        const Vector seen = cube::seenFrom(face, direction);
        const Vector change = cube::seenFrom(face, gradient);
        for (size_t axis = 0; axis < 2; ++axis)
            gradient[axis] = 0.5F * (change[axis] - seen[axis] / seen[2] * change[2]) / seen[2];
    }
    float sum = 0;
    for (size_t axis = 0; axis < texture.axes(); ++axis) {
        const float texels = gradient[axis] * static_cast<float>(texture.extent[axis]);
        sum += texels * texels;
    }
    return sum;
}

/// The specification's λ′.
inline float wantedLevel(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t lane) {
    float level = valueAt(operands.level, lane);
    if (operands.level == nullptr && operands.gradientX[0] != nullptr) {
        level = 0.5F * std::log2(std::max(squaredScale(texture, operands, vectorAt(operands.gradientX, lane), lane),
                                          squaredScale(texture, operands, vectorAt(operands.gradientY, lane), lane)));
    }
    return level + sampler.bias + valueAt(operands.bias, lane);
}

inline float allowedLevel(float wanted, const Sampler& sampler, const SampleOperands& operands, size_t lane) {
    const float least =
        operands.minLevel != nullptr ? std::max(sampler.minLevel, operands.minLevel[lane]) : sampler.minLevel;
    return clamped(wanted, least, sampler.maxLevel);
}

inline float levelToRead(float allowed, const Texture& texture, Filter mip) {
    const float level = clamped(allowed, 0, static_cast<float>(texture.levels - 1));
    return mip == Filter::Linear ? level : static_cast<float>(-floorOf(0.5F - level));
}

struct AnyFormat {};

/// Filters within one level. The commonest formats have a `Coder` of their own, which is inlined.
template <typename Coder, size_t axes>
class Reader {
public:
    Reader(const Texture& texture, const Sampler& sampler, bool compares)
        : texture_(texture), sampler_(sampler), compares_(compares), isCube_(texture.shape == TextureShape::Cube) {
        const Texel blank = channels::blank(texture.format->kind);
        Texel border = blank;
        for (size_t at = 0; at < texture.format->channels; ++at)
            border[at] = sampler.border == Border::White || (at == 3 && sampler.border == Border::Black) ? blank[3] : 0;
        border_ = std::bit_cast<Colour>(border);
    }

    Colour read(const Lookup& lookup, uint32_t level, Filter filter) {
        enter(lookup, level);
        if (filter == Filter::Nearest) {
            Position position{};
            for (size_t axis = 0; axis < axes; ++axis) {
                position[axis] = wrap(floorOf(scaled(lookup, axis, 0)) + lookup.offset[axis], size_[axis],
                                      isCube_ ? Addressing::Clamp : sampler_.addressing[axis]);
            }
            return texel(lookup.layer, position);
        }
        const Footprint footprint = footprintOf(lookup);
        Colour sum{};
#pragma GCC unroll 8
        for (uint32_t corner = 0; corner < 1U << axes; ++corner) {
            float weight = 1;
            for (size_t axis = 0; axis < axes; ++axis) weight *= footprint.weights[axis][corner >> axis & 1];
            // A texel that has no say must not spread its infinity.
            if (weight != 0) addTo(sum, cornerOf(footprint, lookup, corner), weight);
        }
        return sum;
    }

    /// One of the four texels that a linear filter would blend in the first level.
    Colour gather(const Lookup& lookup, uint32_t corner) {
        enter(lookup, 0);
        return cornerOf(footprintOf(lookup), lookup, corner);
    }

private:
    struct Footprint {
        std::array<std::array<int32_t, 2>, axes> indices;
        std::array<std::array<float, 2>, axes> weights;
    };

    void enter(const Lookup& lookup, uint32_t level) {
        reference_ = lookup.reference;
        if (level == level_) return;
        level_ = level;
        start_ = &texture_.bytes()[texture_.offsetOf(level)];
        size_ = std::bit_cast<Position>(texture_.extentAt(level));
    }

    float scaled(const Lookup& lookup, size_t axis, float shift) const {
        return clamped(lookup.at[axis] * static_cast<float>(size_[axis]) - shift, -farthest, farthest);
    }

    Footprint footprintOf(const Lookup& lookup) const {
        Footprint footprint;
        for (size_t axis = 0; axis < axes; ++axis) {
            const float position = scaled(lookup, axis, 0.5F);
            const int32_t whole = floorOf(position);
            const float fraction = position - static_cast<float>(whole);
            footprint.weights[axis] = {1 - fraction, fraction};
            for (int32_t side = 0; side < 2; ++side) {
                const int32_t index = whole + lookup.offset[axis] + side;
                footprint.indices[axis][side] = isCube_ ? index : wrap(index, size_[axis], sampler_.addressing[axis]);
            }
        }
        return footprint;
    }

    Colour cornerOf(const Footprint& footprint, const Lookup& lookup, uint32_t corner) const {
        Position position{};
        for (size_t axis = 0; axis < axes; ++axis) position[axis] = footprint.indices[axis][corner >> axis & 1];
        return axes == 2 && isCube_ ? cubeTexel(lookup.layer, position[0], position[1]) : texel(lookup.layer, position);
    }

    Colour cubeTexel(uint32_t layer, int32_t x, int32_t y) const {
        const int32_t insideX = std::clamp(x, 0, size_[0] - 1);
        const int32_t insideY = std::clamp(y, 0, size_[0] - 1);
        if (x == insideX && y == insideY) return texel(layer, {x, y});
        if (x == insideX || y == insideY) {
            const cube::Place across = cube::acrossEdge({layer % 6, x, y}, size_[0]);
            return texel(layer - layer % 6 + across.face, {across.x, across.y});
        }
        // Only three texels meet at a corner. Their average stands for the fourth.
        if (texture_.format->isInteger()) return texel(layer, {insideX, insideY});
        Colour sum{};
        for (const Colour& part :
             {texel(layer, {insideX, insideY}), cubeTexel(layer, x, insideY), cubeTexel(layer, insideX, y)})
            addTo(sum, part, 1.0F / 3);
        return sum;
    }

    Colour texel(uint32_t layer, const Position& position) const {
        Colour colour = border_;
        if ((position[0] | position[1] | position[2]) >= 0) {
            uint64_t index = layer;
            for (size_t axis = axes; axis-- > 0;) index = index * size_[axis] + position[axis];
            const uint8_t* bytes = start_ + index * texture_.format->bytes;
            if constexpr (std::is_same_v<Coder, AnyFormat>)
                colour = std::bit_cast<Colour>(texture_.format->decode(bytes));
            else
                colour = std::bit_cast<Colour>(Coder::decode(bytes));
        }
        if (std::is_same_v<Coder, AnyFormat> && compares_)
            return {passes(sampler_.comparison, reference_, colour[0]) ? 1.0F : 0.0F, 0, 0, 1};
        return colour;
    }

    const Texture& texture_;
    const Sampler& sampler_;
    bool compares_;
    bool isCube_;
    Colour border_{};
    uint32_t level_ = UINT32_MAX;
    const uint8_t* start_ = nullptr;
    Position size_{};
    float reference_ = 0;
};

inline void put(const TexelColumns& result, size_t lane, const Colour& colour) {
    for (size_t at = 0; at < 4; ++at) {
        if (result[at] != nullptr) result[at][lane] = channels::asBits(colour[at]);
    }
}

template <typename Coder, size_t axes>
void sampleAll(const Texture& texture, Sampler sampler, const SampleOperands& operands, size_t count,
               const TexelColumns& result) {
    // Vulkan does not let integers be blended.
    if (texture.format->isInteger()) sampler.magnify = sampler.minify = sampler.mip = Filter::Nearest;
    const bool needsLevel = texture.levels > 1 || sampler.magnify != sampler.minify;
    Reader<Coder, axes> reader(texture, sampler, operands.reference != nullptr);
    for (size_t lane = 0; lane < count; ++lane) {
        const Lookup lookup = lookupOf(texture, operands, lane);
        const float allowed =
            needsLevel ? allowedLevel(wantedLevel(texture, sampler, operands, lane), sampler, operands, lane) : 0;
        const Filter filter = allowed > 0 ? sampler.minify : sampler.magnify;
        const float level = levelToRead(allowed, texture, sampler.mip);
        const auto first = static_cast<uint32_t>(level);
        Colour colour = reader.read(lookup, first, filter);
        if (const float fraction = level - static_cast<float>(first); fraction > 0) {
            for (float& channel : colour) channel *= 1 - fraction;
            addTo(colour, reader.read(lookup, first + 1, filter), fraction);
        }
        put(result, lane, colour);
    }
}

void clear(size_t count, const TexelColumns& result) {
    for (size_t lane = 0; lane < count; ++lane) put(result, lane, {});
}

}  // namespace

void sampleTexture(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                   const TexelColumns& result) {
    if (texture.isEmpty()) return clear(count, result);
    const auto isCodedBy = [&](auto* decode) {
        return operands.reference == nullptr && texture.format->decode == decode;
    };
    const auto sample = texture.axes() == 1                    ? sampleAll<AnyFormat, 1>
                        : texture.axes() == 3                  ? sampleAll<AnyFormat, 3>
                        : isCodedBy(channels::Rgba8::decode)   ? sampleAll<channels::Rgba8, 2>
                        : isCodedBy(channels::Rgba32f::decode) ? sampleAll<channels::Rgba32f, 2>
                                                               : sampleAll<AnyFormat, 2>;
    sample(texture, sampler, operands, count, result);
}

void gatherTexture(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, uint32_t channel,
                   size_t count, const TexelColumns& result) {
    if (texture.isEmpty() || texture.axes() != 2) return clear(count, result);
    constexpr std::array<uint32_t, 4> corners{2, 3, 1, 0};
    const bool compares = operands.reference != nullptr;
    const bool hasOwnOffsets = operands.offsets[0][0] != nullptr && texture.shape != TextureShape::Cube;
    Reader<AnyFormat, 2> reader(texture, sampler, compares);
    for (size_t lane = 0; lane < count; ++lane) {
        Lookup lookup = lookupOf(texture, operands, lane);
        Colour gathered{};
        for (size_t at = 0; at < 4; ++at) {
            if (hasOwnOffsets) lookup.offset = offsetAt(operands.offsets[at], lane);
            gathered[at] = reader.gather(lookup, hasOwnOffsets ? 0 : corners[at])[compares ? 0 : channel % 4];
        }
        put(result, lane, gathered);
    }
}

void queryLevel(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                const Columns<float, 2>& result) {
    const bool hasOnlyGradients =
        operands.level == nullptr && operands.bias == nullptr && texture.shape != TextureShape::Cube;
    float wanted = 0;
    for (size_t lane = 0; lane < count; ++lane) {
        // The threads of a quad share theirs.
        const auto repeats = [lane](const float* column) {
            return column == nullptr || column[lane] == column[lane - 1];
        };
        const bool isKnown = lane > 0 && hasOnlyGradients && std::ranges::all_of(operands.gradientX, repeats) &&
                             std::ranges::all_of(operands.gradientY, repeats);
        if (!isKnown && !texture.isEmpty()) wanted = wantedLevel(texture, sampler, operands, lane);
        if (result[0] != nullptr)
            result[0][lane] = levelToRead(allowedLevel(wanted, sampler, operands, lane), texture, sampler.mip);
        if (result[1] != nullptr) result[1][lane] = wanted;
    }
}

}  // namespace slanglens::interp
