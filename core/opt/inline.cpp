#include <algorithm>

#include "ir/builder.h"
#include "ir/tentative_names.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

/// Returns the copies.
std::vector<Inst*> inlineBody(Module& module, Inst* call) {
    const Function* callee = call->callee;
    Builder builder(module, call);
    Cloner cloner(module);
    for (size_t index = 0; index < call->operandCount(); ++index)
        cloner.map(callee->parameters[index], call->operand(index));
    Inst* block = builder.makeBlock();
    Region* body = block->regions[0];
    Builder inside = builder.at(body);
    cloner.cloneInto(callee->body, inside);

    std::vector<Inst*> copies = allInsts(body);
    std::vector<Inst*> returns;
    for (Inst* inst : copies) {
        if (inst->op == Op::Return) returns.push_back(inst);
        if (!callee->isBuiltin) continue;
        inst->range = call->range;
        if (!isNamedByText(inst->op)) inst->name = {};
    }
    Inst* result = module.undefined(call->type);
    if (returns.size() == 1 && returns[0] == body->last) {
        if (returns[0]->operandCount() > 0) result = returns[0]->operand(0);
        returns[0]->remove();
        replaceByRegion(block, body);
    } else {
        Inst* variable =
            call->type->is(TypeKind::Void)
                ? nullptr
                : Builder(module, block).variable(call->type, call->name.empty() ? Name("result") : call->name);
        for (Inst* exit : returns) {
            Builder before(module, exit);
            if (variable != nullptr) before.store(variable, exit->operand(0));
            before.makeBreak(block);
            exit->remove();
        }
        if (variable != nullptr) result = builder.load(variable);
    }
    offerName(result, call->name);
    call->replaceWith(result);
    return copies;
}

}  // namespace

void inlineCall(Module& module, Inst* call) { inlineBody(module, call); }

void inlineCalls(Module& module, Function* function, const std::function<bool(const Inst* call)>& wanted) {
    std::vector<Inst*> pending = allInsts(function->body);
    for (size_t at = 0; at < pending.size(); ++at) {
        Inst* inst = pending[at];
        if (inst->op != Op::Call || inst->callee->body == nullptr || inst->callee == function || !wanted(inst))
            continue;
        for (const Annotation& annotation : inst->callee->annotations) {
            if (annotation.kind == Mark::Prelude || annotation.kind == Mark::Extension)
                function->annotations.push_back(annotation);
        }
        const std::vector<Inst*> copies = inlineBody(module, inst);
        std::copy_if(copies.begin(), copies.end(), std::back_inserter(pending),
                     [](const Inst* copy) { return copy->op == Op::Call; });
    }
}

}  // namespace slanglens::opt
