// Image files: PNG, JPEG, Radiance HDR and OpenEXR.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "server/data/number_array.h"

namespace slanglens::server {

/// Rows from the top, with red, green, blue and alpha for each pixel.
struct Picture {
    Picture() = default;
    Picture(uint32_t columns, uint32_t rows) : width(columns), height(rows), pixels(size_t{columns} * rows) {}

    using Pixel = std::array<float, 4>;
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Pixel> pixels;
};

inline constexpr uint32_t mostImageSide = 16384;

/// By what the bytes are, whatever the file was called. Throws `DataError`.
NumberArray decodeImage(std::span<const uint8_t> bytes);
/// A file of any kind. The 8-bit ones hold the values as they are, clamped; `.npy` and raw ones hold `float`s.
std::string encodePicture(const Picture& picture, FileKind kind);
/// From 0 to 1 as a byte. NaN is 0.
inline uint8_t asByte(float value) {
    return value > 0 ? static_cast<uint8_t>(std::lrint(std::min(value, 1.0F) * 255)) : 0;
}

}  // namespace slanglens::server
