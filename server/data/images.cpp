#include "server/data/images.h"

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <tinyexr.h>
#include <zlib.h>

#include <cstring>

#include "server/data/npy.h"

namespace slanglens::server {
namespace {

using Freed = std::unique_ptr<void, decltype(&std::free)>;

[[noreturn]] void refuse(const char* reason) {
    throw DataError(fmt::format("the image is broken or of an unusual kind ({})", reason));
}

void checkSize(int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > mostImageSide || height > mostImageSide)
        throw DataError(
            fmt::format("it is {} by {} pixels, and a side must be from 1 to {}", width, height, mostImageSide));
}

NumberArray imageOf(ScalarKind kind, const void* pixels, int width, int height, int channels) {
    const Shape shape{static_cast<uint64_t>(height), static_cast<uint64_t>(width), static_cast<uint64_t>(channels)};
    const auto* first = static_cast<const uint8_t*>(pixels);
    NumberArray image(kind, shape, Bytes(first, first + productOf(shape) * bytesOf(kind)));
    image.isImage = true;
    return image;
}

/// stb does not look at a PNG's checksums, and would make wrong pixels of damaged bytes.
void checkChunks(std::span<const uint8_t> png) {
    const auto wordAt = [&](size_t at) -> uint32_t {
        if (at + 4 > png.size()) refuse("it ends early");
        return static_cast<uint32_t>(png[at]) << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
    };
    constexpr uint32_t lastChunk = 0x49454E44;
    for (size_t at = 8, length = 0;; at += length + 12) {
        length = wordAt(at);
        const uint32_t stated = wordAt(at + 8 + length);
        if (stated != crc32(0, &png[at + 4], static_cast<uInt>(length + 4))) refuse("a checksum is wrong");
        if (wordAt(at + 4) == lastChunk) return;
    }
}

/// stb makes up zeros past the end of a file. This notices when it does.
struct Source {
    std::span<const uint8_t> rest;
    bool ranOut = false;

    static int read(void* self, char* into, int wanted) {
        Source& source = *static_cast<Source*>(self);
        const size_t count = std::min(static_cast<size_t>(wanted), source.rest.size());
        source.ranOut = source.ranOut || count == 0;
        std::copy_n(source.rest.begin(), count, into);
        skip(self, static_cast<int>(count));
        return static_cast<int>(count);
    }
    static void skip(void* self, int count) {
        std::span<const uint8_t>& rest = static_cast<Source*>(self)->rest;
        rest = rest.subspan(std::min(static_cast<size_t>(count), rest.size()));
    }
    static int isAtEnd(void* self) { return static_cast<Source*>(self)->rest.empty() ? 1 : 0; }
};

NumberArray decodeWithStb(std::span<const uint8_t> bytes) {
    const int size = static_cast<int>(std::min<size_t>(bytes.size(), INT32_MAX));
    int width = 0;
    int height = 0;
    int channels = 0;
    if (size > 4 && std::memcmp(bytes.data(), "\x89PNG", 4) == 0) checkChunks(bytes);
    if (stbi_info_from_memory(bytes.data(), size, &width, &height, &channels) == 0)
        throw DataError("it is not a PNG, JPEG, HDR or EXR image of a kind that can be read");
    checkSize(width, height);
    const ScalarKind kind = stbi_is_hdr_from_memory(bytes.data(), size) != 0      ? ScalarKind::Float
                            : stbi_is_16_bit_from_memory(bytes.data(), size) != 0 ? ScalarKind::UInt16
                                                                                  : ScalarKind::UInt8;
    Source source{bytes};
    const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::isAtEnd};
    const auto load = [&](auto* decode) {
        return Freed(decode(&callbacks, &source, &width, &height, &channels, 0), std::free);
    };
    const Freed pixels = kind == ScalarKind::Float    ? load(stbi_loadf_from_callbacks)
                         : kind == ScalarKind::UInt16 ? load(stbi_load_16_from_callbacks)
                                                      : load(stbi_load_from_callbacks);
    if (source.ranOut) refuse("it ends early");
    if (pixels == nullptr) refuse(stbi_failure_reason());
    return imageOf(kind, pixels.get(), width, height, channels);
}

void checkExr(int status, const char* message) {
    const Freed owned(const_cast<char*>(message), std::free);
    if (status != TINYEXR_SUCCESS) refuse(message != nullptr ? message : "EXR");
}

NumberArray decodeExr(std::span<const uint8_t> bytes, const EXRVersion& version) {
    EXRHeader header;
    InitEXRHeader(&header);
    const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owned(&header, FreeEXRHeader);
    const char* message = nullptr;
    int status = ParseEXRHeaderFromMemory(&header, &version, bytes.data(), bytes.size(), &message);
    checkExr(status, message);
    const EXRBox2i& window = header.data_window;
    checkSize(int64_t{window.max_x} - window.min_x + 1, int64_t{window.max_y} - window.min_y + 1);
    // TinyEXR would take their bits for floats.
    if (std::count(header.pixel_types, header.pixel_types + header.num_channels, TINYEXR_PIXELTYPE_UINT) != 0)
        refuse("it has a channel of integers");
    float* pixels = nullptr;
    int width = 0;
    int height = 0;
    status = LoadEXRFromMemory(&pixels, &width, &height, bytes.data(), bytes.size(), &message);
    const Freed freed(pixels, std::free);
    checkExr(status, message);
    const bool isGrey = header.num_channels == 1;
    for (size_t at = 0; isGrey && at < static_cast<size_t>(width) * height; ++at) pixels[at] = pixels[4 * at];
    return imageOf(ScalarKind::Float, pixels, width, height, isGrey ? 1 : 4);
}

std::string encodeExr(const Picture& picture) {
    // Channels go by the alphabet.
    std::array<EXRChannelInfo, 4> channels{{{"A"}, {"B"}, {"G"}, {"R"}}};
    std::array<int, 4> types{};
    types.fill(TINYEXR_PIXELTYPE_FLOAT);
    std::array<std::vector<float>, 4> planes;
    std::array<unsigned char*, 4> starts{};
    for (size_t at = 0; at < 4; ++at) {
        for (const Picture::Pixel& pixel : picture.pixels) planes[at].push_back(pixel[3 - at]);
        starts[at] = reinterpret_cast<unsigned char*>(planes[at].data());
    }
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = 4;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    const EXRImage image{.images = starts.data(),
                         .width = static_cast<int>(picture.width),
                         .height = static_cast<int>(picture.height),
                         .num_channels = 4};
    unsigned char* bytes = nullptr;
    const char* message = nullptr;
    const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, &message);
    const Freed freed(bytes, std::free);
    checkExr(size != 0 ? TINYEXR_SUCCESS : TINYEXR_ERROR_SERIALZATION_FAILED, message);
    return {reinterpret_cast<const char*>(bytes), size};
}

void append(void* file, void* bytes, int count) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), static_cast<size_t>(count));
}

}  // namespace

NumberArray decodeImage(std::span<const uint8_t> bytes) {
    EXRVersion version{};
    const bool isExr = ParseEXRVersionFromMemory(&version, bytes.data(), bytes.size()) == TINYEXR_SUCCESS;
    return isExr ? decodeExr(bytes, version) : decodeWithStb(bytes);
}

std::string encodePicture(const Picture& picture, FileKind kind) {
    std::string file = kind == FileKind::Npy ? npyHeader(ScalarKind::Float, {picture.height, picture.width, 4}) : "";
    if (kind == FileKind::Npy || kind == FileKind::Raw) {
        file.append(reinterpret_cast<const char*>(picture.pixels.data()),
                    picture.pixels.size() * sizeof(Picture::Pixel));
        return file;
    }
    if (picture.pixels.empty() || picture.pixels.size() > uint64_t{mostImageSide} * mostImageSide / 4)
        throw DataError(fmt::format("an image of {} by {} pixels cannot be written", picture.width, picture.height));
    if (kind == FileKind::Exr) return encodeExr(picture);
    const auto width = static_cast<int>(picture.width);
    const auto height = static_cast<int>(picture.height);
    const std::span values(picture.pixels.front().data(), 4 * picture.pixels.size());
    int isWritten = 0;
    if (kind == FileKind::Hdr) {
        // The format has no sign, no infinity and no NaN.
        std::vector<float> held(values.size());
        std::ranges::transform(values, held.begin(),
                               [](float value) { return value > 0 ? std::min(value, 1e38F) : 0; });
        isWritten = stbi_write_hdr_to_func(append, &file, width, height, 4, held.data());
    } else {
        Bytes bytes(values.size());
        std::ranges::transform(values, bytes.begin(), asByte);
        isWritten = kind == FileKind::Png ? stbi_write_png_to_func(append, &file, width, height, 4, bytes.data(), 0)
                                          : stbi_write_jpg_to_func(append, &file, width, height, 4, bytes.data(), 95);
    }
    if (isWritten == 0) throw DataError("the image cannot be encoded");
    return file;
}

}  // namespace slanglens::server
