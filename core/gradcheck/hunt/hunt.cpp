// The search. Mild points come first, so that a finding shows the plainest input that has it.
#include "gradcheck/hunt/hunt.h"

#include <algorithm>
#include <cmath>

#include "autodiff/differentiate.h"
#include "gradcheck/hunt/builds.h"
#include "gradcheck/hunt/rounding.h"
#include "gradcheck/hunt/suspects.h"
#include "gradcheck/point_text.h"
#include "gradcheck/pursuit.h"
#include "opt/index_in_memory.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// For each stage. It does not grow with the code, so that the time is in proportion to its length.
constexpr uint64_t stepBudget = 150'000;
/// These are tried whatever they cost.
constexpr size_t fewestMoves = 4;
constexpr size_t mostMoves = 96;
constexpr size_t mixesForEachEdge = 24;
constexpr size_t runsForEachGoal = 120;
constexpr size_t mostFindings = 6;
constexpr int mostDraws = 10;
constexpr size_t basesWanted = 2;
constexpr size_t mostExamples = 8;

class Search {
public:
    Search(const Inputs& inputs, Builds& builds, EdgeWatch& watch, uint64_t seed)
        : inputs_(inputs),
          builds_(builds),
          watch_(watch),
          suspects_(inputs, watch.bounds),
          random_(seed),
          goals_(watch.goalCount()) {}

    /// False when it could not be run at any seeded point.
    bool run(std::span<const Start> examples) {
        drawBases();
        const bool hasSeeded = !bases.empty();
        if (hasSeeded) tryMoves(bases.front(), suspects_.plain, Suspects::movesOfAll);
        const std::vector<Point> stated = pointsOf(examples);
        if (!hasSeeded) bases = stated;
        if (bases.empty()) return false;
        for (const Point& point : stated) tryMoves(point, suspects_.plain, 0);
        pursueGoals();
        tryMoves(bases.front(), suspects_.extreme, 0);
        for (const Point& point : stated) tryMoves(point, suspects_.extreme, 0);
        tryMixes();
        builds_.simplify(bases.front(), suspects_);
        return true;
    }

    /// Ordinary points, from which all others are made.
    std::vector<Point> bases;

private:
    struct Goal {
        /// In `starts_`: a point that comes to its instruction.
        std::optional<size_t> start;
        bool isMet = false;
    };

    void beginStage() { stageStart_ = builds_.steps(); }
    bool isSpent() const {
        return builds_.steps() > stageStart_ + stepBudget || builds_.isEndless() ||
               builds_.findingCount() >= mostFindings;
    }

    /// An edge that is met where the value is undefined has shown nothing yet.
    bool examine(const Point& point) {
        if (!builds_.examine(point)) return false;
        bool isNew = false;
        for (size_t i = 0; i < goals_.size(); ++i) {
            goals_[i].isMet |= watch_.goal(i).isTaken;
            if (goals_[i].start || !watch_.goal(i).isReached) continue;
            goals_[i].start = starts_.size();
            isNew = true;
        }
        if (isNew) starts_.push_back(point);
        return true;
    }

    void drawBases() {
        constexpr std::array kinds{Integers::Positive, Integers::Small, Integers::Counting, Integers::Zero,
                                   Integers::Compared};
        for (int round = 0; round < mostDraws && bases.size() < basesWanted && !builds_.isEndless(); ++round) {
            const Integers integers = kinds.at(round % kinds.size());
            // The first has small positive numbers, and the second both signs.
            const int range = bases.empty() ? round / 2 * 2 : 1;
            Point point = inputs_.draw(random_, range, integers);
            builds_.complete(point, random_, range, integers);
            snap(inputs_, point, 0x1p-4);
            if (examine(point)) bases.push_back(std::move(point));
            if (!bases.empty() && isSpent()) break;
        }
    }

    /// An example may hold what no search finds, such as a key or an index that leads into a branch.
    std::vector<Point> pointsOf(std::span<const Start> examples) {
        std::vector<Point> points;
        for (const Start& example : examples.first(std::min(examples.size(), mostExamples))) {
            if (builds_.isEndless()) break;
            Point point = inputs_.draw(random_, 0, Integers::Positive);
            moveTo(example, inputs_, point);
            settle(inputs_, point);
            builds_.complete(point, random_, 0, Integers::Positive);
            if (examine(point)) points.push_back(std::move(point));
        }
        return points;
    }

    void tryMove(Point point, std::initializer_list<Suspects::Move> moves) {
        for (const Suspects::Move& move : moves) suspects_.apply(move, point);
        settle(inputs_, point);
        examine(point);
    }

    /// When there are too many, a sample of those after the first `kept`.
    void tryMoves(const Point& from, std::vector<Suspects::Move> moves, size_t kept) {
        beginStage();
        for (size_t i = 0; i < std::min(moves.size(), mostMoves) && (i < fewestMoves || !isSpent()); ++i) {
            if (i >= kept && moves.size() > mostMoves) std::swap(moves[i], moves[i + random_() % (moves.size() - i)]);
            if (!builds_.isEndless()) tryMove(from, {moves[i]});
        }
    }

    void tryMixes() {
        beginStage();
        const auto any = [&](const auto& list) -> const auto& { return list[random_() % list.size()]; };
        // With one scalar to move, a mix is one of the moves that were tried.
        if (suspects_.extreme.empty() || (inputs_.given().size() == 1 && inputs_.memory.empty())) return;
        const size_t count = std::min(mixesForEachEdge * std::max<size_t>(watch_.edgeCount(), 1), 2 * mostMoves);
        for (size_t i = 0; i < count && !isSpent(); ++i) {
            const Point start = any(i % 2 == 0 || starts_.empty() ? bases : starts_);
            const Suspects::Move first = any(i < 2 * count / 3 ? suspects_.plain : suspects_.extreme);
            const Suspects::Move second = any(suspects_.plain);
            tryMove(start, {first, i % 4 == 0 ? second : any(suspects_.plain), second});
        }
    }

    bool isPlausible(Point& point) const {
        return std::ranges::all_of(coordinatesOf(inputs_, point), [](const Coordinate& each) {
            const double size = std::abs(*each.number);
            return each.leaf->range || !isFloat(each.leaf->kind) || size == 0 ||
                   (size >= tiniestInput && size <= largestInput);
        });
    }

    /// Newton's method only nears most edges, so each point that is near is tried on a grid too.
    void pursueGoal(size_t goal, const Point& start) {
        std::optional<Point> found;
        size_t runs = 0;
        double nearest = INFINITY;
        const auto measure = [&](const Point& point) {
            if (!builds_.observe(point, watch_.isInRule(goal))) return Side();
            if (watch_.goal(goal).isTaken) found = point;
            return watch_.goal(goal);
        };
        const auto sideAt = [&](const Point& raw) {
            Point point = raw;
            if (++runs > runsForEachGoal || isSpent() || !isPlausible(point)) return Side();
            settle(inputs_, point);
            Side side = measure(point);
            if (side.isTaken || side.gap.distance < nearest / 64) {
                snap(inputs_, point, 0x1p-6);
                if (runs > 1) side.isTaken |= measure(point).isTaken;
                nearest = side.gap.distance;
            }
            return side;
        };
        pursue(inputs_, start, random_, sideAt);
        if (found) examine(*found);
    }

    void pursueGoals() {
        beginStage();
        const auto edges = std::span(goals_).first(watch_.edgeCount());
        const auto hasHiddenEdge = [&] {
            return std::ranges::any_of(edges, [](const Goal& each) { return !each.start; });
        };
        // A branch that is entered may lead to another.
        for (bool hasTried = true; std::exchange(hasTried, false);) {
            for (size_t i = goals_.size(); i-- > edges.size() && hasHiddenEdge() && !isSpent();) {
                if (goals_[i].isMet || !goals_[i].start) continue;
                goals_[i].isMet = hasTried = true;
                pursueGoal(i, Point(starts_[*goals_[i].start]));
            }
        }
        beginStage();
        for (size_t i = 0; i < edges.size() && !isSpent(); ++i) {
            if (!goals_[i].isMet && goals_[i].start) pursueGoal(i, Point(starts_[*goals_[i].start]));
        }
    }

    const Inputs& inputs_;
    Builds& builds_;
    EdgeWatch& watch_;
    Suspects suspects_;
    std::mt19937_64 random_;
    std::vector<Goal> goals_;
    std::vector<Point> starts_;
    uint64_t stageStart_ = 0;
};

}  // namespace

std::vector<NonFinite> hunt(Module& own, const Lowering& lowerAgain, const Hunt& plan) {
    Function* primal = own.roots.front()->primal;
    if (!plan.at && !reachesEdge(primal) && !reachesEdge(own.roots.front())) return {};
    const std::unique_ptr<Module> shipped = lowerAgain();
    if (shipped == nullptr) return {};
    Function* derivative = shipped->roots.front();
    shipped->roots.push_back(derivative->primal);
    Diagnostics repeated;
    if (!autodiff::differentiate(*shipped, repeated, nullptr, autodiff::Jacobians::Never, autodiff::Rules::Slangc))
        return {};
    opt::hoistArrayFields(*shipped);
    roundToOwnPrecision(*shipped, shipped->roots);

    std::vector<NonFinite> findings;
    for (const Room room : {Room::Small, Room::Large}) {
        const Inputs inputs(own, primal, room, plan.statements, plan.given);
        EdgeWatch watch(*shipped, derivative->primal, derivative);
        Builds builds(own, *shipped, inputs, plan, watch);
        Search search(inputs, builds, watch, plan.seed);
        bool hasRun = true;
        if (plan.at) {
            std::mt19937_64 random(plan.seed);
            Point point = inputs.draw(random, 0);
            inputs.assign(point, *plan.at);
            roundToTypes(inputs, point);
            builds.complete(point, random, 0, Integers::Small);
            builds.examine(search.bases.emplace_back(std::move(point)));
        } else {
            hasRun = search.run(plan.examples);
        }
        for (auto& [finding, point] : builds.finish()) {
            finding.point = describeChanges(inputs, point, search.bases);
            finding.call = callAt(inputs, point);
            findings.push_back(std::move(finding));
        }
        if (hasRun || !findings.empty() || !inputs.hasPointersOrStrides()) break;
    }
    return findings;
}

}  // namespace slanglens::gradcheck
