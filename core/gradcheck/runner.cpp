#include "gradcheck/runner.h"

#include <algorithm>
#include <bit>

#include "autodiff/differentials.h"
#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "gradcheck/wrappers.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr uint64_t stepLimit = 2'000'000;

Numbers toNumbers(const interp::Values& values) {
    Numbers numbers;
    numbers.reserve(values.size());
    for (const Scalar& value : values) numbers.push_back(value.real());
    return numbers;
}

/// Each leaf's derivative, from values in which the differential starts at `start`.
Numbers gather(const std::vector<Leaf>& leaves, const interp::Values& values, size_t start) {
    Numbers numbers;
    numbers.reserve(leaves.size());
    for (const Leaf& leaf : leaves)
        numbers.push_back(leaf.derivative >= 0 ? values.at(start + leaf.derivative).real() : 0);
    return numbers;
}

}  // namespace

Runner::Runner(Module& module, const Subject& subject, const Inputs& inputs)
    : module_(module), subject_(subject), inputs_(inputs) {
    for (Function* function : {subject.primal, subject.forward, subject.backward}) {
        const bool isSecond = subject.isPrimalFirst && function == subject.backward;
        wrappers_[function] =
            withPointersBound(module, isSecond ? withPrimalFirst(module, subject.primal, function) : function);
        if (function != nullptr) interp::prepare(module, wrappers_[function]);
    }
}

std::string Runner::nameIn(const Function* function, const std::string& memory) const {
    for (const Inst* parameter : subject_.primal->parameters) {
        const std::string name = parameter->name.str();
        if (function == subject_.primal || !parameter->isDifferentiable || !memory.starts_with(name)) continue;
        const std::string rest = memory.substr(name.size());
        const bool isDifferential = autodiff::isPointerLike(autodiff::valueTypeOf(parameter)) &&
                                    (rest.starts_with(".d.") || rest.starts_with(".d["));
        if (!isDifferential && (rest.starts_with('.') || rest.starts_with('[')))
            return fmt::format("{}.p{}", name, rest);
    }
    return memory;
}

std::optional<interp::CallResult> Runner::call(Function* function, const std::vector<Numbers>& arguments,
                                               const Point& point) {
    checkCancelled();
    std::vector<interp::Values> values;
    for (const Numbers& argument : arguments) {
        values.emplace_back();
        for (const double number : argument) values.back().push_back(Scalar::ofReal(ScalarKind::Double, number));
    }
    interp::Dispatch input;
    for (const auto& [name, numbers] : point.memory) {
        interp::BufferData& given = input.buffers[nameIn(function, name)];
        given.numbers = numbers;
        steps += numbers.size();
        if (point.farIndices.contains(name)) given.farIndices = point.farIndices.at(name);
        if (!inputs_.memory.at(name).holdsBytes) continue;
        for (double& number : given.numbers) number = std::bit_cast<uint32_t>(static_cast<float>(number));
    }
    Diagnostics diagnostics;
    interp::CallResult result = interp::call(module_, wrappers_.at(function), values, input,
                                             {.doublePrecision = true,
                                              .stepLimit = stepLimit,
                                              .poisonsSharedMemory = poisonsSharedMemory,
                                              .isPrepared = true,
                                              .observer = observer},
                                             diagnostics);
    missingIndices.clear();
    ++runs;
    steps += result.steps;
    // A run that is stopped does not say how far it got.
    longestRun_ = std::max(longestRun_, result.steps);
    if (result.steps == 0) steps += longestRun_;
    for (const Diagnostic& stop : diagnostics.items()) {
        if (stop.kind == &diag::iterationOverrun) {
            if (std::ranges::count(subject_.boundedLoops, stop.range) == 0) continue;
            if (!overrun) overrun = stop;
        }
        ++stoppedRuns;
        if (diagnostics.items().back().kind == &diag::limitExceeded) ++endlessRuns;
        if (problem.empty()) problem = stop.message;
        return {};
    }
    return result;
}

State Runner::memoryOf(const interp::CallResult& result, const Function* function) {
    State state;
    for (const auto& [name, shape] : inputs_.memory) {
        const std::string wanted = nameIn(function, name);
        for (const interp::BufferResult& buffer : result.buffers) {
            if (buffer.name != wanted || shape.isUniform || buffer.values.size() < shape.size()) continue;
            if (!buffer.missingIndices.empty()) missingIndices[name] = buffer.missingIndices;
            Numbers& numbers = state.memory[name] = toNumbers(buffer.values);
            if (!shape.holdsBytes) continue;
            Numbers& words = state.words[name];
            for (double& number : numbers) {
                const auto word = static_cast<uint32_t>(number);
                words.push_back(static_cast<int32_t>(word));
                number = std::bit_cast<float>(word);
            }
        }
    }
    return state;
}

Numbers Runner::spread(const Type* type, const std::vector<Leaf>& leaves, const Numbers& numbers) const {
    Numbers spread;
    // The derivative of an `Optional` is one too, and counts as zero while it is empty.
    for (const Leaf& leaf : leavesOf(module_, module_.differentialOf(type), "", false))
        spread.push_back(leaf.name.ends_with(".hasValue") ? 1 : 0);
    for (size_t i = 0; i < leaves.size(); ++i) {
        if (leaves[i].derivative >= 0) spread.at(leaves[i].derivative) = numbers[i];
    }
    return spread;
}

Numbers Runner::paired(size_t parameter, const Point& point, const Numbers& derivatives) const {
    const Inst* declared = subject_.primal->parameters[parameter];
    const Type* type = autodiff::valueTypeOf(declared);
    Numbers pair = point.arguments[parameter];
    if (!declared->isDifferentiable) return pair;
    // The gradient of a pointer is given the pointer's own offsets and sizes.
    const Numbers second =
        autodiff::isPointerLike(type) ? pair : spread(type, inputs_.parameters[parameter], derivatives);
    pair.insert(pair.end(), second.begin(), second.end());
    return pair;
}

std::optional<State> Runner::values(const Point& point) {
    const std::optional<interp::CallResult> run = call(subject_.primal, point.arguments, point);
    if (!run) return {};
    State state = memoryOf(*run, subject_.primal);
    state.result = toNumbers(run->result);
    for (size_t i = 0; i < point.arguments.size(); ++i) state.arguments.push_back(toNumbers(run->arguments[i]));
    return state;
}

std::optional<std::pair<State, State>> Runner::forward(const Point& point, const std::vector<Numbers>& tangents) {
    std::vector<Numbers> arguments;
    arguments.reserve(tangents.size());
    for (size_t i = 0; i < tangents.size(); ++i) arguments.push_back(paired(i, point, tangents[i]));
    const std::optional<interp::CallResult> run = call(subject_.forward, arguments, point);
    if (!run) return {};
    std::pair<State, State> states(memoryOf(*run, subject_.forward), State());
    states.first.result = toNumbers(run->result);
    states.second.result = gather(inputs_.result, run->result, inputs_.result.size());
    for (size_t i = 0; i < tangents.size(); ++i) {
        states.first.arguments.push_back(toNumbers(run->arguments[i]));
        states.second.arguments.push_back(
            gather(inputs_.parameters[i], run->arguments[i], inputs_.parameters[i].size()));
    }
    return states;
}

std::optional<State> Runner::backward(const Point& point, const State& adjoints) {
    const Function* primal = subject_.primal;
    std::vector<Numbers> arguments;
    std::vector<size_t> places;
    for (size_t i = 0; i < primal->parameters.size(); ++i) {
        const Inst* parameter = primal->parameters[i];
        places.push_back(arguments.size());
        if (parameter->direction != Direction::Out) {
            arguments.push_back(paired(i, point, adjoints.arguments[i]));
        } else if (takesAdjoint(parameter)) {
            arguments.push_back(spread(parameter->type->element, inputs_.parameters[i], adjoints.arguments[i]));
        }
    }
    if (arguments.size() < subject_.backward->parameters.size())
        arguments.push_back(spread(primal->result, inputs_.result, adjoints.result));
    const std::optional<interp::CallResult> run = call(subject_.backward, arguments, point);
    if (!run) return {};
    State state = memoryOf(*run, subject_.backward);
    for (size_t i = 0; i < primal->parameters.size(); ++i) {
        const std::vector<Leaf>& leaves = inputs_.parameters[i];
        const bool isOut = primal->parameters[i]->direction == Direction::Out;
        state.arguments.push_back(isOut ? Numbers(leaves.size())
                                        : gather(leaves, run->arguments[places[i]], leaves.size()));
    }
    return state;
}

}  // namespace slanglens::gradcheck
