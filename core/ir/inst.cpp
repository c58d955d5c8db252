#include "ir/inst.h"

#include <utility>

#include "base/cancellation.h"
#include "ir/read_ahead.h"

namespace slanglens::ir {
namespace {

void collect(const Region* region, std::vector<Inst*>& insts, bool isForListing, ReadAhead& ahead) {
    region->isListed |= isForListing;
    for (Inst* inst = region->first; inst != nullptr; inst = inst->next) {
        ahead.step();
        insts.push_back(inst);
        if (effectOf(inst->op) != Effect::Control) continue;
        for (const Region* inner : inst->regions) collect(inner, insts, isForListing, ahead);
    }
}

}  // namespace

Insts Inst::operands() const {
    for (Inst*& operand : operands_) {
        if (operand->replacement_ != nullptr) operand = operand->resolved();
    }
    return operands_;
}

void Inst::setOperand(size_t index, Inst* operand) {
    if (std::exchange(operands_[index], operand) != operand && parent != nullptr) parent->markChanged();
}

void Inst::replaceWith(Inst* other) {
    other = other->resolved();
    if (other == this) return;
    remove();
    replacement_ = other;
}

Inst* Inst::resolved() {
    Inst* latest = this;
    while (latest->replacement_ != nullptr) latest = latest->replacement_;
    if (replacement_ != nullptr) replacement_ = latest;
    return latest;
}

void Inst::remove() {
    if (parent == nullptr) return;
    parent->markChanged();
    (previous != nullptr ? previous->next : parent->first) = next;
    (next != nullptr ? next->previous : parent->last) = previous;
    parent = nullptr;
    previous = next = nullptr;
}

Inst* Inst::owner() const { return parent != nullptr ? parent->owner : nullptr; }

void Region::markChanged() const {
    // Those around a changed region are marked already.
    for (const Region* region = this; region != nullptr && region->isListed;) {
        region->isListed = false;
        region = region->owner != nullptr ? region->owner->parent : nullptr;
    }
}

void Region::insert(Inst* inst, Inst* position) {
    inst->remove();
    markChanged();
    inst->parent = this;
    inst->next = position;
    inst->previous = position != nullptr ? position->previous : last;
    (inst->previous != nullptr ? inst->previous->next : first) = inst;
    (position != nullptr ? position->previous : last) = inst;
}

Insts instsOfBody(const Region* body) {
    if (body == nullptr) return {};
    checkCancelled();
    if (!body->isListed) {
        body->wasAllLive = false;
        const std::vector<Inst*> old = std::exchange(*body->listing, {});
        body->listing->reserve(old.size());
        ReadAhead ahead(old);
        collect(body, *body->listing, true, ahead);
    }
    return *body->listing;
}

std::vector<Inst*> allInsts(const Region* region) {
    if (region == nullptr || region->owner == nullptr) {
        const Insts listed = instsOfBody(region);
        return {listed.begin(), listed.end()};
    }
    std::vector<Inst*> insts;
    insts.reserve(32);
    ReadAhead none({});
    collect(region, insts, false, none);
    return insts;
}

bool isInside(const Inst* inst, const Inst* ancestor) {
    for (const Inst* owner = inst->owner(); owner != nullptr; owner = owner->owner()) {
        if (owner == ancestor) return true;
    }
    return false;
}

Inst* rootOf(Inst* address) {
    address = address->resolved();
    while (address->op == Op::FieldAddress || address->op == Op::ElementAddress) address = address->operand(0);
    return address;
}

std::optional<int64_t> constantInteger(const Inst* inst) {
    if (inst->op != Op::Constant || isFloat(inst->value.kind)) return std::nullopt;
    return inst->value.payload;
}

bool isConstant(const Inst* inst) {
    return classOf(inst->op) == OpClass::Constant ||
           (inst->parent == nullptr && (inst->op == Op::Construct || inst->op == Op::Splat));
}

std::vector<uint32_t> swizzleIndices(const Inst* swizzle) {
    std::vector<uint32_t> indices(swizzle->type->count);
    for (size_t at = 0; at < indices.size(); ++at)
        indices[at] = static_cast<uint32_t>(swizzle->immediate >> (4 * at) & 15);
    return indices;
}

int64_t packSwizzle(std::span<const uint32_t> indices) {
    int64_t packed = 0;
    for (size_t at = 0; at < indices.size(); ++at) packed |= static_cast<int64_t>(indices[at]) << (4 * at);
    return packed;
}

}  // namespace slanglens::ir
