// Specializes functions on their pointer arguments, for targets that have no generic pointers.
#include <algorithm>
#include "legalize/specialize_calls.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Inst;
using ir::Op;

bool isLogicalPointer(const ir::Type* type) {
    return type->is(ir::TypeKind::Pointer) && type->space != AddressSpace::Device;
}

/// Whether the callee can repeat this step on the way from a global to a pointer.
bool leadsFromGlobal(Inst* inst) {
    if (inst->op == Op::Global) return true;
    const bool isStep = isAddressStep(inst) || (inst->op == Op::Load && isResource(inst->type));
    return isStep && inst->type->space != AddressSpace::Device && leadsFromGlobal(inst->operand(0));
}

/// The callee repeats each step to a part of a local, so a chain of calls that pass on parts would grow quadratically.
void copyDeepParts(ir::Module& module, const ir::Function* function) {
    constexpr int mostSteps = 8;
    for (Inst* call : ir::allInsts(function->body)) {
        for (size_t index = 0; call->op == Op::Call && index < call->operandCount(); ++index) {
            Inst* part = call->operand(index);
            if (!opt::isLocalMemory(call->callee->parameters[index]) || part->type->space != AddressSpace::Function)
                continue;
            int steps = 0;
            for (const Inst* step = part; isAddressStep(step); step = step->operand(0)) ++steps;
            if (steps <= mostSteps) continue;
            ir::Builder before(module, call);
            Inst* copy = before.variableWith(before.load(part));
            call->setOperand(index, copy);
            ir::Builder behind = after(module, call);
            behind.store(part, behind.load(copy));
        }
    }
}

/// Whether two of its arguments may point to one local. A target that copies them in and out would part the two.
bool sharesLocal(const Inst* call) {
    HashSet<const Inst*> roots;
    return std::ranges::any_of(call->operands(), [&](Inst* argument) {
        return argument->type->is(ir::TypeKind::Pointer) && argument->type->space == AddressSpace::Function &&
               !roots.insert(ir::rootOf(argument)).second;
    });
}

}  // namespace

void specializePointerArguments(ir::Module& module, PointerArguments how) {
    const auto repeats = [how](Inst* inst) {
        if (how == PointerArguments::ByAddressSpace) return false;
        if (inst->op == Op::NonUniform || leadsFromGlobal(inst)) return true;
        if (!isAddressStep(inst) || !isLogicalPointer(inst->type)) return false;
        return how == PointerArguments::WholeVariables || inst->type->space != AddressSpace::Function;
    };
    const auto wants = [&](Inst* argument, const Inst* parameter) {
        return argument->type->is(ir::TypeKind::Pointer) && (argument->type != parameter->type || repeats(argument));
    };
    const auto prepare = [&](ir::Function* function, bool) {
        bool inlined = false;
        opt::inlineCalls(module, function, [&](const Inst* call) {
            const bool mustInline =
                isLogicalPointer(call->type) || (how == PointerArguments::ByRoot && sharesLocal(call));
            inlined = inlined || mustInline;
            return mustInline;
        });
        propagateAddressSpaces(module, function);
        if (inlined) opt::simplify(module, function);
        if (how == PointerArguments::WholeVariables) copyDeepParts(module, function);
    };
    specializeCalls(module, {prepare, wants, repeats});
    opt::removeDeadCode(module);
}

}  // namespace slanglens::legalize
