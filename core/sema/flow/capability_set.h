// Where code can run: on which targets, in which stages, with which versions and extensions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/target.h"

namespace slanglens::sema::flow {

class CapabilitySet {
public:
    static CapabilitySet everything();
    static CapabilitySet ofStage(Stage stage);
    /// An atom that is not known rules nothing out, and leaves the set inexact.
    static CapabilitySet ofAtom(std::string_view name);

    /// Any name that looks like an extension or an internal atom counts.
    static bool isAtom(std::string_view name);
    /// It is known to hold on more than one target, as `sm_6_0` and `hlsl_spirv` do.
    static bool spansTargets(std::string_view name);

    CapabilitySet both(const CapabilitySet& other) const;
    CapabilitySet either(const CapabilitySet& other) const;
    /// The atoms of one `[require]`: several stages in it are alternatives.
    CapabilitySet with(const CapabilitySet& atom) const;

    bool empty() const;
    /// A target that this surely names and `other` lacks.
    std::optional<std::string_view> targetMissingFrom(const CapabilitySet& other) const;
    /// Likewise a stage, on a target that both have.
    std::optional<std::string_view> stageMissingFrom(const CapabilitySet& other) const;
    /// A version or an extension that this needs and `other` surely lacks.
    std::optional<std::string_view> featureMissingFrom(const CapabilitySet& other) const;
    /// The same, but naming all its stages when nothing in it could rule one out unseen.
    CapabilitySet withAllStagesNamed() const;

private:
    static constexpr size_t targetCount = 10;

    /// For each target, a bit for each Stage.
    std::array<uint32_t, targetCount> stages_{};
    /// Its atoms other than targets and stages. What each implies is known only for versions.
    std::vector<std::string_view> features_;
    /// One of its alternatives has further features.
    bool hasHiddenFeatures_ = false;
    /// Whether it lists its targets, or its stages, rather than failing to rule some out.
    bool namesTargets_ = false;
    bool namesStages_ = false;
};

}  // namespace slanglens::sema::flow
