#include "sema/flow/capability_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <tuple>
#include <utility>

namespace slanglens::sema::flow {
namespace {

constexpr uint32_t allStages = (2U << static_cast<unsigned>(Stage::Node)) - 1;
constexpr std::array<std::string_view, 10> targetNames{"hlsl", "glsl", "spirv", "metal", "wgsl",
                                                       "cuda", "cpp",  "c",     "llvm",  "slangvm"};

/// The atoms that belong to one target, by how their names start.
constexpr std::pair<std::string_view, std::string_view> families[] = {
    {"spv", "spirv"},       {"SPV_", "spirv"}, {"spirv_1", "spirv"}, {"_spirv_", "spirv"},   {"_sm_", "hlsl"},
    {"hlsl_nvapi", "hlsl"}, {"_GL", "glsl"},   {"_cuda_", "cuda"},   {"metallib_", "metal"},
};

size_t indexOf(std::string_view target) {
    return static_cast<size_t>(std::find(targetNames.begin(), targetNames.end(), target) - targetNames.begin());
}

std::optional<size_t> familyOf(std::string_view name) {
    for (const auto& [start, target] : families) {
        if (name.starts_with(start)) return indexOf(target);
    }
    return std::nullopt;
}

struct Version {
    size_t target = 0;
    /// Counts from the target's first version, which every declaration has.
    int level = 0;
};

std::optional<Version> versionOf(std::string_view name) {
    constexpr std::tuple<std::string_view, std::string_view, int> series[] = {
        {"sm_", "hlsl", 400},      {"spirv_", "spirv", 100},    {"GLSL_", "glsl", 13000},
        {"cuda_sm_", "cuda", 100}, {"metallib_", "metal", 203},
    };
    if (name.starts_with('_')) name.remove_prefix(1);
    for (const auto& [start, target, first] : series) {
        if (!name.starts_with(start)) continue;
        const char* end = name.data() + name.size();
        int major = 0;
        int minor = 0;
        const char* at = std::from_chars(name.data() + start.size(), end, major).ptr;
        if (at != end) at = std::from_chars(at + 1, end, minor).ptr;
        if (at == end && major != 0) return Version{indexOf(target), 100 * major + minor - first};
    }
    return std::nullopt;
}

/// A bit for each target in `hlsl` or `cuda_glsl_hlsl`, or 0 for any other name.
uint32_t targetsIn(std::string_view name) {
    if (const std::optional<size_t> target = familyOf(name)) return 1U << *target;
    uint32_t targets = 0;
    while (!name.empty()) {
        const std::string_view part = name.substr(0, name.find('_'));
        if (indexOf(part) == targetNames.size()) return 0;
        targets |= 1U << indexOf(part);
        name.remove_prefix(std::min(part.size() + 1, name.size()));
    }
    return targets;
}

}  // namespace

CapabilitySet CapabilitySet::everything() {
    CapabilitySet set;
    set.stages_.fill(allStages);
    return set;
}

CapabilitySet CapabilitySet::ofStage(Stage stage) {
    CapabilitySet set;
    set.stages_.fill(1U << static_cast<unsigned>(stage));
    set.namesStages_ = true;
    return set;
}

CapabilitySet CapabilitySet::ofAtom(std::string_view name) {
    if (const std::optional<Stage> stage = parseStage(name)) return ofStage(*stage);
    CapabilitySet set = everything();
    const uint32_t targets = targetsIn(name);
    set.namesTargets_ = targets != 0;
    for (size_t index = 0; index < targetCount && targets != 0; ++index) {
        if ((targets >> index & 1) == 0) set.stages_[index] = 0;
    }
    if (targets == 0 || familyOf(name)) set.features_.push_back(name);
    return set;
}

bool CapabilitySet::isAtom(std::string_view name) {
    constexpr std::string_view names =
#include "sema/flow/capability_names.def"
        ;
    if (name.starts_with('_') || name.starts_with("GL_") || targetsIn(name) != 0 || parseStage(name)) return true;
    return names.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

CapabilitySet CapabilitySet::both(const CapabilitySet& other) const {
    CapabilitySet set;
    for (size_t index = 0; index < targetCount; ++index) set.stages_[index] = stages_[index] & other.stages_[index];
    set.features_ = features_;
    for (const std::string_view feature : other.features_) {
        if (std::find(features_.begin(), features_.end(), feature) == features_.end()) set.features_.push_back(feature);
    }
    set.hasHiddenFeatures_ = hasHiddenFeatures_ || other.hasHiddenFeatures_;
    set.namesTargets_ = namesTargets_ || other.namesTargets_;
    set.namesStages_ = namesStages_ || other.namesStages_;
    return set;
}

CapabilitySet CapabilitySet::either(const CapabilitySet& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    CapabilitySet set;
    for (size_t index = 0; index < targetCount; ++index) set.stages_[index] = stages_[index] | other.stages_[index];
    if (features_ == other.features_) set.features_ = features_;
    set.hasHiddenFeatures_ = hasHiddenFeatures_ || other.hasHiddenFeatures_ || features_ != other.features_;
    set.namesTargets_ = namesTargets_ && other.namesTargets_;
    set.namesStages_ = namesStages_ && other.namesStages_;
    return set;
}

CapabilitySet CapabilitySet::with(const CapabilitySet& atom) const {
    if (!namesStages_ || !atom.namesStages_) return both(atom);
    CapabilitySet set = *this;
    for (size_t index = 0; index < targetCount; ++index) {
        if (set.stages_[index] != 0) set.stages_[index] |= atom.stages_[index];
    }
    return set;
}

bool CapabilitySet::empty() const {
    return std::all_of(stages_.begin(), stages_.end(), [](uint32_t stages) { return stages == 0; });
}

std::optional<std::string_view> CapabilitySet::targetMissingFrom(const CapabilitySet& other) const {
    for (size_t index = 0; index < targetCount && namesTargets_; ++index) {
        if (stages_[index] != 0 && other.stages_[index] == 0) return targetNames[index];
    }
    return std::nullopt;
}

std::optional<std::string_view> CapabilitySet::stageMissingFrom(const CapabilitySet& other) const {
    for (size_t index = 0; index < targetCount && namesStages_; ++index) {
        const uint32_t missing = other.stages_[index] != 0 ? stages_[index] & ~other.stages_[index] : 0;
        if (missing != 0) return stageName(static_cast<Stage>(std::countr_zero(missing)));
    }
    return std::nullopt;
}

std::optional<std::string_view> CapabilitySet::featureMissingFrom(const CapabilitySet& other) const {
    const auto isSpirvCapability = [](std::string_view name) { return name.starts_with("spv"); };
    for (const std::string_view feature : features_) {
        const std::optional<Version> version = versionOf(feature);
        const std::optional<size_t> target = version ? version->target : familyOf(feature);
        if (!target || other.stages_[*target] == 0 || other.hasHiddenFeatures_ || (version && version->level <= 0))
            continue;
        const auto cannotGive = [&](std::string_view declared) {
            if (!version) return declared != feature && isSpirvCapability(declared) && isSpirvCapability(feature);
            const std::optional<Version> has = versionOf(declared);
            return has && has->target == *target && has->level < version->level;
        };
        if (std::all_of(other.features_.begin(), other.features_.end(), cannotGive)) return feature;
    }
    return std::nullopt;
}

CapabilitySet CapabilitySet::withAllStagesNamed() const {
    CapabilitySet set = *this;
    set.namesStages_ = namesStages_ || (features_.empty() && !hasHiddenFeatures_);
    return set;
}

bool CapabilitySet::spansTargets(std::string_view name) {
    return std::popcount(targetsIn(name)) > 1 || name.starts_with("sm_") || name.starts_with("raytracing");
}

}  // namespace slanglens::sema::flow
