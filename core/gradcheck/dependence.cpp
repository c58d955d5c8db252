#include "gradcheck/dependence.h"

#include <algorithm>
#include <vector>

#include "autodiff/differentials.h"
#include "base/cancellation.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

enum class Flow : uint8_t { Any, Derivative };

/// A variable is one node, and so is each parameter for all its calls.
class Graph {
public:
    Graph(std::span<Function* const> roots, Flow flow) : flow_(flow) {
        for (const Function* root : roots) {
            for (const Inst* parameter : root->parameters) {
                if (flow == Flow::Any || parameter->isDifferentiable) pending_.push_back(parameter);
            }
        }
        // Callees come first, so their returns are known at each call.
        for (const Function* function : reachableFunctions(roots)) {
            for (Inst* inst : function->body != nullptr ? allInsts(function->body) : std::vector<Inst*>()) {
                checkCancelled();
                add(inst, function);
            }
        }
    }

    HashSet<const Inst*> flood() {
        HashSet<const Inst*> reached;
        while (!pending_.empty()) {
            const Inst* inst = pending_.back();
            pending_.pop_back();
            if (!reached.insert(inst).second) continue;
            const std::vector<const Inst*>& next = users_[inst];
            pending_.insert(pending_.end(), next.begin(), next.end());
        }
        return reached;
    }

private:
    void link(const Inst* from, const Inst* to) {
        if (!isConstant(from)) users_[from].push_back(to);
    }

    /// From the branches and loops that decide whether `inst` runs, as far out as the region `outer`.
    void linkControl(const Inst* inst, const Region* outer, const Inst* to) {
        for (; flow_ == Flow::Any && inst->parent != outer && inst->owner() != nullptr; inst = inst->owner())
            link(inst->owner(), to);
    }

    void linkWrite(const Inst* inst, const Inst* from, Inst* address) {
        const Inst* root = rootOf(address);
        link(from, root);
        if (flow_ == Flow::Any) link(address, root);
        linkControl(inst, root->parent, root);
    }

    static bool carriesDerivative(const Inst* inst) {
        switch (inst->op) {
        case Op::Detach:
        case Op::Floor:
        case Op::Ceil:
        case Op::Round:
        case Op::Trunc:
        case Op::Sign: return false;
        case Op::Field: return inst->operand(0)->type->fields[inst->immediate].derivative >= 0;
        case Op::FieldAddress: return inst->operand(0)->type->element->fields[inst->immediate].derivative >= 0;
        default: return autodiff::isAddressStep(inst) || holdsFloats(inst->type);
        }
    }

    static bool isInput(const Inst* inst) {
        if (inst->op == Op::Global) return !inst->has(Mark::Immutable);
        return inst->op == Op::SystemValue || inst->op == Op::WaveLaneIndex || inst->op == Op::WaveLaneCount ||
               effectOf(inst->op) == Effect::Convergent;
    }

    void add(Inst* inst, const Function* function) {
        if (flow_ == Flow::Any) {
            if (isInput(inst)) pending_.push_back(inst);
            for (const Inst* operand : inst->operands()) {
                if (operand->op == Op::Global && isInput(operand)) pending_.push_back(operand);
            }
        }
        if (inst->op == Op::Call) return addCall(inst);
        if (inst->op == Op::Store) return linkWrite(inst, inst->operand(1), inst->operand(0));
        if (inst->op == Op::Break || inst->op == Op::Continue)
            return linkControl(inst, inst->target->parent, inst->target);
        if (inst->op == Op::Return) {
            // The first stands for them all.
            const Inst* result = results_.try_emplace(function, inst).first->second;
            for (const Inst* operand : inst->operands()) link(operand, result);
            return linkControl(inst, nullptr, result);
        }
        if (flow_ == Flow::Derivative && !carriesDerivative(inst)) return;
        for (const Inst* operand : inst->operands()) link(operand, inst);
    }

    void addCall(Inst* call) {
        for (size_t i = 0; i < call->operandCount(); ++i) {
            const Inst* parameter = call->callee->parameters[i];
            if (flow_ == Flow::Derivative && !parameter->isDifferentiable) continue;
            link(call->operand(i), parameter);
            if (parameter->direction != Direction::In) linkWrite(call, parameter, call->operand(i));
        }
        if (const auto result = results_.find(call->callee); result != results_.end()) link(result->second, call);
    }

    Flow flow_;
    HashMap<const Inst*, std::vector<const Inst*>> users_;
    HashMap<const Function*, const Inst*> results_;
    std::vector<const Inst*> pending_;
};

}  // namespace

bool holdsFloats(const Type* type) {
    if (type->is(TypeKind::Array) || type->is(OpaqueKind::CoopVec)) return holdsFloats(type->element);
    return type->hasFloats() ||
           std::ranges::any_of(type->fields, [](const Field& field) { return holdsFloats(field.type); });
}

HashSet<const Inst*> findInputDependents(std::span<Function* const> roots) { return Graph(roots, Flow::Any).flood(); }

HashSet<const Inst*> findDerivativeCarriers(Function* root) { return Graph({&root, 1}, Flow::Derivative).flood(); }

}  // namespace slanglens::gradcheck
