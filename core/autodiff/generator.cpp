#include "autodiff/generator.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/forward.h"
#include "autodiff/jacobian/sweeps.h"
#include "autodiff/prepare.h"
#include "autodiff/reverse/reverse.h"
#include "base/cancellation.h"
#include "base/diagnostics/autodiff.h"
#include "base/diagnostics/common.h"
#include "ir/builder.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr size_t depthLimit = 400;
constexpr int orderLimit = 8;

enum Task : uint8_t { defining, preparing, sweeping };

int orderOf(const Function* function) { return function->primal != nullptr ? 1 + orderOf(function->primal) : 0; }

void defineByCall(Module& module, Function* derivative, Function* callee) {
    derivative->body = module.makeRegion();
    derivative->annotations.push_back({AttributeKind::ForceInline, {}});
    Builder builder(module, derivative->body);
    builder.range = callee->range;
    Inst* call = builder.call(callee, derivative->parameters);
    if (!derivative->result->is(TypeKind::Void)) builder.makeReturn(call);
    // A higher order goes through the rule's own code, as it would through generated code.
    callee->isDifferentiable = true;
    callee->isResultDifferentiable |= derivative->isResultDifferentiable;
}

}  // namespace

class Generator::Visit {
public:
    Visit(Generator& generator, const Function* function, Task task) : open_(generator.open_) {
        const std::pair<const Function*, int> step{function, task};
        if (std::find(open_.begin(), open_.end(), step) != open_.end())
            generator.fail(function->range, diag::derivativeNeedsItself, function->name);
        if (orderOf(function) > orderLimit)
            generator.fail(function->range, diag::limitExceeded, "the order of this function's derivative", orderLimit);
        if (open_.size() >= depthLimit) {
            generator.fail(function->range, diag::limitExceeded, "the depth of differentiated calls", depthLimit);
        }
        checkCancelled();
        open_.push_back(step);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { open_.pop_back(); }

private:
    std::vector<std::pair<const Function*, int>>& open_;
};

Function* substituted(Function* function, Derivation mode) {
    const Function* rule = mode == Derivation::Forward ? function->forwardRule : function->backwardRule;
    if (rule != nullptr || function->primalSubstitute == nullptr) return function;
    return substituted(function->primalSubstitute, mode);
}

Generator::Generator(Module& target, Diagnostics& reports)
    : module(target), diagnostics(reports), callees([this](Function* function) { define(function); }) {}

void Generator::define(Function* function) {
    if (function->body != nullptr || function->derivation == Derivation::None) return;
    const Visit visit(*this, function, defining);
    const Derivation mode = function->derivation;
    Function* primal = substituted(function->primal, mode);
    if (Function* rule = mode == Derivation::Forward ? primal->forwardRule : primal->backwardRule) {
        defineByCall(module, function, rule);
    } else if (mode == Derivation::Forward) {
        defineForward(*this, function, primal);
    } else {
        defineBackward(*this, function, primal);
    }
    // While it had no body, calls of it were taken to write.
    effects = {};
}

Function* Generator::prepared(Function* function) {
    if (const auto known = prepared_.find(function); known != prepared_.end()) return known->second;
    define(function);
    if (function->body == nullptr) fail(function->range, diag::noBodyToDifferentiate, function->name);
    const Visit visit(*this, function, preparing);
    Function* copy = prepare(*this, function);
    prepared_[function] = copy;
    prepared_[copy] = copy;
    return copy;
}

const Sweeps& Generator::sweeps(const SweepRequest& request) {
    const auto key = std::make_tuple(request.function, request.inputs, request.mayBeDiscarded, request.isResultNeeded);
    if (const auto known = sweeps_.find(key); known != sweeps_.end()) return known->second;
    const Visit visit(*this, request.function, sweeping);
    Sweeps made = makeSweeps(*this, request);
    preferJacobian(*this, request, made);
    return sweeps_[key] = std::move(made);
}

Function* Generator::primalOf(Function* function) {
    // A rule stays attached to the function that has it, for the sake of higher orders.
    if (hasRule(function)) return function;
    if (function->primalSubstitute != nullptr) return primalOf(function->primalSubstitute);
    const bool isOpen =
        std::any_of(open_.begin(), open_.end(), [&](const auto& step) { return step.first == function; });
    if (isOpen || !function->isDifferentiable || !callees.of(function).reachesSubstitute) return function;
    return prepared(function);
}

}  // namespace slanglens::autodiff
