#include "gradcheck/compare.h"

#include <algorithm>
#include <cmath>

#include "gradcheck/buffer_gradients.h"
#include "gradcheck/loss.h"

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

class Comparer {
public:
    Comparer(Module& module, const Subject& subject, uint64_t seed, Room room)
        : subject_(subject), inputs_(module, subject.primal, room), runner_(module, subject, inputs_), random_(seed) {}

    Comparison run(const std::optional<Numbers>& at) {
        const int wanted = at ? 1 : inputs_.memory.empty() ? pointsWanted : pointsWantedWithBuffers;
        int used = 0;
        for (int round = 0; round < (at ? 1 : pointsTried) && used < wanted; ++round) {
            Point point = inputs_.draw(random_, round, integersFor(round, round - used));
            if (at) inputs_.assign(point, *at);
            const size_t before = result_.count;
            compareAt(point);
            if (result_.count > before) ++used;
            if (!result_.mismatches.empty() || runner_.runs > runBudget || runner_.endlessRuns > endlessRunBudget)
                break;
            if (used == 0 && runner_.stoppedRuns > stoppedRunBudget) break;
        }
        if (result_.count == 0 && !runner_.problem.empty()) result_.obstacle = "it cannot be run: " + runner_.problem;
        return result_;
    }

    bool hasBuffers() const {
        return std::any_of(inputs_.memory.begin(), inputs_.memory.end(),
                           [](const auto& each) { return !each.second.isUniform; });
    }

    /// Whether the function or its derivative uses an element that a small buffer lacks. There it would read zero.
    bool reachesFar() {
        Point point = inputs_.draw(random_, 0, Integers::Positive);
        Loss loss(runner_, inputs_, subject_.primal, random_);
        const auto outputs = [&] {
            return subject_.backward != nullptr ? runner_.backward(point, loss.weights) : runner_.values(point);
        };
        const std::optional<double> here = loss.at(point);
        const State after = outputs().value_or(State());
        for (auto& [name, numbers] : point.memory) {
            if (inputs_.memory.at(name).isUniform) continue;
            const auto start = static_cast<std::ptrdiff_t>(smallLength * inputs_.memory.at(name).element.size());
            if (after.memory.contains(name) &&
                !std::equal(numbers.begin() + start, numbers.end(), after.memory.at(name).begin() + start))
                return true;
            std::fill(numbers.begin() + start, numbers.end(), 0);
        }
        return here && loss.at(point) != here;
    }

    bool wasStopped() const { return runner_.stoppedRuns > runner_.endlessRuns; }

private:
    /// After points that gave nothing, it tries the integers that are valid indices, and those that are valid counts.
    static Integers integersFor(int round, int wasted) {
        if (wasted > 0 && round % 3 != 0) return round % 3 == 1 ? Integers::Zero : Integers::Positive;
        return round % 2 == 1 ? Integers::Compared : Integers::Small;
    }

    void compareAt(Point& point) {
        Loss loss(runner_, inputs_, subject_.primal, random_);
        std::optional<BufferGradients> buffers;
        if (subject_.backward != nullptr) buffers.emplace(runner_, inputs_, loss, point, random_);
        const std::optional<double> here = loss.at(point);
        result_.obstacle = here ? "none of its inputs has a derivative" : "its value is not finite";
        if (!here) return;
        scale_ = loss.scale();

        std::optional<State> gradient = buffers ? runner_.backward(point, loss.weights) : std::nullopt;
        if (buffers && buffers->hasUnweightedOutput() && !hasOutputs(loss)) {
            result_.obstacle = "its only output is a buffer, and no other buffer clearly holds that one's gradient";
            gradient.reset();
        }
        const std::optional<double> resting =
            subject_.forward != nullptr ? checkForwardValues(point, loss) : std::nullopt;
        for (size_t parameter = 0; parameter < point.arguments.size() && (gradient || resting); ++parameter) {
            for (const size_t index : chooseScalars(parameter)) {
                const std::optional<Slope> slope = loss.slope(point, point.arguments[parameter][index], *here);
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
        if (const auto along =
                resting.value_or(0) != 0 ? slopeAlongTangents(runner_, inputs_, loss, point) : std::nullopt)
            expect(Derivation::Forward, "the tangents of '" + along->first + "'", *resting, along->second, point);
        if (!buffers || !gradient) return;
        if (const std::optional<Mismatch> mismatch = buffers->check(*gradient, *here, result_.count))
            note(*mismatch, point);
    }

    static bool hasOutputs(const Loss& loss) {
        const auto hasWeight = [](const Numbers& weights) {
            return std::any_of(weights.begin(), weights.end(), [](double weight) { return weight != 0; });
        };
        return hasWeight(loss.weights.result) ||
               std::any_of(loss.weights.arguments.begin(), loss.weights.arguments.end(), hasWeight);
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

    static std::vector<Numbers> zerosLike(const Point& point) {
        std::vector<Numbers> zeros;
        zeros.reserve(point.arguments.size());
        for (const Numbers& argument : point.arguments) zeros.emplace_back(argument.size());
        return zeros;
    }

    /// Gives the loss's tangent when no argument has one, which is not zero if a rule reads tangents from a buffer.
    std::optional<double> checkForwardValues(const Point& point, const Loss& loss) {
        const std::optional<State> values = runner_.values(point);
        const auto run = runner_.forward(point, zerosLike(point));
        if (!values || !run || !loss.weights.memory.empty()) return {};
        for (size_t i = 0; i < inputs_.result.size(); ++i) {
            const Slope value{values->result[i], 1e-3 * std::abs(values->result[i]) + 1e-6};
            if (inputs_.result[i].derivative < 0 || value.agreesWith(run->first.result[i])) continue;
            note({Derivation::Forward, inputs_.result[i].name, run->first.result[i], value.value, "", true}, point);
        }
        return loss.of(run->second);
    }

    std::optional<double> forwardSlope(const Point& point, const Loss& loss, size_t parameter, size_t index,
                                       double resting) {
        // Not 1, which would hide a rule that ignores its tangent.
        constexpr double size = 0.75;
        std::vector<Numbers> tangents = zerosLike(point);
        tangents[parameter][index] = size;
        const auto run = runner_.forward(point, tangents);
        if (!run) return {};
        return (loss.of(run->second) - resting) / size;
    }

    void expect(Derivation mode, const std::string& what, double found, const Slope& slope, const Point& point) {
        ++result_.count;
        if (!slope.agreesWith(found)) note({mode, what, found, slope.value}, point);
    }

    void note(Mismatch mismatch, const Point& point) {
        const auto isSameMode = [&](const Mismatch& other) { return other.mode == mismatch.mode; };
        if (std::any_of(result_.mismatches.begin(), result_.mismatches.end(), isSameMode)) return;
        if (!mismatch.isOfValue) {
            // Adding zero turns -0 into 0.
            mismatch.found = mismatch.found / scale_ + 0.0;
            mismatch.expected = mismatch.expected / scale_ + 0.0;
        }
        mismatch.point = inputs_.describe(point);
        result_.mismatches.push_back(std::move(mismatch));
    }

    Subject subject_;
    Inputs inputs_;
    Runner runner_;
    std::mt19937_64 random_;
    double scale_ = 1;
    Comparison result_;
};

}  // namespace

Comparison compare(Module& module, const Subject& subject, uint64_t seed, const std::optional<Numbers>& at) {
    Comparer small(module, subject, seed, Room::Small);
    if (!small.hasBuffers()) return small.run(at);
    Comparer large(module, subject, seed, Room::Large);
    if (large.reachesFar()) return large.run(at);
    Comparison first = small.run(at);
    // An index may have been past the end at other points, or a tensor's elements may have overlapped.
    if (first.count > 0 ? first.mismatches.empty() : !small.wasStopped()) return first;
    Comparison second = large.run(at);
    return second.count > 0 && (first.count == 0 || second.mismatches.empty()) ? second : first;
}

}  // namespace slanglens::gradcheck
