#include "gradcheck/stops.h"

#include <algorithm>

#include "autodiff/callees.h"
#include "autodiff/differentials.h"
#include "base/diagnostic.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

bool holdsFloats(const Type* type) {
    if (type->is(TypeKind::Array)) return holdsFloats(type->element);
    return type->hasFloats() || std::any_of(type->fields.begin(), type->fields.end(),
                                            [](const Field& field) { return holdsFloats(field.type); });
}

/// Whether the value may hold a number that the function was given.
bool mayVary(const Inst* value) {
    return !isConstant(value) && holdsFloats(value->type->is(TypeKind::Pointer) ? value->type->element : value->type);
}

class StopFinder {
public:
    StopFinder(Module& module, Derivation mode) : module_(module), mode_(mode) {}

    std::optional<Stop> inBody(Function* function) {
        if (function->body == nullptr || !seen_.insert(function).second) return {};
        for (Inst* inst : allInsts(function->body)) {
            std::optional<Stop> stop = inst->op == Op::Call ? inCall(inst) : atInst(inst);
            if (stop && function->isBuiltin) stop->range = {};
            if (stop) return stop;
        }
        return {};
    }

private:
    std::optional<Stop> atInst(Inst* inst) const {
        const Insts operands = inst->operands();
        if (std::none_of(operands.begin(), operands.end(), mayVary)) return {};
        const auto stop = [&](const char* reason) { return Stop{inst->range, reason}; };
        if (inst->op == Op::Detach) return stop("is detached");
        if (inst->op == Op::BitCast || inst->op == Op::FloatToHalfBits)
            return stop("ends where a number is taken as bits");
        if (inst->op == Op::Store) {
            const Inst* root = rootOf(operands[0]);
            const bool isPlain = root->op == Op::Parameter && !root->isDifferentiable;
            if (mayVary(operands[1]) && (isPlain || !autodiff::hasDifferentialPath(module_, operands[0]))) {
                return stop("ends in a place that has none");
            }
        }
        for (size_t i = 0; inst->op == Op::Construct && i < inst->type->fields.size(); ++i) {
            if (mayVary(operands[i]) && inst->type->fields[i].derivative < 0)
                return stop("ends in a field that has none");
        }
        if (inst->op >= Op::ByteStore && inst->op <= Op::SpirvAsm && inst->op != Op::Print) {
            return stop("ends in an operation that has none");
        }
        return {};
    }

    std::optional<Stop> inCall(Inst* call) {
        Function* callee = call->callee;
        const bool passes = autodiff::passesDerivatives(callee, mode_);
        const auto stop = [&](std::string_view how) {
            return Stop{call->range, fmt::format("{} '{}'", how, callee->name)};
        };
        if (callee->primalSubstitute != nullptr) return stop("is that of the primal substitute for");
        bool takesDerivative = false;
        for (size_t i = 0; i < call->operandCount(); ++i) {
            if (!mayVary(call->operand(i))) continue;
            if (!passes || !callee->parameters[i]->isDifferentiable) return stop("does not pass into");
            takesDerivative = true;
        }
        if (takesDerivative && holdsFloats(call->type) && !callee->isResultDifferentiable)
            return stop("does not pass out of");
        if (!passes || (mode_ == Derivation::Forward ? callee->forwardRule : callee->backwardRule) != nullptr)
            return {};
        std::optional<Stop> inner = inCallee(callee);
        if (inner && !inner->range.valid()) inner->range = call->range;
        return inner;
    }

    /// A derivative that is still to be generated has the stops of its primal.
    std::optional<Stop> inCallee(Function* callee) {
        if (callee->body != nullptr || callee->primal == nullptr) return inBody(callee);
        if (autodiff::hasRule(callee->primal))
            return Stop{{}, fmt::format("goes through a written derivative of '{}'", callee->primal->name)};
        return inCallee(callee->primal);
    }

    Module& module_;
    Derivation mode_;
    HashSet<const Function*> seen_;
};

}  // namespace

std::optional<Stop> findStop(Module& module, Function* function, Derivation mode) {
    if (!autodiff::passesDerivatives(function, mode)) return Stop{function->range, "is declared to be zero"};
    if (function->primalSubstitute != nullptr) return Stop{function->range, "is that of its primal substitute"};
    return StopFinder(module, mode).inBody(function);
}

}  // namespace slanglens::gradcheck
