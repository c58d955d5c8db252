// A target sees `NonUniformResourceIndex` only where it stands on the index itself, while the source may have it
// anywhere before: in a caller, a field, a branch or a cast.
#include "legalize/resources.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::Op;

/// What each value can flow into. A variable stands for all of its parts, at all times.
class Flows {
public:
    explicit Flows(const std::vector<ir::Function*>& functions) {
        for (const ir::Function* function : functions) {
            for (Inst* inst : ir::instsOfBody(function->body)) add(function, inst);
        }
    }

    HashSet<const Inst*> reachedFrom(std::vector<const Inst*> pending) const {
        HashSet<const Inst*> reached;
        while (!pending.empty()) {
            const Inst* value = pending.back();
            pending.pop_back();
            const auto next = into_.find(value);
            if (reached.insert(value).second && next != into_.end())
                pending.insert(pending.end(), next->second.begin(), next->second.end());
        }
        return reached;
    }

private:
    // Callees come first, so their returns are known at each call.
    void add(const ir::Function* function, Inst* inst) {
        if (inst->op == Op::Return) returns_[function].push_back(inst);
        if (inst->op == Op::Call && inst->callee->body != nullptr) return addCall(inst);
        for (const Inst* operand : inst->operands())
            into_[operand].push_back(inst->op == Op::Store ? ir::rootOf(inst->operand(0)) : inst);
    }

    void addCall(Inst* call) {
        for (const Inst* exit : returns_[call->callee]) into_[exit].push_back(call);
        for (size_t index = 0; index < call->operandCount(); ++index) {
            const Inst* parameter = call->callee->parameters[index];
            into_[call->operand(index)].push_back(parameter);
            if (parameter->direction != ir::Direction::In) into_[parameter].push_back(ir::rootOf(call->operand(index)));
        }
    }

    HashMap<const Inst*, std::vector<const Inst*>> into_;
    HashMap<const ir::Function*, std::vector<const Inst*>> returns_;
};

}  // namespace

void markNonUniformIndices(ir::Module& module) {
    const std::vector<ir::Function*> functions = definedFunctions(module);
    std::vector<const Inst*> sources;
    std::vector<Inst*> choices;
    for (const ir::Function* function : functions) {
        for (Inst* inst : ir::instsOfBody(function->body)) {
            if (inst->op == Op::NonUniform) sources.push_back(inst);
            const bool isIndexed = inst->op == Op::ElementAddress && isResource(inst->type->element);
            const bool isFromHeap = inst->op == Op::Convert && isResource(inst->type) &&
                                    inst->operand(0)->type->is(ir::OpaqueKind::DescriptorHandle);
            if (isIndexed || isFromHeap) choices.push_back(inst);
        }
    }
    if (sources.empty() || choices.empty()) return;
    const HashSet<const Inst*> varying = Flows(functions).reachedFrom(std::move(sources));
    for (Inst* choice : choices) {
        const size_t last = choice->operandCount() - 1;
        Inst* index = choice->operand(last);
        if (index->op == Op::NonUniform || !varying.contains(index)) continue;
        choice->setOperand(last, ir::Builder(module, choice).emit(Op::NonUniform, index->type, {index}));
    }
}

}  // namespace slanglens::legalize
