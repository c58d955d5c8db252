#include "gradcheck/probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slanglens::gradcheck {

namespace {

bool isSame(double left, double right) { return left == right || (std::isnan(left) && std::isnan(right)); }

bool isSameList(const Numbers& left, const Numbers& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), isSame);
}

Positions byAddress(const Inputs& inputs, const Point& point, const std::string& name, Positions positions) {
    if (!point.farIndices.contains(name)) return positions;
    const std::vector<uint64_t>& indices = point.farIndices.at(name);
    if (std::is_sorted(indices.begin(), indices.end())) return positions;
    std::sort(positions.begin(), positions.end(), [&](size_t left, size_t right) {
        return inputs.addressOf(point, name, left) < inputs.addressOf(point, name, right);
    });
    return positions;
}

}  // namespace

Probe::Probe(const Inputs& inputs, Point point, Run run, State after)
    : inputs_(inputs), point_(std::move(point)), run_(std::move(run)), after_(std::move(after)) {}

Positions Probe::changed(const std::string& name) const {
    if (!after_.memory.contains(name)) return {};
    const Numbers& before = point_.memory.at(name);
    const Numbers& now = after_.memory.at(name);
    Positions positions;
    for (size_t i = 0; i < now.size(); ++i) {
        if (now[i] != before[i]) positions.push_back(i);
    }
    return byAddress(inputs_, point_, name, std::move(positions));
}

Positions Probe::floatsOf(const std::string& name) const { return gradcheck::floatsOf(inputs_, point_, name); }

bool Probe::dependsOn(const std::string& name, std::span<const size_t> positions) const {
    if (positions.empty()) return false;
    const Point other = disturbed(point_, name, positions);
    std::optional<State> found = run_(other);
    if (!found) return true;
    if (found->memory.contains(name)) {
        Numbers& now = found->memory.at(name);
        const Numbers& usual = after_.memory.at(name);
        const Numbers& given = point_.memory.at(name);
        const Numbers& moved = other.memory.at(name);
        for (const size_t at : positions) {
            // Sums in a byte address buffer are rounded to single precision.
            const double error = std::abs((now[at] - usual[at]) - (moved[at] - given[at]));
            if (error <= 1e-6 * std::max(1.0, std::abs(usual[at]))) now[at] = usual[at];
        }
    }
    return differ(*found, after_);
}

bool Probe::changesAt(const Point& other) const {
    std::optional<State> found = run_(other);
    if (!found) return true;
    // An argument that is only handed back is no result.
    for (size_t i = 0; i < other.arguments.size(); ++i) {
        if (found->arguments[i] == other.arguments[i]) found->arguments[i] = after_.arguments[i];
    }
    return differ(*found, after_);
}

/// Halves the positions for as long as they matter, since most are never read.
Positions Probe::dependencies(const std::string& name, std::span<const size_t> positions, size_t most) const {
    if (most == 0 || !dependsOn(name, positions)) return {};
    if (positions.size() == 1) return {positions[0]};
    Positions found = dependencies(name, positions.first(positions.size() / 2), most);
    for (const size_t at : dependencies(name, positions.subspan(positions.size() / 2), most - found.size()))
        found.push_back(at);
    return found;
}

Positions floatsOf(const Inputs& inputs, const Point& point, const std::string& name) {
    const Memory& shape = inputs.memory.at(name);
    Positions positions;
    for (size_t i = 0, size = point.memory.at(name).size(); i < size; ++i) {
        if (shape.isFloatAt(i)) positions.push_back(i);
    }
    return byAddress(inputs, point, name, std::move(positions));
}

Point disturbed(Point point, const std::string& name, std::span<const size_t> positions) {
    Numbers& numbers = point.memory.at(name);
    for (const size_t at : positions) {
        // Steps with a pattern would cancel in some stencil, as a ramp does in a second difference.
        constexpr uint64_t golden = 0x9E3779B97F4A7C15;
        const uint64_t mixed = (at + 1) * golden;
        numbers[at] += static_cast<double>(256 + ((mixed ^ mixed >> 32U) * golden >> 40U) % 1536) * 0x1p-18;
    }
    return point;
}

Positions without(Positions positions, Positions unwanted) {
    std::sort(unwanted.begin(), unwanted.end());
    std::erase_if(positions, [&](size_t at) { return std::binary_search(unwanted.begin(), unwanted.end(), at); });
    return positions;
}

bool differ(const State& left, const State& right) {
    const auto isSameBuffer = [](const auto& one, const auto& other) { return isSameList(one.second, other.second); };
    return !isSameList(left.result, right.result) ||
           !std::equal(left.arguments.begin(), left.arguments.end(), right.arguments.begin(), right.arguments.end(),
                       isSameList) ||
           !std::equal(left.memory.begin(), left.memory.end(), right.memory.begin(), right.memory.end(), isSameBuffer);
}

}  // namespace slanglens::gradcheck
