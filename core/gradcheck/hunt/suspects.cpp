#include "gradcheck/hunt/suspects.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slanglens::gradcheck {

namespace {

/// Of one parameter. The rest change only with all of it.
constexpr size_t mostParts = 24;
/// Each part is tied to so many of those before it.
constexpr size_t mostPartners = 4;
constexpr size_t mostBounds = 8;
/// A bound under this guards against zero, and may be on a square.
constexpr double smallBound = 1e-3;
/// Its exponential overflows in `float`, but not in `double`.
constexpr double largeInput = 100;
/// Its sigmoid is 1 in `float`, but not in `double`.
constexpr double saturatingInput = 20;

bool isMovable(const Leaf& leaf) { return isFloat(leaf.kind) && leaf.role == Role::Free; }

template <typename Change>
void changeFloats(const Inputs& inputs, Point& point, const Change& change) {
    const auto changeAll = [&](Numbers& numbers, const std::vector<Leaf>& leaves, size_t first) {
        for (size_t i = first; i < numbers.size(); ++i) {
            const Leaf& leaf = leaves[i % leaves.size()];
            if (isFloat(leaf.kind)) numbers[i] = change(leaf, numbers[i]);
        }
    };
    for (size_t i = 0; i < point.arguments.size(); ++i) changeAll(point.arguments[i], inputs.parameters[i], 0);
    for (auto& [name, numbers] : point.memory) {
        const Memory& shape = inputs.memory.at(name);
        if (shape.isRead) changeAll(numbers, shape.element, shape.given.size());
    }
}

}  // namespace

void roundToTypes(const Inputs& inputs, Point& point) {
    changeFloats(inputs, point,
                 [](const Leaf& leaf, double number) { return Scalar::ofReal(leaf.kind, number).real(); });
}

void settle(const Inputs& inputs, Point& point) {
    inputs.normalize(point);
    changeFloats(inputs, point, [](const Leaf& leaf, double number) {
        const double within = leaf.range ? std::clamp(number, leaf.range->low, leaf.range->high) : number;
        const double rounded = Scalar::ofReal(leaf.kind, within).real();
        return std::isfinite(rounded) ? rounded + 0.0 : std::copysign(largestInput, within);
    });
}

void snap(const Inputs& inputs, Point& point, double step) {
    changeFloats(inputs, point, [&](const Leaf&, double number) { return std::round(number / step) * step; });
    settle(inputs, point);
}

Suspects::Suspects(const Inputs& inputs, std::span<const double> bounds) : inputs_(inputs) {
    for (size_t i = 0; i < inputs.parameters.size(); ++i) {
        if (inputs.function()->parameters[i]->direction != ir::Direction::Out) addParts(inputs.parameters[i], i, "");
    }
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.isRead) addParts(shape.element, 0, name);
    }
    const size_t all = parts_.size();
    plain = {{Move::Kind::Fill, all, 0},
             {Move::Kind::Axis, all, 1, 2},
             {Move::Kind::Fill, all, 1},
             {Move::Kind::Fill, all, -1}};
    for (size_t i = 0; i < parts_.size(); ++i) addMoves(i, bounds.first(std::min(bounds.size(), mostBounds)));
}

void Suspects::addParts(const std::vector<Leaf>& leaves, size_t parameter, const std::string& memory) {
    const size_t before = parts_.size();
    for (size_t i = 0; i < leaves.size() && parts_.size() < before + mostParts; ++i) {
        if (!isMovable(leaves[i])) continue;
        const size_t count = std::max<size_t>(leaves[i].vectorLength, 1);
        parts_.push_back({parameter, memory, &leaves, i, count, count > 1});
        i += count - 1;
    }
    if (parts_.size() > before + 1) parts_.push_back({parameter, memory, &leaves, 0, leaves.size()});
}

void Suspects::addMoves(size_t index, std::span<const double> bounds) {
    using Kind = Move::Kind;
    const Part& part = parts_[index];
    const Leaf& leaf = (*part.leaves)[part.first];
    const Kind single = part.isVector ? Kind::Axis : Kind::Fill;
    plain.push_back({Kind::Fill, index, 0});
    for (size_t axis = 0; axis < (part.isVector ? part.count : 1); ++axis) {
        for (const double sign : {1, -1}) plain.push_back({single, index, sign, axis});
    }
    for (size_t other = index, count = 0; other-- > 0 && count < mostPartners;) {
        if (parts_[other].count != part.count || parts_[other].isVector != part.isVector) continue;
        for (const double sign : {1, -1}) plain.push_back({Kind::Copy, index, sign, other});
        ++count;
    }
    if (leaf.range) {
        for (const double end : {leaf.range->low, leaf.range->high}) plain.push_back({Kind::Fill, index, end});
    }
    const double tiny = leaf.kind == ScalarKind::Half ? smallBound : tiniestInput;
    for (const double value : {largeInput, -largeInput}) plain.push_back({Kind::Fill, index, value});
    for (const double value : {saturatingInput, -saturatingInput, tiny, largestInput, -largestInput})
        extreme.push_back({Kind::Fill, index, value});
    if (part.isVector) extreme.push_back({Kind::Axis, index, largeInput, 0});
    for (const double bound : bounds) {
        if (std::abs(bound) > largestInput || std::abs(bound) == 1) continue;
        extreme.push_back({single, index, bound, 0});
        if (std::abs(bound) >= smallBound) continue;
        extreme.push_back({single, index, 2 * bound, 0});
        extreme.push_back({single, index, 2 * std::sqrt(std::abs(bound)), 0});
    }
}

void Suspects::apply(const Move& move, Point& point) const {
    if (move.part < parts_.size()) return applyTo(parts_[move.part], move, point);
    for (const Part& part : parts_) {
        if (move.kind == Move::Kind::Fill || part.isVector || part.count == 1)
            applyTo(part, {move.kind, 0, move.value, std::min(move.other, part.count - 1)}, point);
    }
}

bool Suspects::restore(size_t index, const Point& base, Point& point) const {
    const Part& part = parts_[index];
    const Numbers& old = part.numbersIn(base);
    Numbers& numbers = part.numbersIn(point);
    bool hasChanged = false;
    for (size_t element = 0; element < numbers.size(); element += part.leaves->size()) {
        for (size_t i = element + part.first; i < element + part.first + part.count; ++i) {
            if (isMovable((*part.leaves)[i - element])) hasChanged |= std::exchange(numbers[i], old[i]) != old[i];
        }
    }
    return hasChanged;
}

void Suspects::applyTo(const Part& part, const Move& move, Point& point) const {
    Numbers& numbers = part.numbersIn(point);
    const size_t start = part.memory.empty() ? 0 : inputs_.memory.at(part.memory).given.size();
    for (size_t element = start; element < numbers.size(); element += part.leaves->size()) {
        for (size_t i = 0; i < part.count; ++i) {
            if (!isMovable((*part.leaves)[part.first + i])) continue;
            double value = move.kind == Move::Kind::Axis && i != move.other ? 0 : move.value;
            if (move.kind == Move::Kind::Copy) {
                const Part& source = parts_[move.other];
                const Numbers& others = source.numbersIn(point);
                const size_t place = element / part.leaves->size() * source.leaves->size() + source.first + i;
                value *= others[place % others.size()];
            }
            numbers[element + part.first + i] = value;
        }
    }
}

}  // namespace slanglens::gradcheck
