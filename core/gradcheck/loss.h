// A random weighted sum of a function's outputs. One number then stands for all of them in every comparison.
#pragma once

#include <functional>

#include "gradcheck/replay.h"
#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

/// The slope of the loss along one input, by central differences.
struct Slope {
    double value = 0;
    /// How far a right derivative may be from it.
    double tolerance = 0;
    /// In a branch that is narrower than a step, the slope of the code around it will do too.
    std::optional<double> around = {};
    /// The point is on the edge of two branches, where another value is not wrong.
    bool isOnEdge = false;
    /// At a kink on that edge, the slopes of its two sides. Any value between them will do.
    std::optional<Range> sides = {};

    bool agreesWith(double derivative) const;
    /// Whether a wrong sign or factor would show.
    bool isClearOfZero() const;
    /// Whether it shows that a derivative which agrees with it is right, and is not just as small.
    bool confirms(double derivative) const;
    /// Whether either is more than rounding, though it may be too small to confirm the other.
    bool hintsAt(double derivative) const;
};

bool hasNonzero(const Numbers& numbers);
bool hasNonzero(const State& state);

class Loss {
public:
    using Line = std::function<std::optional<double>(double)>;

    Loss(Runner& runner, const Inputs& inputs, const ir::Function* function, std::mt19937_64& random);

    /// The adjoints that make a backward derivative give this loss's gradient. Memory has those that are set here.
    State weights;
    /// What the runs after `start` repeat.
    Replay replay;

    bool hasWeights() const { return hasNonzero(weights); }
    /// Zeroes the weights of all outputs but that one. False when there are not so many, or it is the only one.
    bool keepOnly(size_t output);
    /// The weight of the only output, by which a derivative of the loss becomes that output's; 1 with several.
    double scale() const;
    double of(const State& outputs) const;
    /// The loss at the point around which slopes are then taken.
    std::optional<double> start(const Point& point);
    /// Nothing outside the function's domain.
    std::optional<double> at(const Point& point);
    /// `input` is a number inside `point`, which is as it was afterwards. Nothing at a kink or the domain's edge.
    std::optional<Slope> slope(Point& point, double& input, double here);
    /// Along the line on which `valueAt` gives the loss at each offset. Steps are in proportion to `unit`.
    std::optional<Slope> slopeAlong(const Line& valueAt, double unit, double here);
    /// Along an input that the loss does not depend on.
    static Slope flatSlope(double here);

private:
    std::optional<double> run(const Point& point);

    Runner& runner_;
    const Inputs& inputs_;
};

}  // namespace slanglens::gradcheck
