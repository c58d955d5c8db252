#include "gradcheck/pursuit.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace slanglens::gradcheck {

namespace {

constexpr int mostSteps = 24;
/// Steps that come no nearer. One may still lead past the first half of an `&&`.
constexpr int mostSetbacks = 2;
constexpr size_t mostMoved = 12;
constexpr size_t mostWords = 64;
/// A larger one is likely to be the length of a loop.
constexpr double largestInteger = 1 << 20;

class Pursuit {
public:
    Pursuit(const Inputs& inputs, Point start, std::mt19937_64& random, const std::function<Side(const Point&)>& sideAt)
        : inputs_(inputs), point_(std::move(start)), random_(random), sideAt_(sideAt) {}

    std::optional<Point> run() {
        const std::vector<Coordinate> all = coordinatesOf(inputs_, point_);
        here_ = measure();
        int setbacks = 0;
        for (int step = 0; step < mostSteps && !found_ && std::isfinite(here_.distance); ++step) {
            if (moved_.empty()) findInfluences(all);
            if (moved_.empty() && setFlags(all)) continue;
            if (moved_.empty()) break;
            const double before = here_.distance;
            advance();
            if (here_.distance < 0.9 * before) continue;
            if (++setbacks > mostSetbacks) break;
            moved_.clear();
        }
        return std::move(found_);
    }

private:
    Gap measure() {
        if (found_) return {0, 0};
        std::optional<Point> normalized;
        if (!inputs_.units.empty()) inputs_.normalize(normalized.emplace(point_));
        const Point& point = normalized ? *normalized : point_;
        const Side side = sideAt_(point);
        if (side.isTaken) found_ = point;
        return side.gap;
    }

    Gap measureWith(std::span<const Coordinate> coordinates, const Numbers& values) {
        Numbers old;
        for (size_t i = 0; i < coordinates.size(); ++i) {
            old.push_back(*coordinates[i].number);
            coordinates[i].set(values[i]);
        }
        const Gap gap = measure();
        for (size_t i = 0; i < coordinates.size(); ++i) *coordinates[i].number = old[i];
        return gap;
    }

    /// A little further, and not alike for neighbours, whose difference may be what counts.
    static double nudged(const Coordinate& coordinate, size_t place) {
        const double value = *coordinate.number;
        const Leaf& leaf = *coordinate.leaf;
        if (leaf.kind == ScalarKind::Bool) return 1 - value;
        const double size = (value != 0 ? std::abs(value) : 1) * static_cast<double>(8 + place % 7) * 0x1p-14;
        const double step = isFloat(leaf.kind) ? size : static_cast<double>(1 + place % 2);
        const double next = leaf.range && value + step > leaf.range->high ? value - step : value + step;
        return isFloat(leaf.kind) ? static_cast<float>(next) : next;
    }

    /// Halves the coordinates for as long as they matter, since most do not.
    void findInfluences(std::span<const Coordinate> coordinates) {
        if (coordinates.empty() || found_ || moved_.size() == mostMoved) return;
        Numbers values;
        for (const Coordinate& coordinate : coordinates) values.push_back(nudged(coordinate, values.size()));
        if (measureWith(coordinates, values).distance == here_.distance) return;
        if (coordinates.size() == 1) return moved_.push_back(coordinates[0]);
        std::span first = coordinates.first(coordinates.size() / 2);
        std::span second = coordinates.subspan(coordinates.size() / 2);
        if (random_() % 2 == 0) std::swap(first, second);
        findInfluences(first);
        findInfluences(second);
    }

    /// A test of a high bit feels no small step. This sets all the bits of one word, if that changes the gap.
    bool setFlags(std::span<const Coordinate> coordinates) {
        const ir::Inst* test = here_.source;
        if (test == nullptr || test->operand(0)->op != ir::Op::BitAnd) return false;
        size_t tried = 0;
        for (const Coordinate& coordinate : coordinates) {
            const Leaf& leaf = *coordinate.leaf;
            if (!isFreeInteger(leaf) || bitWidth(leaf.kind) < 32 || ++tried > mostWords) continue;
            const double old = std::exchange(*coordinate.number, isSignedInteger(leaf.kind) ? INT32_MAX : UINT32_MAX);
            const Gap gap = measure();
            if (found_ || (std::isfinite(gap.distance) && gap.source != test)) {
                here_ = gap;
                return true;
            }
            *coordinate.number = old;
        }
        return false;
    }

    double slopeAlong(const Coordinate& coordinate) {
        const double value = *coordinate.number;
        for (const double next : {nudged(coordinate, 0), 2 * value - nudged(coordinate, 0)}) {
            const double slope = (measureWith({&coordinate, 1}, {next}).distance - here_.distance) / (next - value);
            if (std::isfinite(slope)) return slope;
        }
        return 0;
    }

    /// The places to which Newton's method leads: by all the floats at once, and by each number alone.
    std::vector<Numbers> proposals() {
        Numbers start;
        Numbers slopes;
        double squares = 0;
        for (const Coordinate& coordinate : moved_) {
            start.push_back(*coordinate.number);
            slopes.push_back(slopeAlong(coordinate));
            if (isFloat(coordinate.leaf->kind)) squares += slopes.back() * slopes.back();
        }
        const double wanted = here_.distance + here_.beyond;
        const auto stepped = [&](size_t i, double step) {
            // Newton's method only nears zero, which a test for equality needs exactly.
            return here_.beyond == 0 && std::abs(start[i] - step) < 1e-3 * std::abs(start[i]) ? 0 : start[i] - step;
        };
        std::vector<Numbers> found;
        // A square needs twice the step.
        for (const double scale : squares > 0 ? Numbers{1, 2, 0.5} : Numbers()) {
            Numbers& values = found.emplace_back(start);
            for (size_t i = 0; i < moved_.size(); ++i) {
                if (isFloat(moved_[i].leaf->kind)) values[i] = stepped(i, scale * wanted * slopes[i] / squares);
            }
        }
        for (size_t i = 0; i < moved_.size(); ++i) {
            if (slopes[i] != 0) found.emplace_back(start)[i] = stepped(i, wanted / slopes[i]);
        }
        return found;
    }

    void advance() {
        std::optional<std::pair<Gap, Numbers>> best;
        const std::vector<Numbers> places = proposals();
        for (const Numbers& values : places) {
            const Gap gap = measureWith(moved_, values);
            if (found_) return;
            // A full step after which the gap is another one has got past the first of several conditions.
            const bool isPast = &values == places.data() && std::isfinite(gap.distance) && gap.source != here_.source;
            if (isPast || gap.distance < (best ? best->first.distance : INFINITY)) best.emplace(gap, values);
            if (isPast) break;
        }
        if (!best) return;
        here_ = best->first;
        for (size_t i = 0; i < moved_.size(); ++i) moved_[i].set(best->second[i]);
    }

    const Inputs& inputs_;
    Point point_;
    std::mt19937_64& random_;
    const std::function<Side(const Point&)>& sideAt_;
    Gap here_;
    std::vector<Coordinate> moved_;
    std::optional<Point> found_;
};

}  // namespace

void Coordinate::set(double value) const {
    if (!std::isfinite(static_cast<float>(value))) return;
    if (isFloat(leaf->kind)) {
        value = static_cast<float>(value);
    } else {
        const double bits =
            leaf->kind == ScalarKind::Bool ? 1 : bitWidth(leaf->kind) - (isSignedInteger(leaf->kind) ? 1 : 0);
        const double most = std::min(std::exp2(bits) - 1, leaf->range ? INFINITY : largestInteger);
        value = std::clamp(std::round(value), isSignedInteger(leaf->kind) ? -most : 0, most);
    }
    *number = leaf->range ? std::clamp(value, leaf->range->low, leaf->range->high) : value;
}

std::vector<Coordinate> coordinatesOf(const Inputs& inputs, Point& point) {
    std::vector<Coordinate> found;
    const auto add = [&](Numbers& numbers, const std::vector<Leaf>& leaves, size_t first = 0) {
        for (size_t i = first; i < numbers.size(); ++i) {
            const Leaf& leaf = leaves[i % leaves.size()];
            if (leaf.role != Role::Stride && leaf.role != Role::Fixed) found.push_back({&numbers[i], &leaf});
        }
    };
    for (size_t i = 0; i < point.arguments.size(); ++i) add(point.arguments[i], inputs.parameters[i]);
    for (auto& [name, numbers] : point.memory)
        add(numbers, inputs.memory.at(name).element, inputs.memory.at(name).given.size());
    return found;
}

std::optional<Point> pursue(const Inputs& inputs, Point start, std::mt19937_64& random,
                            const std::function<Side(const Point&)>& sideAt) {
    return Pursuit(inputs, std::move(start), random, sideAt).run();
}

}  // namespace slanglens::gradcheck
