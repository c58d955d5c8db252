#include "gradcheck/compare.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "autodiff/differentials.h"
#include "gradcheck/buffer_notes.h"
#include "gradcheck/far_elements.h"
#include "gradcheck/point_call.h"
#include "gradcheck/point_text.h"
#include "gradcheck/pursuit.h"
#include "gradcheck/steering.h"
#include "interp/c_functions.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr int pointsWanted = 20;
/// Buffers make each run slower, and each element that is read takes several.
constexpr int pointsWantedWithBuffers = 5;
constexpr int pointsTried = 40;
/// No further seeded point is started past these.
constexpr size_t runBudget = 800;
constexpr size_t stoppedRunBudget = 20;
constexpr size_t endlessRunBudget = 2;
constexpr size_t mostDistinct = 27;
/// A rule may be right only for the first trips of a loop, the first entries of a table or the lowest powers.
constexpr std::array<double, 3> largerIntegers{3, 4, 7};
constexpr size_t mostEnlarged = 8;
constexpr size_t mostSingledOut = 16;
constexpr std::array<double, 5> sweptIntegers{0, 1, 2, 7, 8};

bool anyInst(Function* function, bool (*matches)(Inst*)) {
    for (const Function* reached : reachableFunctions({&function, 1})) {
        if (reached->body != nullptr && std::ranges::any_of(instsOfBody(reached->body), matches)) return true;
    }
    return false;
}

bool namesSharedMemory(Inst* inst) {
    return std::any_of(inst->operands().begin(), inst->operands().end(), [](const Inst* operand) {
        return operand->op == Op::Global && operand->type->space == AddressSpace::Workgroup;
    });
}

bool exchangesInWave(Inst* inst) { return effectOf(inst->op) == Effect::Convergent && inst->op != Op::Barrier; }

bool involvesThreads(Inst* inst) {
    return inst->op == Op::SystemValue || exchangesInWave(inst) || namesSharedMemory(inst);
}

bool anyRun(const Subject& subject, bool (*matches)(Inst*)) {
    return anyInst(subject.primal, matches) ||
           anyInst(subject.backward != nullptr ? subject.backward : subject.forward, matches);
}

bool writesMemory(Inst* inst) {
    if (inst->op == Op::Store) return !autodiff::isLocalRoot(rootOf(inst->operand(0)));
    return inst->op == Op::ByteStore || (isAtomic(inst->op) && inst->op != Op::AtomicLoad);
}

/// No training survives such a gradient, so rules clip it as they like.
bool isExtreme(const Mismatch& mismatch) {
    constexpr double huge = 1e12;
    return mismatch.kind == Mismatch::Kind::Slope && std::isfinite(mismatch.found) &&
           std::max(std::abs(mismatch.found), std::abs(mismatch.expected)) > huge;
}

class Comparer {
public:
    Comparer(Module& module, const Trial& trial, Room room)
        : trial_(trial),
          subject_(trial.subject),
          inputs_(module, subject_.primal, room, trial.statements, subject_.given),
          runner_(module, subject_, inputs_),
          steering_(module, subject_, trial.tested, inputs_, runner_, trial.seed),
          buffers_(inputs_, subject_.isWrittenRule),
          random_(trial.seed),
          usesSharedMemory_(isAlone() && anyRun(subject_, namesSharedMemory)),
          held_(holdsOf(0)) {
        if (subject_.backward != nullptr && !inputs_.memory.empty()) encodings_ = findEncodings(subject_.backward);
    }

    Comparison run() {
        compareExamples();
        compareSeeded();
        if (placed_ && subject_.isWrittenRule && !trial_.at) checkPlaces(withoutZeros(*placed_));
        if (trial_.tested[0].rule != nullptr && result_.count > 0 && !trial_.at) {
            compareDistinct();
            compareLarger();
            compareEachOutput();
        }
        if (!trial_.at && runner_.stoppedRuns < runner_.runs) compareSteered();
        for (Point& point : buffers_.takeSuspects()) {
            if (goesOn()) compareAt(point);
        }
        if (subject_.isWrittenRule && goesOn() && !trial_.at) checkShift();
        if (subject_.isWrittenRule && goesOn()) checkScatter();
        result_.isUnrunnable = result_.count == 0 && !problem_.empty() && !result_.mismatch;
        if (result_.isUnrunnable && !result_.needsCaller)
            result_.obstacle = "it cannot be run: " + problem_;
        else if (!result_.hasGradient && goesOn() && usesSharedMemory_ && subject_.isWrittenRule)
            deferToCaller("it needs the groupshared memory or the sizes that its caller gives it");
        sumUp();
        return result_;
    }

    bool gainsFromRoom() const { return inputs_.hasPointersOrStrides(); }
    bool wasStopped() const { return runner_.stoppedRuns > runner_.endlessRuns; }

private:
    bool isAlone() const { return subject_.group.threads() == 1; }

    /// After points that gave nothing, it tries the integers that are valid indices, and those that are valid counts.
    static Integers integersFor(int round, int wasted) {
        if (wasted > 0 && round % 5 == 0) return Integers::Counting;
        if (wasted > 0 && round % 3 != 0) return round % 3 == 1 ? Integers::Zero : Integers::Positive;
        return round % 2 == 1 ? Integers::Compared : Integers::Small;
    }

    bool goesOn() const { return !result_.mismatch && !result_.needsCaller; }
    bool isWithin(size_t runs) const {
        return runner_.runs <= exampleRuns_ + runs && runner_.endlessRuns <= endlessRunBudget;
    }

    void compareSeeded() {
        const int wanted = inputs_.memory.empty() ? pointsWanted : pointsWantedWithBuffers;
        int used = 0;
        for (; round_ < (trial_.at ? 1 : pointsTried) && used < wanted && goesOn() && isWithin(runBudget); ++round_) {
            integers_ = integersFor(round_, round_ - used);
            Point point = inputs_.draw(random_, round_, integers_);
            if (trial_.at) inputs_.assign(point, *trial_.at);
            runner_.overrun.reset();
            const PointResult found = compareAt(point);
            // Larger integers are not the usual ones, and `[MaxIters]` may be the only word of their limit.
            if (runner_.overrun && integers_ != Integers::Compared && integers_ != Integers::Counting) {
                result_.mismatch = {
                    Mismatch::Kind::Overrun, runner_.overrun->message, 0, 0, describePoint(inputs_, point),
                    runner_.overrun->range,  callAt(inputs_, point)};
            }
            const auto isPlaced = [](const auto& each) { return !each.second.empty(); };
            if (!placed_ && std::ranges::any_of(found.buffers.placements, isPlaced)) placed_ = point;
            if (found.count > 0) ++used;
            if (used == 0 && runner_.stoppedRuns > stoppedRunBudget) break;
        }
        problem_ = runner_.problem;
    }

    void compareExamples() {
        constexpr int pointsNearEach = 4;
        isAtExample_ = true;
        for (const Start& example : trial_.examples) {
            for (int step = 0; step <= pointsNearEach && goesOn() && runner_.endlessRuns <= endlessRunBudget; ++step) {
                Point point = inputs_.draw(nearby_, 0, Integers::Positive);
                moveTo(example, inputs_, point);
                if (step > 0) moveNearby(inputs_, point, nearby_);
                compareAt(point, Loss(runner_, inputs_, subject_.primal, nearby_));
            }
        }
        isAtExample_ = false;
        exampleRuns_ = runner_.runs;
    }

    /// Two indices that a rule has swapped show only where they differ. Any two differ at one of these points.
    void compareDistinct() {
        integers_ = Integers::Positive;
        for (size_t period = 1; goesOn(); period *= 3) {
            Point point = inputs_.draw(random_, 0, integers_);
            size_t count = 0;
            for (size_t parameter = 0; parameter < point.arguments.size(); ++parameter) {
                for (size_t i = 0; i < point.arguments[parameter].size() && count < mostDistinct; ++i) {
                    if (isFreeInteger(inputs_.parameters[parameter][i]))
                        point.arguments[parameter][i] = static_cast<double>(count++ / period % 3);
                }
            }
            if (count <= period) return;
            compareAt(point);
        }
    }

    /// One integer at a time. Beside a tensor it may be an index, which would be past the extent.
    void compareLarger() {
        if (!inputs_.tensors.empty() || !inputs_.layouts.empty()) return;
        size_t count = 0;
        for (size_t parameter = 0; parameter < inputs_.parameters.size(); ++parameter) {
            for (size_t i = 0; i < inputs_.parameters[parameter].size(); ++i) {
                if (!isFreeInteger(inputs_.parameters[parameter][i]) || ++count > mostEnlarged) continue;
                for (const double value : largerIntegers) {
                    if (!goesOn() || !isWithin(3 * runBudget)) return;
                    Point point = inputs_.draw(random_, 0, Integers::Positive);
                    point.arguments[parameter][i] = value;
                    compareAt(point);
                }
            }
        }
    }

    /// In a sum of outputs, a large one hides the faults of a small one.
    void compareEachOutput() {
        for (size_t output = 0; output < mostSingledOut && goesOn() && isWithin(5 * runBudget); ++output) {
            Loss loss(runner_, inputs_, subject_.primal, random_);
            if (!loss.keepOnly(output)) return;
            Point point = inputs_.draw(random_, 0, Integers::Positive);
            compareAt(point, loss);
        }
    }

    void compareSteered() {
        // With nothing to move, no point is better than another.
        const bool hasInputs = result_.count > 0 || !result_.obstacle.empty() || !inputs_.memory.empty();
        isSteered_ = true;
        while (hasInputs && goesOn()) {
            const bool isHopeful = subject_.isWrittenRule || result_.count > 0;
            std::optional<Point> point = steering_.next(!result_.hasGradient && isHopeful);
            if (!point) break;
            compareAt(*point);
        }
    }

    /// Any integer may be a stride, and one of zero would put all gradients in one place.
    Point withoutZeros(Point point) const {
        for (const Coordinate& coordinate : coordinatesOf(inputs_, point)) {
            if (isFreeInteger(*coordinate.leaf) && *coordinate.number == 0) coordinate.set(1);
        }
        return point;
    }

    /// Moves each integer by itself, and watches where the gradients go.
    void checkPlaces(const Point& start) {
        std::vector<Placements> all;
        for (size_t parameter = 0; parameter < start.arguments.size(); ++parameter) {
            for (size_t i = 0; i < start.arguments[parameter].size(); ++i) {
                if (!isFreeInteger(inputs_.parameters[parameter][i])) continue;
                std::vector<Placements> series;
                for (const double value : sweptIntegers) {
                    // Only an index is sure to be valid beyond the usual values.
                    const bool isIndex = series.size() > 1 && series[0] != series[1] && !series[1].empty();
                    if (!goesOn() || !isWithin(2 * runBudget) || (value > 2 && !isIndex)) break;
                    Point point = start;
                    point.arguments[parameter][i] = value;
                    series.push_back(compareAt(point).buffers.placements);
                }
                const std::optional<std::string> collision = findCollision(inputs_, series);
                if (collision && !result_.mismatch) result_.mismatch = {Mismatch::Kind::Place, *collision};
                all.insert(all.end(), series.begin(), series.end());
            }
        }
        const std::optional<std::string> pile = isWithin(2 * runBudget) ? findPileUp(inputs_, all) : std::nullopt;
        if (pile && goesOn()) result_.mismatch = {Mismatch::Kind::Place, *pile};
    }

    /// Gradients that are always a few elements off are a slip, unless an integer gives their offset.
    void checkShift() {
        if (buffers_.shifted() == nullptr) return;
        Point point = inputs_.draw(random_, 0, Integers::Zero);
        const bool isShown = compareAt(point).hasGradient;
        const Pairing* pairing = buffers_.shifted();
        if (!isShown || pairing == nullptr || !goesOn()) return;
        result_.mismatch = {Mismatch::Kind::Place,
                            fmt::format("'{}' in '{}'", inputs_.describe(pairing->source, pairing->first),
                                        inputs_.describe(pairing->holder, pairing->first + pairing->shift))};
    }

    /// Right values at other indices are a slip or a layout, and only an integer of the layout's own shows which.
    void checkScatter() {
        const Pairing* pairing = buffers_.scattered();
        if (pairing == nullptr || !placed_) return;
        const Loss loss(runner_, inputs_, subject_.primal, random_);
        if (hasOwnOffset(runner_, inputs_, loss, withoutZeros(*placed_))) return;
        result_.doubts.insert(fmt::format(
            "the gradients in '{1}' are not at the indices of their values in '{0}'; if that is its layout, put "
            "'// gradcheck: gradient of {0} in {1}' above it",
            inputs_.shownName(pairing->source), inputs_.shownName(pairing->holder)));
    }

    /// Those of the explicit stops, and of the first `count` stops.
    HashSet<const Inst*> holdsOf(size_t count) const {
        HashSet<const Inst*> holds;
        for (size_t i = 0; i < trial_.stops.size(); ++i) {
            const Stop& stop = trial_.stops[i];
            if (i < count || stop.isExplicit) holds.insert(stop.holds.begin(), stop.holds.end());
        }
        return holds;
    }

    PointResult check(Point& point, const Loss& loss, const HashSet<const Inst*>& held) {
        // In a group, it may be for another thread to write a gradient.
        const std::map<std::string, std::string> none;
        return checkPoint({subject_, inputs_, encodings_, runner_, held, usesSharedMemory_ ? none : buffers_.expected,
                           subject_.isWrittenRule && !trial_.mayOverwrite, isSteered_, trial_.at || isAtExample_},
                          point, loss, random_);
    }

    /// Holds the values at every stop. If the mismatch then goes, it finds a stop without which it stays.
    PointResult withStopsHeld(const Point& point, const Loss& loss, PointResult plain) {
        const auto checkHolding = [&](size_t count) {
            Point copy = point;
            return check(copy, loss, holdsOf(count));
        };
        size_t enough = trial_.stops.size();
        PointResult held = checkHolding(enough);
        if (held.mismatch || held.count == 0) return held.mismatch ? held : plain;
        for (size_t tooFew = 0; enough - tooFew > 1;) {
            const size_t middle = (tooFew + enough) / 2;
            (checkHolding(middle).mismatch ? tooFew : enough) = middle;
        }
        const Stop& stop = trial_.stops[enough - 1];
        result_.excuse = {stop.range, stop.reason, checkHolding(enough - 1).mismatch.value_or(*plain.mismatch).what};
        held_ = holdsOf(trial_.stops.size());
        return held;
    }

    /// Whether a rule gives zero only very near this point, as in `if (length(v) < 1e-6)`.
    bool isNarrowZero(const Mismatch& mismatch, const Point& point, const Loss& loss) {
        if (mismatch.kind != Mismatch::Kind::Slope || mismatch.found != 0 || trial_.tested[0].rule == nullptr)
            return false;
        return std::ranges::all_of(std::array{1, -1}, [&](int sign) {
            constexpr double reach = 0x1p-9;
            Point near = point;
            for (const Coordinate& coordinate : coordinatesOf(inputs_, near)) {
                if (isFloat(coordinate.leaf->kind))
                    coordinate.set(*coordinate.number + sign * reach * drawBetween(nearby_, 1, 2));
            }
            inputs_.normalize(near);
            return !check(near, loss, held_).mismatch;
        });
    }

    PointResult compareAt(Point& point) { return compareAt(point, Loss(runner_, inputs_, subject_.primal, random_)); }

    PointResult compareAt(Point& point, const Loss& loss) {
        const auto seed = [&](const std::string& name, uint64_t index) {
            inputs_.addFarElement(point, name, index, random_, round_, integers_);
        };
        if (!inputs_.memory.empty() && !addFarElements(runner_, subject_, point, loss.weights, seed)) {
            result_.obstacle = fmt::format("it uses more than {} elements of a buffer", mostFarElements);
            return {};
        }
        const Point given = point;
        PointResult found = check(point, loss, held_);
        if (found.mismatch && !result_.excuse && !std::ranges::all_of(trial_.stops, &Stop::isExplicit))
            found = withStopsHeld(given, loss, std::move(found));
        if (found.mismatch && usesSharedMemory_ && readsUnwrittenSharedMemory(point, found.weights)) {
            result_.obstacle = "it reads groupshared memory that its own thread has not written";
            return {};
        }
        const std::string& foreign = found.roles.foreign;
        if (found.mismatch && !foreign.empty() && hasNonzero(found.weights) && !isEverRead(foreign)) {
            deferToCaller(
                fmt::format("its derivative depends on '{}' and its value does not, so only a caller that "
                            "fills that can be checked",
                            inputs_.shownName(foreign)));
            return {};
        }
        if (found.mismatch && std::abs(found.mismatch->expected) > std::numeric_limits<float>::max()) {
            result_.obstacle = "its gradient is too large for a float";
            return {};
        }
        // Steering may have made a size zero, and generated code passes on the infinities that follow.
        if (found.mismatch && isSteered_ && trial_.tested[0].rule == nullptr && !std::isfinite(found.mismatch->found))
            return {};
        if (found.mismatch && isSteered_ &&
            (isExtreme(*found.mismatch) || isNarrowZero(*found.mismatch, given, loss))) {
            // The point is then no reason to fail a rule, but it is none to pass it either.
            const Mismatch& wrong = *found.mismatch;
            if (!std::exchange(hasExtreme_, true)) {
                result_.doubts.insert(fmt::format(
                    "in what looks like a guard against zero or overflow, it gives {:.6g} for {} and differences "
                    "give {:.6g}, at {}",
                    wrong.found, wrong.what, wrong.expected, wrong.point));
            }
            return {};
        }
        record(point, found);
        return found;
    }

    void record(const Point& point, const PointResult& found) {
        result_.mismatch = found.mismatch;
        result_.count += found.count;
        result_.hasGradient |= found.hasGradient;
        result_.overwritesInput |= !found.roles.overwritten.empty();
        if (!found.obstacle.empty()) result_.obstacle = found.obstacle;
        if (found.buffers.count == 0 && !found.roles.gradients.empty() && encodings_.hasUnknownScale)
            result_.obstacle = "it keeps gradients as integers, at a scale that is not a constant";
        compared_.insert(found.compared.begin(), found.compared.end());
        leftOut_.insert(found.leftOut.begin(), found.leftOut.end());
        for (const auto& [input, isConfirmed] : found.isConfirmed) isConfirmed_[input] |= isConfirmed;
        buffers_.add(point, found);
        // A steered point may be the only one in its branch, so nothing may be left out there.
        const bool isWhole = found.obstacle.empty() || (found.count > 0 && (!isSteered_ || found.leftOut.empty()));
        if (!found.mismatch && isWhole) steering_.credit(point, found.weights, found.hasGradient);
    }

    void sumUp() {
        result_.untested = steering_.coverage().untested();
        result_.hasTakenEverySide = steering_.coverage().hasTakenEverySide();
        buffers_.describe(result_);
        for (const size_t parameter : leftOut_) {
            if (compared_.contains(parameter) || trial_.at) continue;
            result_.doubts.insert(fmt::format("'{}' was at a kink or a jump at every point",
                                              subject_.primal->parameters[parameter]->name));
        }
        for (const auto& [input, isConfirmed] : isConfirmed_) {
            if (isConfirmed || trial_.at || trial_.tested[0].rule == nullptr) continue;
            result_.doubts.insert(
                fmt::format("its gradient for {} was always too small for differences to confirm", input));
            break;
        }
        if (!isAlone())
            result_.assumptions.insert(fmt::format("it runs in one group of {} threads", subject_.group.threads()));
        else if (anyRun(subject_, involvesThreads))
            result_.assumptions.insert("it runs as the only thread of its group");
        if (!runner_.race.empty()) {
            result_.doubts.insert("its derivative has " + runner_.race);
            if (result_.mismatch) result_.mismatch->point += "; the derivative has " + runner_.race;
        }
        if (anyRun(subject_, [](Inst* inst) { return interp::cFunctionOf(inst) != nullptr; }))
            result_.assumptions.insert("target code that names a function of C's library computes that function");
        if (subject_.isPrimalFirst) result_.assumptions.insert("the function runs before its backward derivative");
        if (!inputs_.tensors.empty())
            result_.assumptions.insert(fmt::format("tensors have the extent {} in each dimension", tensorExtent));
        for (const std::string& name : inputs_.layouts)
            result_.assumptions.insert(fmt::format("'{}' is the layout of a tensor, since it has strides", name));
        if (std::ranges::any_of(trial_.stops, &Stop::isExplicit))
            result_.assumptions.insert("detached values are constants");
    }

    void deferToCaller(const std::string& reason) {
        result_ = {.mismatch = {}, .obstacle = reason, .needsCaller = true};
    }

    /// Such a point belongs to a larger group, or to a caller that fills that memory.
    bool readsUnwrittenSharedMemory(const Point& point, const State& weights) {
        const auto isAffected = [&](const auto& run) {
            const std::optional<State> usual = run();
            runner_.poisonsSharedMemory = true;
            const std::optional<State> poisoned = run();
            runner_.poisonsSharedMemory = false;
            return !usual || !poisoned || differ(*usual, *poisoned);
        };
        return isAffected([&] { return runner_.values(point); }) ||
               (subject_.backward != nullptr && isAffected([&] { return runner_.backward(point, weights); }));
    }

    /// The function may read a buffer in only some of its branches.
    bool isEverRead(const std::string& name) {
        for (int round = 0; round < pointsWanted; ++round) {
            const Point point = inputs_.draw(random_, round, integersFor(round, 1));
            const auto run = [&](const Point& at) { return runner_.values(at); };
            const std::optional<State> values = run(point);
            if (values && Probe(inputs_, point, run, *values).dependsOn(name)) return true;
        }
        return false;
    }

    const Trial& trial_;
    const Subject& subject_;
    Inputs inputs_;
    Runner runner_;
    Steering steering_;
    BufferNotes buffers_;
    std::mt19937_64 random_;
    bool usesSharedMemory_;
    HashSet<const Inst*> held_;
    Encodings encodings_;
    /// Of the point at hand.
    int round_ = 0;
    Integers integers_ = Integers::Small;
    /// They take nothing from the budget of the other points.
    size_t exampleRuns_ = 0;
    bool isSteered_ = false;
    bool isAtExample_ = false;
    bool hasExtreme_ = false;
    std::mt19937_64 nearby_{1};
    /// The first at which the places of gradients are known.
    std::optional<Point> placed_;
    /// Why the first seeded point that could not be run was stopped.
    std::string problem_;
    /// Parameters.
    std::set<size_t> compared_;
    std::set<size_t> leftOut_;
    std::map<std::string, bool> isConfirmed_;
    Comparison result_;
};

bool agrees(const Comparison& comparison) { return comparison.hasGradient && !comparison.mismatch; }

Comparison compareInAnyRoom(Module& module, const Trial& trial) {
    Comparer cramped(module, trial, Room::Small);
    Comparison first = cramped.run();
    // A pointer may have been indexed past the end, or a tensor's elements may have overlapped.
    const bool isWhole = first.count > 0 && first.untested.empty();
    if (!cramped.gainsFromRoom() || (!first.mismatch && (isWhole || !cramped.wasStopped()))) return first;
    Comparison second = Comparer(module, trial, Room::Large).run();
    if (first.mismatch) return agrees(second) && second.untested.empty() ? second : first;
    return second.count > 0 && (first.count == 0 || second.mismatch || second.untested.size() < first.untested.size())
               ? second
               : first;
}

Comparison compareInAnyOrder(Module& module, const Trial& trial) {
    Comparison alone = compareInAnyRoom(module, trial);
    if (agrees(alone) || trial.subject.backward == nullptr || !anyInst(trial.subject.primal, writesMemory))
        return alone;
    Trial trained = trial;
    trained.subject.isPrimalFirst = true;
    Comparison second = compareInAnyRoom(module, trained);
    const bool saysMore = alone.mismatch ? second.needsCaller : second.count > alone.count && !alone.needsCaller;
    return agrees(second) || saysMore ? second : alone;
}

Comparison compareWithAnyStops(Module& module, const Trial& trial) {
    Comparison held = compareInAnyOrder(module, trial);
    if (!held.mismatch || trial.tested[0].rule == nullptr || trial.stops.empty()) return held;
    // A `detach` has no effect under a written rule, which may as well follow calculus.
    Trial plain = trial;
    plain.stops.clear();
    Comparison second = compareInAnyOrder(module, plain);
    return agrees(second) ? second : held;
}

}  // namespace

Comparison compare(Module& module, const Trial& trial) {
    if (!trial.subject.group.isGuessed) return compareWithAnyStops(module, trial);
    Trial single = trial;
    single.subject.group = {};
    Comparison alone = compareWithAnyStops(module, single);
    if (alone.mismatch || !anyRun(trial.subject, involvesThreads)) return alone;
    Comparison together = compareWithAnyStops(module, trial);
    // Code for a warp may count on its 32 threads.
    if (together.mismatch && anyRun(trial.subject, exchangesInWave)) return alone;
    return together.mismatch || (together.hasGradient && together.untested.size() <= alone.untested.size()) ? together
                                                                                                            : alone;
}

}  // namespace slanglens::gradcheck
