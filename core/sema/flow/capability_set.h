// Where code can run: on which targets, in which stages, with which versions and extensions.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/target.h"

namespace slanglens::sema::flow {

/// The language's, which are more than those that we compile for.
inline constexpr std::array<std::string_view, 10> capabilityTargets{"hlsl", "glsl", "spirv", "metal", "wgsl",
                                                                    "cuda", "cpp",  "c",     "llvm",  "slangvm"};

/// A bit for each Stage.
using Stages = uint16_t;
/// A bit for each version and extension. One that is set comes with those that it implies.
using Features = std::bitset<256>;

/// Pairs of a target and a stage.
struct Places {
    static Places all();
    static Places ofStage(Stage stage);
    static Places ofTarget(size_t target);
    Places operator&(const Places& other) const;
    Places operator|(const Places& other) const;
    Places operator~() const;
    bool operator==(const Places&) const = default;
    bool empty() const { return *this == Places(); }
    /// With every stage on each of its targets.
    Places wholeTargets() const;
    /// Those that it has on any target.
    Stages anyStages() const;

    /// For each of `capabilityTargets`.
    std::array<Stages, capabilityTargets.size()> stages{};
};

class CapabilitySet {
public:
    /// What some places need beyond existing.
    struct Demand {
        Places places;
        Features features;
    };

    CapabilitySet() = default;
    explicit CapabilitySet(const Places& places, std::vector<Demand> demands = {})
        : places_(places), demands_(std::move(demands)) {}
    static CapabilitySet everything() { return CapabilitySet(Places::all()); }

    const Places& places() const { return places_; }
    bool empty() const { return places_.empty(); }
    bool isEverything() const { return places_ == Places::all() && demands_.empty(); }

    CapabilitySet both(const CapabilitySet& other) const;
    /// As in slangc, a place that is in both needs the features of both.
    CapabilitySet either(const CapabilitySet& other) const;
    /// As `both`, but a target that `other` rules out stays as it is.
    CapabilitySet joined(const CapabilitySet& other) const;
    CapabilitySet within(const Places& places) const;

    /// A target that this has and `other` lacks.
    std::optional<std::string_view> targetMissingFrom(const CapabilitySet& other) const;
    /// Likewise a stage, on a target that both have.
    std::optional<std::string_view> stageMissingFrom(const CapabilitySet& other) const;
    /// The features that this needs and `other` lacks, in the first of their common places where there are some.
    Features featuresMissingFrom(const CapabilitySet& other) const;

private:
    void add(const Demand& demand);
    Features featuresAt(size_t target, Stages stage) const;

    Places places_;
    std::vector<Demand> demands_;
};

}  // namespace slanglens::sema::flow
