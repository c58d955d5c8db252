#include "opt/index_in_memory.h"

#include <algorithm>

#include "base/target_info.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

bool isPart(const Inst* inst) {
    return inst->op == Op::Field || (inst->op == Op::Element && inst->operand(0)->type->is(TypeKind::Array));
}

/// The targets keep constants in tables already.
bool indexesArray(const Inst* inst) {
    return inst->op == Op::Element && isPart(inst) && !constantInteger(inst->operand(1)) &&
           !isConstant(inst->operand(0)) && !holdsOpaque(inst->type);
}

class Rewriter {
public:
    Rewriter(Module& module, Function* function, HashSet<const Inst*>& references)
        : module_(module), function_(function), references_(references) {}

    bool run() {
        const auto needsAddress = [&](const Inst* inst) {
            return indexesArray(inst) ||
                   (inst->op == Op::Call && std::ranges::any_of(inst->callee->parameters, [&](const Inst* parameter) {
                        return references_.contains(parameter);
                    }));
        };
        if (std::ranges::none_of(instsOfBody(function_->body), needsAddress)) return false;
        const std::vector<Inst*> insts = allInsts(function_->body);
        escaping_ = escapingLocals(insts);
        for (Inst* inst : insts) {
            if (indexesArray(inst)) loadPart(inst);
            if (inst->op == Op::Call) passAddresses(inst);
        }
        // Or the other parts would still be taken from a copy of the whole.
        for (Inst* inst : allInsts(function_->body)) {
            if (isPart(inst) && inst->operand(0)->op == Op::Load && isFixed(inst->operand(0)->operand(0)))
                loadPart(inst);
        }
        return true;
    }

private:
    void loadPart(Inst* part) {
        Builder builder(module_, part);
        part->replaceWith(builder.load(partAddress(part, part)));
    }

    void passAddresses(Inst* call) {
        for (size_t index = 0; index < call->operandCount(); ++index) {
            if (references_.contains(call->callee->parameters[index]))
                call->setOperand(index, addressOf(call->operand(index), call));
        }
    }

    Inst* partAddress(const Inst* part, Inst* user) {
        Inst* whole = addressOf(part->operand(0), user);
        Builder builder(module_, user);
        return part->op == Op::Field ? builder.fieldAddress(whole, static_cast<size_t>(part->immediate))
                                     : builder.elementAddress(whole, part->operand(1));
    }

    /// Memory that holds the value for as long as `user` runs.
    Inst* addressOf(Inst* value, Inst* user) {
        if (isPart(value) && !holdsOpaque(value->operand(0)->type)) return partAddress(value, user);
        if (value->op == Op::Load && (isFixed(value->operand(0)) || isUnchangedUntil(value, user)))
            return value->operand(0);
        if (value->op == Op::Parameter && std::ranges::count(module_.roots, function_) == 0)
            return passByReference(value);
        Inst*& copy = copies_[value];
        if (copy != nullptr) return copy;
        Builder builder(module_);
        builder.range = user->range;
        if (value->parent != nullptr)
            builder.moveTo(value->parent, value->next);
        else
            builder.moveTo(function_->body, function_->body->first);
        copy = builder.variableWith(value, value->name);
        references_.insert(copy);
        return copy;
    }

    bool isFixed(Inst* address) const {
        const Inst* root = rootOf(address);
        if (references_.contains(root)) return true;
        // The interpreter lays buffers out in another way than variables.
        if (infoOf(module_.target).isInterpreted() || !isReadOnly(address)) return false;
        return root->op == Op::BufferContents || root->type->space == AddressSpace::Private ||
               (root->op == Op::BufferElement && root->operand(0)->type->is(OpaqueKind::StructuredBuffer));
    }

    bool isUnchangedUntil(const Inst* load, const Inst* user) const {
        const Inst* root = rootOf(load->operand(0));
        if (load->parent != user->parent || !isLocalMemory(root) || escaping_.contains(root)) return false;
        const auto isIntoRoot = [&](Inst* operand) {
            return operand->type->is(TypeKind::Pointer) && rootOf(operand) == root;
        };
        for (const Inst* inst = load; inst != user->next; inst = inst->next) {
            if (effectOf(inst->op) == Effect::Control ||
                (effectOf(inst->op) == Effect::Write && std::ranges::any_of(inst->operands(), isIntoRoot)))
                return false;
        }
        return true;
    }

    Inst* passByReference(Inst* parameter) {
        Inst* reference = module_.makeInst(Op::Parameter, module_.pointerType(parameter->type));
        reference->direction = Direction::InOut;
        reference->immediate = parameter->immediate;
        reference->name = parameter->name;
        reference->range = parameter->range;
        std::ranges::replace(function_->parameters, parameter, reference);
        references_.insert(reference);
        Builder builder(module_);
        builder.range = parameter->range;
        builder.moveTo(function_->body, function_->body->first);
        parameter->replaceWith(builder.load(reference));
        return reference;
    }

    Module& module_;
    Function* function_;
    /// The parameters that have become pointers, and the copies. Nothing changes what they hold.
    HashSet<const Inst*>& references_;
    HashMap<const Inst*, Inst*> copies_;
    Escaping escaping_;
};

}  // namespace

void indexInMemory(Module& module) {
    HashSet<const Inst*> references;
    Effects effects;
    for (Function* function : reachableFunctions(module.roots)) {
        if (function->body != nullptr && Rewriter(module, function, references).run())
            removeDeadCode(function, effects);
    }
}

void hoistArrayFields(Module& module) {
    for (const Function* function : module.functions) {
        if (function->body == nullptr) continue;
        for (Inst* field : allInsts(function->body)) {
            if (field->op != Op::Field || field->type->isNumeric()) continue;
            Inst* outermost = nullptr;
            for (Inst* outer = field; outer->parent != field->operand(0)->parent && outer->owner() != nullptr;) {
                outer = outer->owner();
                if (outer->op == Op::Loop) outermost = outer;
            }
            if (outermost != nullptr) outermost->parent->insert(field, outermost);
        }
    }
}

}  // namespace slanglens::opt
