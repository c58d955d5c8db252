// Arrays of numbers in files: NumPy's, and images.
#pragma once

#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/scalar.h"
#include "server/system/files.h"

namespace slanglens::server {

/// What the user gave a run is broken or does not fit, or the device failed.
class DataError : public FileError {
public:
    using FileError::FileError;
};

using Bytes = std::vector<uint8_t>;
/// Outermost first.
using Shape = std::vector<uint64_t>;

/// The most that one buffer or texture may take.
inline constexpr uint64_t mostDataBytes = (uint64_t{1} << 32) - 1;

/// It stops growing at `UINT64_MAX`.
uint64_t productOf(std::span<const uint64_t> sizes);
/// As NumPy prints it: `(4, 3)`.
std::string shapeText(const Shape& shape);

/// With room to put a file's header in front without a second copy. Throws `DataError` past `mostDataBytes`.
Bytes zeroBytes(uint64_t count);

inline uint32_t bytesOf(ScalarKind kind) { return bitWidth(kind) / 8; }
Scalar loadScalar(ScalarKind kind, const uint8_t* bytes);
void storeScalar(Scalar value, uint8_t* bytes);

/// Its numbers are taken once, in order, so that a large file need never be in memory twice.
class NumberArray {
public:
    NumberArray(ScalarKind numbers, Shape sizes, Bytes bytes);
    /// From a stream that holds them all.
    NumberArray(ScalarKind numbers, Shape sizes, std::unique_ptr<std::istream> stream);

    uint64_t count() const { return productOf(shape); }
    /// The number that stands for full brightness.
    double unit() const { return kind == ScalarKind::UInt8 ? 255 : kind == ScalarKind::UInt16 ? 65535 : 1; }
    /// The bytes of the next `numbers`.
    Bytes take(uint64_t numbers);

    ScalarKind kind;
    /// An image's is height, width and channels.
    Shape shape;
    bool isImage = false;

private:
    Bytes bytes_;
    uint64_t taken_ = 0;
    std::unique_ptr<std::istream> stream_;
};

/// Changes its last size. A new colour is zero, or in a grey image that grey, and a new alpha is opaque.
NumberArray withChannels(NumberArray array, uint64_t channels);

enum class FileKind : uint8_t { Raw, Npy, Png, Jpeg, Hdr, Exr };
/// By the extension, in any case.
FileKind fileKindOf(std::string_view path);
/// Whether its extension is that of a known format, such as `.csv` or `.bmp`, which is taken as raw bytes all the same.
bool looksLikeOtherFormat(std::string_view path);
/// A raw file is one row of bytes. Throws `DataError`.
NumberArray readArray(const std::string& path);

}  // namespace slanglens::server
