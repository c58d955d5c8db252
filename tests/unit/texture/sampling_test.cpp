#include "interp/texture/sampling.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace slanglens::interp {
namespace {

using Colour = std::array<float, 4>;
using ir::TextureShape;

/// Each texel of the first level holds its own index.
Texture counting(TextureLayout layout) {
    layout.format = findTexelFormat("r32f");
    Texture texture(layout);
    for (uint32_t index = 0; index < texture.texelsAt(0); ++index) {
        const auto value = static_cast<float>(index);
        std::memcpy(&texture.bytes()[4 * index], &value, 4);
    }
    texture.generateLevels();
    return texture;
}

Colour sampled(const Texture& texture, const Sampler& sampler, Colour at, SampleOperands operands = {},
               int gather = -1) {
    operands.coordinate = {&at[0], &at[1], &at[2], &at[3]};
    Texel texel{};
    const TexelColumns result{&texel[0], &texel[1], &texel[2], &texel[3]};
    if (gather < 0)
        sampleTexture(texture, sampler, operands, 1, result);
    else
        gatherTexture(texture, sampler, operands, gather, 1, result);
    return std::bit_cast<Colour>(texel);
}

Colour stored(std::string_view name, Colour value) {
    std::array<uint8_t, 16> bytes{};
    findTexelFormat(name)->encode(std::bit_cast<Texel>(value), bytes.data());
    return std::bit_cast<Colour>(findTexelFormat(name)->decode(bytes.data()));
}

TEST(Formats, RoundAndClamp) {
    EXPECT_EQ(stored("rgba8", {0.5F, 2, -1, NAN}), (Colour{128 / 255.0F, 1, 0, 0}));
    EXPECT_EQ(stored("rg8_snorm", {-3, NAN, 5, 5}), (Colour{-1, 0, 0, 1}));
    EXPECT_EQ(stored("rgba16f", {2049, -1e6F, 0x1p-24F, 0.25F}), (Colour{2048, -INFINITY, 0x1p-24F, 0.25F}));
    EXPECT_EQ(stored("r11f_g11f_b10f", {1.5F, -2, 1e9F, 0}), (Colour{1.5F, 0, 64512, 1}));
    EXPECT_EQ(stored("rgb10_a2", {1, 0, 0.5F, 0.4F}), (Colour{1, 0, 512 / 1023.0F, 1 / 3.0F}));
    const std::array<uint8_t, 4> grey{188, 188, 188, 188};
    EXPECT_NEAR(std::bit_cast<Colour>(findTexelFormat("srgb8_alpha8")->decode(grey.data()))[0], 0.5029, 1e-4);
}

TEST(Sampling, AddressesOutsideTheTexture) {
    const Texture line = counting({.shape = TextureShape::D1, .extent = {3, 1, 1}});
    const auto at = [&](Addressing addressing, float index) {
        Sampler sampler{Filter::Nearest, Filter::Nearest, Filter::Nearest, {addressing}};
        sampler.border = Border::White;
        return sampled(line, sampler, {(index + 0.5F) / 3})[0];
    };
    EXPECT_EQ(at(Addressing::Repeat, -1), 2);
    EXPECT_EQ(at(Addressing::Mirror, -1), 0);
    EXPECT_EQ(at(Addressing::Mirror, 5), 0);
    EXPECT_EQ(at(Addressing::Mirror, 8), 2);
    EXPECT_EQ(at(Addressing::Clamp, 9), 2);
    EXPECT_EQ(at(Addressing::MirrorOnce, -2), 1);
    EXPECT_EQ(at(Addressing::Border, 3), 1);
}

TEST(Sampling, BlendsTexelsAndLevels) {
    const Texture plane = counting({.extent = {4, 4, 1}, .levels = 3});
    EXPECT_EQ(sampled(plane, {}, {0.25F, 0.375F}), (Colour{4.5F, 0, 0, 1}));
    EXPECT_EQ(sampled(plane, {}, {0.25F, 0.25F}, {}, 0), (Colour{4, 5, 1, 0}));
    const float level = 1.5F;
    EXPECT_EQ(sampled(plane, {}, {0.25F, 0.25F}, {.level = &level})[0], (2.5F + 7.5F) / 2);
    const float half = 0.5F;
    const float none = 0;
    EXPECT_EQ(sampled(plane, {}, {0.75F, 0.25F}, {.gradientX = {&none, &half}, .gradientY = {&none, &none}})[0], 4.5F);
    const float reference = 4.5F;
    EXPECT_EQ(sampled(plane, {}, {0.25F, 0.25F}, {.reference = &reference})[0], 0.25F);
}

TEST(Sampling, CubesHaveNoSeams) {
    const Texture cube = counting({.shape = TextureShape::Cube, .extent = {4, 4, 1}, .layers = 6});
    EXPECT_EQ(sampled(cube, {}, {1, 0.75F, 0.75F})[0], 0);
    EXPECT_EQ(sampled(cube, {}, {-0.75F, -1, -0.75F})[0], 3 * 16 + 12);
    for (size_t along = 0; along < 3; ++along) {
        for (int edge = 0; edge < 4; ++edge) {
            for (const float place : {-1.0F, -0.9F, 0.3F, 0.97F}) {
                Colour first{};
                first[along] = place;
                first[(along + 1) % 3] = edge % 2 == 0 ? 1 : -1;
                first[(along + 2) % 3] = edge / 2 == 0 ? 1 : -1;
                Colour second = first;
                first[(along + 1) % 3] *= 1.0001F;
                second[(along + 2) % 3] *= 1.0001F;
                EXPECT_NEAR(sampled(cube, {}, first)[0], sampled(cube, {}, second)[0], 0.05);
            }
        }
    }
}

TEST(Sampling, AnyBitsStayInsideTheTexture) {
    std::mt19937 random(1);
    const auto any = [&] { return random() % 8 == 0 ? NAN : std::bit_cast<float>(static_cast<uint32_t>(random())); };
    for (const TextureShape shape : {TextureShape::D1, TextureShape::D2, TextureShape::D3, TextureShape::Cube}) {
        const uint32_t height = shape == TextureShape::D1 ? 1 : 3;
        const bool isVolume = shape == TextureShape::D3;
        const Texture texture =
            counting({shape, !isVolume, nullptr, {3, height, isVolume ? 3U : 1U}, isVolume ? 1U : 12U, 2});
        for (int trial = 0; trial < 2000; ++trial) {
            const float level = any();
            const auto offset = static_cast<int32_t>(random());
            const auto addressing = static_cast<Addressing>(trial % 5);
            const Sampler sampler{.addressing = {addressing, addressing, addressing}};
            const float value =
                sampled(texture, sampler, {any(), any(), any(), any()}, {.level = &level, .offset = {&offset}})[0];
            EXPECT_TRUE(value >= 0 && value < static_cast<float>(texture.texelsAt(0))) << value;
        }
    }
}

TEST(Texels, OutsideReadAsZerosAndAreNotWritten) {
    Texture texture = counting({.isArray = true, .extent = {2, 2, 1}, .layers = 2});
    const std::array<int32_t, 3> x{1, -1, 0};
    const std::array<int32_t, 3> y{1, 1, 0};
    const std::array<int32_t, 3> layer{1, 0, 2};
    std::array<uint64_t, 3> places{};
    locateTexels(texture, {.coordinate = {x.data(), y.data(), layer.data()}}, 3, places.data());
    EXPECT_EQ(places, (std::array<uint64_t, 3>{28, noTexel, noTexel}));
    std::array<uint32_t, 3> red{5, 6, 7};
    storeTexels(texture, places.data(), 3, {red.data()});
    loadTexels(texture, places.data(), 3, {red.data()});
    EXPECT_EQ(red, (std::array<uint32_t, 3>{5, 0, 0}));
    EXPECT_EQ(textureSize(texture, 0), (std::array<uint32_t, 4>{2, 2, 2, 0}));
    EXPECT_EQ(sampled(Texture(), {}, {0.5F, 0.5F}), Colour{});
}

}  // namespace
}  // namespace slanglens::interp
