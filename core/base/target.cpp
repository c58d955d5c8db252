#include "base/target.h"

#include <algorithm>
#include <array>

namespace slanglens {
namespace {

constexpr std::array<std::string_view, 16> stageNames{
    "compute",       "vertex",       "fragment", "geometry",   "hull", "domain",   "mesh",     "amplification",
    "raygeneration", "intersection", "anyhit",   "closesthit", "miss", "callable", "dispatch", "node"};

template <typename Enum, typename Names>
std::optional<Enum> findByName(const Names& names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view stageName(Stage stage) { return stageNames[static_cast<size_t>(stage)]; }

std::optional<Stage> parseStage(std::string_view name) {
    if (name == "pixel") return Stage::Fragment;
    if (name == "raygen") return Stage::RayGeneration;
    if (name == "task") return Stage::Amplification;
    if (name == "tesscontrol") return Stage::Hull;
    if (name == "tesseval") return Stage::Domain;
    return findByName<Stage>(stageNames, name);
}

std::optional<LanguageVersion> parseLanguageVersion(std::string_view name) {
    if (name == "2018" || name == "legacy" || name == "default") return LanguageVersion::Legacy;
    if (name == "2025" || name == "202a") return LanguageVersion::V2025;
    if (name == "2026" || name == "202b" || name == "latest" || name == "202c" || name == "next")
        return LanguageVersion::V2026;
    return std::nullopt;
}

}  // namespace slanglens
