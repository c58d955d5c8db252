#include "gradcheck/compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "autodiff/differentials.h"
#include "gradcheck/buffer_gradients.h"
#include "gradcheck/far_elements.h"
#include "gradcheck/loss.h"
#include "gradcheck/tangents.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr int pointsWanted = 20;
/// Buffers make each run slower, and each element that is read takes several.
constexpr int pointsWantedWithBuffers = 5;
constexpr int pointsTried = 40;
/// No further point is started past these.
constexpr size_t runBudget = 800;
constexpr size_t stoppedRunBudget = 20;
constexpr size_t endlessRunBudget = 2;
/// Of one parameter at one point; a larger one is sampled.
constexpr size_t mostScalars = 24;
constexpr std::array<double, 5> sweptIntegers{0, 1, 2, 7, 8};

bool anyInst(Function* function, bool (*matches)(Inst*)) {
    for (const Function* reached : reachableFunctions({&function, 1})) {
        const std::vector<Inst*> insts = reached->body != nullptr ? allInsts(reached->body) : std::vector<Inst*>();
        if (std::any_of(insts.begin(), insts.end(), matches)) return true;
    }
    return false;
}

bool namesSharedMemory(Inst* inst) {
    return std::any_of(inst->operands().begin(), inst->operands().end(), [](const Inst* operand) {
        return operand->op == Op::Global && operand->type->space == AddressSpace::Workgroup;
    });
}

bool writesMemory(Inst* inst) {
    if (inst->op == Op::Store) return !autodiff::isLocalRoot(rootOf(inst->operand(0)));
    return inst->op == Op::ByteStore || (inst->op >= Op::AtomicStore && inst->op <= Op::AtomicXor);
}

class Comparer {
public:
    Comparer(Module& module, const Subject& subject, uint64_t seed, Room room)
        : subject_(subject),
          inputs_(module, subject.primal, room),
          runner_(module, subject, inputs_),
          random_(seed),
          usesSharedMemory_(
              anyInst(subject.primal, namesSharedMemory) ||
              anyInst(subject.backward != nullptr ? subject.backward : subject.forward, namesSharedMemory)) {
        if (subject.backward != nullptr && !inputs_.memory.empty()) encodings_ = findEncodings(subject.backward);
    }

    Comparison run(const std::optional<Numbers>& at) {
        const int wanted = at ? 1 : inputs_.memory.empty() ? pointsWanted : pointsWantedWithBuffers;
        int used = 0;
        std::optional<Point> placed;
        for (round_ = 0; round_ < (at ? 1 : pointsTried) && used < wanted && goesOn(runBudget); ++round_) {
            integers_ = integersFor(round_, round_ - used);
            Point point = inputs_.draw(random_, round_, integers_);
            if (at) inputs_.assign(point, *at);
            const size_t before = result_.count;
            if (holdsSeveral(compareAt(point)) && !placed) placed = point;
            if (result_.count > before) ++used;
            if (used == 0 && runner_.stoppedRuns > stoppedRunBudget) break;
        }
        if (placed && subject_.isWrittenRule && !at) checkPlaces(*placed);
        if (result_.count == 0 && !result_.needsCaller && !runner_.problem.empty())
            result_.obstacle = "it cannot be run: " + runner_.problem;
        else if (result_.count == 0 && !result_.needsCaller && usesSharedMemory_ && subject_.isWrittenRule)
            deferToCaller("it needs the groupshared memory or the sizes that its caller gives it");
        return result_;
    }

    bool gainsFromRoom() const { return inputs_.hasPointersOrStrides(); }
    bool wasStopped() const { return runner_.stoppedRuns > runner_.endlessRuns; }

private:
    /// After points that gave nothing, it tries the integers that are valid indices, and those that are valid counts.
    static Integers integersFor(int round, int wasted) {
        if (wasted > 0 && round % 5 == 0) return Integers::Counting;
        if (wasted > 0 && round % 3 != 0) return round % 3 == 1 ? Integers::Zero : Integers::Positive;
        return round % 2 == 1 ? Integers::Compared : Integers::Small;
    }

    bool goesOn(size_t budget) const {
        return !result_.mismatch && !result_.needsCaller && runner_.runs <= budget &&
               runner_.endlessRuns <= endlessRunBudget;
    }

    static bool holdsSeveral(const Placements& placements) {
        return std::any_of(placements.begin(), placements.end(),
                           [](const auto& each) { return each.second.size() > 1; });
    }

    /// Moves each integer by itself, and watches where the gradients go.
    void checkPlaces(const Point& start) {
        for (size_t parameter = 0; parameter < start.arguments.size(); ++parameter) {
            for (size_t i = 0; i < start.arguments[parameter].size(); ++i) {
                if (!isFreeInteger(inputs_.parameters[parameter][i])) continue;
                std::vector<Placements> series;
                for (const double value : sweptIntegers) {
                    // Only an index is sure to be valid beyond the usual values.
                    const bool isIndex = series.size() > 1 && series[0] != series[1] && !series[1].empty();
                    if (!goesOn(2 * runBudget) || (value > 2 && !isIndex)) break;
                    Point point = start;
                    point.arguments[parameter][i] = value;
                    series.push_back(compareAt(point));
                }
                const std::optional<std::string> collision = findCollision(inputs_, series);
                if (collision && !result_.mismatch) result_.mismatch = {Mismatch::Kind::Place, *collision};
            }
        }
    }

    Placements compareAt(Point& point) {
        Loss loss(runner_, inputs_, subject_.primal, random_);
        const auto seed = [&](const std::string& name, uint64_t index) {
            inputs_.addFarElement(point, name, index, random_, round_, integers_);
        };
        if (!inputs_.memory.empty() && !addFarElements(runner_, subject_, point, loss.weights, seed)) {
            result_.obstacle = fmt::format("it uses more than {} elements of a buffer", mostFarElements);
            return {};
        }
        const BufferRoles roles = subject_.backward != nullptr
                                      ? findBufferRoles(runner_, inputs_, loss, point, subject_.isWrittenRule)
                                      : BufferRoles();
        const std::optional<double> here = loss.at(point);
        result_.obstacle = here ? "none of its inputs has a derivative" : "its value is not finite";
        if (!here) return {};
        scale_ = loss.scale();
        const size_t countBefore = result_.count;

        std::optional<State> gradient =
            subject_.backward != nullptr ? runner_.backward(point, loss.weights) : std::nullopt;
        if (roles.hasUnweightedOutput && !loss.hasWeights()) {
            result_.obstacle = "its only output is a buffer, and no other buffer clearly holds that one's gradient";
            gradient.reset();
        }
        compareArguments(point, loss, *here, gradient);
        BufferGradients buffers(inputs_, roles, encodings_, loss, point, *here, random_);
        if (const std::optional<Mismatch> mismatch = gradient ? buffers.check(*gradient) : std::nullopt)
            note(*mismatch, point);
        result_.count += buffers.count;
        result_.overwritesInput |= !roles.overwritten.empty();
        if (buffers.count == 0 && !roles.gradients.empty() && encodings_.hasUnknownScale)
            result_.obstacle = "it keeps gradients as integers, at a scale that is not a constant";

        if (result_.mismatch && usesSharedMemory_ && readsUnwrittenSharedMemory(point, loss)) {
            result_.mismatch.reset();
            result_.count = countBefore;
            result_.obstacle = "it reads groupshared memory that its own thread has not written";
        } else if (result_.mismatch && !roles.foreign.empty() && loss.hasWeights() && !isEverRead(roles.foreign)) {
            deferToCaller(
                fmt::format("its derivative depends on '{}' and its value does not, so only a caller that fills that "
                            "can be checked",
                            roles.foreign));
        }
        return std::move(buffers.placements);
    }

    void deferToCaller(const std::string& reason) {
        result_ = {.mismatch = {}, .obstacle = reason, .needsCaller = true};
    }

    /// Such a point belongs to a larger group, or to a caller that fills that memory.
    bool readsUnwrittenSharedMemory(const Point& point, const Loss& loss) {
        const auto isAffected = [&](const auto& run) {
            const std::optional<State> usual = run();
            runner_.poisonsSharedMemory = true;
            const std::optional<State> poisoned = run();
            runner_.poisonsSharedMemory = false;
            return !usual || !poisoned || differ(*usual, *poisoned);
        };
        return isAffected([&] { return runner_.values(point); }) ||
               (subject_.backward != nullptr && isAffected([&] { return runner_.backward(point, loss.weights); }));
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

    void compareArguments(Point& point, Loss& loss, double here, const std::optional<State>& gradient) {
        const std::optional<double> resting =
            subject_.forward != nullptr ? checkForwardValues(point, loss) : std::nullopt;
        for (size_t parameter = 0; parameter < point.arguments.size() && (gradient || resting); ++parameter) {
            for (const size_t index : chooseScalars(parameter)) {
                const std::optional<Slope> slope = loss.slope(point, point.arguments[parameter][index], here);
                if (!slope) {
                    result_.obstacle = "it has a kink or an edge of its domain there";
                    continue;
                }
                const std::string name = "'" + inputs_.parameters[parameter][index].name + "'";
                if (gradient) expect(Derivation::Backward, name, gradient->arguments[parameter][index], *slope, point);
                const std::optional<double> tangent =
                    resting ? forwardSlope(point, loss, parameter, index, *resting) : std::nullopt;
                if (tangent) expect(Derivation::Forward, name, *tangent, *slope, point);
            }
        }
        if (resting.value_or(0) == 0) return;
        if (const auto along = slopeAlongTangents(runner_, inputs_, loss, point))
            expect(Derivation::Forward, "the tangents of '" + along->first + "'", *resting, along->second, point);
    }

    std::vector<size_t> chooseScalars(size_t parameter) {
        std::vector<size_t> indices;
        if (subject_.primal->parameters[parameter]->direction == Direction::Out) return indices;
        for (size_t i = 0; i < inputs_.parameters[parameter].size(); ++i) {
            if (inputs_.parameters[parameter][i].derivative >= 0) indices.push_back(i);
        }
        while (indices.size() > mostScalars)
            indices.erase(indices.begin() + static_cast<std::ptrdiff_t>(random_() % indices.size()));
        return indices;
    }

    /// Gives the loss's tangent when no argument has one, which is not zero if a rule reads tangents from a buffer.
    std::optional<double> checkForwardValues(const Point& point, const Loss& loss) {
        const std::optional<State> values = runner_.values(point);
        const auto run = runner_.forward(point, point.zeroTangents());
        if (!values || !run || !loss.weights.memory.empty()) return {};
        for (size_t i = 0; i < inputs_.result.size(); ++i) {
            const Slope value{values->result[i], 1e-3 * std::abs(values->result[i]) + 1e-6};
            if (inputs_.result[i].derivative < 0 || value.agreesWith(run->first.result[i])) continue;
            note({Mismatch::Kind::Value, inputs_.result[i].name, run->first.result[i], value.value, "",
                  Derivation::Forward},
                 point);
        }
        return loss.of(run->second);
    }

    std::optional<double> forwardSlope(const Point& point, const Loss& loss, size_t parameter, size_t index,
                                       double resting) {
        // Not 1, which would hide a rule that ignores its tangent.
        constexpr double size = 0.75;
        std::vector<Numbers> tangents = point.zeroTangents();
        tangents[parameter][index] = size;
        const auto run = runner_.forward(point, tangents);
        if (!run) return {};
        return (loss.of(run->second) - resting) / size;
    }

    void expect(Derivation mode, const std::string& what, double found, const Slope& slope, const Point& point) {
        ++result_.count;
        if (!slope.agreesWith(found)) note({Mismatch::Kind::Slope, what, found, slope.value, "", mode}, point);
    }

    void note(Mismatch mismatch, const Point& point) {
        if (result_.mismatch) return;
        if (mismatch.kind == Mismatch::Kind::Slope) {
            // Adding zero turns -0 into 0.
            mismatch.found = mismatch.found / scale_ + 0.0;
            mismatch.expected = mismatch.expected / scale_ + 0.0;
        }
        mismatch.point = inputs_.describe(point);
        result_.mismatch = std::move(mismatch);
    }

    Subject subject_;
    Inputs inputs_;
    Runner runner_;
    std::mt19937_64 random_;
    bool usesSharedMemory_;
    Encodings encodings_;
    /// Of the point at hand.
    int round_ = 0;
    Integers integers_ = Integers::Small;
    double scale_ = 1;
    Comparison result_;
};

bool passes(const Comparison& comparison) { return comparison.count > 0 && !comparison.mismatch; }

Comparison compareInAnyRoom(Module& module, const Subject& subject, uint64_t seed, const std::optional<Numbers>& at) {
    Comparer cramped(module, subject, seed, Room::Small);
    Comparison first = cramped.run(at);
    // A pointer may have been indexed past the end, or a tensor's elements may have overlapped.
    if (!cramped.gainsFromRoom() || (first.count > 0 ? !first.mismatch : !cramped.wasStopped())) return first;
    Comparison second = Comparer(module, subject, seed, Room::Large).run(at);
    return passes(second) || (first.count == 0 && second.count > 0) ? second : first;
}

}  // namespace

Comparison compare(Module& module, const Subject& subject, uint64_t seed, const std::optional<Numbers>& at) {
    Comparison alone = compareInAnyRoom(module, subject, seed, at);
    if (passes(alone) || subject.backward == nullptr || !anyInst(subject.primal, writesMemory)) return alone;
    Subject trained = subject;
    trained.isPrimalFirst = true;
    Comparison second = compareInAnyRoom(module, trained, seed, at);
    const bool saysMore = alone.mismatch ? second.needsCaller : second.count > 0 && !alone.needsCaller;
    return passes(second) || saysMore ? second : alone;
}

}  // namespace slanglens::gradcheck
