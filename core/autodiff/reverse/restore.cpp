#include "autodiff/reverse/restore.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/reverse/checkpoint.h"
#include "autodiff/reverse/context.h"
#include "autodiff/reverse/outline.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

BackwardCost costOf(const Reversal& reversal, const Checkpoints& checkpoints, const std::vector<Inst*>& kept,
                    const Type* context) {
    BackwardCost cost{reversal.primal->range, {}, {}};
    for (size_t i = 0; i < kept.size(); ++i) {
        const Field& field = context->fields[i];
        cost.kept.push_back({field.name, byteSize(field.type), {}});
        for (const Inst* loop : loopsAround(kept[i])) cost.kept.back().loops.push_back(loop->range);
    }
    std::vector<Name> names = reversal.rerun;
    for (Inst* value : checkpoints.needed) {
        if (checkpoints.kept.contains(value)) continue;
        names.push_back(value->op == Op::Call && value->name.empty() ? value->callee->name : value->name);
    }
    HashSet<Name> seen{Name()};
    for (const Name name : names) {
        if (seen.insert(name).second) cost.recomputed.push_back(name);
    }
    return cost;
}

/// Each value is restored once: as late as possible before all its uses, but outside the loops that do not change it.
class Restorer {
public:
    explicit Restorer(Reversal& reversal) : reversal_(reversal), module_(reversal.generator.module) {}

    void run(Sweeps& sweeps) {
        const Checkpoints checkpoints = chooseCheckpoints(reversal_, findReads());
        std::vector<Inst*> kept;
        for (Inst* inst : allInsts(reversal_.primal->body)) {
            if (checkpoints.kept.contains(inst)) kept.push_back(inst);
        }
        const Context context(reversal_, kept);
        sweeps.context = context.type();
        sweeps.cost = costOf(reversal_, checkpoints, kept, sweeps.context);
        if (sweeps.context != nullptr) {
            context_ = module_.makeInst(Op::Parameter, module_.pointerType(sweeps.context));
            context_->name = Name("context");
            context_->direction = Direction::InOut;
            context_->isDifferentiable = sweeps.context->differential != nullptr;
        }
        for (size_t i = checkpoints.needed.size(); i-- > 0;) restore(checkpoints, context, checkpoints.needed[i]);
        addParameters(sweeps);
        for (Inst* inst : allInsts(reversal_.backward->body)) {
            for (size_t i = 0; i < inst->operandCount(); ++i) inst->setOperand(i, restored(inst->operand(i)));
            if (inst->op == Op::Field || inst->op == Op::Element) narrowRead(inst);
        }
        if (sweeps.context != nullptr) context.fill();
    }

private:
    /// The first and the last instruction of the backward sweep before which a value is needed.
    struct Uses {
        Inst* first = nullptr;
        Inst* last = nullptr;
    };

    std::vector<Inst*> findReads() {
        const std::vector<Inst*> insts = allInsts(reversal_.backward->body);
        for (size_t i = 0; i < insts.size(); ++i) positions_[insts[i]] = i;
        std::vector<Inst*> reads;
        for (Inst* inst : insts) {
            for (Inst* operand : inst->operands()) {
                if (positions_.contains(operand)) continue;
                if (!uses_.contains(operand)) reads.push_back(operand);
                noteUse(operand, inst);
            }
        }
        return reads;
    }

    void noteUse(Inst* value, Inst* user) {
        Uses& uses = uses_[value];
        if (uses.first == nullptr || positions_.at(user) < positions_.at(uses.first)) uses.first = user;
        if (uses.last == nullptr || positions_.at(user) > positions_.at(uses.last)) uses.last = user;
    }

    Inst* anchorFor(Inst* value) const {
        const Uses uses = uses_.at(value);
        Inst* anchor = uses.first;
        while (!isInScopeOf(uses.last, anchor)) anchor = anchor->owner();
        for (Inst* owner = anchor->owner(); owner != nullptr; owner = owner->owner()) {
            if (owner->op != Op::Loop) continue;
            const auto mirrored = reversal_.mirrored.find(owner);
            if (mirrored != reversal_.mirrored.end() && isInside(value, mirrored->second)) break;
            anchor = owner;
        }
        return anchor;
    }

    /// Users come first, so each value goes in front of all that is already at its anchor.
    void restore(const Checkpoints& checkpoints, const Context& context, Inst* value) {
        Inst* anchor = anchorFor(value);
        Inst*& front = fronts_[anchor];
        Builder builder(module_, front != nullptr ? front : anchor);
        const Inst* previous = (front != nullptr ? front : anchor)->previous;
        builder.range = value->range;
        if (checkpoints.kept.contains(value)) {
            Inst* place = context.address(builder, context_, value);
            restored_[value] = value->op == Op::Variable ? place : named(builder.load(place), sourceName(value));
        } else {
            const auto equivalent = checkpoints.equivalents.find(value);
            restored_[value] = equivalent != checkpoints.equivalents.end() ? equivalent->second
                                                                           : Cloner(module_).clone(value, builder);
            for (Inst* input : checkpoints.inputsOf(value)) noteUse(input, anchor);
        }
        front = previous != nullptr ? previous->next : anchor->parent->first;
    }

    Inst* restored(Inst* value) const {
        for (auto found = restored_.find(value); found != restored_.end(); found = restored_.find(value))
            value = found->second;
        const auto index = reversal_.tripIndices.find(value);
        return index != reversal_.tripIndices.end() ? index->second : value;
    }

    void addParameters(Sweeps& sweeps) {
        Function* backward = reversal_.backward;
        const std::vector<Inst*> adjoints = std::move(backward->parameters);
        backward->parameters.clear();
        for (size_t i = 0; i < reversal_.primal->parameters.size(); ++i) {
            Inst* parameter = reversal_.primal->parameters[i];
            if (!uses_.contains(parameter)) continue;
            Inst* copy = module_.addParameter(backward, parameter->name, parameter->type, parameter->direction);
            copy->isDifferentiable = parameter->isDifferentiable;
            copy->range = parameter->range;
            restored_[parameter] = copy;
            sweeps.reads.push_back(i);
        }
        if (context_ != nullptr) backward->parameters.push_back(context_);
        backward->parameters.insert(backward->parameters.end(), adjoints.begin(), adjoints.end());
        for (size_t i = 0; i < backward->parameters.size(); ++i)
            backward->parameters[i]->immediate = static_cast<int64_t>(i);
    }

    /// Reads a part of a kept array from the context, which no longer changes, and not from a copy of the whole.
    void narrowRead(Inst* part) {
        const Inst* whole = part->operand(0);
        if (whole->op != Op::Load || !holdsArray(whole->type) || rootOf(whole->operand(0)) != context_) return;
        Builder builder(module_, part);
        Inst* place = part->op == Op::Field ? builder.fieldAddress(whole->operand(0), part->immediate)
                                            : builder.elementAddress(whole->operand(0), part->operand(1));
        part->replaceWith(builder.load(place));
    }

    Reversal& reversal_;
    Module& module_;
    Inst* context_ = nullptr;
    HashMap<Inst*, size_t> positions_;
    HashMap<Inst*, Uses> uses_;
    HashMap<Inst*, Inst*> fronts_;
    HashMap<Inst*, Inst*> restored_;
};

}  // namespace

void restorePrimalValues(Reversal& reversal, Sweeps& sweeps) { Restorer(reversal).run(sweeps); }

}  // namespace slanglens::autodiff
