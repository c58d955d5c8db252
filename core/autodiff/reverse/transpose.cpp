// The primal sweep keeps its exits. The backward sweep has none: what follows a statement that may exit is reversed
// under a test of whether it ran.
#include "autodiff/reverse/transpose.h"

#include <numeric>
#include <vector>

#include "autodiff/differentials.h"
#include "autodiff/probes.h"
#include "autodiff/reverse/calls.h"
#include "autodiff/reverse/hazards.h"
#include "autodiff/reverse/normalize.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

Inst* sumOfParts(Builder& builder, Inst* whole, const Type* wanted) {
    while (whole->type != wanted) {
        Inst* sum = nullptr;
        for (uint32_t i = 0; i < whole->type->count; ++i) sum = sumOf(builder, sum, builder.part(whole, i));
        whole = sum;
    }
    return whole;
}

class Transposer {
public:
    Transposer(Reversal& reversal, bool mayBeDiscarded)
        : reversal_(reversal),
          module_(reversal.generator.module),
          activity_(reversal.activity),
          outline_(reversal.primal, reversal.generator.callees),
          hazards_(reversal.primal, mayBeDiscarded, outline_, reversal.loops, reversal.generator),
          adjoints_(module_, outline_),
          probed_(isProbed(module_, reversal.primal) ? sourceFunctionOf(module_, reversal.primal) : noEntry) {}

    void run(const SweepRequest& request, Sweeps& sweeps) {
        const Function* primal = reversal_.primal;
        Builder builder(module_, reversal_.backward->body);
        std::vector<std::pair<Inst*, Inst*>> gathered;
        for (size_t i = 0; i < primal->parameters.size(); ++i) {
            Inst* parameter = primal->parameters[i];
            if (!activity_.isActive(parameter) || !request.inputs[i]) continue;
            sweeps.adjoints.push_back(i);
            Inst* place = addParameter(derivativeName(parameter->name), valueTypeOf(parameter), Direction::InOut);
            if (parameter->direction != Direction::In || holdsArray(parameter->type)) {
                adjoints_.bind(parameter, place);
            } else {
                adjoints_.declare(parameter, builder.region());
                gathered.emplace_back(parameter, place);
            }
        }
        sweeps.takesResultAdjoint = primal->isResultDifferentiable && !isPointerLike(primal->result) &&
                                    module_.differentialOf(primal->result) != nullptr;
        if (sweeps.takesResultAdjoint) resultAdjoint_ = addParameter(Name("dResult"), primal->result, Direction::In);

        reverseFrom(builder, primal->body->first);
        for (const auto& [parameter, place] : gathered) {
            builder.range = parameter->range;
            if (Inst* adjoint = adjoints_.take(builder, parameter)) addInto(builder, place, adjoint);
        }
    }

private:
    Inst* addParameter(Name name, const Type* primalType, Direction direction) {
        const Type* type = module_.differentialOf(primalType);
        Inst* parameter = module_.addParameter(
            reversal_.backward, name, direction == Direction::In ? type : module_.pointerType(type), direction);
        parameter->isDifferentiable = module_.differentialOf(type) != nullptr;
        return parameter;
    }

    bool hasWorkFrom(const Inst* inst) const {
        while (inst != nullptr && !activity_.hasWork(inst)) inst = inst->next;
        return inst != nullptr;
    }

    /// Reverses `first` and the rest of its region. `test` is an exit that the trips being reversed did not take.
    void reverseFrom(Builder& builder, Inst* first, const Inst* test = nullptr) {
        std::vector<Inst*> run;
        for (Inst* inst = first; inst != nullptr; inst = inst->next) {
            if (inst == test) continue;
            run.push_back(inst);
            if (activity_.isActive(inst)) adjoints_.declare(inst, builder.region());
            if (probed_ != noEntry && inst->op == Op::Describe &&
                module_.sourceMap->variables[inst->immediate].function == probed_)
                showGradient(builder, inst);
            if (outline_.mayExit(inst)) break;
        }
        const std::vector<Inst*> whole = probed_ != noEntry ? run : std::vector<Inst*>();
        if (!run.empty() && hasWorkFrom(run.back()->next)) {
            reverseExiting(builder, run.back());
            run.pop_back();
        }
        for (size_t i = run.size(); i-- > 0;) reverse(builder, run[i]);
        if (whole.empty()) return;
        Inst* release = builder.emit(Op::CheckFinite, module_.voidType(), {});
        for (const Inst* inst : whole) reversal_.releases[inst] = release;
    }

    void showGradient(Builder& builder, Inst* probe) {
        if (!activity_.isActiveAddress(probe->operand(0))) return;
        showDerivative(builder, probe, adjoints_.shadow(builder, probe->operand(0)),
                       probe->op == Op::Assigned ? probe : nullptr);
    }

    void reverseProbe(Builder& builder, Inst* probe) {
        if (probe->op == Op::Assigned) showGradient(builder, probe);
        if (probe->op == Op::Reach && module_.sourceMap->points[probe->immediate].kind == SourcePoint::Kind::After)
            builder.emit(Op::Reach, probe->type, {probe}, probe->immediate);
    }

    /// Reverses a statement that may exit, and what follows it.
    void reverseExiting(Builder& builder, Inst* statement) {
        builder.range = statement->range;
        Inst* rest = statement->next;
        if (const int side = exitingSide(statement); side >= 0) {
            Inst* branch = builder.makeIf(statement->operand(0));
            reverseInto(builder, branch->regions[1 - side], rest);
            reverseInto(builder, branch->regions[side], statement->regions[side]->first);
            return;
        }
        Builder primal(module_, statement);
        Inst* wentOn = primal.variableWith(module_.boolConstant(false), Name("wentOn"));
        primal.moveTo(statement->parent, rest);
        primal.store(wentOn, module_.boolConstant(true));
        reverseInto(builder, builder.makeIf(builder.load(wentOn))->regions[0], rest);
        reverse(builder, statement);
    }

    void reverseInto(const Builder& outer, Region* region, Inst* first) {
        Builder builder = outer.at(region);
        if (hasWorkFrom(first)) reverseFrom(builder, first);
    }

    void reverse(Builder& builder, Inst* inst) {
        builder.range = inst->range;
        adjoints_.current = inst;
        if (inst->op == Op::Call) {
            reverseCall(reversal_, adjoints_, builder, inst, hazards_.mayDiscardNaN(inst));
        } else if (isProbe(inst->op)) {
            reverseProbe(builder, inst);
        } else if (activity_.hasWork(inst)) {
            reverseStatement(builder, inst);
        } else if (activity_.isActive(inst) && inst->op != Op::Variable) {
            if (Inst* adjoint = adjoints_.take(builder, inst)) reverseValue(builder, inst, adjoint);
        }
    }

    void reverseStatement(Builder& builder, Inst* inst) {
        switch (inst->op) {
        case Op::Store: add(builder, inst->operand(1), adjoints_.takeShadow(builder, inst->operand(0))); break;
        case Op::Return: add(builder, inst->operand(0), resultAdjoint_); break;
        case Op::Block: reverseFrom(builder, inst->regions[0]->first); break;
        case Op::Loop: reverseLoop(builder, inst); break;
        default: {  // If and Switch
            Inst* copy = Cloner(module_).clone(inst, builder, false);
            for (size_t i = 0; i < inst->regions.size(); ++i)
                reverseInto(builder, copy->regions[i], inst->regions[i]->first);
        }
        }
    }

    void reverseLoop(Builder& builder, Inst* loop) {
        const Trips trips = reversal_.loops.at(loop);
        Inst* one = module_.intConstant(1);
        Inst* count = trips.count->op == Op::Variable ? builder.load(trips.count) : trips.count;
        Inst* counter = builder.variableWith(builder.subtract(count, one), sourceName(trips.index));
        Inst* mirror = builder.makeLoop(probed_ != noEntry ? 0 : trips.capacity);
        mirror->annotations = loop->annotations;
        Builder step = builder.at(mirror->regions[1]);
        step.store(counter, step.subtract(step.load(counter), one));

        Builder body = builder.at(mirror->regions[0]);
        Inst* index = body.load(counter);
        Inst* test = body.makeIf(body.binary(Op::GreaterEqual, index, module_.intConstant(0)));
        body.at(test->regions[1]).makeBreak(mirror);
        reversal_.mirrored[mirror] = loop;
        reversal_.tripIndices[trips.index] = index;
        adjoints_.declareAfter(test);
        reverseFrom(body, loop->regions[0]->first, trips.test);
    }

    void add(Builder& builder, Inst* value, Inst* adjoint) {
        if (activity_.isActive(value)) adjoints_.add(builder, value, adjoint);
    }

    void reverseValue(Builder& builder, Inst* inst, Inst* adjoint) {
        Inst* first = inst->operand(0);
        switch (inst->op) {
        case Op::Load: adjoints_.addToShadow(builder, first, adjoint); break;
        case Op::Field: adjoints_.addToPart(builder, first, inst->immediate, adjoint); break;
        case Op::Element: adjoints_.addToElement(builder, first, inst->operand(1), adjoint); break;
        case Op::Splat: add(builder, first, sumOfParts(builder, adjoint, module_.differentialOf(first->type))); break;
        case Op::Construct: reverseConstruct(builder, inst, adjoint); break;
        case Op::Swizzle: {
            const std::vector<uint32_t> indices = swizzleIndices(inst);
            for (size_t i = 0; i < indices.size(); ++i)
                adjoints_.addToPart(builder, first, indices[i], builder.part(adjoint, i));
            break;
        }
        default: {
            Primitive primitive{inst, {inst->operands().begin(), inst->operands().end()}, inst, offerCofunction(inst)};
            primitive.rules = reversal_.generator.rules;
            const Inst* last = inst->operands().back();
            primitive.isLastActive = probed_ != noEntry ? activity_.isNeeded(last) : activity_.isActive(last);
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                if (!activity_.isActive(inst->operand(i))) continue;
                Inst* term = pullBack(builder, primitive, i, adjoint, hazards_.needsGuard(inst, i));
                if (term != adjoint && activity_.isNeeded(inst->operand(i))) {
                    std::vector<Inst*> inputs = primitive.operands;
                    inputs.push_back(adjoint);
                    checkFinite(builder, term, inputs);
                }
                add(builder, inst->operand(i), term);
            }
        }
        }
    }

    /// A sine and a cosine share most of their work. So where a loop must keep either the angle or the slope, the
    /// primal sweep computes the slope. Otherwise this is dead code there, and is computed again like any value.
    Inst* offerCofunction(Inst* inst) {
        if ((inst->op != Op::Sin && inst->op != Op::Cos) || loopsAround(inst).empty()) return nullptr;
        return Builder(module_, inst).unary(inst->op == Op::Sin ? Op::Cos : Op::Sin, inst->operand(0));
    }

    void reverseConstruct(Builder& builder, Inst* inst, Inst* adjoint) {
        uint32_t component = 0;
        for (size_t i = 0; i < inst->operandCount(); ++i) {
            Inst* operand = inst->operand(i);
            std::vector<uint32_t> components(operand->type->is(TypeKind::Vector) ? operand->type->count : 1);
            std::iota(components.begin(), components.end(), component);
            component += static_cast<uint32_t>(components.size());
            if (!activity_.isActive(operand)) continue;
            if (inst->type->is(TypeKind::Vector)) {
                add(builder, operand, builder.swizzle(adjoint, components));
            } else if (!inst->type->is(TypeKind::Struct)) {
                add(builder, operand, builder.part(adjoint, i));
            } else if (const int field = inst->type->fields[i].derivative; field >= 0) {
                add(builder, operand, builder.field(adjoint, field));
            }
        }
    }

    Reversal& reversal_;
    Module& module_;
    const Activity& activity_;
    Outline outline_;
    Hazards hazards_;
    Adjoints adjoints_;
    /// With probes: the function's place in the source map.
    uint32_t probed_;
    Inst* resultAdjoint_ = nullptr;
};

}  // namespace

void transpose(Reversal& reversal, const SweepRequest& request, Sweeps& sweeps) {
    Transposer(reversal, request.mayBeDiscarded).run(request, sweeps);
}

}  // namespace slanglens::autodiff
