// The semantics that start with `SV_`: what the checker asks of each, what the targets hold it in, and what it means.
#pragma once

#include <span>
#include <string_view>

#include "base/scalar.h"
#include "base/target.h"

namespace slanglens {

enum class SystemValue : uint8_t {
    None,
#define SYSTEM_VALUE(name, ...) name,
#include "base/system_values.def"
#undef SYSTEM_VALUE
};

struct SystemValueInfo {
    /// `Reals` is a float or an array of them.
    enum class Element : uint8_t { Any, Real, Reals, Integer, Boolean };

    SystemValue value;
    std::string_view name;

    // The type of the stage's built-in variable. With no components it has none, and travels as a user's value does.
    ScalarKind scalar;
    uint32_t components;
    /// Other than 0 it makes an array; -1 means as long as the shader's own values need.
    int length;

    // The types that a shader may declare it with.
    Element element;
    int64_t least;
    int64_t most;

    // A bit for each Stage.
    unsigned readers;
    unsigned writers;
    /// Markdown. Completion leaves out a row without one.
    std::string_view meaning;

    bool isAllowedIn(Stage stage, bool isOutput) const {
        return ((isOutput ? writers : readers) >> static_cast<unsigned>(stage) & 1) != 0;
    }
    /// Otherwise only the library and the passes name it.
    bool isSemantic() const { return (readers | writers) != 0; }
};

std::span<const SystemValueInfo> systemValues();
const SystemValueInfo& infoOf(SystemValue value);

/// Whether it starts with `SV_`, in either case.
bool hasSystemPrefix(std::string_view semantic);
/// Whatever its case, with or without an index. None when it is not one.
SystemValue findSystemSemantic(std::string_view semantic);
/// Likewise, but None for those that are no built-in variable, such as `SV_Target`.
SystemValue findSystemValue(std::string_view semantic);

constexpr bool isDepth(SystemValue value) {
    return value == SystemValue::Depth || value == SystemValue::DepthGreaterEqual ||
           value == SystemValue::DepthLessEqual;
}

/// A mesh shader writes it for a primitive, and not for a vertex.
constexpr bool isPerPrimitive(SystemValue value) {
    using enum SystemValue;
    return value == PrimitiveID || value == CullPrimitive || value == RenderTargetArrayIndex ||
           value == ViewportArrayIndex || value == ShadingRate;
}

constexpr bool isOfWave(SystemValue value) {
    return value == SystemValue::WaveLaneIndex || value == SystemValue::WaveLaneCount ||
           value == SystemValue::WaveIndex;
}

constexpr bool isMeshIndices(SystemValue value) {
    return value == SystemValue::PointIndices || value == SystemValue::LineIndices ||
           value == SystemValue::TriangleIndices;
}

}  // namespace slanglens
