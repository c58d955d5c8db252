#include "server/run/display.h"

#include <algorithm>

#include "base/diagnostics/pictures.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using Pixel = Picture::Pixel;

constexpr Pixel white{1, 1, 1, 1};
constexpr Pixel magenta{1, 0, 1, 1};
constexpr Pixel cyan{0, 1, 1, 1};
constexpr Pixel dark{0.06F, 0.06F, 0.08F, 1};
constexpr Pixel orange{1, 0.62F, 0.2F, 1};
constexpr Pixel blue{0.25F, 0.6F, 1, 1};
constexpr Pixel red{1, 0.15F, 0.15F, 1};
constexpr Pixel yellow{1, 0.85F, 0.1F, 1};

Pixel mixed(Pixel from, const Pixel& to, float amount) {
    for (size_t channel = 0; channel < 3; ++channel) from[channel] = std::lerp(from[channel], to[channel], amount);
    return from;
}

/// What is not finite is striped, since a shader may mean any flat colour.
template <typename Colour>
Picture coloured(const Picture& picture, const Colour& colourOf) {
    Picture shown(picture.width, picture.height);
    for (size_t at = 0; at < shown.pixels.size(); ++at) {
        const float strongest = strongestOf(picture.pixels[at]);
        if (std::isfinite(strongest))
            shown.pixels[at] = colourOf(picture.pixels[at], strongest);
        else if ((at % picture.width + at / picture.width) % 8 >= 6)
            shown.pixels[at] = white;
        else
            shown.pixels[at] = std::isnan(strongest) ? magenta : cyan;
    }
    return shown;
}

}  // namespace

Picture shownPicture(const Picture& picture) {
    return coloured(picture, [](const Pixel& pixel, float) { return Pixel{pixel[0], pixel[1], pixel[2], 1}; });
}

std::vector<Picture> shownSlopes(const Picture& picture, const SlopeImages& slopes) {
    const auto signedColour = [&](const Pixel&, float slope) {
        const float amount = slope == 0 ? 0 : std::min(std::abs(slope) / slopes.scale, 1.0F);
        return mixed(dark, slope > 0 ? orange : blue, std::sqrt(amount));
    };
    Picture verdicts(picture.width, picture.height);
    for (size_t at = 0; at < verdicts.pixels.size(); ++at) {
        const Pixel& pixel = picture.pixels[at];
        const float grey = asByte((pixel[0] + pixel[1] + pixel[2]) / 3) / 255.0F;
        verdicts.pixels[at] = slopes.verdicts[at] == Agreement::Differs ? red
                              : slopes.verdicts[at] == Agreement::Jumps ? yellow
                                                                        : mixed(dark, white, grey / 4);
    }
    return {shownPicture(picture), coloured(slopes.derivative, signedColour),
            coloured(slopes.differences, signedColour), std::move(verdicts)};
}

Picture sideBySide(const std::vector<Picture>& pictures) {
    const uint32_t width = pictures[0].width;
    Picture all(width * static_cast<uint32_t>(pictures.size()), pictures[0].height);
    auto next = all.pixels.begin();
    for (size_t row = 0; row < all.height; ++row) {
        for (const Picture& picture : pictures) next = std::copy_n(&picture.pixels[row * width], width, next);
    }
    return all;
}

void reportNotFinite(const Picture& picture, SourceRange range, Diagnostics& diagnostics) {
    const auto isBad = [](const Pixel& pixel) { return !std::isfinite(strongestOf(pixel)); };
    const auto first = std::ranges::find_if(picture.pixels, isBad);
    if (first == picture.pixels.end()) return;
    const auto at = first - picture.pixels.begin();
    diagnostics.report(range, diag::pixelsNotFinite,
                       counted(std::count_if(first, picture.pixels.end(), isBad), "pixel"), at % picture.width,
                       at / picture.width);
}

}  // namespace slanglens::server
