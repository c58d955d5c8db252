// The targets and pipeline stages, and the options that every stage of a compilation may depend on.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace slanglens {

enum class Target : uint8_t { Interpreter, Hlsl, Glsl, Spirv, Metal, Wgsl, Cuda, Cpp, Torch };

// A range of targets would silently take in the next one that is added.
bool operator<(Target, Target) = delete;
bool operator<=(Target, Target) = delete;
bool operator>(Target, Target) = delete;
bool operator>=(Target, Target) = delete;
bool operator<=>(Target, Target) = delete;

enum class Stage : uint8_t {
    Compute,
    Vertex,
    Fragment,
    Geometry,
    Hull,
    Domain,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Dispatch,
    Node,
};

enum class MatrixLayout : uint8_t { Default, RowMajor, ColumnMajor };

enum class LanguageVersion : uint16_t { Legacy = 2018, V2025 = 2025, V2026 = 2026 };

std::string_view targetName(Target target);
std::optional<Target> parseTarget(std::string_view name);
std::string_view stageName(Stage stage);
/// Takes the other names too, such as `pixel` and `task`.
std::optional<Stage> parseStage(std::string_view name);
/// Takes a year, `legacy`, `default` or `latest`.
std::optional<LanguageVersion> parseLanguageVersion(std::string_view name);

}  // namespace slanglens
