#include "gradcheck/buffer_notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/letters.h"

namespace slanglens::gradcheck {

namespace {

constexpr size_t mostSuspects = 3;

}  // namespace

BufferNotes::BufferNotes(const Inputs& inputs, bool isWrittenRule) : inputs_(inputs), isWrittenRule_(isWrittenRule) {
    // Without a rule of its own, code that reads past a tensor's `load` means to.
    for (const GradientBuffer& pair : isWrittenRule ? inputs.tensorGradients : std::vector<GradientBuffer>()) {
        if (!pair.isOnlyRead && inputs.memory.contains(pair.gradients)) expected[pair.values] = pair.gradients;
    }
    for (const GradientBuffer& pair : inputs.statedGradients) expected[pair.values] = pair.gradients;
}

void BufferNotes::add(const Point& point, const PointResult& result) {
    const BufferRoles& roles = result.roles;
    for (const Pairing& pairing : result.buffers.pairings) {
        expected.try_emplace(pairing.source, pairing.holder);
        Pairing& known = pairings_.try_emplace({pairing.source, pairing.holder}, pairing).first->second;
        known.isMoved |= pairing.isMoved;
        known.isSampled |= pairing.isSampled;
        if (known.shift != pairing.shift) known.shift = 0;
        known.distances.insert(pairing.distances.begin(), pairing.distances.end());
    }
    const auto shared = roles.inputs.empty() ? nullptr : std::make_shared<const Point>(point);
    for (const std::string& name : roles.inputs) {
        used_.insert(name);
        if (expected.contains(name) || result.mismatch) continue;
        if (auto& points = ungraded_[name]; points.size() < mostSuspects) points.push_back(shared);
    }
    for (const auto& [name, positions] : roles.gradients) written_.insert(name);
    for (const auto& [name, positions] : roles.adjoints) used_.insert(name);
    for (const auto& [name, positions] : roles.outputs) {
        used_.insert(name);
        const std::string output = inputs_.shownName(name);
        if (const auto holder = roles.adjointHolders.find(name); holder != roles.adjointHolders.end()) {
            assumptions_.insert(fmt::format("'{}' holds the adjoints of '{}', {}", inputs_.shownName(holder->second),
                                            output, origin(name, holder->second)));
        } else if (result.weights.memory.contains(name)) {
            unweighted_.insert(name);
            assumptions_.insert(fmt::format("the adjoint of all that is stored in '{}' is 1", output));
        } else {
            assumptions_.insert(fmt::format("what is stored in '{}' has no adjoint", output));
        }
    }
}

std::vector<Point> BufferNotes::takeSuspects() {
    std::vector<Point> found;
    for (auto& [name, points] : ungraded_) {
        if (!expected.contains(name)) continue;
        for (const auto& point : points) found.push_back(*point);
        points.clear();
    }
    return found;
}

const Pairing* BufferNotes::shifted() const {
    const auto found = std::ranges::find_if(pairings_, [](const auto& each) { return each.second.shift != 0; });
    return found != pairings_.end() ? &found->second : nullptr;
}

const Pairing* BufferNotes::scattered() const {
    const auto widthOf = [&](const std::string& name) { return inputs_.memory.at(name).element.size(); };
    for (const auto& [names, pairing] : pairings_) {
        const bool isStated =
            std::ranges::count(inputs_.statedGradients, pairing.holder, &GradientBuffer::gradients) > 0;
        if (pairing.isMoved && pairing.distances.size() > 1 && pairing.source != pairing.holder && !isStated &&
            widthOf(pairing.source) == widthOf(pairing.holder))
            return &pairing;
    }
    return nullptr;
}

std::string BufferNotes::origin(const std::string& values, const std::string& holder) const {
    const auto isIt = [&](const GradientBuffer& pair) { return pair.values == values && pair.gradients == holder; };
    if (std::ranges::any_of(inputs_.statedGradients, isIt)) return "as stated";
    return std::ranges::any_of(inputs_.tensorGradients, isIt) ? "by its type" : "as found by experiment";
}

std::string BufferNotes::idleHolderFor(const std::string& source) const {
    std::string stem = plainLetters(inputs_.shownName(source));
    if (stem.ends_with('s')) stem.pop_back();
    for (const auto& [name, shape] : inputs_.memory) {
        const std::string letters = plainLetters(name);
        if (shape.isUniform || used_.contains(name) || written_.contains(name)) continue;
        const auto has = [&](std::string_view part) { return letters.find(part) != std::string::npos; };
        if (has(stem) && (has("grad") || has("adjoint") || has("deriv"))) return name;
    }
    return {};
}

void BufferNotes::describe(Comparison& comparison) const {
    comparison.assumptions.insert(assumptions_.begin(), assumptions_.end());
    std::set<std::string> unexplained = written_;
    for (const auto& [names, pairing] : pairings_) {
        unexplained.erase(pairing.holder);
        const std::string source = inputs_.shownName(pairing.source);
        comparison.assumptions.insert(
            fmt::format("'{}' holds the gradients of '{}'{}{}, {}", inputs_.shownName(pairing.holder), source,
                        pairing.scale != 0 ? fmt::format(" times {}", pairing.scale) : "",
                        pairing.isMoved ? " at indices of its own" : "", origin(pairing.source, pairing.holder)));
        if (pairing.isSampled)
            comparison.assumptions.insert(fmt::format("a sample of the elements of '{}' stands for all", source));
    }
    for (const auto& [name, points] : ungraded_) {
        if (expected.contains(name)) continue;
        const std::string holder = isWrittenRule_ ? idleHolderFor(name) : "";
        if (holder.empty()) {
            comparison.assumptions.insert(fmt::format("'{}' needs no gradient", inputs_.shownName(name)));
        } else {
            comparison.doubts.insert(fmt::format("it reads '{}', and its derivative never writes to '{}'",
                                                 inputs_.shownName(name), inputs_.shownName(holder)));
        }
    }
    for (const std::string& name : unweighted_) {
        const auto known = expected.find(name);
        const std::string holder = known != expected.end() ? known->second : idleHolderFor(name);
        if (holder.empty() || used_.contains(holder)) continue;
        comparison.doubts.insert(fmt::format("it stores in '{}', and its derivative never uses '{}'",
                                             inputs_.shownName(name), inputs_.shownName(holder)));
    }
    for (const std::string& name : isWrittenRule_ ? unexplained : std::set<std::string>()) {
        comparison.doubts.insert(
            fmt::format("what its derivative writes to '{}' was compared with nothing", inputs_.shownName(name)));
    }
}

}  // namespace slanglens::gradcheck
