// The usual way to sample a texture, on whole vectors. It gives the same bits as `sampleTexture`, and a test holds it
// to that.
#include "interp/run/wide/filtering.h"

#include <algorithm>

#include "interp/run/kernels.h"
#include "interp/run/wide/targets.h"
#include "interp/texture/channels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "interp/run/wide/filtering.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "interp/run/wide/masks.h"

HWY_BEFORE_NAMESPACE();
namespace slanglens::interp::HWY_NAMESPACE {
namespace {

constexpr Tag<float> floats;
constexpr Tag<int32_t> integers;
using Floats = hn::Vec<Tag<float>>;
using Integers = hn::Vec<Tag<int32_t>>;
using Block = std::array<float, laneBlock>;

struct Colours {
    alignas(64) std::array<Block, 4> channels{};

    /// A texel that has no say must not spread its infinity.
    HWY_INLINE void add(size_t channel, Floats value, Floats weight) {
        const Floats sum = hn::Load(floats, channels[channel].data());
        hn::Store(hn::IfThenElse(hn::Eq(weight, hn::Zero(floats)), sum, hn::Add(sum, hn::Mul(value, weight))), floats,
                  channels[channel].data());
    }
};

/// Of the texel on one side of a position.
HWY_INLINE Integers indexAt(Floats whole, Floats size, Addressing addressing) {
    const Floats last = hn::Sub(size, hn::Set(floats, 1));
    if (addressing == Addressing::Repeat) whole = hn::Sub(whole, hn::Mul(hn::Floor(hn::Div(whole, size)), size));
    return hn::ConvertTo(integers, hn::Min(hn::Max(whole, hn::Zero(floats)), last));
}

HWY_INLINE void addTexels(const Texture& texture, Integers offsets, Floats weight, Colours& sum) {
    const uint8_t* bytes = texture.bytes().data();
    if (texture.format->decode == channels::Rgba8::decode) {
        Integers packed = hn::GatherOffset(integers, reinterpret_cast<const int32_t*>(bytes), offsets);
        for (size_t channel = 0; channel < 4; ++channel, packed = hn::ShiftRight<8>(packed))
            sum.add(channel,
                    hn::Div(hn::ConvertTo(floats, hn::And(packed, hn::Set(integers, 255))), hn::Set(floats, 255)),
                    weight);
        return;
    }
    alignas(64) std::array<int32_t, laneBlock> places{};
    hn::Store(offsets, integers, places.data());
    Colours texels;
    for (size_t lane = 0; lane < hn::Lanes(floats); ++lane) {
        const Texel texel = texture.format->decode(bytes + places[lane]);
        for (size_t channel = 0; channel < 4; ++channel)
            texels.channels[channel][lane] = channels::asFloat(texel[channel]);
    }
    for (size_t channel = 0; channel < 4; ++channel)
        sum.add(channel, hn::Load(floats, texels.channels[channel].data()), weight);
}

class Plane {
public:
    Plane(const Texture& texture, const Sampler& sampler) : texture_(texture), sampler_(sampler) {
        for (uint32_t level = 0; level < texture.levels; ++level)
            starts_[level] = static_cast<int32_t>(texture.offsetOf(level));
    }

    Colours read(Floats x, Floats y, Integers level) const {
        const Floats one = hn::Set(floats, 1);
        const Floats width = sizeAt(0, level);
        const Floats height = sizeAt(1, level);
        x = hn::Sub(hn::Mul(x, width), hn::Set(floats, 0.5F));
        y = hn::Sub(hn::Mul(y, height), hn::Set(floats, 0.5F));
        const Integers start = hn::GatherIndex(integers, starts_.data(), level);
        Colours sum;
        for (const float down : {0.0F, 1.0F}) {
            const Integers row = indexAt(hn::Add(hn::Floor(y), hn::Set(floats, down)), height, sampler_.addressing[1]);
            const Floats below = hn::Sub(y, hn::Floor(y));
            for (const float across : {0.0F, 1.0F}) {
                const Integers column =
                    indexAt(hn::Add(hn::Floor(x), hn::Set(floats, across)), width, sampler_.addressing[0]);
                const Floats beside = hn::Sub(x, hn::Floor(x));
                const Integers texel = hn::Add(hn::Mul(row, hn::ConvertTo(integers, width)), column);
                addTexels(texture_, hn::Add(start, hn::Mul(texel, hn::Set(integers, texture_.format->bytes))),
                          hn::Mul(across != 0 ? beside : hn::Sub(one, beside), down != 0 ? below : hn::Sub(one, below)),
                          sum);
            }
        }
        return sum;
    }

    Colours blend(Floats x, Floats y, Floats level) const {
        const Floats fraction = hn::Sub(level, hn::Floor(level));
        Colours colours = read(x, y, hn::ConvertTo(integers, level));
        if (hn::AllTrue(floats, hn::Eq(fraction, hn::Zero(floats)))) return colours;
        const Colours next = read(x, y, hn::ConvertTo(integers, hn::Ceil(level)));
        for (size_t channel = 0; channel < 4; ++channel) {
            float* own = colours.channels[channel].data();
            hn::Store(hn::Mul(hn::Load(floats, own), hn::Sub(hn::Set(floats, 1), fraction)), floats, own);
            colours.add(channel, hn::Load(floats, next.channels[channel].data()), fraction);
        }
        return colours;
    }

private:
    HWY_INLINE Floats sizeAt(size_t axis, Integers level) const {
        const Integers size = hn::Shr(hn::Set(integers, static_cast<int32_t>(texture_.extent[axis])), level);
        return hn::ConvertTo(floats, hn::Max(size, hn::Set(integers, 1)));
    }

    const Texture& texture_;
    const Sampler& sampler_;
    std::array<int32_t, 32> starts_{};
};

}  // namespace

bool filter(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
            const TexelColumns& result) {
    const Plane plane(texture, sampler);
    // Up to here a float holds each texel's index, and its quotient by the size rounds down to the right number.
    const Floats farthest =
        hn::Set(floats, 0x1p22F / static_cast<float>(std::max(texture.extent[0], texture.extent[1])));
    std::array<float, longestRun + laneBlock> levels{};
    if (texture.levels > 1) queryLevel(texture, sampler, operands, count, {levels.data(), nullptr});
    for (size_t first = 0; first < count; first += hn::Lanes(floats)) {
        const size_t taken = std::min(count - first, hn::Lanes(floats));
        std::array<Block, 2> at{};
        for (size_t axis = 0; axis < 2; ++axis) std::copy_n(operands.coordinate[axis] + first, taken, at[axis].data());
        const Floats x = hn::LoadU(floats, at[0].data());
        const Floats y = hn::LoadU(floats, at[1].data());
        if (!hn::AllTrue(floats, hn::And(hn::Lt(hn::Abs(x), farthest), hn::Lt(hn::Abs(y), farthest)))) return false;
        const Colours colours = plane.blend(x, y, hn::LoadU(floats, levels.data() + first));
        for (size_t channel = 0; channel < 4; ++channel) {
            if (result[channel] != nullptr)
                std::memcpy(result[channel] + first, colours.channels[channel].data(), taken * sizeof(float));
        }
    }
    return true;
}

}  // namespace slanglens::interp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slanglens::interp {

bool filterPlane(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                 const TexelColumns& result) {
    const auto isUsual = [](Addressing addressing) {
        return addressing == Addressing::Repeat || addressing == Addressing::Clamp;
    };
    const bool isPlane = texture.shape == ir::TextureShape::D2 && !texture.isArray && !texture.isEmpty() &&
                         texture.bytes().size() <= INT32_MAX && !texture.format->isInteger();
    const bool isLinear = sampler.magnify == Filter::Linear && sampler.minify == Filter::Linear &&
                          isUsual(sampler.addressing[0]) && isUsual(sampler.addressing[1]);
    return isPlane && isLinear && operands.reference == nullptr && operands.offset[0] == nullptr &&
           BEST_KERNELS(filter)(texture, sampler, operands, count, result);
}

}  // namespace slanglens::interp
#endif
