#include "autodiff/jacobian/sweeps.h"

#include <algorithm>
#include <utility>

#include "autodiff/differentials.h"
#include "autodiff/jacobian/indices.h"
#include "autodiff/jacobian/leaves.h"
#include "autodiff/jacobian/trace.h"
#include "autodiff/jacobian/work.h"
#include "autodiff/prepare.h"
#include "autodiff/reverse/context.h"
#include "autodiff/reverse/invariants.h"
#include "autodiff/reverse/pointer_pairs.h"
#include "autodiff/rules.h"
#include "opt/expand.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// With all its callees inlined.
constexpr size_t largestFunction = 1500;
/// More tangents than this would not stay in registers.
constexpr size_t mostCarried = 64;
/// The share of a spared pass that the tangents may cost, since both figures are rough.
constexpr double usableSaving = 0.75;
/// To keep one entry of the Jacobian, and multiply by it.
constexpr double entryCost = 4;

/// The type of all the floats that go in and come out, or null when they are too many or not plain.
const Type* numberOf(Module& module, const Function* function, const Sweeps& sweeps) {
    std::vector<const Type*> types;
    uint64_t inputs = 0;
    for (const size_t index : sweeps.adjoints) {
        const Inst* parameter = function->parameters[index];
        if (parameter->direction == Direction::Ref) return nullptr;
        types.push_back(valueTypeOf(parameter));
        if (parameter->direction != Direction::Out) inputs += leafCount(module, types.back());
    }
    if (sweeps.takesResultAdjoint) types.push_back(function->result);
    if (inputs == 0 || inputs > Tangents::mostInputs) return nullptr;
    for (const Type* number : {module.floatType(), module.scalarType(ScalarKind::Double)}) {
        // An optional's differential also says whether it has a value.
        const auto isAllLeaves = [&](const Type* type) {
            const uint64_t count = leafCount(module, type);
            return count <= Tangents::mostInputs && hasPlainLeaves(module, type, number) &&
                   byteSize(module.differentialOf(type)) == count * byteSize(number);
        };
        if (std::ranges::all_of(types, isAllLeaves)) return number;
    }
    return nullptr;
}

/// Adds the size that the function has once its differentiated callees are inlined, and stops at the limit.
void addSize(Generator& generator, const Function* function, size_t& size) {
    for (const Inst* inst : instsOfBody(function->body)) {
        if (++size > largestFunction) return;
        if (inst->op == Op::Call && generator.isPrepared(inst->callee))
            addSize(generator, generator.prepared(inst->callee), size);
    }
}

/// A copy with one exit, in which no call passes a derivative on that need not. It may be null.
Function* flatten(Generator& generator, Function* function) {
    Module& module = generator.module;
    Function* flat = module.addFunction(suffixed(function->name, ".primal"), function->result);
    flat->range = function->range;
    flat->isBuiltin = function->isBuiltin;
    flat->isDifferentiable = function->isDifferentiable;
    flat->isResultDifferentiable = function->isResultDifferentiable;
    for (const Inst* parameter : function->parameters) {
        Inst* copy = module.addParameter(flat, parameter->name, parameter->type, parameter->direction);
        copy->isDifferentiable = parameter->isDifferentiable;
        copy->range = parameter->range;
    }
    Builder builder(module, flat->body);
    builder.range = function->range;
    Inst* call = builder.call(function, flat->parameters);
    builder.makeReturn(function->result->is(TypeKind::Void) ? nullptr : call);
    for (std::vector<Inst*> calls{call}; !calls.empty();) {
        for (Inst* each : std::exchange(calls, {})) {
            each->callee = generator.prepared(each->callee);
            opt::inlineCall(module, each);
        }
        // Reverse mode has prepared every callee through which it found a derivative.
        std::ranges::copy_if(allInsts(flat->body), std::back_inserter(calls), [&](const Inst* inst) {
            return inst->op == Op::Call && generator.isPrepared(inst->callee) &&
                   passesDerivatives(inst->callee, Derivation::Backward) && mayInline(module, inst->callee);
        });
    }
    opt::expandComposites(module, flat, [](const Inst* inst) {
        return inst->op == Op::Cross || inst->op == Op::MatrixMultiply || inst->op == Op::Transpose;
    });
    opt::simplify(module, flat, generator.effects);
    if (!unrollForIndices(module, flat, largestFunction)) return nullptr;
    hoistInvariants(generator, flat);
    return flat;
}

/// `plainWork` is that of the function alone.
bool isCheaper(Generator& generator, const Sweeps& sweeps, double plainWork, const Tangents::Cost& cost,
               size_t entryCount) {
    if (cost.carried > mostCarried || entryCount > mostCarried) return false;
    Function* filling = Cloner(generator.module).clone(sweeps.primal);
    for (Inst* inst : allInsts(filling->body)) {
        if (inst->op == Op::Return) generator.module.setOperands(inst, {});
    }
    opt::removeDeadCode(filling, generator.effects);
    std::erase(generator.module.functions, filling);
    Work work;
    // Reverse mode repeats no more than it takes to fill the context, and no more than its backward sweep does.
    const double backward = work.of(sweeps.backward);
    const double repeated = std::min({plainWork, work.of(filling), backward});
    const double added =
        cost.forwards + entryCost * static_cast<double>(entryCount) - std::min(cost.backwards, backward);
    return added < usableSaving * repeated;
}

/// The derivative of one output for one input.
struct Entry {
    size_t output;
    size_t input;
    Inst* variable;
};

const Type* keepEntries(Module& module, Function* primal, Name name, const std::vector<Entry>& entries) {
    std::vector<Field> fields;
    fields.reserve(entries.size());
    for (const Entry& entry : entries)
        fields.push_back({.name = entry.variable->name, .type = entry.variable->type->element, .range = primal->range});
    const Type* type = makeContextType(module, name, primal->range, std::move(fields));
    Inst* context = module.addParameter(primal, Name("context"), module.pointerType(type), Direction::Out);
    context->isDifferentiable = true;
    Builder builder(module, primal->body->last);
    for (size_t i = 0; i < entries.size(); ++i)
        builder.store(builder.fieldAddress(context, i), builder.load(entries[i].variable));
    return type;
}

Function* multiplyByEntries(Module& module, const Function* function, const Sweeps& sweeps,
                            const std::vector<Entry>& entries) {
    Function* backward = module.addFunction(sweeps.backward->name, module.voidType());
    backward->range = function->range;
    backward->isBuiltin = function->isBuiltin;
    backward->isDifferentiable = true;
    const auto addParameter = [&](Name name, const Type* type, Direction direction) {
        Inst* parameter = module.addParameter(backward, name,
                                              direction == Direction::In ? type : module.pointerType(type), direction);
        parameter->isDifferentiable = module.differentialOf(type) != nullptr;
        return parameter;
    };
    Inst* context = addParameter(Name("context"), sweeps.context, Direction::InOut);
    Builder builder(module, backward->body);
    builder.range = function->range;
    std::vector<Inst*> inputs;
    std::vector<Inst*> outputs;
    const auto readOutputs = [&](const Type* type, Inst* adjoint) {
        for (Inst* leaf : leafAddresses(builder, type, adjoint)) outputs.push_back(builder.load(leaf));
    };
    for (const size_t index : sweeps.adjoints) {
        const Inst* parameter = function->parameters[index];
        const Type* type = valueTypeOf(parameter);
        Inst* adjoint = addParameter(derivativeName(parameter->name), module.differentialOf(type), Direction::InOut);
        if (parameter->direction != Direction::In) {
            readOutputs(type, adjoint);
            builder.store(adjoint, module.zero(adjoint->type->element));
        }
        if (parameter->direction != Direction::Out)
            std::ranges::copy(leafAddresses(builder, type, adjoint), std::back_inserter(inputs));
    }
    if (sweeps.takesResultAdjoint) {
        Inst* adjoint = addParameter(Name("dResult"), module.differentialOf(function->result), Direction::In);
        readOutputs(function->result, builder.variableWith(adjoint));
    }
    std::vector<Inst*> sums(inputs.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        Inst* adjoint = outputs[entries[i].output];
        // An output that nobody wants may be a NaN.
        Inst* term = builder.multiply(adjoint, builder.load(builder.fieldAddress(context, i)));
        sums[entries[i].input] = sumOf(builder, sums[entries[i].input], guardedProduct(builder, adjoint, term));
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (sums[i] != nullptr) addInto(builder, inputs[i], sums[i]);
    }
    return backward;
}

}  // namespace

void preferJacobian(Generator& generator, const SweepRequest& request, Sweeps& sweeps) {
    Module& module = generator.module;
    const bool isForced = generator.jacobians == Jacobians::WherePossible;
    if (generator.jacobians == Jacobians::Never || (sweeps.context == nullptr && !isForced)) return;
    Function* function = generator.prepared(request.function);
    const CalleeFacts facts = generator.callees.of(function);
    if ((!facts.hasLoop && !isForced) || facts.reachesBackwardRule || prefersCheckpoint(function) ||
        prefersRecompute(function) || std::ranges::any_of(function->parameters, takesPointerPair))
        return;
    const Type* number = numberOf(module, function, sweeps);
    if (number == nullptr) return;
    size_t size = 0;
    addSize(generator, function, size);
    if (size > largestFunction) return;

    Function* primal = flatten(generator, function);
    if (primal == nullptr || primal->body->empty() || primal->body->last->op != Op::Return) return;
    const double plainWork = Work().of(primal);
    Tangents tangents(number, module);
    const auto outputs = traceTangents(module, primal, sweeps, request.mayBeDiscarded, generator.callees, tangents);
    if (!outputs) return;
    const Tangents::Cost cost = tangents.plan();
    size_t entryCount = 0;
    for (const Tangents::Slot output : *outputs) entryCount += tangents.widthOf(output);
    if (entryCount == 0 || !(isForced || isCheaper(generator, sweeps, plainWork, cost, entryCount))) return;
    tangents.emit();
    std::vector<Entry> entries;
    for (size_t output = 0; output < outputs->size(); ++output) {
        const std::vector<Inst*>& variables = tangents.variablesOf((*outputs)[output]);
        for (size_t input = 0; input < variables.size(); ++input) {
            if (variables[input] != nullptr) entries.push_back({output, input, variables[input]});
        }
    }

    sweeps.reads.clear();
    sweeps.primal = primal;
    sweeps.context = keepEntries(module, primal, function->name, entries);
    sweeps.backward = multiplyByEntries(module, function, sweeps, entries);
    opt::simplify(module, primal, generator.effects);
    opt::simplify(module, sweeps.backward, generator.effects);
    BackwardCost& kept = generator.costs.back() = {function->range, {}, {}};
    for (const Field& field : sweeps.context->fields) kept.kept.push_back({field.name, byteSize(field.type), {}});
}

}  // namespace slanglens::autodiff
