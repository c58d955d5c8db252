#include "gradcheck/loss.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace slanglens::gradcheck {

namespace {

struct Step {
    double size;
    double relativeTolerance;
    /// Of the loss's own size.
    double noise;
};

/// The long step is for code that rounds to single precision, by bit casts or in a byte address buffer.
constexpr std::array<Step, 2> steps{{{0x1p-17, 1e-3, 1e-6}, {0x1p-10, 2e-2, 1e-3}}};

Numbers drawWeights(std::mt19937_64& random, const std::vector<Leaf>& leaves, bool isOutput) {
    Numbers weights;
    for (const Leaf& leaf : leaves) {
        // Far from 0 and from 1, which would hide a rule that ignores its adjoint.
        const double size = drawBetween(random, 1.25, 2.75);
        weights.push_back(!isOutput || leaf.derivative < 0 ? 0 : random() % 3 == 0 ? -size : size);
    }
    return weights;
}

double weighted(const Numbers& weights, const Numbers& values) {
    double sum = 0;
    for (size_t i = 0; i < weights.size(); ++i) sum += weights[i] != 0 ? weights[i] * values[i] : 0;
    return sum;
}

/// As `sign` at 0, whose two sides agree. Twice the step then rises no further. Only a great rise is worth that run.
bool isMidJump(const Loss::Line& valueAt, double size, double here, double rise) {
    if (std::abs(rise) < 1e-4 * std::max(std::abs(here), 0.1)) return false;
    const std::optional<double> further = valueAt(2 * size);
    return further && std::abs(*further - here - rise) < 0.1 * std::abs(rise);
}

std::optional<Slope> centralSlope(const Loss::Line& valueAt, double unit, double here) {
    for (const Step& step : steps) {
        const double size = step.size * unit;
        const std::optional<double> above = valueAt(size);
        const std::optional<double> below = valueAt(-size);
        if (!above || !below) return {};
        const double value = (*above - *below) / (2 * size);
        const double noise = step.noise * std::max(std::abs(here), 0.1) / unit;
        const Slope slope{value, step.relativeTolerance * std::abs(value) + noise};
        // At a kink or a jump the two sides differ.
        if (slope.agreesWith((*above - here) / size) && !isMidJump(valueAt, size, here, *above - here)) return slope;
    }
    return {};
}

/// Nothing at a jump, where they grow as the step shrinks.
std::optional<Range> oneSidedSlopes(const Loss::Line& valueAt, double unit, double here) {
    Numbers slopes;
    for (const double size : {steps[0].size * unit, -steps[0].size * unit}) {
        const double whole = (valueAt(size).value_or(NAN) - here) / size;
        const double half = (valueAt(size / 2).value_or(NAN) - here) / (size / 2);
        if (!Slope{whole, steps[0].relativeTolerance * (std::abs(whole) + 0.1)}.agreesWith(half)) return {};
        slopes.push_back(half);
    }
    return Range{std::ranges::min(slopes), std::ranges::max(slopes)};
}

}  // namespace

bool Slope::agreesWith(double derivative) const {
    if (sides && derivative >= sides->low - tolerance && derivative <= sides->high + tolerance) return true;
    return std::abs(derivative - value) <= tolerance ||
           (around && std::abs(derivative - *around) <= tolerance + steps[0].relativeTolerance * std::abs(*around));
}

bool Slope::isClearOfZero() const { return std::abs(value) > 16 * tolerance; }

bool Slope::confirms(double derivative) const {
    // Noise does not match a derivative by chance.
    return isClearOfZero() || (derivative != 0 && (sides || std::abs(derivative - value) <= 0.01 * std::abs(value)));
}

bool Slope::hintsAt(double derivative) const {
    return std::abs(derivative) > 1e-9 || std::abs(value) > tolerance / 100;
}

bool hasNonzero(const Numbers& numbers) {
    return std::any_of(numbers.begin(), numbers.end(), [](double number) { return number != 0; });
}

bool hasNonzero(const State& state) {
    return hasNonzero(state.result) ||
           std::ranges::any_of(state.arguments, [](const Numbers& each) { return hasNonzero(each); }) ||
           std::ranges::any_of(state.memory, [](const auto& each) { return hasNonzero(each.second); });
}

Loss::Loss(Runner& runner, const Inputs& inputs, const ir::Function* function, std::mt19937_64& random)
    : runner_(runner), inputs_(inputs) {
    weights.result = drawWeights(random, inputs.result, true);
    for (size_t i = 0; i < inputs.parameters.size(); ++i) {
        const ir::Direction direction = function->parameters[i]->direction;
        weights.arguments.push_back(drawWeights(random, inputs.parameters[i],
                                                direction == ir::Direction::Out || direction == ir::Direction::InOut));
    }
}

bool Loss::keepOnly(size_t output) {
    size_t count = 0;
    const auto thin = [&](Numbers& numbers) {
        for (double& weight : numbers) {
            if (weight != 0 && count++ != output) weight = 0;
        }
    };
    thin(weights.result);
    std::ranges::for_each(weights.arguments, thin);
    return count > 1 && output < count;
}

double Loss::scale() const {
    Numbers all = weights.result;
    for (const Numbers& argument : weights.arguments) all.insert(all.end(), argument.begin(), argument.end());
    for (const auto& [name, memory] : weights.memory) all.insert(all.end(), memory.begin(), memory.end());
    std::erase(all, 0.0);
    return all.size() == 1 ? all[0] : 1;
}

double Loss::of(const State& outputs) const {
    double sum = weighted(weights.result, outputs.result);
    for (size_t i = 0; i < weights.arguments.size(); ++i) sum += weighted(weights.arguments[i], outputs.arguments[i]);
    for (const auto& [name, values] : outputs.memory) {
        if (const auto found = weights.memory.find(name); found != weights.memory.end())
            sum += weighted(found->second, values);
    }
    return sum;
}

std::optional<double> Loss::run(const Point& point) {
    std::optional<Point> normalized;
    if (!inputs_.units.empty()) inputs_.normalize(normalized.emplace(point));
    runner_.observer = replay.isIdle() ? nullptr : &replay;
    const std::optional<State> outputs = runner_.values(normalized ? *normalized : point);
    runner_.observer = nullptr;
    if (!outputs || !std::isfinite(of(*outputs))) return {};
    return of(*outputs);
}

std::optional<double> Loss::start(const Point& point) {
    replay.record();
    return run(point);
}

std::optional<double> Loss::at(const Point& point) {
    replay.repeat();
    return run(point);
}

Slope Loss::flatSlope(double here) { return {0, steps[0].noise * std::max(std::abs(here), 0.1)}; }

std::optional<Slope> Loss::slope(Point& point, double& input, double here) {
    const double start = input;
    const auto valueAt = [&](double offset) {
        input = start + offset;
        const std::optional<double> value = at(point);
        input = start;
        return value;
    };
    const int exponent = std::ilogb(start == 0 ? 1 : start);
    const std::optional<Slope> usual = slopeAlong(valueAt, std::exp2(std::max(0, exponent)), here);
    if (usual || (exponent > -6 && exponent < 2)) return usual;
    // A small number may be nearer to a pole than a usual step is long, and a large one may be an angle.
    return slopeAlong(valueAt, std::exp2(std::min(0, exponent)), here);
}

std::optional<Slope> Loss::slopeAlong(const Line& valueAt, double unit, double here) {
    if (!replay.recordsBranches) return centralSlope(valueAt, unit, here);
    replay.pinsBranches = true;
    replay.hasOverruled = replay.hasTie = false;
    std::optional<Slope> inside = centralSlope(valueAt, unit, here);
    replay.pinsBranches = false;
    if (!inside || !replay.hasOverruled) return inside;
    inside->isOnEdge = replay.hasTie;
    if (inside->isOnEdge) inside->sides = oneSidedSlopes(valueAt, unit, here);
    if (const std::optional<Slope> around = centralSlope(valueAt, unit, here)) inside->around = around->value;
    return inside;
}

}  // namespace slanglens::gradcheck
