#include "opt/effects.h"

#include <algorithm>

namespace slanglens::opt {

using namespace ir;

namespace {

bool isWritableBuffer(const Type* buffer) {
    if (buffer->is(OpaqueKind::Texture)) return textureInfo(buffer).access != TextureAccess::Read;
    return !buffer->is(OpaqueKind::StructuredBuffer) && !buffer->is(OpaqueKind::ByteAddressBuffer) &&
           !buffer->is(OpaqueKind::InputPatch);
}

bool isPointerToOwn(Inst* value) { return value->type->is(TypeKind::Pointer) && isLocalMemory(rootOf(value)); }

}  // namespace

bool isLocalMemory(const Inst* root) {
    return root->op == Op::Variable ||
           (root->op == Op::Parameter && (root->direction == Direction::Out || root->direction == Direction::InOut));
}

bool isReadOnly(Inst* address) {
    const Inst* root = rootOf(address);
    if (root->op == Op::BufferElement) return !isWritableBuffer(root->operand(0)->type);
    const AddressSpace space = root->type->space;
    if (space == AddressSpace::Uniform || space == AddressSpace::PushConstant || space == AddressSpace::Input)
        return true;
    return root->op == Op::Global && root->operandCount() > 0 && root->has(Mark::Immutable);
}

Effect Effects::of(const Function* function) {
    if (const auto found = known_.find(function); found != known_.end()) return found->second;
    known_[function] = Effect::Write;
    if (function->body == nullptr || function->backwardRule != nullptr) return Effect::Write;
    Effect worst = function->primalSubstitute != nullptr ? of(function->primalSubstitute) : Effect::Pure;
    for (const Inst* inst : instsOfBody(function->body)) {
        Effect effect = of(inst);
        if ((inst->op == Op::Load || inst->op == Op::Store) && isPointerToOwn(inst->operand(0))) continue;
        if (inst->op == Op::Call && writesOnlyLocals(inst)) effect = of(inst->callee);
        if (inst->op == Op::Barrier || (inst->op == Op::Loop && inst->has(Mark::Waits))) effect = Effect::Write;
        if (effect >= Effect::Read && effect <= Effect::Write) worst = std::max(worst, effect);
        if (worst == Effect::Write) break;
    }
    return known_[function] = worst;
}

Effect Effects::of(const Inst* inst) {
    switch (inst->op) {
    case Op::Load: return isReadOnly(inst->operand(0)) ? Effect::Pure : Effect::Read;
    case Op::ByteLoad:
    case Op::TextureLoad:
    case Op::TextureGather: return isWritableBuffer(inst->operand(0)->type) ? Effect::Read : Effect::Pure;
    case Op::Call: {
        const std::vector<Inst*>& parameters = inst->callee->parameters;
        return std::any_of(parameters.begin(), parameters.end(), isLocalMemory) ? Effect::Write : of(inst->callee);
    }
    default: return effectOf(inst->op);
    }
}

bool Effects::writesOnlyLocals(const Inst* call) {
    for (size_t index = 0; index < call->operandCount(); ++index) {
        if (isLocalMemory(call->callee->parameters[index]) && !isPointerToOwn(call->operand(index))) return false;
    }
    return of(call->callee) != Effect::Write;
}

}  // namespace slanglens::opt
