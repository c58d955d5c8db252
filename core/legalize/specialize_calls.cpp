// Specialization of callees on the shape of their arguments.
#include "legalize/specialize_calls.h"

#include <map>

namespace slanglens::legalize {
namespace {

using ir::Function;
using ir::Inst;
using ir::Op;

/// Two calls with one key can share a copy.
using Key = std::vector<uintptr_t>;

class Specializer {
public:
    Specializer(ir::Module& module, const Specialization& how) : module_(module), how_(how) {}

    void run() {
        for (Function* root : module_.roots) enqueue(root, false);
        while (!pending_.empty()) {
            const auto [function, isCopy] = pending_.back();
            pending_.pop_back();
            how_.prepare(function, isCopy);
            for (Inst* inst : ir::allInsts(function->body)) {
                if (inst->op == Op::Call && inst->callee->body != nullptr) visitCall(inst);
            }
        }
    }

private:
    void enqueue(Function* function, bool isCopy) {
        if (function->body != nullptr && seen_.insert(function).second) pending_.emplace_back(function, isCopy);
    }

    /// Constant indices are passed like any others, or a table would get a copy for each of its elements.
    bool isShared(Inst* value) const {
        return value->parent == nullptr && value->op != Op::Parameter && how_.repeats(value);
    }

    void describe(Inst* value, Key& key, std::vector<Inst*>& passed) const {
        key.push_back(reinterpret_cast<uintptr_t>(value->type));
        if (isShared(value)) {
            key.push_back(reinterpret_cast<uintptr_t>(value));
        } else if (how_.repeats(value)) {
            key.insert(key.end(), {static_cast<uintptr_t>(value->op), static_cast<uintptr_t>(value->immediate)});
            for (Inst* operand : value->operands()) describe(operand, key, passed);
        } else {
            key.push_back(0);
            passed.push_back(value);
        }
    }

    /// Repeats the steps of `value`, with a new parameter for each value that `describe` passes.
    Inst* repeat(Inst* value, const Inst* original, ir::Builder& builder, std::vector<Inst*>& parameters) const {
        if (isShared(value)) return value;
        if (how_.repeats(value)) {
            std::vector<Inst*> operands;
            for (Inst* operand : value->operands()) operands.push_back(repeat(operand, original, builder, parameters));
            return builder.emit(value->op, value->type, operands, value->immediate);
        }
        Inst* parameter = module_.makeInst(Op::Parameter, value->type);
        parameter->range = original->range;
        const bool isIndex = value->type->is(ir::TypeKind::Scalar);
        parameter->name = isIndex ? Name(original->name.str() + "_index") : original->name;
        if (value->type->is(ir::TypeKind::Pointer) && value->type->space != ir::AddressSpace::Device) {
            const bool isWhole = value->type->element == original->type->element;
            parameter->direction =
                isWhole && original->direction != ir::Direction::In ? original->direction : ir::Direction::InOut;
        }
        parameters.push_back(parameter);
        return parameter;
    }

    Function* makeCopy(Inst* call, const std::vector<bool>& wanted) const {
        const Function* callee = call->callee;
        ir::Cloner cloner(module_);
        ir::Region* prologue = module_.makeRegion();
        ir::Builder builder(module_, prologue);
        builder.range = callee->range;
        std::vector<std::vector<Inst*>> replacements(wanted.size());
        for (size_t index = 0; index < wanted.size(); ++index) {
            if (!wanted[index]) continue;
            Inst* parameter = callee->parameters[index];
            cloner.map(parameter, repeat(call->operand(index), parameter, builder, replacements[index]));
        }
        Function* copy = cloner.clone(callee);
        copy->stage.reset();
        std::vector<Inst*> parameters;
        auto kept = copy->parameters.begin();
        for (size_t index = 0; index < wanted.size(); ++index) {
            if (!wanted[index]) parameters.push_back(*kept++);
            parameters.insert(parameters.end(), replacements[index].begin(), replacements[index].end());
        }
        copy->parameters = std::move(parameters);
        removeParameters(copy, [](const Inst*) { return false; });
        Inst* first = copy->body->first;
        for (Inst* inst : *prologue) copy->body->insert(inst, first);
        return copy;
    }

    void visitCall(Inst* call) {
        Key key{reinterpret_cast<uintptr_t>(call->callee)};
        std::vector<Inst*> passed;
        std::vector<bool> wanted;
        for (size_t index = 0; index < call->operandCount(); ++index) {
            Inst* argument = call->operand(index);
            wanted.push_back(how_.wants(argument, call->callee->parameters[index]));
            if (wanted.back()) {
                key.push_back(index);
                describe(argument, key, passed);
            } else {
                passed.push_back(argument);
            }
        }
        if (key.size() == 1) return enqueue(call->callee, false);
        Function*& copy = copies_[key];
        if (copy == nullptr) copy = makeCopy(call, wanted);
        call->callee = copy;
        module_.setOperands(call, passed);
        enqueue(copy, true);
    }

    ir::Module& module_;
    const Specialization& how_;
    std::vector<std::pair<Function*, bool>> pending_;
    HashSet<Function*> seen_;
    std::map<Key, Function*> copies_;
};

}  // namespace

void specializeCalls(ir::Module& module, const Specialization& specialization) {
    Specializer(module, specialization).run();
}

}  // namespace slanglens::legalize
