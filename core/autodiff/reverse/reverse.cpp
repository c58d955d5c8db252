#include "autodiff/reverse/reverse.h"

#include <algorithm>
#include <vector>

#include "autodiff/differentials.h"
#include "autodiff/probes.h"
#include "autodiff/reverse/invariants.h"
#include "autodiff/reverse/needed_calls.h"
#include "autodiff/reverse/normalize.h"
#include "autodiff/reverse/restore.h"
#include "autodiff/reverse/tape.h"
#include "autodiff/reverse/transpose.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

void callPrimalSweeps(const Reversal& reversal) {
    for (const SplitCall& split : reversal.splitCalls) {
        std::vector<Inst*> arguments;
        arguments.reserve(split.call->operandCount() + 1);
        for (size_t i = 0; i < split.call->operandCount(); ++i)
            arguments.push_back(reversal.pointers.argument(split.call, i));
        arguments.push_back(split.context);
        reversal.generator.module.setOperands(split.call, arguments);
        split.call->callee = split.sweeps->primal;
    }
}

/// One parameter of the primal, as the body of `bwd_diff` has it.
struct Binding {
    /// For the primal sweep.
    Inst* argument = nullptr;
    /// For the function itself, which takes no pair for a differentiable pointer.
    Inst* plainArgument = nullptr;
    Inst* adjoint = nullptr;
};

Binding bindParameter(Builder& builder, const Inst* parameter, std::vector<Inst*>::const_iterator& given) {
    const Type* type = valueTypeOf(parameter);
    const bool isPaired = parameter->isDifferentiable && builder.module().differentialOf(type) != nullptr;
    Binding binding;
    if (parameter->direction == Direction::Out) {
        binding.argument = builder.variable(type, parameter->name);
        if (isPaired && !isPointerLike(type))
            binding.adjoint = builder.variableWith(*given++, derivativeName(parameter->name));
    } else if (isPaired && isPointerLike(type)) {
        binding.argument = *given++;
        binding.plainArgument = builder.field(binding.argument, 0);
        if (parameter->direction != Direction::In)
            binding.plainArgument = builder.variableWith(binding.plainArgument, parameter->name);
        return binding;
    } else if (isPaired) {
        binding.argument = builder.load(builder.fieldAddress(*given, 0));
        binding.adjoint = builder.fieldAddress(*given++, 1);
        // Only an `inout` brings an adjoint in.
        if (parameter->direction != Direction::InOut)
            builder.store(binding.adjoint, zeroOf(builder, binding.adjoint->type->element));
    } else {
        binding.argument = *given++;
    }
    if (binding.argument->type != parameter->type && parameter->direction != Direction::In)
        binding.argument = builder.variableWith(binding.argument, parameter->name);
    binding.plainArgument = binding.argument;
    return binding;
}

/// The gradient of an `Optional` has a value exactly when the optional has one.
void matchPresence(Builder& builder, const Binding& binding) {
    constexpr size_t presence = 1;
    const Type* type = binding.argument->type;
    if (binding.adjoint == nullptr || !type->is(KnownType::Optional) || type->fields.size() != 2) return;
    const Type* differential = binding.adjoint->type->element;
    if (differential->fields.size() != 2 || differential->part(presence) != builder.module().boolType()) return;
    builder.store(builder.fieldAddress(binding.adjoint, presence), builder.field(binding.argument, presence));
}

void runSweeps(Generator& generator, Builder& builder, Function* primal, const std::vector<Binding>& bindings,
               Inst* resultAdjoint) {
    SweepRequest request{primal, {}, false};
    for (const Binding& binding : bindings) request.inputs.push_back(binding.adjoint != nullptr);
    const Sweeps& sweeps = generator.sweeps(request);
    generator.costs.push_back(sweeps.cost);

    std::vector<Inst*> forwards;
    forwards.reserve(bindings.size() + 1);
    for (const Binding& binding : bindings)
        forwards.push_back(sweeps.primal != nullptr ? binding.argument : binding.plainArgument);
    std::vector<Inst*> backwards;
    for (const size_t index : sweeps.reads) backwards.push_back(bindings[index].argument);
    if (sweeps.primal != nullptr) {
        forwards.push_back(builder.variable(sweeps.context, Name("context")));
        backwards.push_back(forwards.back());
        builder.call(sweeps.primal, forwards);
    } else if (generator.callees.of(generator.prepared(primal)).effect > Effect::Read) {
        builder.call(generator.primalOf(primal), forwards);
    }
    for (const size_t index : sweeps.adjoints) backwards.push_back(bindings[index].adjoint);
    if (sweeps.takesResultAdjoint) backwards.push_back(resultAdjoint);
    builder.call(sweeps.backward, backwards);
    for (const Binding& binding : bindings) matchPresence(builder, binding);
}

}  // namespace

Sweeps makeSweeps(Generator& generator, const SweepRequest& request) {
    Module& module = generator.module;
    Function* primal = Cloner(module).clone(generator.prepared(request.function));
    Function* backward = module.addFunction(suffixed(primal->name, ".backward"), module.voidType());
    backward->range = primal->range;
    backward->isBuiltin = primal->isBuiltin;
    backward->sweepOf = request.function;
    backward->isDifferentiable = true;

    const bool keepsSource = isProbed(module, primal);
    // A loop that makes no trip would give a zero adjoint to what was moved out of it.
    if (generator.rules == Rules::Own && !keepsSource) hoistInvariants(generator, primal);
    normalizeControl(module, primal);
    const PointerPairs pointers(module, primal, generator.callees);
    const Activity activity(module, primal, Derivation::Backward, request.inputs, generator.callees,
                            pointers.addedCalls());
    Reversal reversal{generator, primal,   backward,
                      activity,  pointers, numberTrips(module, primal, activity, generator.callees)};
    const auto callsLoop = [&](const Inst* inst) {
        return inst->op == Op::Call && generator.callees.of(inst->callee).hasLoop;
    };
    if (std::ranges::any_of(allInsts(primal->body), callsLoop))
        reversal.neededCalls = findNeededCalls(primal, activity, request.isResultNeeded);
    Sweeps sweeps;
    sweeps.backward = backward;
    transpose(reversal, request, sweeps);
    opt::removeDeadCode(backward, generator.effects);
    keepsSource ? tapePrimalValues(reversal, sweeps) : restorePrimalValues(reversal, sweeps);
    if (!keepsSource) opt::simplify(module, backward, generator.effects);
    if (sweeps.context != nullptr) {
        callPrimalSweeps(reversal);
        primal->name = suffixed(primal->name, ".primal");
        primal->annotations.clear();
        primal->sweepOf = request.function;
        primal->role = FunctionRole::PrimalSweep;
        opt::removeDeadCode(primal, generator.effects);
        if (!keepsSource) opt::simplify(module, primal, generator.effects);
        sweeps.primal = primal;
    }
    return sweeps;
}

void defineBackward(Generator& generator, Function* derivative, Function* primal) {
    Region* body = generator.module.makeRegion();
    Builder builder(generator.module, body);
    builder.range = primal->range;
    auto given = derivative->parameters.cbegin();
    std::vector<Binding> bindings;
    bindings.reserve(primal->parameters.size());
    for (const Inst* parameter : primal->parameters) bindings.push_back(bindParameter(builder, parameter, given));

    if (passesDerivatives(primal, Derivation::Backward)) {
        runSweeps(generator, builder, primal, bindings, given != derivative->parameters.cend() ? *given : nullptr);
    } else {
        for (const Binding& binding : bindings) {
            if (binding.adjoint != nullptr)
                builder.store(binding.adjoint, zeroOf(builder, binding.adjoint->type->element));
        }
    }
    derivative->body = body;
    opt::removeDeadCode(derivative, generator.effects);
}

}  // namespace slanglens::autodiff
