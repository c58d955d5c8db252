// What a shader gets where the user gave nothing: what its playground attributes ask for, the time, and stand-ins.
#pragma once

#include "server/run/arguments.h"

namespace slanglens::server {

inline constexpr uint32_t mostPictureSide = 8192;
inline bool isDrawableSize(uint64_t width, uint64_t height) {
    return std::min(width, height) >= 1 && std::max(width, height) <= mostPictureSide;
}

/// The moment of a frame, and the state of the viewer's hands.
struct Frame {
    uint32_t width = 512;
    uint32_t height = 512;
    /// One pixel is drawn for a square of this side.
    uint32_t coarseness = 1;
    double time = 0;
    uint32_t number = 0;
    std::array<double, 4> mouse{};
    /// Those that are down.
    std::vector<std::string> keys;

    uint32_t coarse(uint32_t length) const { return (length + coarseness - 1) / coarseness; }
};

/// What a uniform follows by itself.
enum class Source : uint8_t { User, Time, FrameNumber, Mouse, Key, Size };
/// With `byName`, a name such as `iTime` counts as well as an attribute.
Source sourceOf(const ShaderInput& input, bool byName);
/// What a slider's or a colour picker's attribute says, or nothing.
interp::Values startOf(const ShaderInput& input);

struct Supplies {
    Frame frame;
    /// That of a writable texture for which nothing says another.
    Groups extent{1, 1, 1};
    /// Names count as attributes, and a missing texture holds a pattern and not zeros.
    bool isForPicture = false;

    /// Adds what the bindings lack. Throws `DataError`.
    void addResources(const ShaderInputs& inputs, const Binder& binder, interp::Bindings& bindings,
                      Diagnostics& diagnostics) const;
    void addUniforms(const ShaderInputs& inputs, interp::Bindings& bindings) const;
};

/// Both of those for a plain dispatch, whose writable textures have a texel for each thread.
void supplyForDispatch(const Shader& shader, Groups groups, const Binder& binder, interp::Bindings& bindings,
                       Diagnostics& diagnostics);

/// Whether it, or a struct that it is in, has a value.
bool isGiven(const std::string& name, const interp::Bindings& bindings);
interp::Values realsOf(std::initializer_list<double> numbers);

}  // namespace slanglens::server
