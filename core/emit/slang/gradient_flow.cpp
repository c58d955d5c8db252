#include "emit/slang/gradient_flow.h"

#include <algorithm>

namespace slanglens::emit {

using namespace ir;

namespace {

const Type* heldBy(const Inst* value) {
    return value->type->is(TypeKind::Pointer) ? value->type->element : value->type;
}

bool bringsGradient(const Function* function, const Inst* parameter) {
    if (function->sweepOf == nullptr)
        return heldBy(parameter)->isPair || (parameter->direction == Direction::In && parameter->isDifferentiable);
    return !heldBy(parameter)->is(KnownType::Context) &&
           std::ranges::count(function->sweepOf->parameters, parameter->name, &Inst::name) == 0;
}

bool isValueOfPair(const Inst* inst) {
    return (inst->op == Op::Field || inst->op == Op::FieldAddress) && heldBy(inst->operand(0))->isPair &&
           inst->immediate == 0;
}

}  // namespace

bool runsBackward(const Function* function) {
    if (function->standsFor != nullptr) function = function->standsFor;
    return function->derivation == Derivation::Backward ||
           (function->sweepOf != nullptr && function->role != FunctionRole::PrimalSweep);
}

HashSet<const Inst*> gradientsIn(const Function* function) {
    HashSet<const Inst*> found;
    for (const Inst* parameter : function->parameters) {
        if (bringsGradient(function, parameter)) found.insert(parameter);
    }
    const auto isFound = [&](const Inst* inst) { return found.contains(inst); };
    const std::vector<Inst*> insts = allInsts(function->body);
    // A variable may be read before the statement that first puts a gradient in it.
    for (size_t count = SIZE_MAX; std::exchange(count, found.size()) != found.size();) {
        for (const Inst* inst : insts) {
            const bool isCall = inst->op == Op::Call;
            if (isValueOfPair(inst) ||
                (std::ranges::none_of(inst->operands(), isFound) && !(isCall && runsBackward(inst->callee))))
                continue;
            for (const Inst* outer = inst; outer != nullptr && found.insert(outer).second;) outer = outer->owner();
            for (Inst* operand : inst->operands()) {
                const bool isWritten = (isCall || inst->op == Op::Store) && operand->type->is(TypeKind::Pointer);
                if (isWritten && rootOf(operand)->op == Op::Variable &&
                    !heldBy(rootOf(operand))->is(KnownType::Context))
                    found.insert(rootOf(operand));
            }
        }
    }
    return found;
}

}  // namespace slanglens::emit
