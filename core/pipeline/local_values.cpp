#include "pipeline/local_values.h"

#include "ir/builder.h"
#include "ir/source_map.h"

namespace slanglens::pipeline {

using namespace ir;

namespace {

/// No pass changes these types, and they need no capability.
bool isShown(const SourceVariable& variable) {
    const Type* type = variable.type->lowered;
    return variable.kind == SourceVariable::Kind::Local && bitWidth(type->scalar) == 32 &&
           (type->is(TypeKind::Scalar) || (type->is(TypeKind::Vector) && type->count <= 4));
}

void describeValues(Module& module, Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    HashMap<const Inst*, std::vector<Inst*>> writes;
    for (Inst* inst : insts) {
        if (isProbe(inst->op) || inst->op == Op::Load || inst->op == Op::ElementAddress) continue;
        for (Inst* operand : inst->operands()) writes[rootOf(operand)].push_back(inst);
    }
    for (Inst* inst : insts) {
        if (!isProbe(inst->op)) continue;
        const SourceVariable* variable =
            inst->op == Op::Describe ? &module.sourceMap->variables[inst->immediate] : nullptr;
        if (variable == nullptr || !isShown(*variable)) {
            inst->remove();
            continue;
        }
        inst->name = variable->name;
        inst->range = variable->range;
        if (!variable->isAddress) continue;
        // One that changes stays a variable, which the printer describes as such.
        const std::vector<Inst*>& own = writes[inst->operand(0)];
        const bool isFixed = inst->operand(0)->op == Op::Variable && own.size() == 1 && own[0] == inst->previous;
        isFixed ? inst->setOperand(0, own[0]->operand(1)) : inst->remove();
    }
}

}  // namespace

void keepOnlyValues(Module& module) {
    for (Function* function : module.functions) {
        if (function->body != nullptr)
            function->isDifferentiable ? removeProbes(function) : describeValues(module, function);
    }
    module.sourceMap = nullptr;
}

}  // namespace slanglens::pipeline
