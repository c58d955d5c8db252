#include "sema/flow/capability_set.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace slanglens::sema::flow {
namespace {

constexpr Stages allStages = (2U << static_cast<unsigned>(Stage::Node)) - 1;

template <typename Operation>
Places combined(const Places& left, const Places& right, Operation operation) {
    Places result;
    std::ranges::transform(left.stages, right.stages, result.stages.begin(), operation);
    return result;
}

}  // namespace

Places Places::all() {
    Places result;
    result.stages.fill(allStages);
    return result;
}

Places Places::ofStage(Stage stage) {
    Places result;
    result.stages.fill(static_cast<Stages>(1U << static_cast<unsigned>(stage)));
    return result;
}

Places Places::ofTarget(size_t target) {
    Places result;
    result.stages[target] = allStages;
    return result;
}

Places Places::operator&(const Places& other) const { return combined(*this, other, std::bit_and<Stages>()); }

Places Places::operator|(const Places& other) const { return combined(*this, other, std::bit_or<Stages>()); }

Places Places::operator~() const { return combined(*this, all(), std::bit_xor<Stages>()); }

Places Places::wholeTargets() const {
    return combined(*this, all(), [](Stages own, Stages every) { return own != 0 ? every : own; });
}

Stages Places::anyStages() const {
    Stages result = 0;
    for (const Stages each : stages) result |= each;
    return result;
}

void CapabilitySet::add(const Demand& demand) {
    const Places places = demand.places & places_;
    const auto same = std::ranges::find(demands_, places, &Demand::places);
    if (same != demands_.end()) {
        same->features |= demand.features;
    } else if (!places.empty()) {
        demands_.push_back({places, demand.features});
    }
}

CapabilitySet CapabilitySet::within(const Places& places) const {
    CapabilitySet set(places_ & places);
    for (const Demand& demand : demands_) set.add(demand);
    return set;
}

CapabilitySet CapabilitySet::both(const CapabilitySet& other) const {
    CapabilitySet set = within(other.places_);
    for (const Demand& demand : other.demands_) set.add(demand);
    return set;
}

CapabilitySet CapabilitySet::either(const CapabilitySet& other) const {
    CapabilitySet set(places_ | other.places_, demands_);
    for (const Demand& demand : other.demands_) set.add(demand);
    return set;
}

CapabilitySet CapabilitySet::joined(const CapabilitySet& other) const {
    const CapabilitySet common = both(other);
    return common.either(within(~common.places_.wholeTargets()));
}

std::optional<std::string_view> CapabilitySet::targetMissingFrom(const CapabilitySet& other) const {
    for (size_t target = 0; target < capabilityTargets.size(); ++target) {
        if (places_.stages[target] != 0 && other.places_.stages[target] == 0) return capabilityTargets[target];
    }
    return std::nullopt;
}

std::optional<std::string_view> CapabilitySet::stageMissingFrom(const CapabilitySet& other) const {
    const Stages missing = (places_ & other.places_.wholeTargets() & ~other.places_).anyStages();
    return missing != 0 ? std::optional(stageName(static_cast<Stage>(std::countr_zero(missing)))) : std::nullopt;
}

Features CapabilitySet::featuresAt(size_t target, Stages stage) const {
    Features features;
    for (const Demand& demand : demands_) {
        if ((demand.places.stages[target] & stage) != 0) features |= demand.features;
    }
    return features;
}

Features CapabilitySet::featuresMissingFrom(const CapabilitySet& other) const {
    const Places common = places_ & other.places_;
    for (size_t target = 0; target < capabilityTargets.size() && !demands_.empty(); ++target) {
        for (unsigned left = common.stages[target]; left != 0; left &= left - 1) {
            const auto stage = static_cast<Stages>(1U << std::countr_zero(left));
            const Features missing = featuresAt(target, stage) & ~other.featuresAt(target, stage);
            if (missing.any()) return missing;
        }
    }
    return {};
}

}  // namespace slanglens::sema::flow
