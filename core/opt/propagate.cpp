// The forward walk of `simplify`: folding, value numbering and store forwarding feed each other, so they share it.
#include <algorithm>

#include "ir/read_ahead.h"
#include "ir/tentative_names.h"
#include "opt/known_memory.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

struct ValueHash {
    size_t operator()(const Inst* inst) const {
        size_t hash =
            hashCombine(indexOf(inst->op) + hashPointer(inst->callee), static_cast<uint64_t>(inst->immediate));
        for (const Inst* operand : inst->operands()) hash = hashCombine(hash, operand->id);
        return hash;
    }
};

struct ValueEqual {
    bool operator()(const Inst* a, const Inst* b) const {
        const Insts left = a->operands();
        const Insts right = b->operands();
        return a->op == b->op && a->type == b->type && a->immediate == b->immediate && a->callee == b->callee &&
               (a->op != Op::SystemValue || a->name == b->name) &&
               std::equal(left.begin(), left.end(), right.begin(), right.end());
    }
};

bool isPartAddress(const Inst* inst) { return inst->op == Op::FieldAddress || inst->op == Op::ElementAddress; }

template <typename Visit>
void forEachWrittenAddress(const Inst* inst, const Visit& visit) {
    if (inst->op == Op::Store) {
        visit(inst->operand(0));
    } else if (effectOf(inst->op) == Effect::Write) {
        for (Inst* operand : inst->operands()) {
            if (operand->type->is(TypeKind::Pointer)) visit(operand);
        }
    }
}

class Propagator {
public:
    Propagator(Module& module, Insts insts, const Escaping& escaping, Effects& effects)
        : module_(module), effects_(effects), escaping_(escaping), ahead_(insts) {
        values_.reserve(insts.size() / 2);
        for (const Inst* inst : insts)
            forEachWrittenAddress(inst, [&](Inst* address) { ++writeCounts_[rootOf(address)]; });
    }

    bool run(Region* body) {
        walk(body);
        return changed_;
    }

private:
    void walk(Region* region) {
        const size_t valueMark = added_.size();
        const size_t memoryMark = memory_.mark();
        for (Inst* inst = region->first; inst != nullptr;) {
            Inst* before = inst->previous;
            if (inst->next != nullptr && effectOf(inst->op) == Effect::Exit) {
                removeAfter(inst);
                changed_ = true;
            }
            if (inst->id < firstNewId_) ahead_.step();
            if (!rewrite(inst)) {
                inst = inst->next;
                continue;
            }
            // What took its place is visited next.
            changed_ = true;
            inst = before != nullptr ? before->next : region->first;
        }
        for (; added_.size() > valueMark; added_.pop_back()) values_.erase(added_.back());
        memory_.rollBack(memoryMark);
    }

    bool rewrite(Inst* inst) {
        if (effectOf(inst->op) == Effect::Control) return visitControl(inst);
        if (inst->op == Op::Store) return visitStore(inst);
        Inst* simpler = fold(module_, inst);
        if (simpler == nullptr && (inst->op == Op::Field || inst->op == Op::Element)) simpler = narrowLoad(inst);
        if (simpler == nullptr)
            simpler = inst->op == Op::Load && isTracked(inst->operand(0)) ? forward(inst) : number(inst);
        if (simpler == nullptr) {
            forEachWrittenAddress(inst, [&](Inst* address) { memory_.forget(address); });
            if (inst->op == Op::Call || effectOf(inst->op) == Effect::Write) endStretch();
            return false;
        }
        if (inst->op != Op::Load) offerName(simpler, inst->name);
        inst->replaceWith(simpler);
        return true;
    }

    /// `clear` takes as long as the table was ever large, and one long stretch may be followed by many short ones.
    void endStretch() { unread_ = decltype(unread_)(); }

    Inst* number(Inst* inst) {
        if (inst->type->is(TypeKind::Void) || effects_.of(inst) != Effect::Pure) return nullptr;
        const auto [found, isNew] = values_.insert(inst);
        if (!isNew) return *found;
        added_.push_back(inst);
        return nullptr;
    }

    bool isTracked(Inst* address) {
        for (; isPartAddress(address); address = address->operand(0)) {
            if (module_.dropsDerivative(address->operand(0)->type->element, static_cast<size_t>(address->immediate)))
                return false;
        }
        const bool endsDerivative =
            module_.awaitsDifferentiation && address->op == Op::Parameter && !address->isDifferentiable;
        return isLocalMemory(address) && !escaping_.contains(address) && !endsDerivative;
    }

    bool isCurrentLoad(Inst* value) {
        return value->op == Op::Load && (isReadOnly(value->operand(0)) || memory_.valueAt(value->operand(0)) == value);
    }

    /// Reads a part from memory that has not changed, so that the whole need not be copied.
    Inst* narrowLoad(Inst* inst) {
        Inst* whole = inst->operand(0);
        if ((!whole->type->is(TypeKind::Struct) && !whole->type->is(TypeKind::Array)) || !isCurrentLoad(whole))
            return nullptr;
        Builder builder(module_, inst);
        Inst* address = whole->operand(0);
        return builder.load(inst->op == Op::Field ? builder.fieldAddress(address, static_cast<size_t>(inst->immediate))
                                                  : builder.elementAddress(address, inst->operand(1)));
    }

    Inst* forward(Inst* load) {
        Inst* address = load->operand(0);
        Builder builder(module_, load);
        Inst* value = memory_.valueAt(address);
        if (value == nullptr) value = extractFromWhole(builder, address, false);
        if (value != nullptr) return value;
        memory_.remember(address, load);
        unread_.erase(rootOf(address));
        return nullptr;
    }

    Inst* extractFromWhole(Builder& builder, Inst* address, bool isIndexed) {
        if (!isPartAddress(address)) return nullptr;
        Inst* outer = address->operand(0);
        isIndexed |= outer->type->element->is(TypeKind::Array) && !constantInteger(address->operand(1));
        Inst* whole = memory_.valueAt(outer);
        if (whole == nullptr) {
            whole = extractFromWhole(builder, outer, isIndexed);
        } else if (whole->op == Op::Load && rootOf(whole->operand(0)) == rootOf(outer) && !whole->type->isNumeric()) {
            return nullptr;
        } else if (isIndexed && whole->op != Op::Zero && !isCurrentLoad(whole)) {
            // Indexing a value needs a copy in memory, which pays only when this variable then goes away.
            if (whole->op != Op::Parameter || writeCounts_[rootOf(outer)] != 1) return nullptr;
        }
        if (whole == nullptr) return nullptr;
        return address->op == Op::FieldAddress ? builder.field(whole, static_cast<size_t>(address->immediate))
                                               : builder.element(whole, address->operand(1));
    }

    bool visitStore(Inst* store) {
        Inst* address = store->operand(0);
        Inst* value = store->operand(1);
        if (!isTracked(address)) {
            memory_.forget(address);
            return false;
        }
        if (value->op == Op::Undefined || memory_.valueAt(address) == value || storeWholeVector(store)) {
            store->remove();
            return true;
        }
        Inst*& earlier = unread_[rootOf(address)];
        if (earlier != nullptr && earlier->operand(0) == address) {
            earlier->remove();
            changed_ = true;
        }
        earlier = store;
        if (address->op == Op::Variable) offerName(value, address->name);
        memory_.forget(address);
        memory_.remember(address, value);
        return false;
    }

    /// Turns a store to one component of a known vector into a store of all, which later loads can use.
    bool storeWholeVector(Inst* store) {
        Inst* address = store->operand(0);
        if (address->op != Op::ElementAddress || !address->operand(0)->type->element->is(TypeKind::Vector))
            return false;
        Inst* whole = memory_.valueAt(address->operand(0));
        const std::optional<int64_t> changed = constantInteger(address->operand(1));
        if (whole == nullptr || whole->op == Op::Load || !changed || *changed < 0 || *changed >= whole->type->count)
            return false;
        Builder builder(module_, store);
        std::vector<Inst*> parts;
        for (uint32_t index = 0; index < whole->type->count; ++index)
            parts.push_back(index == *changed ? store->operand(1) : builder.part(whole, index));
        builder.store(address->operand(0), builder.construct(whole->type, parts));
        return true;
    }

    bool visitControl(Inst* inst) {
        if (inst->op == Op::If && inst->operand(0)->op == Op::Constant) {
            replaceByRegion(inst, inst->regions[inst->operand(0)->value.truth() ? 0 : 1]);
            return true;
        }
        if (inst->op == Op::Switch && inst->operand(0)->op == Op::Constant) takeCase(inst);
        if (inst->op == Op::Loop) forgetWrites(inst);
        for (Region* region : inst->regions) {
            endStretch();
            walk(region);
        }
        endStretch();
        if (inst->op != Op::Loop) forgetWrites(inst);
        return false;
    }

    /// It becomes a Block, which its breaks still leave.
    void takeCase(Inst* inst) {
        const Scalar selector = inst->operand(0)->value;
        Region* taken = module_.makeRegion(inst);
        const auto matches = [&](int64_t label) { return Scalar::ofInteger(selector.kind, label) == selector; };
        for (Region* region : inst->regions) {
            if (region->isDefault) taken = region;
        }
        for (Region* region : inst->regions) {
            if (std::any_of(region->labels.begin(), region->labels.end(), matches)) taken = region;
        }
        inst->op = Op::Block;
        inst->regions = module_.arena().copy(std::span(&taken, 1));
        inst->parent->markChanged();
        module_.setOperands(inst, {});
        changed_ = true;
    }

    void forgetWrites(const Inst* control) {
        for (const Region* region : control->regions) {
            // What an If's side writes before it leaves cannot be seen after the If.
            if (control->op == Op::If && region->endsInExit()) continue;
            for (const Inst* inst : allInsts(region)) {
                forEachWrittenAddress(inst, [&](Inst* address) { memory_.forget(address); });
            }
        }
    }

    Module& module_;
    Effects& effects_;
    const Escaping& escaping_;
    ReadAhead ahead_;
    uint32_t firstNewId_ = module_.instCount();
    HashMap<const Inst*, int> writeCounts_;
    /// It keeps the hashes, so a probe need not visit the instructions that it passes.
    tsl::robin_set<Inst*, ValueHash, ValueEqual, std::allocator<Inst*>, true> values_;
    std::vector<Inst*> added_;
    KnownMemory memory_;
    /// For each root, its last store in this stretch of straight code, while nothing has read it.
    HashMap<const Inst*, Inst*> unread_;
    bool changed_ = false;
};

}  // namespace

Escaping escapingLocals(const std::vector<Inst*>& insts) {
    Escaping escaping;
    ReadAhead ahead(insts);
    for (const Inst* inst : insts) {
        ahead.step();
        // The targets find what is `precise` by the stores to the variable, so those must stay.
        if (inst->op == Op::Variable && inst->has(Modifier::Precise)) escaping.insert(inst);
        if (inst->op == Op::Load || isFunction(inst->op)) continue;
        const bool usesAddress = inst->op == Op::Store || isPartAddress(inst);
        for (size_t index = usesAddress ? 1 : 0; index < inst->operandCount(); ++index) {
            Inst* operand = inst->operand(index);
            if (!operand->type->is(TypeKind::Pointer)) continue;
            const bool isLent = inst->op == Op::Call && isLocalMemory(inst->callee->parameters[index]) &&
                                !inst->type->is(TypeKind::Pointer);
            if (!isLent) escaping.insert(rootOf(operand));
        }
    }
    return escaping;
}

bool propagateValues(Module& module, Function* function, Insts insts, const Escaping& escaping, Effects& effects) {
    return Propagator(module, insts, escaping, effects).run(function->body);
}

}  // namespace slanglens::opt
