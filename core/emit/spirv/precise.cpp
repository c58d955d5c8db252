// Follows `precise` back from where it is declared to the arithmetic that must be neither fused nor reordered.
#include "emit/spirv/operations.h"
#include "legalize/rewrite.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;

bool isDeclaredPrecise(const Inst* address) {
    for (; address->op == Op::FieldAddress || address->op == Op::ElementAddress; address = address->operand(0)) {
        if (address->op == Op::ElementAddress) continue;
        const ir::Field& field = address->operand(0)->type->element->fields[static_cast<size_t>(address->immediate)];
        if (ir::findAnnotation(field.annotations, Modifier::Precise) != nullptr) return true;
    }
    return address->has(Modifier::Precise);
}

}  // namespace

void markPreciseValues(ir::Module& module) {
    // What may write each variable, and each parameter.
    std::vector<std::pair<Inst*, Inst*>> writes;
    std::vector<Inst*> pending;
    for (const ir::Function* function : legalize::definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (inst->op == Op::Store) {
                writes.emplace_back(ir::rootOf(inst->operand(0)), inst->operand(1));
                if (isDeclaredPrecise(inst->operand(0))) pending.push_back(inst->operand(1));
            }
            for (size_t index = 0; inst->op == Op::Call && index < inst->operandCount(); ++index) {
                Inst* argument = inst->operand(index);
                writes.emplace_back(inst->callee->parameters[index], argument);
                if (!argument->type->is(ir::TypeKind::Pointer)) continue;
                writes.emplace_back(ir::rootOf(argument), inst);
                if (isDeclaredPrecise(argument)) pending.push_back(inst);
            }
        }
    }
    if (pending.empty()) return;
    HashMap<const Inst*, std::vector<Inst*>> sources;
    for (const auto& [target, source] : writes) sources[target].push_back(source);
    HashSet<const Inst*> seen;
    HashSet<const ir::Function*> seenCallees;
    const auto follow = [&](ir::Insts insts) { pending.insert(pending.end(), insts.begin(), insts.end()); };
    while (!pending.empty()) {
        Inst* inst = pending.back();
        pending.pop_back();
        if (!seen.insert(inst).second) continue;
        if (inst->parent != nullptr && inst->type->hasFloats()) module.annotate(inst, {Modifier::Precise, {}});
        follow(inst->operands());
        follow(sources[inst]);
        if (inst->op == Op::Call && inst->callee->body != nullptr && seenCallees.insert(inst->callee).second)
            follow(ir::allInsts(inst->callee->body));
    }
}

}  // namespace slanglens::emit::spirv
