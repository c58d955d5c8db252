// Each value has a stack of its own, whose top ticket is in a Global. The primal sweep pushes where it makes the value.
// The backward sweep reads the top wherever it likes, and pops once it has reversed that place.
#include "autodiff/reverse/tape.h"

#include "autodiff/differentials.h"
#include "autodiff/reverse/context.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

enum Part : uint8_t { earlierTicket, keptValue };

class Taper {
public:
    explicit Taper(Reversal& reversal) : reversal_(reversal), module_(reversal.generator.module) {}

    void run(Sweeps& sweeps) {
        const std::vector<Inst*> insts = allInsts(reversal_.backward->body);
        own_.insert(insts.begin(), insts.end());
        own_.insert(reversal_.backward->parameters.begin(), reversal_.backward->parameters.end());
        for (Inst* inst : allInsts(reversal_.primal->body)) {
            if (inst->op == Op::Store) writes_[inst->operand(0)].push_back(inst);
        }
        for (const SplitCall& split : reversal_.splitCalls) writes_[split.context].push_back(split.call);
        for (Inst* inst : insts) restoreOperands(inst);
        for (Inst* inst : insts) {
            if (inst->op == Op::CheckFinite && inst->operandCount() == 0) inst->remove();
        }
        addContext(sweeps);
    }

private:
    void restoreOperands(Inst* user) {
        for (size_t i = 0; i < user->operandCount(); ++i) {
            Inst* value = user->operand(i);
            if (own_.contains(value) || (value->parent == nullptr && value->op != Op::Parameter)) continue;
            user->setOperand(i, restored(value, user));
        }
    }

    Inst* restored(Inst* value, Inst* user) {
        Builder builder(module_, user);
        // An address says more than its number, so it is found again from its parts.
        if (value->type->is(TypeKind::Pointer) && (isAddressStep(value) || classOf(value->op) == OpClass::Buffer)) {
            Inst* copy = Cloner(module_).clone(value, builder);
            restoreOperands(copy);
            return copy;
        }
        const bool isVariable = value->op == Op::Variable;
        Inst* top = builder.load(stackOf(value));
        Inst* kept = builder.emit(Op::Recall, isVariable ? value->type->element : value->type, {top}, keptValue);
        return isVariable ? builder.variableWith(kept) : kept;
    }

    Inst* below(Builder& builder, Inst* stack) const {
        return builder.emit(Op::Recall, module_.uintType(), {builder.load(stack)}, earlierTicket);
    }

    void push(Builder& builder, Inst* stack, Inst* ticket, Inst* value) const {
        builder.store(stack, builder.emit(Op::Remember, module_.uintType(), {ticket, value}));
    }

    Builder behind(Inst* inst) const {
        Builder builder(module_, inst);
        builder.moveTo(inst->parent, inst->next);
        return builder;
    }

    Inst* stackOf(Inst* value) {
        if (const auto known = stacks_.find(value); known != stacks_.end()) return known->second;
        Inst* stack = module_.addGlobal(Name("tape"), module_.uintType(), AddressSpace::Private);
        stacks_[value] = stack;
        Inst* first = reversal_.primal->body->first;
        // What transposing added runs with the instruction that follows it.
        Inst* known = value->op == Op::Parameter ? first : value;
        while (!reversal_.releases.contains(known)) known = known->next;
        Builder release(module_, reversal_.releases.at(known));
        release.store(stack, below(release, stack));

        const bool isVariable = value->op == Op::Variable;
        Builder builder = value->op == Op::Parameter ? Builder(module_, first) : behind(value);
        push(builder, stack, builder.load(stack), isVariable ? module_.zero(value->type->element) : value);
        if (!isVariable) return stack;
        // A variable stands for what it holds in the end, so each write replaces the top.
        for (Inst* write : writes_[value]) {
            Builder after = behind(write);
            Inst* ticket = below(after, stack);
            push(after, stack, ticket, after.load(value));
        }
        return stack;
    }

    /// It holds nothing, but it makes callers run the primal sweep.
    void addContext(Sweeps& sweeps) {
        Function* primal = reversal_.primal;
        sweeps.context = makeContextType(module_, primal->name, primal->range,
                                         {{.name = Name("unused"), .type = module_.boolType()}});
        const Type* pointer = module_.pointerType(sweeps.context);
        module_.addParameter(primal, Name("context"), pointer, Direction::Out);
        std::vector<Inst*>& parameters = reversal_.backward->parameters;
        module_.addParameter(reversal_.backward, Name("context"), pointer, Direction::InOut);
        std::rotate(parameters.begin(), parameters.end() - 1, parameters.end());
        for (size_t i = 0; i < parameters.size(); ++i) parameters[i]->immediate = static_cast<int64_t>(i);
    }

    Reversal& reversal_;
    Module& module_;
    HashSet<const Inst*> own_;
    HashMap<const Inst*, std::vector<Inst*>> writes_;
    HashMap<const Inst*, Inst*> stacks_;
};

}  // namespace

void tapePrimalValues(Reversal& reversal, Sweeps& sweeps) { Taper(reversal).run(sweeps); }

}  // namespace slanglens::autodiff
