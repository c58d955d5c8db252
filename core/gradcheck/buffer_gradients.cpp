#include "gradcheck/buffer_gradients.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace slanglens::gradcheck {

namespace {

/// Of one buffer at one point; a function that reads more is sampled.
constexpr size_t mostSlopes = 24;

int64_t smallShiftOf(const Placement& placement) {
    const auto shiftOf = [](const auto& entry) { return static_cast<int64_t>(entry.second - entry.first); };
    const int64_t shift = placement.empty() ? 0 : shiftOf(*placement.begin());
    const bool isEven = std::ranges::all_of(placement, [&](const auto& entry) { return shiftOf(entry) == shift; });
    return isEven && std::abs(shift) < static_cast<int64_t>(smallestOffset) ? shift : 0;
}

}  // namespace

bool agreesAtScale(const Slope& slope, double gradient, double scale) {
    if (scale == 0) return slope.agreesWith(gradient);
    // Each of an unknown number of terms was rounded, and a large sum overflows.
    constexpr double roundings = 8;
    const double size = std::abs(slope.value);
    return size * scale > 0x1p30 ||
           Slope{slope.value, slope.tolerance + 0.01 * size + roundings / scale}.agreesWith(gradient);
}

double wholeNumberAt(const State& state, const Memory& shape, const std::string& name, size_t position) {
    if (shape.holdsBytes) return state.words.at(name)[position];
    const double number = state.memory.at(name)[position];
    // Sums wrap, so an unsigned one serves for both signs.
    const bool wraps = shape.element[position % shape.element.size()].kind == ScalarKind::UInt32;
    return wraps ? static_cast<int32_t>(static_cast<uint32_t>(number)) : number;
}

bool BufferGradients::Reading::agrees(const Slope& slope, double gradient) const {
    return agreesAtScale(slope, gradient, scale);
}

std::vector<BufferGradients::Reading> BufferGradients::readingsOf(const std::string& name, const Positions& written,
                                                                  const State& after) const {
    const Memory& shape = inputs_.memory.at(name);
    const Numbers& numbers = after.memory.at(name);
    std::vector<Reading> readings;
    const auto add = [&](double scale, const auto& gradientAt) {
        Reading& reading = readings.emplace_back(Reading{{}, scale});
        for (const size_t at : written) reading.gradients[inputs_.addressOf(point_, name, at)] = gradientAt(at);
    };
    const auto integerAt = [&](size_t at) { return wholeNumberAt(after, shape, name, at); };
    const bool holdsFloats =
        std::all_of(written.begin(), written.end(), [&](size_t at) { return shape.isFloatAt(at); });
    // An integer of a likely size is no normal float.
    const auto looksLikeInteger = [&](size_t at) {
        return !(std::abs(numbers[at]) > 1e-20 && std::abs(numbers[at]) < 1e20);
    };
    const bool mayHoldIntegers =
        !holdsFloats || (shape.holdsBytes && std::all_of(written.begin(), written.end(), looksLikeInteger));
    if (mayHoldIntegers && encodings_.hasUnknownScale) return {};
    for (const double scale : mayHoldIntegers ? encodings_.scales : Numbers())
        add(scale,
            [&](size_t at) { return shape.holdsBytes || !shape.isFloatAt(at) ? integerAt(at) / scale : numbers[at]; });
    if (holdsFloats) add(0, [&](size_t at) { return numbers[at]; });
    if (!holdsFloats && encodings_.hasBits) {
        add(0, [&](size_t at) -> double {
            return shape.isFloatAt(at) ? numbers[at]
                                       : std::bit_cast<float>(static_cast<uint32_t>(
                                             Scalar::ofReal(ScalarKind::Int64, numbers[at]).payload));
        });
    }
    return readings;
}

/// Halves the positions for as long as disturbing them changes the loss, since most are never read.
void BufferGradients::findSlopes(const std::string& name, std::span<const size_t> positions, Slopes& slopes) {
    if (positions.empty() || !slopes.isComplete || loss_.at(disturbed(point_, name, positions)) == here_) return;
    if (slopes.known.size() >= mostSlopes) {
        slopes.isComplete = false;
    } else if (positions.size() == 1) {
        slopes.known[inputs_.addressOf(point_, name, positions[0])] =
            loss_.slope(point_, point_.memory[name][positions[0]], here_);
    } else {
        std::span<const size_t> first = positions.first(positions.size() / 2);
        std::span<const size_t> second = positions.subspan(positions.size() / 2);
        if (random_() % 2 == 0) std::swap(first, second);
        findSlopes(name, first, slopes);
        findSlopes(name, second, slopes);
    }
}

const BufferGradients::Slopes& BufferGradients::slopesOf(const std::string& name) {
    const auto [entry, isNew] = slopes_.try_emplace(name);
    if (!isNew) return entry->second;
    Positions floats = floatsOf(inputs_, point_, name);
    // The gradient of what is updated in place shares its place with an adjoint.
    if (roles_.outputs.contains(name)) floats = without(floats, roles_.outputs.at(name));
    findSlopes(name, floats, entry->second);
    return entry->second;
}

/// One buffer may hold the gradients of several.
bool BufferGradients::isSomeSlope(const Reading& reading, double gradient) {
    return std::any_of(roles_.inputs.begin(), roles_.inputs.end(), [&](const std::string& source) {
        const Slopes& slopes = slopesOf(source);
        return !slopes.isComplete || std::any_of(slopes.known.begin(), slopes.known.end(), [&](const auto& entry) {
            return !entry.second || entry.second->isOnEdge || reading.agrees(*entry.second, gradient);
        });
    });
}

std::optional<Mismatch> BufferGradients::checkPair(const std::string& source, const std::string& name,
                                                   const Reading& reading) {
    const Slopes& slopes = slopesOf(source);
    const auto mismatchAt = [&](uint64_t address, double found, double expected) {
        return Mismatch{Mismatch::Kind::Slope,
                        fmt::format("'{}' (in '{}')", inputs_.describe(source, address), inputs_.shownName(name)),
                        found, expected};
    };
    const auto isZero = [&](double gradient) { return reading.agrees(Loss::flatSlope(here_), gradient); };

    // A gradient may have an offset or a layout of its own, so that only its values can be matched.
    const bool mayBeMoved = source == name || !slopes.isComplete ||
                            inputs_.memory.at(name).element.size() != inputs_.memory.at(source).element.size() ||
                            std::any_of(reading.gradients.begin(), reading.gradients.end(), [&](const auto& entry) {
                                return !slopes.known.contains(entry.first) && !isZero(entry.second);
                            });
    const bool isMoved = mayBeMoved && !inputs_.isTensorPair(source, name);
    bool isClear = false;
    std::map<uint64_t, double> unclaimed = reading.gradients;
    // No other slope may claim a gradient that is right where it is.
    std::map<uint64_t, double> kept;
    for (const auto& [address, slope] : slopes.known) {
        const auto own = unclaimed.find(address);
        if (slope && own != unclaimed.end() && reading.agrees(*slope, own->second)) kept.insert(unclaimed.extract(own));
    }
    Placement placement;
    for (const auto& [address, slope] : slopes.known) {
        if (!slope || slope->isOnEdge) continue;
        const auto own = reading.gradients.find(address);
        const double inPlace = own != reading.gradients.end() ? own->second : 0;
        if (!isMoved && !reading.agrees(*slope, inPlace)) return mismatchAt(address, inPlace, slope->value);
        if (kept.contains(address)) unclaimed.insert(kept.extract(address));
        if (reading.agrees(*slope, 0)) continue;
        isClear |= slope->isClearOfZero();
        const auto distance = [wanted = slope->value](const auto& entry) { return std::abs(entry.second - wanted); };
        const bool isInPlace = unclaimed.contains(address) && reading.agrees(*slope, inPlace);
        const auto nearest =
            isInPlace ? unclaimed.find(address)
                      : std::min_element(unclaimed.begin(), unclaimed.end(), [&](const auto& left, const auto& right) {
                            return distance(left) < distance(right);
                        });
        if (nearest == unclaimed.end()) return mismatchAt(address, 0, slope->value);
        if (!reading.agrees(*slope, nearest->second))
            return mismatchAt(address, own != reading.gradients.end() ? inPlace : nearest->second, slope->value);
        const auto holdsIt = [&, wanted = *slope](const auto& entry) { return reading.agrees(wanted, entry.second); };
        if (std::count_if(reading.gradients.begin(), reading.gradients.end(), holdsIt) == 1)
            placement[address] = nearest->first;
        unclaimed.erase(nearest);
    }
    bool isShared = false;
    for (const auto& [address, gradient] : unclaimed) {
        if (isZero(gradient)) continue;
        if (!isSomeSlope(reading, gradient)) return mismatchAt(address, gradient, 0);
        isShared = true;
    }
    if (isClear) {
        const auto isElsewhere = [](const auto& entry) { return entry.first != entry.second; };
        findings.pairings.push_back({source, name, reading.scale,
                                     isMoved && std::ranges::any_of(placement, isElsewhere), !slopes.isComplete,
                                     isShared || source == name ? 0 : smallShiftOf(placement),
                                     placement.empty() ? 0 : placement.begin()->first});
        for (const auto& [input, gradient] : placement)
            findings.pairings.back().distances.insert(static_cast<uint32_t>(gradient - input));
    }
    if (slopes.isComplete && placement.size() == slopes.known.size())
        findings.placements[{source, name}] = std::move(placement);
    return {};
}

std::optional<Mismatch> BufferGradients::checkAny(const std::vector<std::string>& sources, const std::string& name,
                                                  const std::vector<Reading>& readings) {
    std::optional<Mismatch> first;
    bool isMatched = false;
    for (const std::string& source : sources) {
        for (const Reading& reading : readings) {
            findings.count += reading.gradients.size();
            const std::optional<Mismatch> found = checkPair(source, name, reading);
            if (!first) first = found;
            isMatched |= !found;
            if (!found) break;
        }
    }
    return isMatched ? std::nullopt : first;
}

std::optional<Mismatch> BufferGradients::checkExpected(const std::string& source, const std::string& holder,
                                                       const State& after) {
    if (std::ranges::count(roles_.inputs, source) == 0 || holder == roles_.foreign ||
        std::ranges::count(findings.pairings, source, &Pairing::source) > 0)
        return {};
    const auto written = roles_.gradients.find(holder);
    if (written != roles_.gradients.end())
        return checkAny({source}, holder, readingsOf(holder, written->second, after));
    // A gradient that is too small for a fixed point leaves no trace.
    const auto coarsest = std::ranges::min_element(encodings_.scales);
    if (encodings_.hasUnknownScale) return {};
    return checkPair(source, holder, {{}, coarsest != encodings_.scales.end() ? *coarsest : 0});
}

std::optional<Mismatch> BufferGradients::check(const State& after, const std::map<std::string, std::string>& expected) {
    for (const auto& [name, written] : roles_.gradients) {
        if (auto mismatch = checkAny(partnersOf(inputs_, name, roles_.inputs), name, readingsOf(name, written, after)))
            return mismatch;
    }
    for (const auto& [name, written] : roles_.overwritten) {
        // It was either stored or added.
        std::vector<Reading> readings(2);
        for (const size_t at : written) {
            const uint64_t address = inputs_.addressOf(point_, name, at);
            readings[0].gradients[address] = after.memory.at(name)[at];
            readings[1].gradients[address] = after.memory.at(name)[at] - point_.memory.at(name)[at];
        }
        if (auto mismatch = checkAny({name}, name, readings)) return mismatch;
    }
    for (const auto& [source, holder] : expected) {
        if (auto mismatch = checkExpected(source, holder, after)) return mismatch;
    }
    return {};
}

}  // namespace slanglens::gradcheck
