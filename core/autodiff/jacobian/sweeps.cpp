#include "autodiff/jacobian/sweeps.h"

#include <algorithm>
#include <utility>

#include "autodiff/differentials.h"
#include "autodiff/jacobian/indices.h"
#include "autodiff/jacobian/leaves.h"
#include "autodiff/jacobian/loops.h"
#include "autodiff/jacobian/trace.h"
#include "autodiff/jacobian/work.h"
#include "autodiff/prepare.h"
#include "autodiff/reverse/context.h"
#include "autodiff/reverse/invariants.h"
#include "autodiff/reverse/pointer_pairs.h"
#include "autodiff/reverse/reverse.h"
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
/// So many may still come down to those, where most are zero.
constexpr size_t mostDenseTangents = 3 * mostCarried;
/// The share of a spared pass that the tangents may cost, since both figures are rough.
constexpr double usableSaving = 0.75;
/// A backward sweep that is smaller than this share of the function is not worth replacing.
constexpr double leastRepeated = 0.3;
/// To keep one entry of the Jacobian, and multiply by it.
constexpr double entryCost = 8;
/// To write a byte of a tape, and read it again.
constexpr double keptByteCost = 1;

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
    flat->role = FunctionRole::PrimalSweep;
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

/// The work that the primal sweep does only to fill its context.
double fillingWork(Generator& generator, const Sweeps& sweeps) {
    Function* filling = Cloner(generator.module).clone(sweeps.primal);
    for (Inst* inst : allInsts(filling->body)) {
        if (inst->op == Op::Return) generator.module.setOperands(inst, {});
    }
    opt::removeDeadCode(filling, generator.effects);
    std::erase(generator.module.functions, filling);
    return Work().of(filling);
}

/// `plainWork` is that of the function alone.
bool isCheaper(Generator& generator, const SweepRequest& request, const Sweeps& sweeps, double plainWork,
               const Tangents::Cost& cost, size_t entryCount) {
    if (cost.carried > mostCarried || entryCount > mostCarried) return false;
    // Reverse mode repeats no more than either of its sweeps does.
    const double backward = Work().of(sweeps.backward);
    const double repeated =
        std::min({plainWork, backward, request.isResultNeeded ? plainWork : fillingWork(generator, sweeps)});
    const double added =
        cost.forwards + entryCost * static_cast<double>(entryCount) - std::min(cost.backwards, backward);
    const double tape = sweeps.context != nullptr ? static_cast<double>(byteSize(sweeps.context)) * keptByteCost : 0;
    return added < usableSaving * (repeated + tape);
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
    backward->sweepOf = sweeps.backward->sweepOf;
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

bool isForced(const Generator& generator) { return generator.jacobians == Jacobians::WherePossible; }

bool fitsOnePass(Generator& generator, Function* function) {
    size_t size = 0;
    addSize(generator, function, size);
    return size <= largestFunction && !generator.callees.of(function).reachesBackwardRule;
}

/// Whether so many inputs meet so large a local or output that it is not worth tracing them.
bool isTooWide(Module& module, const Function* function, const Sweeps& sweeps) {
    uint64_t inputs = 0;
    uint64_t widest = sweeps.takesResultAdjoint ? leafCount(module, function->result) : 0;
    for (const size_t index : sweeps.adjoints) {
        const Inst* parameter = function->parameters[index];
        const uint64_t leaves = leafCount(module, valueTypeOf(parameter));
        if (parameter->direction != Direction::Out) inputs += leaves;
        if (parameter->direction != Direction::In) widest = std::max(widest, leaves);
    }
    for (const Inst* inst : instsOfBody(function->body)) {
        const Type* type = inst->op == Op::Variable ? inst->type->element : nullptr;
        if (type != nullptr && type->is(TypeKind::Array) && module.differentialOf(type) != nullptr)
            widest = std::max(widest, leafCount(module, type));
    }
    return inputs * widest > mostDenseTangents;
}

/// Returns false when the function as a whole cannot keep a Jacobian, whatever that would cost.
bool tryWhole(Generator& generator, const SweepRequest& request, Function* function, Sweeps& sweeps) {
    Module& module = generator.module;
    const Type* number = numberOf(module, function, sweeps);
    if (number == nullptr || !fitsOnePass(generator, function) ||
        std::ranges::any_of(function->parameters, takesPointerPair))
        return false;
    if (!isForced(generator) && isTooWide(module, function, sweeps)) return true;
    Function* primal = flatten(generator, function);
    if (primal == nullptr || primal->body->empty() || primal->body->last->op != Op::Return) return false;
    primal->sweepOf = request.function;
    const double plainWork = Work().of(primal);
    Tangents tangents(number, module);
    const auto outputs = traceTangents(module, primal, sweeps, request.mayBeDiscarded, generator.callees, tangents);
    if (!outputs) return false;
    const Tangents::Cost cost = tangents.plan();
    size_t entryCount = 0;
    for (const Tangents::Slot output : *outputs) entryCount += tangents.widthOf(output);
    if (entryCount == 0) return true;
    if (!isForced(generator) && !isCheaper(generator, request, sweeps, plainWork, cost, entryCount)) return true;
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
    sweeps.cost = {function->range, {}, {}};
    for (const Field& field : sweeps.context->fields)
        sweeps.cost.kept.push_back({field.name, byteSize(field.type), {}});
    generator.keepsJacobian.insert(request.function);
    return true;
}

void tryLoops(Generator& generator, SweepRequest request, const Function* function, Sweeps& sweeps) {
    if (instsOfBody(function->body).size() > largestFunction) return;
    std::vector<const Function*> loops;
    request.function = withLoopsCalled(generator, function, [&](Function* loop) {
        uint64_t leaves = 0;
        for (const Inst* parameter : loop->parameters)
            leaves += parameter->isDifferentiable ? leafCount(generator.module, valueTypeOf(parameter)) : 0;
        loops.push_back(loop);
        return leaves <= Tangents::mostInputs && fitsOnePass(generator, loop);
    });
    if (request.function == nullptr) return;
    for (const Function* loop : loops) generator.extractedLoops.insert(loop);
    Sweeps other = makeSweeps(generator, request);
    if (std::ranges::any_of(loops, [&](const Function* loop) { return generator.keepsJacobian.contains(loop); }))
        sweeps = std::move(other);
}

}  // namespace

void preferJacobian(Generator& generator, const SweepRequest& request, Sweeps& sweeps) {
    if (generator.jacobians == Jacobians::Never) return;
    Function* function = generator.prepared(request.function);
    if (prefersCheckpoint(function) || prefersRecompute(function)) return;
    if (!isForced(generator)) {
        if (!generator.callees.of(function).hasLoop || (sweeps.context == nullptr && !request.isResultNeeded)) return;
        // Its callees may have left little to gain.
        if (Work work; work.of(sweeps.backward) < leastRepeated * work.of(function)) return;
    }
    if (!tryWhole(generator, request, function, sweeps) && !generator.extractedLoops.contains(request.function))
        tryLoops(generator, request, function, sweeps);
}

}  // namespace slanglens::autodiff
