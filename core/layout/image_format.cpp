// The formats of textures.
#include "layout/image_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace slanglens::layout {
namespace {

/// By SPIR-V's numbers.
constexpr auto formats = std::to_array<std::string_view>({"",          "rgba32f",      "rgba16f",
                                                          "r32f",      "rgba8",        "rgba8_snorm",
                                                          "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                                          "r16f",      "rgba16",       "rgb10_a2",
                                                          "rg16",      "rg8",          "r16",
                                                          "r8",        "rgba16_snorm", "rg16_snorm",
                                                          "rg8_snorm", "r16_snorm",    "r8_snorm",
                                                          "rgba32i",   "rgba16i",      "rgba8i",
                                                          "r32i",      "rg32i",        "rg16i",
                                                          "rg8i",      "r16i",         "r8i",
                                                          "rgba32ui",  "rgba16ui",     "rgba8ui",
                                                          "r32ui",     "rgb10_a2ui",   "rg32ui",
                                                          "rg16ui",    "rg8ui",        "r16ui",
                                                          "r8ui",      "r64ui",        "r64i"});

/// DXC's spellings have no underscores.
std::string usualSpelling(const std::string& written) {
    if (written == "r11g11b10f") return "r11f_g11f_b10f";
    for (const std::string_view format : formats) {
        std::string joined(format);
        std::erase(joined, '_');
        if (joined == written) return std::string(format);
    }
    return written;
}

}  // namespace

std::string namedImageFormat(const ir::Type* texture, const ir::Annotations* annotations) {
    const ir::Annotation* named = ir::findAnnotation(annotations, AttributeKind::ImageFormat);
    if (named != nullptr && !named->arguments.empty()) return usualSpelling(named->arguments[0].text.str());
    return std::string(formats.at(static_cast<size_t>(ir::textureInfo(texture).format)));
}

std::string exactImageFormat(const ir::Type* texel) {
    const std::string_view channels = texel->count > 2 ? "rgba" : texel->count == 2 ? "rg" : "r";
    const std::string_view kind = texel->hasFloats() ? "f" : isSignedInteger(texel->scalar) ? "i" : "ui";
    const std::string format = fmt::format("{}{}{}", channels, bitWidth(texel->scalar), kind);
    return texel->isNumeric() && std::ranges::count(formats, format) != 0 ? format : "";
}

std::string imageFormatOf(const ir::Type* texture, const ir::Annotations* annotations) {
    const std::string named = namedImageFormat(texture, annotations);
    const ir::Type* texel = texture->element;
    return !named.empty() || texel->scalar == ScalarKind::Float || texel->count == 3 ? named : exactImageFormat(texel);
}

}  // namespace slanglens::layout
