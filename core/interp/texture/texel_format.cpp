#include "interp/texture/texel_format.h"

#include "interp/texture/channels.h"

namespace slanglens::interp {
namespace {

using namespace channels;
using enum ChannelKind;

uint32_t wordAt(const uint8_t* texel) {
    uint32_t word = 0;
    std::memcpy(&word, texel, sizeof word);
    return word;
}

/// Colours are stored on the sRGB curve, and alpha as it is.
struct Srgba8 {
    static Texel decode(const uint8_t* texel) {
        static const std::array<uint32_t, 256> linear = [] {
            std::array<uint32_t, 256> table{};
            for (size_t stored = 0; stored < table.size(); ++stored) {
                const double value = static_cast<double>(stored) / 255;
                table[stored] = asBits(
                    static_cast<float>(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4)));
            }
            return table;
        }();
        return {linear[texel[0]], linear[texel[1]], linear[texel[2]], Rgba8::decode(texel)[3]};
    }

    static void encode(const Texel& value, uint8_t* texel) {
        Texel curved = value;
        for (size_t at = 0; at < 3; ++at) {
            const float linear = clamped(asFloat(value[at]), 0, 1);
            curved[at] = asBits(linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F);
        }
        Rgba8::encode(curved, texel);
    }
};

template <ChannelKind kind>
struct Rgb10A2 {
    static constexpr std::array<uint32_t, 4> masks{1023, 1023, 1023, 3};

    static Texel decode(const uint8_t* texel) {
        Texel value{};
        for (size_t at = 0; at < 4; ++at) {
            const uint32_t stored = wordAt(texel) >> (10 * at) & masks[at];
            value[at] = kind == UInt ? stored : asBits(static_cast<float>(stored) / static_cast<float>(masks[at]));
        }
        return value;
    }

    static void encode(const Texel& value, uint8_t* texel) {
        uint32_t word = 0;
        for (size_t at = 0; at < 4; ++at) {
            word |= (kind == UInt ? std::min(value[at], masks[at]) : normalized(value[at], 0, masks[at])) << (10 * at);
        }
        std::memcpy(texel, &word, sizeof word);
    }
};

/// Each channel is a half without its sign and its last four or five bits.
struct Rg11B10 {
    static constexpr std::array<uint32_t, 3> dropped{4, 4, 5};

    static Texel decode(const uint8_t* texel) {
        Texel value = blank(Float);
        for (size_t at = 0; at < 3; ++at) value[at] = widenHalf((wordAt(texel) >> (11 * at) << dropped[at]) & 0x7FFF);
        return value;
    }

    static void encode(const Texel& value, uint8_t* texel) {
        constexpr float largestHalf = 65504;
        uint32_t word = 0;
        for (size_t at = 0; at < 3; ++at) {
            const float wanted = asFloat(value[at]);
            const float held = std::isfinite(wanted) || wanted < 0 ? clamped(wanted, 0, largestHalf) : wanted;
            word |= narrowToHalf(asBits(held)) >> dropped[at] << (11 * at);
        }
        std::memcpy(texel, &word, sizeof word);
    }
};

template <typename Coder>
constexpr TexelFormat coded(std::string_view name, ChannelKind kind, uint8_t count, uint8_t bytes, uint32_t vulkan) {
    return {name, kind, count, bytes, vulkan, Coder::decode, Coder::encode};
}

template <ChannelKind kind, typename Stored, uint8_t count>
constexpr TexelFormat plain(std::string_view name, uint32_t vulkan) {
    return coded<Plain<kind, Stored, count>>(name, kind, count, sizeof(Stored) * count, vulkan);
}

constexpr std::array formats{
    plain<UNorm, uint8_t, 1>("r8", 9),
    plain<UNorm, uint8_t, 2>("rg8", 16),
    plain<UNorm, uint8_t, 4>("rgba8", 37),
    plain<UNorm, uint16_t, 1>("r16", 70),
    plain<UNorm, uint16_t, 2>("rg16", 77),
    plain<UNorm, uint16_t, 4>("rgba16", 91),
    plain<SNorm, int8_t, 1>("r8_snorm", 10),
    plain<SNorm, int8_t, 2>("rg8_snorm", 17),
    plain<SNorm, int8_t, 4>("rgba8_snorm", 38),
    plain<SNorm, int16_t, 1>("r16_snorm", 71),
    plain<SNorm, int16_t, 2>("rg16_snorm", 78),
    plain<SNorm, int16_t, 4>("rgba16_snorm", 92),
    plain<Float, uint16_t, 1>("r16f", 76),
    plain<Float, uint16_t, 2>("rg16f", 83),
    plain<Float, uint16_t, 4>("rgba16f", 97),
    plain<Float, uint32_t, 1>("r32f", 100),
    plain<Float, uint32_t, 2>("rg32f", 103),
    plain<Float, uint32_t, 4>("rgba32f", 109),
    plain<UInt, uint8_t, 1>("r8ui", 13),
    plain<UInt, uint8_t, 2>("rg8ui", 20),
    plain<UInt, uint8_t, 4>("rgba8ui", 41),
    plain<UInt, uint16_t, 1>("r16ui", 74),
    plain<UInt, uint16_t, 2>("rg16ui", 81),
    plain<UInt, uint16_t, 4>("rgba16ui", 95),
    plain<UInt, uint32_t, 1>("r32ui", 98),
    plain<UInt, uint32_t, 2>("rg32ui", 101),
    plain<UInt, uint32_t, 4>("rgba32ui", 107),
    plain<SInt, int8_t, 1>("r8i", 14),
    plain<SInt, int8_t, 2>("rg8i", 21),
    plain<SInt, int8_t, 4>("rgba8i", 42),
    plain<SInt, int16_t, 1>("r16i", 75),
    plain<SInt, int16_t, 2>("rg16i", 82),
    plain<SInt, int16_t, 4>("rgba16i", 96),
    plain<SInt, int32_t, 1>("r32i", 99),
    plain<SInt, int32_t, 2>("rg32i", 102),
    plain<SInt, int32_t, 4>("rgba32i", 108),
    coded<Plain<UInt, uint32_t, 2>>("r64ui", UInt, 1, 8, 110),
    coded<Plain<UInt, uint32_t, 2>>("r64i", SInt, 1, 8, 111),
    coded<Srgba8>("srgb8_alpha8", Srgb, 4, 4, 43),
    coded<Rgb10A2<UNorm>>("rgb10_a2", UNorm, 4, 4, 64),
    coded<Rgb10A2<UInt>>("rgb10_a2ui", UInt, 4, 4, 68),
    coded<Rg11B10>("r11f_g11f_b10f", Float, 3, 4, 122),
};

}  // namespace

std::span<const TexelFormat> allTexelFormats() { return formats; }

const TexelFormat* findTexelFormat(std::string_view name) {
    const auto found = std::ranges::find(formats, name, &TexelFormat::name);
    return found != formats.end() ? &*found : nullptr;
}

}  // namespace slanglens::interp
