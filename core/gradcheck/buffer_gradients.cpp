#include "gradcheck/buffer_gradients.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace slanglens::gradcheck {

namespace {

/// Of one buffer at one point; a function that reads more is sampled.
constexpr size_t mostSlopes = 24;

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

Point disturbed(Point point, const Inputs& inputs, const std::string& name, size_t begin = 0, size_t end = SIZE_MAX) {
    Numbers& numbers = point.memory[name];
    for (size_t i = begin; i < std::min(end, numbers.size()); ++i) {
        if (inputs.memory.at(name).isFloatAt(i)) numbers[i] += static_cast<double>(1 + i % 7) / 1024;
    }
    return point;
}

}  // namespace

std::optional<std::pair<std::string, Slope>> slopeAlongTangents(Runner& runner, const Inputs& inputs, Loss& loss,
                                                                const Point& point) {
    std::vector<Numbers> zeros;
    for (const Numbers& argument : point.arguments) zeros.emplace_back(argument.size());
    const auto tangentAt = [&](const Point& where) {
        const auto run = runner.forward(where, zeros);
        return run ? std::optional(loss.of(run->second)) : std::nullopt;
    };
    const std::optional<double> here = loss.at(point);
    const std::optional<double> tangent = tangentAt(point);
    std::vector<std::string> read;
    std::vector<std::string> sources;
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.isUniform) continue;
        const Point other = disturbed(point, inputs, name);
        if (loss.at(other) != here)
            read.push_back(name);
        else if (tangentAt(other) != tangent)
            sources.push_back(name);
    }
    const std::vector<std::string> owners = sources.size() == 1 ? mostAlike(sources[0], read) : sources;
    if (!here || sources.size() != 1 || owners.size() != 1) return {};
    const Memory& shape = inputs.memory.at(owners[0]);
    const Numbers& direction = point.memory.at(sources[0]);
    if (direction.size() != shape.size() || shape.holdsBytes) return {};
    const auto valueAt = [&](double offset) {
        Point moved = point;
        for (size_t i = 0; i < direction.size(); ++i)
            moved.memory[owners[0]][i] += shape.isFloatAt(i) ? offset * direction[i] : 0;
        return loss.at(moved);
    };
    const std::optional<Slope> slope = Loss::slopeAlong(valueAt, 1, *here);
    return slope ? std::optional(std::pair(owners[0], *slope)) : std::nullopt;
}

BufferGradients::BufferGradients(Runner& runner, const Inputs& inputs, Loss& loss, Point& point,
                                 std::mt19937_64& random)
    : inputs_(inputs), loss_(loss), point_(point), random_(random) {
    if (inputs.memory.empty()) return;
    const std::optional<State> values = runner.values(point);
    const std::optional<State> after = values ? runner.backward(point, loss.weights) : std::nullopt;
    if (!after) return;
    // A kernel that leaves early at this point shows nothing.
    const auto isChanged = [&](const auto& buffer) { return !changed(*after, buffer.first).empty(); };
    const auto isWritten = [&](const auto& buffer) { return !changed(*values, buffer.first).empty(); };
    if (std::none_of(after->memory.begin(), after->memory.end(), isChanged) &&
        std::none_of(values->memory.begin(), values->memory.end(), isWritten))
        return;

    std::vector<std::string> adjointSources;
    for (const auto& [name, contents] : after->memory) {
        const Point other = disturbed(point, inputs, name);
        const bool isOutput = !changed(*values, name).empty();
        if (values->memory.contains(name) && differ(runner.values(other), *values, name)) {
            read_.push_back(name);
            if (!isOutput && !changed(*after, name).empty()) accumulated_.push_back(name);
        } else if (isOutput) {
            continue;
        } else if (differ(runner.backward(other, loss.weights), *after, name)) {
            adjointSources.push_back(name);
        } else if (!changed(*after, name).empty()) {
            accumulated_.push_back(name);
        }
    }
    for (const std::string& name : accumulated_) {
        const bool isShared = std::count(read_.begin(), read_.end(), name) > 0;
        for (const size_t index : changed(*after, name)) point.memory[name][index] = 0;
        for (size_t i = 0; i < point.memory[name].size() && !isShared; ++i) {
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

/// Halves the range for as long as disturbing it changes the loss, since most elements are never read.
void BufferGradients::findSlopes(const std::string& name, size_t begin, size_t end, double here, Slopes& slopes) {
    if (loss_.at(disturbed(point_, inputs_, name, begin, end)) == here) return;
    if (slopes.known.size() >= mostSlopes) {
        slopes.isComplete = false;
    } else if (end - begin == 1) {
        slopes.known[begin] = loss_.slope(point_, point_.memory[name][begin], here);
    } else {
        const size_t middle = (begin + end) / 2;
        const bool isUpperFirst = random_() % 2 == 0;
        findSlopes(name, isUpperFirst ? middle : begin, isUpperFirst ? end : middle, here, slopes);
        findSlopes(name, isUpperFirst ? begin : middle, isUpperFirst ? middle : end, here, slopes);
    }
}

BufferGradients::Slopes& BufferGradients::slopesOf(const std::string& name, double here) {
    const auto [entry, isNew] = slopes_.try_emplace(name);
    if (isNew) findSlopes(name, 0, point_.memory[name].size(), here, entry->second);
    return entry->second;
}

std::optional<Mismatch> BufferGradients::checkPair(const std::string& source, const std::string& name,
                                                   const State& after, double here) {
    const Slopes& slopes = slopesOf(source, here);
    const Memory& shape = inputs_.memory.at(source);
    const Numbers& contents = after.memory.at(name);
    const std::vector<size_t> written = changed(after, name);
    const auto mismatchAt = [&](size_t index, double found, double expected) {
        const size_t width = shape.element.size();
        return Mismatch{
            ir::Derivation::Backward,
            fmt::format("'{}[{}]{}' (in '{}')", source, index / width, shape.element[index % width].name, name), found,
            expected};
    };

    // A gradient may have an offset or a layout of its own, so that only its values can be matched.
    const bool isMoved =
        source == name || contents.size() != shape.size() ||
        (slopes.isComplete && std::any_of(written.begin(), written.end(), [&](size_t index) {
             return !slopes.known.contains(index) && !Loss::flatSlope(here).agreesWith(contents[index]);
         }));
    for (const auto& [index, slope] : slopes.known) {
        if (!slope) continue;
        const auto holdsIt = [&, wanted = *slope](size_t at) { return wanted.agreesWith(contents[at]); };
        const bool isRight = isMoved || !slopes.isComplete
                                 ? slope->agreesWith(0) || std::any_of(written.begin(), written.end(), holdsIt)
                                 : holdsIt(index);
        const bool isInPlace = !isMoved || std::count(written.begin(), written.end(), index) > 0;
        if (!isRight) return mismatchAt(index, isInPlace ? contents[index] : contents[written.front()], slope->value);
    }
    for (const size_t index : isMoved&& slopes.isComplete ? written : std::vector<size_t>()) {
        const bool isSomeSlope = std::any_of(slopes.known.begin(), slopes.known.end(), [&](const auto& entry) {
            return !entry.second || entry.second->agreesWith(contents[index]);
        });
        if (!isSomeSlope && !Loss::flatSlope(here).agreesWith(contents[index]))
            return mismatchAt(std::min(index, shape.size() - 1), contents[index], 0);
    }
    return {};
}

std::optional<Mismatch> BufferGradients::check(const State& after, double here, size_t& count) {
    for (const std::string& name : accumulated_) {
        const std::vector<size_t> written = changed(after, name);
        // A gradient that is stored over an input changes what the rest of the backward sweep reads.
        const auto isInput = [&](size_t index) { return slopesOf(name, here).known.contains(index); };
        const bool isShared = std::count(read_.begin(), read_.end(), name) > 0;
        if (written.empty() || (isShared && std::any_of(written.begin(), written.end(), isInput))) continue;
        std::optional<Mismatch> mismatch;
        for (const std::string& source : mostAlike(name, read_)) {
            count += written.size();
            const std::optional<Mismatch> found = checkPair(source, name, after, here);
            if (!found || !mismatch) mismatch = found;
            if (!found) break;
        }
        if (mismatch) return mismatch;
    }
    return {};
}

}  // namespace slanglens::gradcheck
