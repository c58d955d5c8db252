// Takes resources out of function signatures.
#include <algorithm>

#include "legalize/resources.h"
#include "legalize/specialize_calls.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::Op;
using ir::Type;

/// Whether it is a shader parameter or a part of one, as a value or as a pointer. Those never change, so the steps
/// can be repeated anywhere.
bool isParameterPath(Inst* inst) {
    switch (inst->op) {
    case Op::Global: return inst->type->space == ir::AddressSpace::Uniform;
    case Op::FieldAddress:
    case Op::ElementAddress:
    case Op::BufferContents:
    case Op::Load:
    case Op::Field:
    case Op::Element: {
        // What a device pointer leads to is no part of the parameter.
        const Type* base = inst->operand(0)->type;
        if (base->is(ir::TypeKind::Pointer) && base->space == ir::AddressSpace::Device) return false;
        return isParameterPath(inst->operand(0));
    }
    default: return false;
    }
}

/// Whether it is, or is put together from, a resource that only the target's own code can make.
bool isFromTargetCode(const Inst* value) {
    if (!layout::holdsResource(value->type)) return false;
    if (value->op == Op::Construct) return std::ranges::any_of(value->operands(), isFromTargetCode);
    return value->op == Op::SpirvAsm || hasTemplate(value->op);
}

class ResourceArguments {
public:
    ResourceArguments(ir::Module& module, const TypePredicate& isStatic) : module_(module), isStatic_(isStatic) {}

    void run() {
        specializeCalls(module_, {[&](ir::Function* function, bool isCopy) { prepare(function, isCopy); },
                                  [&](Inst* argument, const Inst*) { return wants(argument); },
                                  [&](Inst* inst) { return repeats(inst); }});
    }

private:
    bool holdsStatic(const Type* type) {
        if (const auto known = holdsStatic_.find(type); known != holdsStatic_.end()) return known->second;
        return holdsStatic_[type] = holds(type, isStatic_);
    }

    bool pointsToResource(const Type* type) {
        return type->is(ir::TypeKind::Pointer) && layout::holdsResource(type->element);
    }

    bool wants(Inst* argument) {
        if (pointsToResource(argument->type)) return isParameterPath(argument);
        return holdsStatic(argument->type) && repeats(argument);
    }

    bool repeats(Inst* inst) {
        if (inst->op == Op::NonUniform) return true;
        if (isParameterPath(inst)) return pointsToResource(inst->type) || layout::holdsResource(inst->type);
        if (!holdsStatic(inst->type)) return false;
        if (inst->op == Op::Convert) return true;
        if (inst->op == Op::Element) return inst->operand(0)->op == Op::Construct;
        return inst->op == Op::Construct || inst->op == Op::Splat || ir::isConstant(inst);
    }

    /// Whether a resource can come out of the call, or goes in through a local or from the target's code.
    bool givesResource(const Inst* call) {
        if (call->callee->body == nullptr) return false;
        if (holdsStatic(call->type) || (pointsToResource(call->type) && holdsStatic(call->type->element))) return true;
        const ir::Insts arguments = call->operands();
        return std::any_of(arguments.begin(), arguments.end(), [&](Inst* argument) {
            if (holdsStatic(argument->type) && isFromTargetCode(argument)) return true;
            return pointsToResource(argument->type) && holdsStatic(argument->type->element) &&
                   !isParameterPath(argument);
        });
    }

    void prepare(ir::Function* function, bool isCopy) {
        // Once a callee's result is in plain sight, the calls that take it may have to follow.
        for (bool changed = inlineGivers(function) || isCopy; changed; changed = inlineGivers(function)) {
            propagateAddressSpaces(module_, function);
            opt::simplify(module_, function);
        }
    }

    bool inlineGivers(ir::Function* function) {
        bool changed = false;
        opt::inlineCalls(module_, function, [&](const Inst* call) {
            const bool wanted = givesResource(call);
            changed = changed || wanted;
            return wanted;
        });
        return changed;
    }

    ir::Module& module_;
    const TypePredicate& isStatic_;
    HashMap<const Type*, bool> holdsStatic_;
};

}  // namespace

void specializeOnResources(ir::Module& module, const TypePredicate& isStatic) {
    ResourceArguments(module, isStatic).run();
}

}  // namespace slanglens::legalize
