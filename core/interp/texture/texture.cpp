#include "interp/texture/texture.h"

#include "base/sizes.h"
#include "interp/texture/channels.h"
#include "interp/texture/sampling.h"

namespace slanglens::interp {

using ir::TextureShape;

Extent TextureLayout::extentAt(uint32_t level) const {
    return {std::max(extent[0] >> level, 1U), std::max(extent[1] >> level, 1U), std::max(extent[2] >> level, 1U)};
}

uint64_t TextureLayout::texelsAt(uint32_t level) const {
    const Extent size = extentAt(level);
    return uint64_t{size[0]} * size[1] * size[2] * layers * samples;
}

uint64_t TextureLayout::byteCount() const {
    uint64_t texels = 0;
    for (uint32_t level = 0; level < levels; ++level) texels += texelsAt(level);
    return texels * format->bytes;
}

uint32_t TextureLayout::mostLevels() const { return std::bit_width(std::ranges::max(extent)); }

uint32_t TextureLayout::axes() const {
    return shape == TextureShape::D3 ? 3 : shape == TextureShape::D2 || shape == TextureShape::Cube ? 2 : 1;
}

Texture::Texture(const TextureLayout& layout, std::vector<uint8_t> bytes)
    : TextureLayout(layout), bytes_(std::move(bytes)) {
    levels = std::clamp(levels, 1U, std::max(mostLevels(), 1U));
    bytes_.resize(allocatable(byteCount()));
    for (uint32_t level = 1; level < levels; ++level)
        offsets_[level] = offsets_[level - 1] + texelsAt(level - 1) * format->bytes;
}

void Texture::generateLevels() {
    for (uint32_t level = 1; level < levels; ++level) {
        const Extent from = extentAt(level - 1);
        const Extent to = extentAt(level);
        const uint8_t* source = &bytes_[offsets_[level - 1]];
        uint8_t* target = &bytes_[offsets_[level]];
        // Along an axis of odd length, one texel covers three, so that none is left out.
        const auto start = [&](size_t axis, uint64_t index) { return index * from[axis] / to[axis]; };
        const auto average = [&](uint64_t layer, uint32_t x, uint32_t y, uint32_t z) {
            std::array<float, 4> sum{};
            float count = 0;
            for (uint64_t k = start(2, z); k < start(2, z + 1); ++k) {
                for (uint64_t j = start(1, y); j < start(1, y + 1); ++j) {
                    const uint64_t row = ((layer * from[2] + k) * from[1] + j) * from[0];
                    for (uint64_t i = start(0, x); i < start(0, x + 1); ++i, ++count) {
                        const Texel texel = format->decode(source + (row + i) * format->bytes);
                        if (format->isInteger()) return texel;
                        for (size_t at = 0; at < 4; ++at) sum[at] += channels::asFloat(texel[at]);
                    }
                }
            }
            for (float& channel : sum) channel /= count;
            return std::bit_cast<Texel>(sum);
        };
        for (uint32_t slice = 0; slice < layers * to[2]; ++slice) {
            for (uint32_t y = 0; y < to[1]; ++y) {
                for (uint32_t x = 0; x < to[0]; ++x, target += format->bytes)
                    format->encode(average(slice / to[2], x, y, slice % to[2]), target);
            }
        }
    }
}

void locateTexels(const Texture& texture, const TexelOperands& operands, size_t count, uint64_t* places) {
    const uint32_t axes = texture.axes();
    const int32_t* layers = axes < 3 ? operands.coordinate[axes] : nullptr;
    const uint32_t levels = texture.isEmpty() ? 0 : texture.levels;
    for (size_t lane = 0; lane < count; ++lane) {
        // Negative numbers become large ones.
        const auto at = [lane](const int32_t* column) {
            return column != nullptr ? static_cast<uint32_t>(column[lane]) : 0;
        };
        const uint32_t level = at(operands.level);
        const uint32_t sample = at(operands.sample);
        uint64_t index = at(layers);
        places[lane] = noTexel;
        if (level >= levels || index >= texture.layers || sample >= texture.samples) continue;
        bool isInside = true;
        for (uint32_t axis = axes; axis-- > 0;) {
            const uint32_t size = std::max(texture.extent[axis] >> level, 1U);
            const uint32_t position = at(operands.coordinate[axis]) + at(operands.offset[axis]);
            isInside = isInside && position < size;
            index = index * size + position;
        }
        if (isInside)
            places[lane] = texture.offsetOf(level) + (index * texture.samples + sample) * texture.format->bytes;
    }
}

void loadTexels(const Texture& texture, const uint64_t* places, size_t count, const TexelColumns& result) {
    constexpr std::array<uint8_t, sizeof(Texel)> zeros{};
    const Texel outside = texture.isEmpty() ? Texel{} : texture.format->decode(zeros.data());
    for (size_t lane = 0; lane < count; ++lane) {
        const Texel texel = places[lane] == noTexel ? outside : texture.format->decode(&texture.bytes()[places[lane]]);
        for (size_t at = 0; at < 4; ++at) {
            if (result[at] != nullptr) result[at][lane] = texel[at];
        }
    }
}

void storeTexels(Texture& texture, const uint64_t* places, size_t count, const Columns<const uint32_t, 4>& values) {
    for (size_t lane = 0; lane < count; ++lane) {
        if (places[lane] == noTexel) continue;
        Texel texel{};
        for (size_t at = 0; at < 4; ++at) texel[at] = values[at] != nullptr ? values[at][lane] : 0;
        texture.format->encode(texel, &texture.bytes()[places[lane]]);
    }
}

std::array<uint32_t, 4> textureSize(const Texture& texture, uint32_t level) {
    std::array<uint32_t, 4> size{};
    if (texture.isEmpty() || level >= texture.levels) return size;
    std::copy_n(texture.extentAt(level).begin(), texture.axes(), size.begin());
    if (texture.isArray) size[texture.axes()] = texture.layers / (texture.shape == TextureShape::Cube ? 6 : 1);
    return size;
}

}  // namespace slanglens::interp
