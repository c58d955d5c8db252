#include "gradcheck/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace slanglens::gradcheck {

namespace {

/// Whether the inputs all moved by one distance, and their gradients did not.
bool movesUnevenly(const Placement& from, const Placement& to) {
    if (from.size() != to.size()) return false;
    std::set<uint64_t> inputSteps;
    std::set<uint64_t> gradientSteps;
    for (auto left = from.begin(), right = to.begin(); left != from.end(); ++left, ++right) {
        inputSteps.insert(right->first - left->first);
        gradientSteps.insert(right->second - left->second);
    }
    return inputSteps.size() == 1 && gradientSteps.size() > 1;
}

/// Whether the gradients are in the same places at every point.
bool staysPut(const std::vector<const Placement*>& placements) {
    const auto placesOf = [](const Placement* placement) {
        std::set<uint64_t> places;
        for (const auto& [input, gradient] : *placement) places.insert(gradient);
        return places;
    };
    return std::ranges::all_of(placements,
                               [&](const Placement* each) { return placesOf(each) == placesOf(placements[0]); });
}

bool isUneven(const std::vector<const Placement*>& placements) {
    return std::ranges::any_of(placements, [&](const Placement* each) { return movesUnevenly(*placements[0], *each); });
}

std::optional<std::string> findSharedPlace(const Inputs& inputs, const std::vector<Placements>& series,
                                           bool (*isSuspect)(const std::vector<const Placement*>&)) {
    std::map<std::pair<std::string, std::string>, std::vector<const Placement*>> byBuffers;
    for (const Placements& placements : series) {
        for (const auto& [buffers, placement] : placements) {
            if (!placement.empty()) byBuffers[buffers].push_back(&placement);
        }
    }
    for (const auto& [buffers, placements] : byBuffers) {
        if (!isSuspect(placements)) continue;
        std::map<uint64_t, uint64_t> owners;
        for (const Placement* placement : placements) {
            for (const auto& [input, gradient] : *placement) {
                const uint64_t owner = owners.try_emplace(gradient, input).first->second;
                if (owner == input) continue;
                return fmt::format("both '{}' and '{}' in '{}'", inputs.describe(buffers.first, owner),
                                   inputs.describe(buffers.first, input), inputs.describe(buffers.second, gradient));
            }
        }
    }
    return {};
}

}  // namespace

std::optional<std::string> findCollision(const Inputs& inputs, const std::vector<Placements>& series) {
    return findSharedPlace(inputs, series, isUneven);
}

std::optional<std::string> findPileUp(const Inputs& inputs, const std::vector<Placements>& series) {
    return findSharedPlace(inputs, series, staysPut);
}

}  // namespace slanglens::gradcheck
