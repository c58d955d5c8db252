#include "gradcheck/runner.h"

#include <algorithm>
#include <bit>

#include "autodiff/differentials.h"
#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/running.h"
#include "gradcheck/given.h"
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

Numbers scaled(Numbers numbers, double factor) {
    for (double& number : numbers) number *= factor;
    return numbers;
}

}  // namespace

Runner::Runner(Module& module, const Subject& subject, const Inputs& inputs)
    : module_(module), subject_(subject), inputs_(inputs) {
    for (Function* function : {subject.primal, subject.forward, subject.backward}) {
        if (function == nullptr) continue;
        const bool isSecond = subject.isPrimalFirst && function == subject.backward;
        callables_.try_emplace(
            function, module,
            withPointersBound(module, isSecond ? withPrimalFirst(module, subject.primal, function) : function),
            subject.group.size);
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

std::optional<interp::CallResult> Runner::call(Function* function, const Point& point,
                                               const ArgumentsFor& argumentsFor) {
    checkCancelled();
    interp::Call input{.stepLimit = stepLimit, .poisonsSharedMemory = poisonsSharedMemory, .observer = observer};
    const Group& group = subject_.group;
    for (uint32_t thread = 0; thread < group.threads(); ++thread) {
        std::vector<interp::Values>& arguments = input.arguments.emplace_back();
        for (const Numbers& argument :
             argumentsFor(group.argumentsOf(thread, point.arguments), group.shareOf(thread))) {
            interp::Values& values = arguments.emplace_back();
            for (const double number : argument) values.push_back(Scalar::ofReal(ScalarKind::Double, number));
        }
    }
    for (const auto& [name, numbers] : point.memory) {
        interp::BufferData& given = input.memory[nameIn(function, name)];
        given.numbers = numbers;
        steps += numbers.size();
        if (point.farIndices.contains(name)) given.farIndices = point.farIndices.at(name);
        if (!inputs_.memory.at(name).holdsBytes) continue;
        for (double& number : given.numbers) number = std::bit_cast<uint32_t>(static_cast<float>(number));
    }
    if (subject_.given != nullptr) {
        const interp::Bindings& bindings = subject_.given->bindings;
        for (const auto& [name, texture] : bindings.textures) input.textures[nameIn(function, name)] = texture.get();
        for (const auto& [name, sampler] : bindings.samplers) input.samplers[nameIn(function, name)] = sampler.get();
    }
    Diagnostics diagnostics;
    interp::CallResult result = callables_.at(function).call(input, diagnostics);
    missingIndices.clear();
    ++runs;
    steps += result.steps;
    // A run that is stopped does not say how far it got.
    longestRun_ = std::max(longestRun_, result.steps);
    if (result.steps == 0) steps += longestRun_;
    for (const Diagnostic& stop : diagnostics.items()) {
        if (stop.kind == &diag::race && function != subject_.primal) {
            if (race.empty()) race = stop.message;
            continue;
        }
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
    std::vector<const interp::BufferResult*> byName;
    byName.reserve(result.buffers.size());
    for (const interp::BufferResult& buffer : result.buffers) byName.push_back(&buffer);
    std::ranges::stable_sort(byName, {}, &interp::BufferResult::name);
    for (const auto& [name, shape] : inputs_.memory) {
        if (shape.isUniform) continue;
        const std::string wanted = nameIn(function, name);
        for (const interp::BufferResult* named :
             std::ranges::equal_range(byName, wanted, {}, &interp::BufferResult::name)) {
            const interp::BufferResult& buffer = *named;
            if (buffer.values.size() < shape.size()) continue;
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
        spread.push_back(leaf.kind == ScalarKind::Bool ? 1 : 0);
    for (size_t i = 0; i < leaves.size(); ++i) {
        if (leaves[i].derivative >= 0) spread.at(leaves[i].derivative) = numbers[i];
    }
    return spread;
}

Numbers Runner::paired(size_t parameter, Numbers value, const Numbers& derivatives) const {
    const Inst* declared = subject_.primal->parameters[parameter];
    const Type* type = autodiff::valueTypeOf(declared);
    if (!declared->isDifferentiable) return value;
    // The gradient of a pointer is given the pointer's own offsets and sizes.
    const Numbers second =
        autodiff::isPointerLike(type) ? value : spread(type, inputs_.parameters[parameter], derivatives);
    value.insert(value.end(), second.begin(), second.end());
    return value;
}

std::optional<State> Runner::values(const Point& point) {
    std::optional<interp::CallResult> run =
        call(subject_.primal, point, [](std::vector<Numbers> own, double) { return own; });
    if (!run) return {};
    State state = memoryOf(*run, subject_.primal);
    const interp::ThreadResult mean = subject_.group.meanOf(std::move(run->threads));
    state.result = toNumbers(mean.result);
    for (size_t i = 0; i < point.arguments.size(); ++i) state.arguments.push_back(toNumbers(mean.arguments[i]));
    return state;
}

std::optional<std::pair<State, State>> Runner::forward(const Point& point, const std::vector<Numbers>& tangents) {
    std::optional<interp::CallResult> run = call(subject_.forward, point, [&](std::vector<Numbers> own, double) {
        for (size_t i = 0; i < tangents.size(); ++i) own[i] = paired(i, std::move(own[i]), tangents[i]);
        return own;
    });
    if (!run) return {};
    std::pair<State, State> states(memoryOf(*run, subject_.forward), State());
    const interp::ThreadResult mean = subject_.group.meanOf(std::move(run->threads));
    states.first.result = toNumbers(mean.result);
    states.second.result = gather(inputs_.result, mean.result, inputs_.result.size());
    for (size_t i = 0; i < tangents.size(); ++i) {
        states.first.arguments.push_back(toNumbers(mean.arguments[i]));
        states.second.arguments.push_back(
            gather(inputs_.parameters[i], mean.arguments[i], inputs_.parameters[i].size()));
    }
    return states;
}

std::optional<State> Runner::backward(const Point& point, const State& adjoints) {
    const Function* primal = subject_.primal;
    std::vector<size_t> places(primal->parameters.size());
    std::optional<interp::CallResult> run = call(subject_.backward, point, [&](std::vector<Numbers> own, double share) {
        std::vector<Numbers> arguments;
        for (size_t i = 0; i < primal->parameters.size(); ++i) {
            const Inst* parameter = primal->parameters[i];
            const Numbers adjoint = scaled(adjoints.arguments[i], share);
            places[i] = arguments.size();
            if (parameter->direction != Direction::Out)
                arguments.push_back(paired(i, std::move(own[i]), adjoint));
            else if (takesAdjoint(parameter))
                arguments.push_back(spread(parameter->type->element, inputs_.parameters[i], adjoint));
        }
        if (arguments.size() < subject_.backward->parameters.size())
            arguments.push_back(spread(primal->result, inputs_.result, scaled(adjoints.result, share)));
        return arguments;
    });
    if (!run) return {};
    State state = memoryOf(*run, subject_.backward);
    const interp::ThreadResult sum = Group::sumOf(std::move(run->threads));
    for (size_t i = 0; i < primal->parameters.size(); ++i) {
        const std::vector<Leaf>& leaves = inputs_.parameters[i];
        const bool isOut = primal->parameters[i]->direction == Direction::Out;
        state.arguments.push_back(isOut ? Numbers(leaves.size())
                                        : gather(leaves, sum.arguments[places[i]], leaves.size()));
    }
    return state;
}

}  // namespace slanglens::gradcheck
