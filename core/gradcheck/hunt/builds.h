// Runs a function at a point as it ships, and decides whether what is not finite there is a fault.
#pragma once

#include "gradcheck/hunt/edges.h"
#include "gradcheck/hunt/hunt.h"
#include "gradcheck/hunt/suspects.h"
#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

class Builds {
public:
    /// Each module's first root is the derivative. `shipped` has slangc's rules, and has been rounded.
    Builds(ir::Module& own, ir::Module& shipped, const Inputs& inputs, const Hunt& plan, EdgeWatch& watch);

    /// Runs the function under the watch, and its derivative too if that is asked for. False when it was stopped.
    bool observe(const Point& point, bool withDerivative);
    /// Whether the function can be run there and has a finite value. It leaves its run in the watch.
    bool examine(const Point& point);
    /// Gives the point the elements that its runs ask for past the ends of its buffers.
    void complete(Point& point, std::mt19937_64& random, int round, Integers integers);

    /// Gives back to the point of each finding those of the base's values that it does not need changed.
    void simplify(const Point& base, const Suspects& suspects);

    uint64_t steps() const { return shipped_.steps; }
    bool isEndless() const { return shipped_.endlessRuns > 1; }
    size_t findingCount() const { return found_.size(); }
    /// Each with its point. No run may follow.
    std::vector<std::pair<NonFinite, Point>> finish();

private:
    /// A scalar that is not finite.
    struct Spoiled {
        std::string name;
        double number = 0;
        ScalarKind kind = ScalarKind::Float;
    };

    struct Fault {
        /// Outputs or, when those are all finite, gradients.
        std::vector<Spoiled> spoiled;
        bool isValue = false;
        std::optional<double> trueValue = {};
    };

    Subject subjectOf(ir::Function* primal, ir::Function* derivative) const;
    std::optional<State> derivativeAt(Runner& runner, const Point& point) const;
    /// With `wanted`, each scalar that has one of those names instead.
    std::vector<Spoiled> spoiledIn(const State& state, const std::vector<Spoiled>* wanted = nullptr) const;
    Runner& exact();
    std::optional<double> trueValueOf(const Point& point, const std::vector<Spoiled>& outputs);
    bool overflowsInDoubleToo(const Point& point);
    bool isTrulyTooLarge(const Point& point, const std::vector<Spoiled>& gradients);
    std::optional<NonFinite> trace(const Point& point, const Fault& fault);
    std::vector<std::string> namesOf(const std::vector<Spoiled>& spoiled) const;
    /// Nothing when the run is stopped. `wantsDerivative` is asked between the two runs.
    std::optional<Fault> faultAt(const Point& point, const std::function<bool()>& wantsDerivative);
    /// Whether it is the code's, and not the mathematics'. It fills in the true value.
    bool isFault(const Point& point, Fault& fault);

    ir::Module& ownModule_;
    ir::Module& shippedModule_;
    const Inputs& inputs_;
    const Hunt& plan_;
    EdgeWatch& watch_;
    bool isForward_;
    State ones_;
    Runner shipped_;
    /// Our build in double precision, and the shipped one with its calls inlined. Few functions need either.
    std::optional<Runner> exact_;
    std::optional<Runner> flat_;
    ir::Function* flatPrimal_ = nullptr;
    /// The sets of edges whose finding is known.
    HashSet<size_t> explained_;
    size_t traces_ = 0;
    std::vector<std::pair<NonFinite, Point>> found_;
};

}  // namespace slanglens::gradcheck
