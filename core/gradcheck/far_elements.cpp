#include "gradcheck/far_elements.h"

#include <algorithm>

namespace slanglens::gradcheck {

namespace {

/// A new element may hold the index of another.
constexpr int mostPasses = 8;
/// An index or a byte offset that went below zero is at least this.
constexpr uint64_t wrappedIndex = uint64_t{1} << 29U;

}  // namespace

bool addFarElements(Runner& runner, const Subject& subject, const Point& point, const State& adjoints,
                    const std::function<void(const std::string& buffer, uint64_t index)>& add) {
    bool primalWraps = false;
    bool hasGrown = true;
    const auto addMissing = [&](bool isPrimal) {
        for (const auto& [name, indices] : runner.missingIndices) {
            primalWraps |= isPrimal && indices.back() >= wrappedIndex;
            for (const uint64_t index : indices) {
                // A derivative that goes below zero where its function does not has lost a gradient.
                if (index >= wrappedIndex && !primalWraps) break;
                add(name, index);
                hasGrown = true;
            }
        }
    };
    const auto isTooLong = [](const auto& buffer) { return buffer.second.size() > mostFarElements; };
    for (int pass = 0; pass < mostPasses && hasGrown; ++pass) {
        hasGrown = false;
        if (!runner.values(point)) return true;
        addMissing(true);
        if (subject.backward != nullptr && runner.backward(point, adjoints)) addMissing(false);
        if (subject.forward != nullptr && runner.forward(point, point.zeroTangents())) addMissing(false);
        if (std::any_of(point.farIndices.begin(), point.farIndices.end(), isTooLong)) return false;
    }
    return !hasGrown;
}

}  // namespace slanglens::gradcheck
