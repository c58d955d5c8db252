// Experiments on one run of a function or its backward derivative: what it changes in buffers, and what it depends on.
#pragma once

#include <functional>
#include <span>

#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

/// Of scalars in one of `Point::memory`'s buffers.
using Positions = std::vector<size_t>;

class Probe {
public:
    using Run = std::function<std::optional<State>(const Point&)>;

    /// `after` is what `run` gives at `point`.
    Probe(const Inputs& inputs, Point point, Run run, State after);

    const State& after() const { return after_; }
    /// In the order of their addresses, like `floatsOf`.
    Positions changed(const std::string& name) const;
    Positions floatsOf(const std::string& name) const;

    /// Whether moving these floats changes anything that the run gives. Adding to one is no dependence on it.
    bool dependsOn(const std::string& name, std::span<const size_t> positions) const;
    bool dependsOn(const std::string& name) const { return dependsOn(name, floatsOf(name)); }
    /// Whether the run gives anything else at that point.
    bool changesAt(const Point& other) const;
    /// The first `most` of the positions on which it depends.
    Positions dependencies(const std::string& name, std::span<const size_t> positions, size_t most) const;

private:
    const Inputs& inputs_;
    Point point_;
    Run run_;
    State after_;
};

Positions floatsOf(const Inputs& inputs, const Point& point, const std::string& name);
/// With each of these floats moved a little.
Point disturbed(Point point, const std::string& name, std::span<const size_t> positions);
/// In the same order.
Positions without(Positions positions, Positions unwanted);
/// NaN counts as equal to itself.
bool differ(const State& left, const State& right);

}  // namespace slanglens::gradcheck
