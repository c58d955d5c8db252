#include "emit/text/temporaries.h"

#include <algorithm>

#include "legalize/rewrite.h"
#include "opt/steps.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Keeps lines readable.
constexpr size_t deepestExpression = 7;

/// It costs nothing, and reads better repeated than named.
bool isFree(const Inst* inst) {
    if (inst->op == Op::Load)
        return rootOf(inst->operand(0))->op != Op::BufferElement &&
               inst->operand(0)->type->space != AddressSpace::Device;
    return inst->op == Op::Field || inst->op == Op::Swizzle || inst->op == Op::Splat ||
           (inst->op == Op::Element && isConstant(inst->operand(1)));
}

}  // namespace

bool isPlace(const Inst* inst) {
    return inst->op == Op::Global || inst->op == Op::Variable || legalize::isAddressStep(inst) ||
           (inst->op == Op::Parameter && inst->direction != Direction::In);
}

Temporaries::Temporaries(const Function* function, opt::Effects& effects,
                         const std::function<Demands(const Inst*)>& demandsOf)
    : effects_(effects) {
    const std::vector<Inst*> insts = allInsts(function->body);
    escaping_ = opt::escapingLocals(insts);
    infos_.resize(insts.size());
    positions_.reserve(insts.size());
    for (const Inst* inst : insts) positions_.emplace(inst, positions_.size());
    for (size_t position = 0; position < insts.size(); ++position) {
        const Inst* inst = insts[position];
        infos_[position].position = position;
        for (const Inst* outer = inst; outer != nullptr; outer = outer->owner()) infoIn(outer).end = position;
        for (const Inst* operand : inst->operands()) {
            if (operand->parent != nullptr) infoIn(operand).users.push_back(inst);
        }
        recordWrites(inst, position);
    }
    // Users come first, since where a value is evaluated depends on where they are.
    for (auto at = insts.rbegin(); at != insts.rend(); ++at) {
        const Inst* inst = *at;
        const Demands demands = demandsOf(inst);
        Info& own = infoIn(inst);
        own.demands = demands;
        findHome(inst);
        own.isInlined = canInline(inst);
        for (const Inst* operand : inst->operands()) noteUse(inst, operand, demands.repeatsOperands ? 2 : 1);
    }
}

const Temporaries::Info& Temporaries::info(const Inst* inst) const {
    static const Info outside;
    const auto found = positions_.find(inst);
    return found != positions_.end() ? infos_[found->second] : outside;
}

const Inst* Temporaries::trackedRoot(Inst* address) const {
    const Inst* root = rootOf(address);
    return opt::isLocalMemory(root) && !escaping_.contains(root) ? root : nullptr;
}

void Temporaries::recordWrites(const Inst* inst, size_t position) {
    if (inst->op == Op::Store) {
        writes_[trackedRoot(inst->operand(0))].push_back(position);
    } else if (inst->op == Op::Barrier || effects_.of(inst) == Effect::Write) {
        if (inst->op != Op::Call || !effects_.writesOnlyLocals(inst)) writes_[nullptr].push_back(position);
        for (Inst* operand : inst->operands()) {
            if (operand->type->is(TypeKind::Pointer)) writes_[trackedRoot(operand)].push_back(position);
        }
    }
}

bool Temporaries::isWrittenBetween(const Inst* root, size_t after, size_t before) const {
    const auto found = writes_.find(root);
    if (found == writes_.end()) return false;
    const auto next = std::upper_bound(found->second.begin(), found->second.end(), after);
    return next != found->second.end() && *next < before;
}

void Temporaries::noteUse(const Inst* user, const Inst* value, size_t repeats) {
    if (value->parent == nullptr) return;
    const Info& from = info(user);
    Info& to = infoIn(value);
    size_t position = from.isInlined ? from.lastUse : from.position;
    to.isUsedInLoop |= from.isInlined && from.isUsedInLoop;
    // Inside a loop that the value is outside of, the use comes again after all that the loop writes.
    for (const Inst* outer = user; outer != nullptr && outer->parent != value->parent;) {
        outer = outer->owner();
        if (outer == nullptr || outer->op != Op::Loop) continue;
        position = std::max(position, info(outer).end + 1);
        to.isUsedInLoop = true;
    }
    to.lastUse = std::max(to.lastUse, position);
    to.copies = std::min<size_t>(to.copies + repeats * (from.isInlined ? from.copies : 1), 1000);
    if (from.isInlined) to.depth = std::max(to.depth, from.depth + (isFree(user) || isPlace(user) ? 0 : 1));
}

bool Temporaries::fitsIn(const Info& value, const Inst* user) const {
    if (value.demands.declaresItself) return false;
    return !value.demands.needsName ||
           (user->op == Op::Store && user->operand(0)->op == Op::Variable && initializerOf(user->operand(0)) == user);
}

void Temporaries::findHome(const Inst* value) {
    Info& own = infoIn(value);
    if (own.users.empty() || isPlace(value)) return;
    const Inst* store = own.users.front();
    if (store->op != Op::Store || store->operand(1) != value || store->parent != value->parent) return;
    Inst* variable = store->operand(0);
    const size_t position = info(store).position;
    if (variable->op != Op::Variable || trackedRoot(variable) == nullptr ||
        isWrittenBetween(variable, position, own.lastUse))
        return;
    if (own.users.size() == 1 || !fitsIn(own, store) || effects_.of(value) > Effect::Read) return;
    // From here on, the store is its only user.
    own.home = store;
    own.lastUse = position;
    own.copies = 1;
    own.depth = 0;
    own.isUsedInLoop = false;
}

bool Temporaries::canInline(const Inst* inst) {
    Info& own = infoIn(inst);
    if (inst->op == Op::Variable || inst->type->is(TypeKind::Void)) return false;
    const bool isHandle = holdsOpaque(inst->type) && !inst->type->is(TypeKind::Struct) && inst->op == Op::Load &&
                          opt::isReadOnly(inst->operand(0));
    // GLSL has no variable of this type.
    const bool isStructure = inst->op == Op::Convert && inst->type->is(OpaqueKind::AccelerationStructure);
    if (isPlace(inst) || isHandle || isStructure || inst->op == Op::NonUniform) return true;
    if (own.users.empty() || !fitsIn(own, own.users[0])) return false;
    if (own.demands.needsName && own.home == nullptr && own.users.size() > 1) return false;
    const bool isStored = own.home != nullptr ||
                          (own.users.size() == 1 && (own.users[0]->op == Op::Store || own.users[0]->op == Op::Return));
    const Effect effect = effects_.of(inst);
    if (effect > Effect::Read) {
        const Inst* user = own.users[0];
        return own.users.size() == 1 && user == inst->next &&
               (user->op == Op::Return || (user->op == Op::Store && user->operand(0)->op == Op::Variable));
    }
    const bool isNamed = !inst->name.empty() && !isStored && !(inst->op == Op::Load && isFree(inst));
    if (isNamed || (!isFree(inst) && (own.copies > 1 || own.isUsedInLoop || own.depth >= deepestExpression)))
        return false;
    return effect == Effect::Pure ||
           !isWrittenBetween(inst->op == Op::Load ? trackedRoot(inst->operand(0)) : nullptr, own.position, own.lastUse);
}

const Inst* Temporaries::initializerOf(const Inst* variable) const {
    const std::vector<const Inst*>& users = info(variable).users;
    if (users.empty()) return nullptr;
    const Inst* first = users.front();
    return first->op == Op::Store && first->operand(0) == variable && first->parent == variable->parent ? first
                                                                                                        : nullptr;
}

}  // namespace slanglens::emit
