#include "gradcheck/placement.h"

#include <fmt/core.h>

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

}  // namespace

std::optional<std::string> findCollision(const Inputs& inputs, const std::vector<Placements>& series) {
    std::map<std::pair<std::string, std::string>, std::vector<const Placement*>> byBuffers;
    for (const Placements& placements : series) {
        for (const auto& [buffers, placement] : placements) byBuffers[buffers].push_back(&placement);
    }
    for (const auto& [buffers, placements] : byBuffers) {
        bool isUneven = false;
        for (const Placement* placement : placements) isUneven |= movesUnevenly(*placements[0], *placement);
        if (!isUneven) continue;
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

}  // namespace slanglens::gradcheck
