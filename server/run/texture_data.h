// Between arrays of numbers and textures. Each of these throws `DataError` for what does not fit.
#pragma once

#include <optional>

#include "interp/bindings.h"
#include "interp/texture/texture.h"
#include "server/data/number_array.h"

namespace slanglens::server {

/// What `--set` says about a texture or a sampler.
struct TextureSettings {
    /// The width first, and the layers last.
    Shape size;
    const interp::TexelFormat* format = nullptr;
    std::optional<uint32_t> levels;
    interp::Sampler sampler;

    /// Takes in words such as `64x64,rgba16f,levels:1,nearest,clamp`.
    void read(std::string_view text);
};

using SharedTexture = std::shared_ptr<interp::Texture>;

/// Of zeros. Sizes that are left out are 1.
SharedTexture blankTexture(const interp::Input& input, const TextureSettings& settings);
/// Coloured squares, to stand in for a file.
SharedTexture patternTexture(const interp::Input& input);
/// An array's sizes are those of NumPy: layers or depth, rows, columns, and perhaps channels.
SharedTexture textureFrom(const interp::Input& input, NumberArray array, const TextureSettings& settings);
/// From texels in its format: the first level, or all of them.
SharedTexture textureFromBytes(const interp::Input& input, Bytes bytes, TextureSettings settings);

/// The first level, with the channels of the input's type. As `rows`, its layers stand below each other.
NumberArray numbersOf(const interp::Input& input, const interp::Texture& texture, bool asRows);

}  // namespace slanglens::server
