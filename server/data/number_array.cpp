#include "server/data/number_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/letters.h"
#include "base/sizes.h"
#include "server/data/images.h"
#include "server/data/npy.h"
#include "server/system/files.h"
#include "server/system/native_path.h"

namespace slanglens::server {
namespace {

std::string extensionOf(std::string_view path) {
    return lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
}

}  // namespace

uint64_t productOf(std::span<const uint64_t> sizes) {
    uint64_t product = 1;
    for (const uint64_t size : sizes) product = size != 0 && product > UINT64_MAX / size ? UINT64_MAX : product * size;
    return product;
}

std::string shapeText(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Bytes zeroBytes(uint64_t count) {
    if (count > mostDataBytes) throw DataError("it would take 4 GiB or more");
    constexpr size_t headerRoom = 256;
    Bytes bytes;
    bytes.reserve(allocatable(count + headerRoom));
    bytes.resize(count);
    return bytes;
}

Scalar loadScalar(ScalarKind kind, const uint8_t* bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes, bytesOf(kind));
    return Scalar::ofBits(kind, bits);
}

void storeScalar(Scalar value, uint8_t* bytes) {
    const uint64_t bits = value.bits();
    std::memcpy(bytes, &bits, bytesOf(value.kind));
}

NumberArray::NumberArray(ScalarKind numbers, Shape sizes, Bytes bytes)
    : kind(numbers), shape(std::move(sizes)), bytes_(std::move(bytes)) {}

NumberArray::NumberArray(ScalarKind numbers, Shape sizes, std::unique_ptr<std::istream> stream)
    : kind(numbers), shape(std::move(sizes)), stream_(std::move(stream)) {}

Bytes NumberArray::take(uint64_t numbers) {
    const uint64_t size = numbers * bytesOf(kind);
    if (stream_ != nullptr) {
        Bytes bytes = zeroBytes(size);
        if (!stream_->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
            throw DataError("it cannot be read to its end");
        return bytes;
    }
    if (size == bytes_.size()) return std::move(bytes_);
    const std::span next = std::span(bytes_).subspan(taken_, size);
    taken_ += size;
    return {next.begin(), next.end()};
}

NumberArray withChannels(NumberArray array, uint64_t channels) {
    const uint64_t had = array.shape.back();
    if (had == channels) return array;
    const uint32_t width = bytesOf(array.kind);
    const bool isGrey = array.isImage && had <= 2;
    std::array<uint8_t, 8> opaque{};
    storeScalar(Scalar::ofReal(array.kind, array.unit()), opaque.data());
    const Bytes from = array.take(array.count());
    Shape shape = array.shape;
    shape.back() = channels;
    Bytes to = zeroBytes(productOf(shape) * width);
    const uint64_t texels = to.size() / width / channels;
    for (uint64_t channel = 0; channel < channels; ++channel) {
        const uint64_t source = isGrey ? channel / 3 : channel;
        if (source >= had && channel != 3) continue;
        const uint8_t* next = source < had ? from.data() + source * width : opaque.data();
        for (uint64_t texel = 0; texel < texels; ++texel, next += source < had ? had * width : 0)
            std::copy_n(next, width, &to[(texel * channels + channel) * width]);
    }
    NumberArray changed(array.kind, shape, std::move(to));
    changed.isImage = array.isImage;
    return changed;
}

FileKind fileKindOf(std::string_view path) {
    constexpr std::array<std::pair<std::string_view, FileKind>, 6> kinds{{{".npy", FileKind::Npy},
                                                                          {".png", FileKind::Png},
                                                                          {".jpg", FileKind::Jpeg},
                                                                          {".jpeg", FileKind::Jpeg},
                                                                          {".hdr", FileKind::Hdr},
                                                                          {".exr", FileKind::Exr}}};
    const std::string extension = extensionOf(path);
    for (const auto& [name, kind] : kinds) {
        if (name == extension) return kind;
    }
    return FileKind::Raw;
}

bool looksLikeOtherFormat(std::string_view path) {
    constexpr auto others =
        std::to_array<std::string_view>({".npz", ".pt", ".safetensors", ".csv", ".tsv", ".txt", ".json", ".bmp", ".tga",
                                         ".gif", ".webp", ".tif", ".tiff", ".ppm", ".dds", ".ktx", ".ktx2"});
    return std::ranges::count(others, extensionOf(path)) != 0;
}

NumberArray readArray(const std::string& path) {
    if (!server::isFile(path)) throw DataError(fmt::format("cannot read '{}': there is no such file", path));
    auto stream = std::make_unique<std::ifstream>(server::nativePath(path), std::ios::binary | std::ios::ate);
    const auto size = static_cast<uint64_t>(stream->tellg());
    if (!stream->seekg(0)) throw DataError(fmt::format("cannot read '{}'", path));
    try {
        if (size > mostDataBytes) throw DataError("it is 4 GiB or more");
        const FileKind kind = fileKindOf(path);
        if (kind == FileKind::Npy) return readNpy(std::move(stream), size);
        NumberArray raw(ScalarKind::UInt8, {size}, std::move(stream));
        return kind == FileKind::Raw ? std::move(raw) : decodeImage(raw.take(size));
    } catch (const DataError& problem) {
        throw DataError(fmt::format("cannot read '{}': {}", path, problem.what()));
    }
}

}  // namespace slanglens::server
