// Where code can run: on which targets, in which stages, from which shader model. Extensions are not modelled.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

    CapabilitySet both(const CapabilitySet& other) const;
    CapabilitySet either(const CapabilitySet& other) const;
    /// The atoms of one `[require]`: several stages in it are alternatives.
    CapabilitySet with(const CapabilitySet& atom) const;

    bool empty() const;
    /// A target that this surely names and `other` lacks.
    std::optional<std::string_view> targetMissingFrom(const CapabilitySet& other) const;
    /// Likewise a stage, on a target that both have.
    std::optional<std::string_view> stageMissingFrom(const CapabilitySet& other) const;
    /// The shader model that this needs, such as `sm_6_0`, when `other` names a lower one.
    std::optional<std::string> modelAbove(const CapabilitySet& other) const;

private:
    static constexpr size_t targetCount = 10;

    /// For each target, a bit for each Stage.
    std::array<uint32_t, targetCount> stages_{};
    /// Ten times the major version plus the minor, or 0.
    uint32_t shaderModel_ = 0;
    /// Whether it lists its targets, or its stages, rather than failing to rule some out.
    bool namesTargets_ = false;
    bool namesStages_ = false;
};

}  // namespace slanglens::sema::flow
