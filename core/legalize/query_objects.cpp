// A ray query or a hit object lives in one variable and cannot be copied. So it is made where it is going to end up.
#include <algorithm>

#include "legalize/rewrite.h"
#include "legalize/stage_objects.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::Op;

bool holdsQueryObject(const ir::Type* type) { return holds(type, isQueryObject); }

bool copiesQueryObject(const Inst* call) {
    const ir::Insts arguments = call->operands();
    return call->callee->body != nullptr &&
           (holdsQueryObject(call->type) || std::any_of(arguments.begin(), arguments.end(), [](const Inst* argument) {
                return holdsQueryObject(argument->type);
            }));
}

bool isWhole(const Inst* address) {
    return address->op == Op::Variable || address->op == Op::Parameter || address->op == Op::Global;
}

/// Whether the next use of the variable among these instructions needs what it holds.
bool isNeeded(const Inst* variable, ir::Insts rest) {
    for (const Inst* inst : rest) {
        const ir::Insts operands = inst->operands();
        if (std::find(operands.begin(), operands.end(), variable) != operands.end()) return inst->op != Op::Store;
    }
    return false;
}

void mergeCopies(ir::Function* function) {
    const std::vector<Inst*> insts = ir::allInsts(function->body);
    for (size_t index = 0; index < insts.size(); ++index) {
        Inst* inst = insts[index];
        if (inst->op == Op::Variable && isQueryObject(inst->type->element) && inst != function->body->first) {
            function->body->insert(inst, function->body->first);
        }
        if (inst->op != Op::Store || !isQueryObject(inst->operand(1)->type)) continue;
        if (ir::isConstant(inst->operand(1))) inst->remove();
        if (inst->operand(1)->op != Op::Load) continue;
        Inst* to = inst->operand(0);
        Inst* from = inst->operand(1)->operand(0);
        if (to != from) {
            // Two objects that both live on are a true copy, which the writer reports.
            if (isNeeded(from, ir::Insts(insts).subspan(index + 1))) continue;
            if (to->op != Op::Variable) std::swap(to, from);
            if (to->op != Op::Variable || !isWhole(from) || from->type != to->type) continue;
            to->replaceWith(from);
        }
        inst->remove();
    }
}

}  // namespace

bool isQueryObject(const ir::Type* type) {
    return type->is(ir::OpaqueKind::RayQuery) || type->is(ir::OpaqueKind::HitObject);
}

void mergeQueryObjects(ir::Module& module) {
    for (ir::Function* function : definedFunctions(module)) {
        bool inlined = false;
        opt::inlineCalls(module, function, [&](const Inst* call) {
            const bool wanted = copiesQueryObject(call);
            inlined = inlined || wanted;
            return wanted;
        });
        if (inlined) opt::simplify(module, function);
        mergeCopies(function);
    }
}

}  // namespace slanglens::legalize
