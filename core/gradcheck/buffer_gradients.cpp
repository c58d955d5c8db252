#include "gradcheck/buffer_gradients.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace slanglens::gradcheck {

namespace {

/// The longest run of letters that two names share, whatever their case: `weights` is most like `weightGradients`.
size_t likeness(const std::string& left, const std::string& right) {
    const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
    size_t longest = 0;
    for (size_t i = 0; i < left.size(); ++i) {
        for (size_t j = 0; j < right.size(); ++j) {
            size_t run = 0;
            while (i + run < left.size() && j + run < right.size() && lower(left[i + run]) == lower(right[j + run]))
                ++run;
            // A common start is a common owner, as in `input.primal` and `input.diff`.
            longest = std::max(longest, i + j == 0 && left.find('.') < run ? run + 100 : run);
        }
    }
    return longest;
}

/// All that are equally alike.
std::vector<std::string> mostAlike(const std::string& name, const std::vector<std::string>& candidates) {
    constexpr size_t accidental = 2;
    size_t best = accidental;
    for (const std::string& candidate : candidates) best = std::max(best, likeness(name, candidate));
    std::vector<std::string> found;
    for (const std::string& candidate : candidates) {
        if (std::max(likeness(name, candidate), accidental) == best) found.push_back(candidate);
    }
    return found;
}

bool differ(const Numbers& left, const Numbers& right) {
    return !std::equal(left.begin(), left.end(), right.begin(), right.end(),
                       [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

/// Whether the two differ anywhere but in one buffer.
bool differ(const std::optional<State>& left, const State& right, const std::string& ignored) {
    if (!left || differ(left->result, right.result)) return true;
    for (size_t i = 0; i < right.arguments.size(); ++i) {
        if (differ(left->arguments[i], right.arguments[i])) return true;
    }
    return std::any_of(right.memory.begin(), right.memory.end(), [&](const auto& buffer) {
        return buffer.first != ignored && differ(left->memory.at(buffer.first), buffer.second);
    });
}

}  // namespace

BufferGradients::BufferGradients(Runner& runner, const Inputs& inputs, Loss& loss, Point& point)
    : inputs_(inputs), loss_(loss), point_(point) {
    if (inputs.memory.empty()) return;
    const std::optional<State> values = runner.values(point);
    const std::optional<State> after = runner.backward(point, loss.weights);
    if (!values || !after) return;
    std::vector<std::string> adjointSources;
    for (const auto& [name, contents] : after->memory) {
        const Point other = disturbed(name);
        if (values->memory.contains(name) && differ(runner.values(other), *values, name)) {
            read_.push_back(name);
        } else if (!changed(*values, name).empty()) {
            continue;
        } else if (differ(runner.backward(other, loss.weights), *after, name)) {
            adjointSources.push_back(name);
        } else if (!changed(*after, name).empty()) {
            accumulated_.push_back(name);
        }
    }
    for (const std::string& name : accumulated_) {
        for (size_t i = 0; i < point.memory[name].size(); ++i) {
            if (inputs.memory.at(name).isFloatAt(i)) point.memory[name][i] = 0;
        }
    }
    weighOutputs(*values, adjointSources);
}

std::vector<size_t> BufferGradients::changed(const State& after, const std::string& name) const {
    std::vector<size_t> indices;
    const auto found = after.memory.find(name);
    for (size_t i = 0; found != after.memory.end() && i < found->second.size(); ++i) {
        if (inputs_.memory.at(name).isFloatAt(i) && found->second[i] != point_.memory.at(name)[i]) indices.push_back(i);
    }
    return indices;
}

Point BufferGradients::disturbed(const std::string& name) const {
    Point other = point_;
    Numbers& numbers = other.memory[name];
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (inputs_.memory.at(name).isFloatAt(i)) numbers[i] += static_cast<double>(1 + i % 7) / 1024;
    }
    return other;
}

void BufferGradients::weighOutputs(const State& values, const std::vector<std::string>& adjointSources) {
    for (const auto& [name, contents] : values.memory) {
        const std::vector<size_t> written = changed(values, name);
        if (written.empty()) continue;
        const std::vector<std::string> sources = mostAlike(name, adjointSources);
        if (sources.size() != 1 || point_.memory[sources[0]].size() != contents.size()) {
            hasUnweightedOutput_ = true;
            continue;
        }
        Numbers& weights = loss_.weights.memory[name] = Numbers(contents.size());
        for (const size_t index : written) weights[index] = point_.memory[sources[0]][index];
    }
    hasUnweightedOutput_ |= !adjointSources.empty() && loss_.weights.memory.empty();
}

const std::vector<std::optional<Slope>>& BufferGradients::slopesOf(const std::string& name, double here) {
    std::vector<std::optional<Slope>>& slopes = slopes_[name];
    Numbers& numbers = point_.memory[name];
    for (size_t i = slopes.size(); i < numbers.size(); ++i) {
        slopes.push_back(inputs_.memory.at(name).isFloatAt(i) ? loss_.slope(point_, numbers[i], here) : std::nullopt);
    }
    return slopes;
}

std::optional<Mismatch> BufferGradients::check(const State& after, double here, size_t& count) {
    for (const std::string& name : accumulated_) {
        const Numbers& gradient = after.memory.at(name);
        const std::vector<size_t> written = changed(after, name);
        std::optional<Mismatch> mismatch;
        for (const std::string& source : mostAlike(name, read_)) {
            const std::vector<std::optional<Slope>>& slopes = slopesOf(source, here);
            const Memory& shape = inputs_.memory.at(source);
            const auto isOff = [&](size_t i) {
                return i < slopes.size() && slopes[i] && !slopes[i]->agreesWith(gradient[i]);
            };
            const auto isSomeSlope = [&](size_t i) {
                return std::any_of(slopes.begin(), slopes.end(),
                                   [&](const auto& slope) { return slope && slope->agreesWith(gradient[i]); });
            };
            size_t index = 0;
            while (index < gradient.size() && !isOff(index)) ++index;
            // A gradient may have an offset or a layout of its own, so that only its values can be matched.
            const bool isMoved = slopes.size() != gradient.size() ||
                                 std::any_of(written.begin(), written.end(),
                                             [&](size_t i) { return slopes[i] && slopes[i]->value == 0; });
            count += written.size();
            if (index == gradient.size() || (isMoved && std::all_of(written.begin(), written.end(), isSomeSlope))) {
                mismatch.reset();
                break;
            }
            if (mismatch) continue;
            const size_t width = shape.element.size();
            mismatch = Mismatch{
                ir::Derivation::Backward,
                fmt::format("'{}[{}]{}' (in '{}')", source, index / width, shape.element[index % width].name, name),
                gradient[index], slopes[index].value_or(Slope()).value};
        }
        if (mismatch) return mismatch;
    }
    return {};
}

}  // namespace slanglens::gradcheck
