#include "gradcheck/steering.h"

#include <algorithm>

#include "gradcheck/probe.h"
#include "gradcheck/pursuit.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// These do not grow with the code, so that the time is in proportion to its length.
constexpr uint64_t runBudget = 8000;
constexpr uint64_t stepBudget = 8'000'000;
constexpr uint64_t nudgedStepBudget = 2'000'000;
constexpr uint64_t endlessRunBudget = 2;
constexpr int mostDraws = 300;
constexpr int mostRandomFinds = 24;
constexpr size_t mostStarts = 8;

std::vector<Function*> rootsOf(const Subject& subject) {
    return {subject.primal, subject.backward != nullptr ? subject.backward : subject.forward};
}

std::vector<Numbers> anyTangents(const Point& point, std::mt19937_64& random) {
    std::vector<Numbers> tangents = point.zeroTangents();
    for (Numbers& numbers : tangents) std::ranges::generate(numbers, [&] { return drawBetween(random, 0.5, 1.5); });
    return tangents;
}

}  // namespace

Steering::Steering(Module& module, const Subject& subject, std::span<const Tested> tested, const Inputs& inputs,
                   Runner& runner, uint64_t seed)
    : subject_(subject),
      inputs_(inputs),
      runner_(runner),
      random_(seed),
      adjoints_(Loss(runner, inputs, subject.primal, random_).weights),
      hasRule_(std::ranges::any_of(tested, [](const Tested& each) { return each.rule != nullptr; })),
      trace_(module.instCount()),
      coverage_(trace_, rootsOf(subject), tested),
      goals_(trace_.sides.size()) {}

std::optional<bool> Steering::trace(const Point& point, const State& adjoints, bool withDerivative) {
    trace_.clear();
    runner_.observer = &trace_;
    std::optional<State> found = runner_.values(point);
    bool hasGradient = false;
    if (found && withDerivative && subject_.backward != nullptr) {
        const State values = std::move(*found);
        found = runner_.backward(point, adjoints);
        for (const auto& [name, numbers] : found ? found->memory : values.memory)
            hasGradient |= numbers != (values.memory.contains(name) ? values.memory : point.memory).at(name) &&
                           numbers != point.memory.at(name);
        hasGradient |= found && hasNonzero(State{found->arguments, {}, {}});
    } else if (found && withDerivative) {
        const auto run = runner_.forward(point, anyTangents(point, random_));
        hasGradient = run && hasNonzero(run->second);
        if (!run) found.reset();
    }
    runner_.observer = nullptr;
    coverage_.see();
    return found ? std::optional(hasGradient) : std::nullopt;
}

std::optional<State> Steering::outputsAt(const Point& point, const State& adjoints, bool ofDerivative) {
    if (!ofDerivative) return runner_.values(point);
    if (subject_.backward != nullptr) return runner_.backward(point, adjoints);
    std::mt19937_64 same(1);
    auto run = runner_.forward(point, anyTangents(point, same));
    if (!run) return {};
    // A forward rule gives the values too.
    State& both = run->second;
    both.arguments.push_back(std::move(run->first.result));
    both.arguments.insert(both.arguments.end(), run->first.arguments.begin(), run->first.arguments.end());
    return std::move(both);
}

Coverage::Shows Steering::showsAt(const Point& point, const State& adjoints) {
    return [this, &point, &adjoints, usual = std::array<std::optional<State>, 2>()](const Choice& choice) mutable {
        if (nudgedSteps_ > nudgedStepBudget) return true;
        const uint64_t before = runner_.steps;
        std::optional<State>& plain = usual.at(choice.isInRule ? 1 : 0);
        if (!plain) plain = outputsAt(point, adjoints, choice.isInRule);
        // A nudged run that is stopped says nothing against the function.
        const auto kept =
            std::tuple(runner_.problem, runner_.overrun, runner_.stoppedRuns, runner_.endlessRuns, runner_.runs);
        const bool shows = std::ranges::any_of(std::array{true, false}, [&](bool isUpward) {
            Nudge nudge(choice, isUpward);
            runner_.observer = &nudge;
            const std::optional<State> nudged = outputsAt(point, adjoints, choice.isInRule);
            runner_.observer = nullptr;
            return !plain || !nudged || differ(*plain, *nudged);
        });
        std::tie(runner_.problem, runner_.overrun, runner_.stoppedRuns, runner_.endlessRuns, runner_.runs) = kept;
        nudgedSteps_ += runner_.steps - before;
        return shows;
    };
}

void Steering::remember(const Point& point) {
    bool isWanted = false;
    for (size_t i = 0; i < goals_.size(); ++i) {
        if (!trace_.sides[i].isReached || goals_[i].starts.size() == mostStarts) continue;
        goals_[i].starts.push_back(starts_.size());
        isWanted = true;
    }
    if (isWanted) starts_.push_back(point);
}

void Steering::credit(const Point& point, const State& adjoints, bool hasGradient) {
    if (!trace(point, adjoints, hasRule_)) return;
    coverage_.credit(hasGradient, showsAt(point, adjoints));
    remember(point);
}

bool Steering::isSpent() const {
    const auto [runs, steps, endlessRuns] = *first_;
    return runner_.runs > runs + runBudget || runner_.steps > steps + stepBudget ||
           runner_.endlessRuns > endlessRuns + endlessRunBudget;
}

std::optional<Point> Steering::pursueGoals(Coverage::Worth worth, size_t mostAttempts) {
    // Only a written rule can lack a case for a side that has no lines.
    if (worth != Coverage::Worth::Lines && !hasRule_) return {};
    for (size_t i = 0; i < goals_.size(); ++i) {
        Goal& goal = goals_[i];
        while (goal.attempts < std::min(mostAttempts, goal.starts.size()) && coverage_.worthOf(i) == worth &&
               !isSpent()) {
            const auto sideAt = [&](const Point& point) {
                return !isSpent() && trace(point, adjoints_, coverage_.isInRule(i)) ? trace_.sides[i] : Side();
            };
            if (auto point = pursue(inputs_, starts_[goal.starts[goal.attempts++]], random_, sideAt)) return point;
        }
    }
    return {};
}

/// A seeded point, with some of its numbers from one that has been compared, and some integers that may be flags.
Point Steering::drawWidely() {
    Point point = inputs_.draw(random_, draws_, static_cast<Integers>(random_() % 5));
    if (draws_ % 2 == 0) return point;
    const bool isMixed = !starts_.empty() && random_() % 2 == 0;
    for (size_t i = 0; isMixed && i < point.arguments.size(); ++i) {
        if (random_() % 4 != 0) point.arguments[i] = starts_[random_() % starts_.size()].arguments[i];
    }
    for (const Coordinate& coordinate : coordinatesOf(inputs_, point)) {
        if (isFreeInteger(*coordinate.leaf) && random_() % 3 == 0)
            coordinate.set(static_cast<double>(random_() % 2 == 0 ? random_() % 16 : 1U << (random_() % 12)));
    }
    return point;
}

std::optional<Point> Steering::searchAtRandom(bool lacksGradient) {
    if (draws_ >= mostDraws || (!lacksGradient && coverage_.untested().empty())) return {};
    while (draws_ < mostDraws && randomFinds_ < mostRandomFinds && !isSpent()) {
        Point point = drawWidely();
        ++draws_;
        const std::optional<bool> hasGradient = trace(point, adjoints_, true);
        if (!hasGradient) continue;
        remember(point);
        if (!coverage_.wouldGain(*hasGradient, showsAt(point, adjoints_)) && !(lacksGradient && *hasGradient)) continue;
        ++randomFinds_;
        return point;
    }
    return {};
}

std::optional<Point> Steering::next(bool lacksGradient) {
    if (!first_) first_ = {runner_.runs, runner_.steps, runner_.endlessRuns};
    std::optional<Point> point = pursueGoals(Coverage::Worth::Lines, 2);
    if (!point) point = pursueGoals(Coverage::Worth::Some, 2);
    if (!point) point = searchAtRandom(lacksGradient);
    if (!point) point = pursueGoals(Coverage::Worth::Lines, mostStarts);
    return point ? point : pursueGoals(Coverage::Worth::Corner, 2);
}

}  // namespace slanglens::gradcheck
