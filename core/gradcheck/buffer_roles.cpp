#include "gradcheck/buffer_roles.h"

#include <algorithm>
#include <cmath>

#include "base/letters.h"

namespace slanglens::gradcheck {

namespace {

/// Each takes several runs to find.
constexpr size_t mostMovedAdjoints = 64;

/// The longest run of letters that two names share, whatever their case: `weights` is most like `weightGradients`.
size_t likeness(const std::string& left, const std::string& right) {
    size_t longest = 0;
    for (size_t i = 0; i < left.size(); ++i) {
        for (size_t j = 0; j < right.size(); ++j) {
            size_t run = 0;
            while (i + run < left.size() && j + run < right.size() && isSameLetter(left[i + run], right[j + run]))
                ++run;
            // A common start is a common owner, as in `input.primal` and `input.diff`.
            longest = std::max(longest, i + j == 0 && left.find('.') < run ? run + 100 : run);
        }
    }
    return longest;
}

bool hasOwnInteger(const Inputs& inputs, Point other, const Probe& primal, const Probe& backward) {
    const auto anyAmong = [&](const std::vector<Leaf>& leaves, Numbers& numbers) {
        for (size_t i = 0; i < leaves.size(); ++i) {
            if (!isFreeInteger(leaves[i])) continue;
            ++numbers[i];
            if (!primal.changesAt(other) && backward.changesAt(other)) return true;
            --numbers[i];
        }
        return false;
    };
    for (size_t i = 0; i < other.arguments.size(); ++i) {
        if (anyAmong(inputs.parameters[i], other.arguments[i])) return true;
    }
    return std::any_of(inputs.memory.begin(), inputs.memory.end(), [&](const auto& each) {
        return each.second.isUniform && anyAmong(each.second.element, other.memory.at(each.first));
    });
}

class Survey {
public:
    Survey(Runner& runner, const Inputs& inputs, Loss& loss, Point& point, State values, State gradient,
           bool isWrittenRule)
        : runner_(runner),
          inputs_(inputs),
          loss_(loss),
          point_(point),
          primal_(
              inputs, point, [&runner](const Point& at) { return runner.values(at); }, std::move(values)),
          backward_(
              inputs, point, [&runner, &loss](const Point& at) { return runner.backward(at, loss.weights); },
              std::move(gradient)),
          isWrittenRule_(isWrittenRule) {}

    BufferRoles run() {
        for (const auto& [name, contents] : backward_.after().memory) {
            Positions written = primal_.changed(name);
            std::erase_if(written, [&, buffer = name](size_t at) { return !inputs_.memory.at(buffer).isFloatAt(at); });
            if (primal_.dependsOn(name))
                roles_.inputs.push_back(name);
            else if (written.empty() && backward_.dependsOn(name))
                readByBackwardAlone_.push_back(name);
            if (!written.empty()) roles_.outputs[name] = std::move(written);
        }
        for (const auto& [name, written] : roles_.outputs) roles_.hasUnweightedOutput |= !findAdjoints(name, written);
        for (const std::string& name : readByBackwardAlone_) {
            if (!roles_.adjoints.contains(name) && !isOnlyUpdated(name)) roles_.foreign = name;
        }
        for (const auto& [name, contents] : backward_.after().memory) findGradients(name);
        if (isWrittenRule_ && roles_.hasUnweightedOutput && seedsItsOwnAdjoints()) {
            for (const auto& [name, written] : roles_.outputs) {
                for (const size_t at : written) weightsOf(name)[at] = 1;
            }
            roles_.hasUnweightedOutput = false;
        }
        return roles_;
    }

private:
    uint64_t addressOf(const std::string& name, size_t at) const { return inputs_.addressOf(point_, name, at); }
    size_t widthOf(const std::string& name) const { return inputs_.memory.at(name).element.size(); }
    Numbers& weightsOf(const std::string& name) {
        return loss_.weights.memory.try_emplace(name, point_.memory.at(name).size()).first->second;
    }

    /// As a running average of gradients is.
    bool isOnlyUpdated(const std::string& name) const {
        return roles_.outputs.empty() &&
               !backward_.dependsOn(name, without(backward_.floatsOf(name), backward_.changed(name)));
    }

    bool findAdjoints(const std::string& name, const Positions& written) {
        const std::vector<std::string> alike = partnersOf(inputs_, name, readByBackwardAlone_);
        if (alike.size() > 1) return false;
        if (alike.empty()) {
            // They may lie beside the values.
            Positions read =
                backward_.dependencies(name, without(backward_.floatsOf(name), written), mostMovedAdjoints);
            std::erase_if(read, [&, buffer = name](size_t at) { return primal_.dependsOn(buffer, {&at, 1}); });
            return pairInOrder(name, written, name, read);
        }
        const std::string& source = alike[0];
        std::map<uint64_t, size_t> outputAt;
        for (const size_t at : written) outputAt[addressOf(name, at)] = at;
        Positions inPlace = backward_.floatsOf(source);
        std::erase_if(inPlace, [&](size_t at) { return !outputAt.contains(addressOf(source, at)); });
        const bool isTensor = inputs_.isTensorPair(name, source);
        const bool isLaidOutAlike = widthOf(name) == widthOf(source);
        if (!isTensor &&
            (!isLaidOutAlike || backward_.dependsOn(source, without(backward_.floatsOf(source), inPlace)))) {
            const Positions read = backward_.dependencies(source, backward_.floatsOf(source), mostMovedAdjoints);
            const auto [low, high] =
                std::minmax({addressOf(name, written[0]), addressOf(source, read.empty() ? 0 : read[0])});
            if (!isLaidOutAlike || high - low >= smallestOffset || hasOwnInteger(inputs_, point_, primal_, backward_))
                return pairInOrder(name, written, source, read);
        }
        for (const size_t at : inPlace) weigh(name, outputAt.at(addressOf(source, at)), source, at);
        return true;
    }

    bool pairInOrder(const std::string& name, const Positions& written, const std::string& source,
                     const Positions& read) {
        if (read.size() != written.size()) {
            isAdjointUnclear_ |= !read.empty();
            return false;
        }
        const auto offsetAt = [&](size_t i) { return addressOf(source, read[i]) - addressOf(name, written[i]); };
        for (size_t i = 0; i < read.size() && widthOf(name) == widthOf(source); ++i) {
            // Their order may differ too.
            if (offsetAt(i) == offsetAt(0)) continue;
            isAdjointUnclear_ = true;
            return false;
        }
        for (size_t i = 0; i < read.size(); ++i) weigh(name, written[i], source, read[i]);
        return true;
    }

    void weigh(const std::string& name, size_t output, const std::string& source, size_t adjoint) {
        weightsOf(name)[output] = point_.memory.at(source)[adjoint];
        roles_.adjoints[source].push_back(adjoint);
        roles_.adjointHolders[name] = source;
    }

    void findGradients(const std::string& name) {
        Positions written = without(backward_.changed(name), primal_.changed(name));
        if (roles_.adjoints.contains(name)) written = without(written, roles_.adjoints.at(name));
        if (written.empty() || name == roles_.foreign) return;
        const auto isInteger = [&](size_t at) { return !inputs_.memory.at(name).isFloatAt(at); };
        if (std::any_of(written.begin(), written.end(), isInteger) && !followsAdjoints(name))
            std::erase_if(written, isInteger);
        if (written.empty()) return;
        const bool isInput = std::count(roles_.inputs.begin(), roles_.inputs.end(), name) > 0;
        if (isInput && primal_.dependsOn(name, written)) {
            // What is left is a gradient only if the rule did not read what it had overwritten.
            if (isWrittenRule_ && !backward_.dependsOn(name, written)) roles_.overwritten[name] = written;
            return;
        }
        for (const size_t at : written) point_.memory.at(name)[at] = 0;
        roles_.gradients[name] = std::move(written);
    }

    /// Integers that stay the same for other adjoints are counts or flags.
    bool followsAdjoints(const std::string& name) {
        State doubled = loss_.weights;
        for (double& weight : doubled.result) weight *= 2;
        for (Numbers& weights : doubled.arguments) {
            for (double& weight : weights) weight *= 2;
        }
        Point other = point_;
        for (const auto& [source, positions] : roles_.adjoints) {
            for (const size_t at : positions) other.memory.at(source)[at] *= 2;
        }
        // Gradients in other buffers are zeroed by now, but these are not.
        const std::optional<State> after = runner_.backward(other, doubled);
        return after && after->memory.at(name) != backward_.after().memory.at(name);
    }

    /// The rule of a function that stores a loss may take that one's adjoint to be 1, and so read none.
    bool seedsItsOwnAdjoints() const {
        if (isAdjointUnclear_ || !readByBackwardAlone_.empty() || !roles_.adjoints.empty() || loss_.hasWeights())
            return false;
        for (const auto& [name, shape] : inputs_.memory) {
            if (shape.isUniform && backward_.dependsOn(name) && !primal_.dependsOn(name)) return false;
        }
        // Adjoints beside the values may lie on top of them at this point.
        for (const auto& [name, written] : roles_.outputs) {
            if (backward_.dependsOn(name, written)) return false;
        }
        return hasNonzero(State{backward_.after().arguments, {}, {}});
    }

    Runner& runner_;
    const Inputs& inputs_;
    Loss& loss_;
    Point& point_;
    Probe primal_;
    Probe backward_;
    bool isWrittenRule_;
    std::vector<std::string> readByBackwardAlone_;
    bool isAdjointUnclear_ = false;
    BufferRoles roles_;
};

}  // namespace

BufferRoles findBufferRoles(Runner& runner, const Inputs& inputs, Loss& loss, Point& point, bool isWrittenRule) {
    if (inputs.memory.empty()) return {};
    std::optional<State> values = runner.values(point);
    std::optional<State> gradient = values ? runner.backward(point, loss.weights) : std::nullopt;
    if (!gradient) return {};
    return Survey(runner, inputs, loss, point, std::move(*values), std::move(*gradient), isWrittenRule).run();
}

bool hasOwnOffset(Runner& runner, const Inputs& inputs, const Loss& loss, const Point& point) {
    const Probe::Run values = [&](const Point& at) { return runner.values(at); };
    const Probe::Run gradient = [&](const Point& at) { return runner.backward(at, loss.weights); };
    const std::optional<State> afterValues = values(point);
    const std::optional<State> afterGradient = gradient(point);
    return afterValues && afterGradient &&
           hasOwnInteger(inputs, point, Probe(inputs, point, values, *afterValues),
                         Probe(inputs, point, gradient, *afterGradient));
}

std::vector<std::string> partnersOf(const Inputs& inputs, const std::string& name,
                                    const std::vector<std::string>& candidates) {
    for (const std::vector<GradientBuffer>* known : {&inputs.statedGradients, &inputs.tensorGradients}) {
        bool isKnown = false;
        std::vector<std::string> partners;
        for (const GradientBuffer& pair : *known) {
            if (pair.values != name && pair.gradients != name) continue;
            isKnown = true;
            const std::string& other = pair.values == name ? pair.gradients : pair.values;
            if (std::ranges::count(candidates, other) > 0) partners.push_back(other);
        }
        if (isKnown) return partners;
    }
    constexpr size_t accidental = 2;
    size_t best = accidental;
    for (const std::string& candidate : candidates) best = std::max(best, likeness(name, candidate));
    std::vector<std::string> found;
    for (const std::string& candidate : candidates) {
        if (std::max(likeness(name, candidate), accidental) == best) found.push_back(candidate);
    }
    return found;
}

}  // namespace slanglens::gradcheck
