#include "legalize/overlay_members.h"

#include <algorithm>
#include <array>
#include <optional>

#include "legalize/rewrite.h"

namespace slanglens::legalize {

using namespace ir;

namespace {

constexpr size_t mostScalars = 64;
/// The tag comes before them.
constexpr size_t firstMember = 1;

const Annotation* tagOf(const Field& member) { return findAnnotation(member.annotations, Mark::Tag); }

bool isTagged(const Type* type) { return type->fields.size() > firstMember + 1 && tagOf(type->fields.back()); }

/// Returns false for a type that has other things too, or too many.
bool listScalars(const Type* type, std::vector<const Type*>& scalars) {
    if (type->is(TypeKind::Scalar)) {
        scalars.push_back(type);
        return scalars.size() <= mostScalars;
    }
    const bool isPlain = type->isNumeric() || type->is(TypeKind::Struct) || type->is(TypeKind::Array);
    if (!isPlain || type->partCount() == 0 || type->length != nullptr || isTagged(type)) return false;
    for (size_t part = 0; part < type->partCount(); ++part) {
        if (!listScalars(type->part(part), scalars)) return false;
    }
    return true;
}

struct Overlay {
    struct Member {
        const Type* type;
        Inst* tag;
        /// The field that holds each of its scalars.
        std::vector<size_t> slots;
    };
    std::vector<Field> fields;
    std::vector<Member> members;
};

std::optional<Overlay> planOverlay(Module& module, const Type* type) {
    Overlay overlay{{type->fields.front()}, {}};
    size_t total = 0;
    for (const Field& field : std::span(type->fields).subspan(firstMember)) {
        std::vector<const Type*> scalars;
        if (!listScalars(field.type, scalars)) return std::nullopt;
        total += scalars.size();
        Overlay::Member member{field.type, module.constant(tagOf(field)->arguments[0].value), {}};
        for (const Type* scalar : scalars) {
            size_t slot = firstMember;
            while (slot < overlay.fields.size() &&
                   (overlay.fields[slot].type != scalar || std::ranges::count(member.slots, slot) > 0))
                ++slot;
            if (slot == overlay.fields.size())
                overlay.fields.push_back({.name = Name("slot" + std::to_string(slot - firstMember)), .type = scalar});
            member.slots.push_back(slot);
        }
        overlay.members.push_back(std::move(member));
    }
    return overlay.fields.size() - firstMember < total ? std::optional(std::move(overlay)) : std::nullopt;
}

class Overlayer {
public:
    explicit Overlayer(Module& module) : module_(module) {}

    void run() {
        for (const Inst* global : module_.globals) findArrays(global->type->element, false);
        const std::vector<Function*> functions = definedFunctions(module_);
        for (const Function* function : functions) {
            for (const Inst* inst : instsOfBody(function->body)) {
                if (inst->op == Op::Variable) findArrays(inst->type->element, false);
            }
        }
        if (overlays_.empty()) return;
        dropExposed(functions);
        // The struct changes in place, so every type that holds it stays as it is.
        for (const auto& [type, overlay] : overlays_) const_cast<Type*>(type)->fields = overlay.fields;
        for (Inst* global : module_.globals) rewriteConstants(global);
        for (const Function* function : functions) {
            for (Inst* inst : allInsts(function->body)) rewriteConstants(inst);
        }
        rewriteInsts(module_, [&](Builder& builder, Inst* inst) { return rewrite(builder, inst); });
        for (Inst* address : staleAddresses_) address->remove();
    }

private:
    void findArrays(const Type* type, bool isInArray) {
        if (type->is(TypeKind::Array)) return findArrays(type->element, true);
        if (!type->is(TypeKind::Struct) || !seen_[isInArray ? 1 : 0].insert(type).second) return;
        for (const Field& field : type->fields) findArrays(field.type, isInArray);
        if (!isInArray || !isTagged(type)) return;
        if (std::optional<Overlay> overlay = planOverlay(module_, type)) overlays_[type] = std::move(*overlay);
    }

    void drop(const Type* type) {
        if (!dropped_.insert(type).second) return;
        overlays_.erase(type);
        if (type->element != nullptr) drop(type->element);
        for (const Field& field : type->fields) drop(field.type);
    }

    /// Leaves alone a type that the host or another thread can see, or whose member's address is kept.
    void dropExposed(const std::vector<Function*>& functions) {
        for (const Inst* global : module_.globals) {
            if (global->type->space != AddressSpace::Private) drop(global->type);
        }
        for (const Function* function : reachableFunctions(module_.roots)) {
            if (function->body != nullptr && std::ranges::count(module_.roots, function) == 0) continue;
            drop(function->result);
            for (const Inst* parameter : function->parameters) drop(parameter->type);
        }
        for (const Function* function : functions) {
            for (const Inst* inst : instsOfBody(function->body)) {
                if (inst->type->space == AddressSpace::Device) drop(inst->type);
                for (size_t index = 0; index < inst->operandCount(); ++index) {
                    const Inst* member = memberStep(inst->operand(index));
                    if (member != nullptr && !canCopy(inst, index)) drop(member->operand(0)->type);
                }
            }
        }
    }

    static bool isPartAddress(const Inst* inst) {
        return inst->op == Op::FieldAddress || inst->op == Op::ElementAddress;
    }

    /// Whether a copy would do for the address that is this operand.
    static bool canCopy(const Inst* inst, size_t index) {
        if (inst->op != Op::Call)
            return index == 0 && (inst->op == Op::Load || inst->op == Op::Store || isPartAddress(inst));
        const Direction direction = inst->callee->parameters[index]->direction;
        return direction == Direction::Out || direction == Direction::InOut;
    }

    /// The member that a Field or a FieldAddress names, if it is overlaid.
    const Overlay::Member* memberOf(const Inst* step) const {
        if ((step->op != Op::Field && step->op != Op::FieldAddress) || step->immediate == 0) return nullptr;
        const Type* whole = step->operand(0)->type;
        const auto found = overlays_.find(step->op == Op::Field ? whole : whole->element);
        return found != overlays_.end() ? &found->second.members[step->immediate - firstMember] : nullptr;
    }

    Inst* memberStep(Inst* address) const {
        for (; isPartAddress(address); address = address->operand(0)) {
            if (memberOf(address) != nullptr) return address;
        }
        return nullptr;
    }

    static void flatten(Builder& builder, Inst* value, std::vector<Inst*>& scalars) {
        if (value->type->is(TypeKind::Scalar))
            return scalars.push_back(value->op == Op::Undefined ? builder.module().zero(value->type) : value);
        for (size_t part = 0; part < value->type->partCount(); ++part)
            flatten(builder, builder.part(value, part), scalars);
    }

    template <typename Next>
    static Inst* assemble(Builder& builder, const Type* type, const Next& next) {
        if (type->is(TypeKind::Scalar)) return next();
        std::vector<Inst*> parts(type->partCount());
        for (size_t part = 0; part < parts.size(); ++part) parts[part] = assemble(builder, type->part(part), next);
        return builder.construct(type, parts);
    }

    Inst* pack(Builder& builder, const Type* type, Insts parts) {
        const Overlay& overlay = overlays_.at(type);
        std::vector<Inst*> slots{parts[0]};
        for (const Field& field : std::span(overlay.fields).subspan(firstMember))
            slots.push_back(module_.zero(field.type));
        for (size_t index = 0; index < overlay.members.size(); ++index) {
            const Overlay::Member& member = overlay.members[index];
            Inst* value = parts[firstMember + index];
            const bool isTagKnown = parts[0]->op == Op::Constant;
            if (value->op == Op::Zero || (isTagKnown && parts[0] != member.tag) || parts[0]->op == Op::Undefined)
                continue;
            Inst* isHeld = isTagKnown ? nullptr : builder.binary(Op::Equal, parts[0], member.tag);
            std::vector<Inst*> scalars;
            flatten(builder, value, scalars);
            for (size_t at = 0; at < scalars.size(); ++at) {
                Inst*& slot = slots[member.slots[at]];
                slot = isTagKnown ? scalars[at] : builder.select(isHeld, scalars[at], slot);
            }
        }
        return std::ranges::all_of(slots, isConstant) ? module_.aggregate(Op::Construct, type, slots)
                                                      : builder.construct(type, slots);
    }

    Inst* constant(Inst* value) {
        if (!isConstant(value) || value->operandCount() == 0 || value->type->isNumeric()) return value;
        std::vector<Inst*> parts;
        for (Inst* part : value->operands()) parts.push_back(constant(part));
        Builder nowhere(module_);
        return overlays_.contains(value->type) ? pack(nowhere, value->type, parts)
                                               : module_.aggregate(value->op, value->type, parts);
    }

    void rewriteConstants(Inst* inst) {
        for (size_t index = 0; index < inst->operandCount(); ++index)
            inst->setOperand(index, constant(inst->operand(index)));
    }

    /// The same place in a copy of the member.
    static Inst* placeIn(Builder& builder, Inst* copy, const Inst* step, Inst* address) {
        if (address == step) return copy;
        Inst* outer = placeIn(builder, copy, step, address->operand(0));
        return address->op == Op::FieldAddress ? builder.fieldAddress(outer, address->immediate)
                                               : builder.elementAddress(outer, address->operand(1));
    }

    Inst* copyOfMember(Builder& builder, const Inst* step) {
        const Overlay::Member& member = *memberOf(step);
        auto slot = member.slots.begin();
        return builder.variableWith(assemble(
            builder, member.type, [&] { return builder.load(builder.fieldAddress(step->operand(0), *slot++)); }));
    }

    Inst* load(Builder& builder, Inst* address) {
        const Inst* step = memberStep(address);
        return builder.load(placeIn(builder, copyOfMember(builder, step), step, address));
    }

    Inst* store(Builder& builder, Inst* address, Inst* value) {
        const Inst* step = memberStep(address);
        Inst* copy = copyOfMember(builder, step);
        Inst* last = builder.store(placeIn(builder, copy, step, address), value);
        std::vector<Inst*> scalars;
        flatten(builder, builder.load(copy), scalars);
        for (size_t at = 0; at < scalars.size(); ++at)
            builder.store(builder.fieldAddress(step->operand(0), memberOf(step)->slots[at]), scalars[at]);
        return last;
    }

    Inst* rewrite(Builder& builder, Inst* inst) {
        if (isPartAddress(inst) && memberStep(inst) != nullptr) staleAddresses_.push_back(inst);
        if (inst->op == Op::Construct && overlays_.contains(inst->type))
            return pack(builder, inst->type, inst->operands());
        if (const Overlay::Member* member = inst->op == Op::Field ? memberOf(inst) : nullptr) {
            auto slot = member->slots.begin();
            return assemble(builder, member->type, [&] { return builder.field(inst->operand(0), *slot++); });
        }
        for (size_t index = 0; index < inst->operandCount() && !isPartAddress(inst); ++index) {
            Inst* address = inst->operand(index);
            if (memberStep(address) == nullptr) continue;
            if (inst->op == Op::Load) return load(builder, address);
            if (inst->op == Op::Store) return store(builder, address, inst->operand(1));
            Inst* copy = builder.variableWith(load(builder, address));
            inst->setOperand(index, copy);
            Builder later = after(module_, inst);
            store(later, address, later.load(copy));
        }
        return nullptr;
    }

    Module& module_;
    HashMap<const Type*, Overlay> overlays_;
    /// The structs that were met outside arrays, and inside.
    std::array<HashSet<const Type*>, 2> seen_;
    HashSet<const Type*> dropped_;
    std::vector<Inst*> staleAddresses_;
};

}  // namespace

void overlayMembers(Module& module) { Overlayer(module).run(); }

}  // namespace slanglens::legalize
