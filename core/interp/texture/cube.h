// Where a direction meets a cube, and which texels lie across its edges.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

namespace slanglens::interp::cube {

/// For s, t and the distance from the centre: the axis of a direction that gives it, and its sign.
struct Face {
    std::array<uint8_t, 3> axis;
    std::array<int8_t, 3> sign;
};

inline constexpr std::array<Face, 6> faces{{{{2, 1, 0}, {-1, -1, 1}},
                                            {{2, 1, 0}, {1, -1, -1}},
                                            {{0, 2, 1}, {1, 1, 1}},
                                            {{0, 2, 1}, {1, -1, -1}},
                                            {{0, 1, 2}, {1, -1, 1}},
                                            {{0, 1, 2}, {-1, -1, -1}}}};

/// In a tie, z goes before y, and y before x.
template <typename T>
uint32_t faceOf(const std::array<T, 3>& direction) {
    const T x = std::abs(direction[0]);
    const T y = std::abs(direction[1]);
    const uint32_t axis = std::abs(direction[2]) >= std::max(x, y) ? 2 : y >= x ? 1 : 0;
    return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

template <typename T>
std::array<T, 3> seenFrom(uint32_t face, const std::array<T, 3>& direction) {
    const auto& [axis, sign] = faces[face];
    return {direction[axis[0]] * sign[0], direction[axis[1]] * sign[1], direction[axis[2]] * sign[2]};
}

struct Place {
    uint32_t face;
    int32_t x;
    int32_t y;
};

/// For a place that is one step beyond one edge of its face.
inline Place acrossEdge(Place place, int32_t size) {
    // In half texels from the cube's centre, the step turns the corner and goes down the next face.
    const std::array<int32_t, 3> local{std::clamp(2 * place.x + 1 - size, -size, size),
                                       std::clamp(2 * place.y + 1 - size, -size, size), size - 1};
    std::array<int32_t, 3> direction{};
    for (size_t at = 0; at < 3; ++at) direction[faces[place.face].axis[at]] = local[at] * faces[place.face].sign[at];
    const uint32_t face = faceOf(direction);
    const std::array<int32_t, 3> seen = seenFrom(face, direction);
    return {face, (seen[0] + size - 1) / 2, (seen[1] + size - 1) / 2};
}

}  // namespace slanglens::interp::cube
