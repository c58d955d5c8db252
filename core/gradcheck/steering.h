// Finds points that run what the comparisons so far have not.
#pragma once

#include "gradcheck/coverage.h"
#include "gradcheck/loss.h"

namespace slanglens::gradcheck {

class Steering {
public:
    Steering(ir::Module& module, const Subject& subject, std::span<const Tested> tested, const Inputs& inputs,
             Runner& runner, uint64_t seed);

    const Coverage& coverage() const { return coverage_; }
    /// The derivative agreed with the differences at this point, for these adjoints.
    void credit(const Point& point, const State& adjoints, bool hasGradient);
    /// Nothing when all is tested, or the rest was not found. `lacksGradient` asks for any point that has one.
    std::optional<Point> next(bool lacksGradient);

private:
    struct Goal {
        /// In `starts_`: points that reach its decision.
        std::vector<size_t> starts;
        size_t attempts = 0;
    };

    /// Traces the function, and perhaps its derivative. It tells whether that one gave anything but zeros, and nothing
    /// when a run was stopped.
    std::optional<bool> trace(const Point& point, const State& adjoints, bool withDerivative);
    /// Its arguments must outlive the result.
    Coverage::Shows showsAt(const Point& point, const State& adjoints);
    /// Of the function or of its derivative: the same for each run at one point.
    std::optional<State> outputsAt(const Point& point, const State& adjoints, bool ofDerivative);
    void remember(const Point& point);
    bool isSpent() const;
    std::optional<Point> pursueGoals(Coverage::Worth worth, size_t mostAttempts);
    std::optional<Point> searchAtRandom(bool lacksGradient);
    Point drawWidely();

    const Subject& subject_;
    const Inputs& inputs_;
    Runner& runner_;
    std::mt19937_64 random_;
    State adjoints_;
    bool hasRule_;
    Trace trace_;
    Coverage coverage_;
    std::vector<Goal> goals_;
    std::vector<Point> starts_;
    uint64_t nudgedSteps_ = 0;
    int draws_ = 0;
    int randomFinds_ = 0;
    /// Where the runner's counts stood when the steering began.
    std::optional<std::array<uint64_t, 3>> first_;
};

}  // namespace slanglens::gradcheck
