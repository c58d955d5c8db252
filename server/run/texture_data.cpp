#include "server/run/texture_data.h"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <cstring>

#include "layout/image_format.h"
#include "server/data/images.h"
#include "server/data/number_text.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using interp::ChannelKind;
using interp::TexelFormat;
using ir::TextureShape;

constexpr uint64_t faces = 6;

template <size_t count>
std::optional<uint8_t> indexIn(const std::array<std::string_view, count>& words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    return found != words.end() && !word.empty() ? std::optional<uint8_t>(found - words.begin()) : std::nullopt;
}

// In the order of their enums.
constexpr std::array<std::string_view, 2> filters{"nearest", "linear"};
constexpr std::array<std::string_view, 5> addressings{"repeat", "mirror", "clamp", "border", "mirror-once"};
constexpr std::array<std::string_view, 5> borders{"transparent", "", "black", "", "white"};
constexpr std::array<std::string_view, 8> comparisons{"never",   "less",      "equal",         "less-equal",
                                                      "greater", "not-equal", "greater-equal", "always"};

uint32_t channelsOf(const interp::Input& input) { return std::max(input.element->count, 1U); }

/// The one that the source names comes first. A file's bytes stay bytes where the shader only reads floats.
const TexelFormat& formatFor(const interp::Input& input, const TextureSettings& settings, ScalarKind numbers) {
    if (!input.element->isNumeric()) throw DataError("its texels are not numbers");
    const TexelFormat* format = interp::findTexelFormat(layout::namedImageFormat(input.type, input.annotations));
    if (settings.format != nullptr && format != nullptr && format != settings.format)
        throw DataError(fmt::format("the source gives it the format '{}'", format->name));
    if (format == nullptr) format = settings.format;
    const bool hasFloats = input.element->hasFloats();
    if (format != nullptr && format->isInteger() == hasFloats)
        throw DataError(fmt::format("the format '{}' does not hold '{}'", format->name, ir::toString(input.element)));
    if (format != nullptr) return *format;
    std::string name = layout::exactImageFormat(input.element);
    if (hasFloats && !input.isWritable && (numbers == ScalarKind::UInt8 || numbers == ScalarKind::UInt16))
        name = fmt::format("{}{}", name.substr(0, name.find_first_not_of("rgba")), bitWidth(numbers));
    format = interp::findTexelFormat(name);
    if (format == nullptr) throw DataError(fmt::format("no format holds '{}'", ir::toString(input.element)));
    return *format;
}

interp::TextureLayout layoutFor(const interp::Input& input, const TextureSettings& settings,
                                const TexelFormat& format) {
    const ir::TextureInfo info = ir::textureInfo(input.type);
    interp::TextureLayout layout{info.shape, info.isArray, &format};
    const bool isCube = info.shape == TextureShape::Cube;
    Shape size = settings.size;
    if (size.size() > layout.axes() + (info.isArray ? 1 : 0))
        throw DataError(fmt::format("it has only {}", counted(layout.axes() + (info.isArray ? 1 : 0), "size")));
    size.resize(layout.axes() + 1, 1);
    const uint64_t most = info.shape == TextureShape::Buffer ? UINT32_MAX : mostImageSide;
    if (std::ranges::min(size) < 1 || std::ranges::max(size) > most)
        throw DataError(fmt::format("each of a texture's sizes must be from 1 to {}", most));
    if (isCube && size[0] != size[1]) throw DataError("the faces of a cube must be square");
    std::copy_n(size.begin(), layout.axes(), layout.extent.begin());
    layout.layers = static_cast<uint32_t>(size.back() * (isCube ? faces : 1));
    const bool hasLevels = !input.isWritable && !info.isMultisampled && info.shape != TextureShape::Buffer;
    layout.levels = hasLevels ? std::min(settings.levels.value_or(UINT32_MAX), layout.mostLevels()) : 1;
    if (layout.byteCount() > mostDataBytes) throw DataError("it would take 4 GiB or more");
    return layout;
}

/// As NumPy has them, without channels.
Shape sizesOf(const interp::TextureLayout& layout) {
    const bool isCube = layout.shape == TextureShape::Cube;
    Shape shape;
    if (layout.isArray) shape.push_back(layout.layers / (isCube ? faces : 1));
    if (isCube) shape.push_back(faces);
    for (uint32_t axis = layout.axes(); axis-- > 0;) shape.push_back(layout.extent[axis]);
    return shape;
}

/// Gives the array a size for channels, and returns the texture's size.
Shape sizeIn(NumberArray& array, const ir::TextureInfo& info) {
    const bool isCube = info.shape == TextureShape::Cube;
    const size_t rank = sizesOf({info.shape, info.isArray}).size();
    Shape& shape = array.shape;
    if (array.isImage) {
        const uint64_t height = shape[0];
        const uint64_t width = shape[1];
        if (isCube && (height % (faces * width) != 0 || (!info.isArray && height != faces * width)))
            throw DataError("an image for a cube has its six square faces below each other: +x, -x, +y, -y, +z, -z");
        if (isCube) return info.isArray ? Shape{width, width, height / width / faces} : Shape{width, width};
        if (info.shape == TextureShape::Buffer) return {width * height};
        if (rank == 1 && height != 1) throw DataError("an image for a 1D texture must have one row");
        return rank == 1 ? Shape{width} : Shape{width, height};
    }
    const std::string had = shapeText(shape);
    if (shape.size() == rank) shape.push_back(1);
    if (shape.size() != rank + 1 || shape.back() < 1 || shape.back() > 4 || (isCube && shape[rank - 3] != faces)) {
        throw DataError(fmt::format("its shape is {}, and the texture needs {}{}, then perhaps one to four channels",
                                    had, counted(rank, "size"), isCube ? " with six faces before the rows" : ""));
    }
    Shape size(shape.rbegin() + 1, shape.rend());
    if (isCube) size.erase(size.begin() + 2);
    return size;
}

/// Whether the numbers are the format's own bytes.
bool isHeldAs(const TexelFormat& format, ScalarKind numbers) {
    const ChannelKind kind = format.kind;
    const bool isUnsigned = kind == ChannelKind::UNorm || kind == ChannelKind::Srgb || kind == ChannelKind::UInt;
    const bool isPacked = format.name.find("10") != std::string_view::npos;
    return !isPacked && format.bytes == format.channels * bytesOf(numbers) &&
           (isFloat(numbers)           ? kind == ChannelKind::Float
            : isSignedInteger(numbers) ? kind == ChannelKind::SInt
                                       : isUnsigned);
}

ScalarKind kindOfTexels(const TexelFormat& format) {
    const bool isWide = format.bytes == 8 * format.channels;
    if (format.kind == ChannelKind::SInt) return isWide ? ScalarKind::Int64 : ScalarKind::Int32;
    if (format.kind == ChannelKind::UInt) return isWide ? ScalarKind::UInt64 : ScalarKind::UInt32;
    return ScalarKind::Float;
}

Bytes texelsOf(NumberArray array, const TexelFormat& format) {
    Bytes numbers = array.take(array.count());
    if (isHeldAs(format, array.kind)) return numbers;
    const ScalarKind kind = kindOfTexels(format);
    Bytes texels = zeroBytes(array.count() / format.channels * format.bytes);
    const uint8_t* next = numbers.data();
    for (size_t at = 0; at < texels.size(); at += format.bytes) {
        std::array<uint8_t, sizeof(interp::Texel)> texel{};
        for (size_t channel = 0; channel < format.channels; ++channel, next += bytesOf(array.kind)) {
            Scalar value = loadScalar(array.kind, next);
            if (isFloat(kind)) value = Scalar::ofReal(kind, value.real() / array.unit());
            storeScalar(convertExactly(value, kind), &texel[channel * bytesOf(kind)]);
        }
        format.encode(std::bit_cast<interp::Texel>(texel), &texels[at]);
    }
    return texels;
}

SharedTexture withLevels(const interp::TextureLayout& layout, Bytes first) {
    auto texture = std::make_shared<interp::Texture>(layout, std::move(first));
    texture->generateLevels();
    return texture;
}

}  // namespace

void TextureSettings::read(std::string_view text) {
    for (std::string_view word : split(text, ',')) {
        word = trimmed(word);
        const Shape counts = parseShape(word.substr(word.starts_with("levels:") ? word.find(':') + 1 : 0));
        if (const auto filter = indexIn(filters, word))
            sampler.magnify = sampler.minify = sampler.mip = interp::Filter{*filter};
        else if (const auto addressing = indexIn(addressings, word))
            sampler.addressing.fill(interp::Addressing{*addressing});
        else if (const auto border = indexIn(borders, word))
            sampler.border = interp::Border{*border};
        else if (const auto comparison = indexIn(comparisons, word))
            sampler.comparison = interp::Comparison{*comparison};
        else if (const TexelFormat* named = interp::findTexelFormat(word))
            format = named;
        else if (word.starts_with("levels:") && counts.size() == 1 && counts[0] > 0)
            levels = static_cast<uint32_t>(std::min<uint64_t>(counts[0], UINT32_MAX));
        else if (!word.starts_with("levels:") && !counts.empty())
            size = counts;
        else
            throw DataError(
                fmt::format("'{}' is not a size, a format such as rgba16f, levels:N, or a word for a sampler "
                            "such as nearest, clamp, mirror, border or less",
                            word));
    }
}

SharedTexture blankTexture(const interp::Input& input, const TextureSettings& settings) {
    return std::make_shared<interp::Texture>(layoutFor(input, settings, formatFor(input, settings, ScalarKind::Float)));
}

SharedTexture patternTexture(const interp::Input& input) {
    const ir::TextureInfo info = ir::textureInfo(input.type);
    const uint32_t side = info.shape == TextureShape::D2 ? 256 : 32;
    Shape shape = sizesOf({.shape = info.shape,
                           .isArray = info.isArray,
                           .extent = {side, side, side},
                           .layers = info.shape == TextureShape::Cube ? 6U : 1U});
    Bytes bytes;
    for (uint64_t at = 0; at < productOf(shape); ++at) {
        const uint64_t x = at % side * 256 / side;
        const uint64_t y = at / side % side * 256 / side;
        const uint64_t shade = (x / 32 + y / 32) % 2 + 1;
        for (const uint64_t level : {64 + x * 3 / 4, 64 + y * 3 / 4, 255 - x / 2}) bytes.push_back(level / shade);
    }
    shape.push_back(3);
    const uint32_t channels = formatFor(input, {}, ScalarKind::UInt8).channels;
    return textureFrom(input, withChannels({ScalarKind::UInt8, shape, std::move(bytes)}, channels), {});
}

SharedTexture textureFrom(const interp::Input& input, NumberArray array, const TextureSettings& settings) {
    const TexelFormat& format = formatFor(input, settings, array.kind);
    TextureSettings sized = settings;
    sized.size = sizeIn(array, ir::textureInfo(input.type));
    if (!settings.size.empty() && productOf(settings.size) != productOf(sized.size))
        throw DataError(
            fmt::format("it has {}, which is not the size that was set", counted(productOf(sized.size), "texel")));
    if (!settings.size.empty()) sized.size = settings.size;
    if (!array.isImage && array.shape.back() > format.channels) {
        throw DataError(
            fmt::format("it has {}, and the texture has {}", counted(array.shape.back(), "channel"), format.channels));
    }
    const interp::TextureLayout layout = layoutFor(input, sized, format);
    return withLevels(layout, texelsOf(withChannels(std::move(array), format.channels), format));
}

SharedTexture textureFromBytes(const interp::Input& input, Bytes bytes, TextureSettings settings) {
    const TexelFormat& format = formatFor(input, settings, ScalarKind::Float);
    if (settings.size.empty() && ir::textureInfo(input.type).shape != TextureShape::Buffer)
        throw DataError(fmt::format("raw bytes need a size, as in --set {}=64x64,{}", input.name, format.name));
    if (settings.size.empty()) settings.size = {bytes.size() / format.bytes};
    const interp::TextureLayout layout = layoutFor(input, settings, format);
    if (bytes.size() == layout.byteCount()) return std::make_shared<interp::Texture>(layout, std::move(bytes));
    if (bytes.size() == layout.texelsAt(0) * format.bytes) return withLevels(layout, std::move(bytes));
    throw DataError(fmt::format("it has {}, and {} of '{}' take {}", counted(bytes.size(), "byte"),
                                counted(layout.texelsAt(0), "texel"), format.name, layout.texelsAt(0) * format.bytes));
}

NumberArray numbersOf(const interp::Input& input, const interp::Texture& texture, bool asRows) {
    const TexelFormat& format = *texture.format;
    const ScalarKind kind = kindOfTexels(format);
    const uint64_t texels = texture.texelsAt(0);
    const uint64_t width = uint64_t{channelsOf(input)} * bytesOf(kind);
    Bytes bytes = zeroBytes(texels * width);
    for (uint64_t at = 0; at < texels; ++at)
        std::memcpy(&bytes[at * width], format.decode(&texture.bytes()[at * format.bytes]).data(), width);
    Shape shape = asRows ? Shape{texels / texture.extent[0], texture.extent[0]} : sizesOf(texture);
    if (channelsOf(input) > 1) shape.push_back(channelsOf(input));
    return {kind, shape, std::move(bytes)};
}

}  // namespace slanglens::server
