#include "interp/run/wide/filtering.h"

#include <gtest/gtest.h>

#include <random>

#include "interp/run/kernels.h"

namespace slanglens::interp {
namespace {

using Column = std::array<float, longestRun>;
using Texels = std::array<std::array<uint32_t, longestRun>, 4>;

TexelColumns columnsOf(Texels& texels) {
    return {texels[0].data(), texels[1].data(), texels[2].data(), texels[3].data()};
}

Texture drawTexture(std::string_view format, std::mt19937& random) {
    const auto side = [&] { return static_cast<uint32_t>(1 + random() % 40); };
    Texture texture({.format = findTexelFormat(format), .extent = {side(), side(), 1}, .levels = side() % 7});
    for (size_t at = 0; at < texture.bytes().size(); at += texture.format->bytes) {
        Texel texel{};
        for (uint32_t& channel : texel)
            channel = std::bit_cast<uint32_t>(std::uniform_real_distribution(0.0F, 1.0F)(random));
        texture.format->encode(texel, &texture.bytes()[at]);
    }
    return texture;
}

TEST(Filtering, GivesWhatSamplingOneByOneDoes) {
    std::mt19937 random(1);
    for (uint32_t round = 0; round < 900; ++round) {
        mostVectorBits = 128U << round % 3;
        const Texture texture =
            drawTexture(std::array{"rgba8", "rgba32f", "rg16f", "srgb8_alpha8"}.at(round % 4), random);
        const auto addressing = [&] { return random() % 2 == 0 ? Addressing::Repeat : Addressing::Clamp; };
        const Sampler sampler{.mip = round % 5 == 0 ? Filter::Nearest : Filter::Linear,
                              .addressing = {addressing(), addressing()}};
        std::array<Column, 6> given{};
        for (size_t index = 0; index < given.size(); ++index) {
            const float reach = index >= 2 ? 0.3F : round % 7 == 0 ? 50'000 : 2;
            for (size_t lane = 0; lane < longestRun; ++lane) {
                const float number = std::uniform_real_distribution(-reach, reach)(random);
                // Quads share their gradients, and some coordinates lie on the edges of texels.
                given[index][lane] = index >= 2 && lane % 4 != 0 ? given[index][lane - 1]
                                     : lane % 3 == 0             ? std::round(number * 8) / 8
                                                                 : number;
            }
        }
        const SampleOperands operands{.coordinate = {given[0].data(), given[1].data()},
                                      .gradientX = {given[2].data(), given[3].data()},
                                      .gradientY = {given[4].data(), given[5].data()}};
        const size_t count = 1 + random() % longestRun;
        Texels wanted{};
        Texels found{};
        sampleTexture(texture, sampler, operands, count, columnsOf(wanted));
        ASSERT_TRUE(filterPlane(texture, sampler, operands, count, columnsOf(found)));
        ASSERT_EQ(found, wanted) << "in round " << round;
    }
}

}  // namespace
}  // namespace slanglens::interp
