#include "autodiff/reverse/hazards.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

bool passesEveryNaN(Op op) {
    switch (op) {
    case Op::Select:
    case Op::Min:
    case Op::Max:
    case Op::Saturate:
    case Op::Clamp: return false;
    // An infinite operand can give a finite result.
    case Op::Exp:
    case Op::Exp2:
    case Op::Pow:
    case Op::Atan:
    case Op::Atan2:
    case Op::Tanh:
    case Op::Rsqrt: return false;
    case Op::Construct:
    case Op::Splat: return true;
    default: return hasPrimitiveRule(op);
    }
}

bool isProduct(Op op) { return op == Op::Multiply || op == Op::Dot || op == Op::Cross || op == Op::MatrixMultiply; }

/// `variable = variable + x`.
bool isAccumulation(const Inst* store) {
    const Inst* sum = store->operand(1);
    return (sum->op == Op::Add || sum->op == Op::Subtract) && sum->operand(0)->op == Op::Load &&
           sum->operand(0)->operand(0) == store->operand(0) && sum->operand(0)->parent == store->parent;
}

/// The Variables that are set once and then only added to.
HashSet<const Inst*> findAccumulators(const std::vector<Inst*>& insts) {
    HashSet<const Inst*> accumulators;
    HashSet<const Inst*> started;
    for (const Inst* inst : insts) {
        if (inst->op == Op::Variable) accumulators.insert(inst);
        if (inst->op == Op::Store && inst->parent == inst->operand(0)->parent &&
            started.insert(inst->operand(0)).second)
            continue;
        if (inst->op == Op::Load || isProbe(inst->op) || (inst->op == Op::Store && isAccumulation(inst))) continue;
        for (const Inst* operand : inst->operands()) accumulators.erase(operand);
    }
    return accumulators;
}

bool mayBeInfinite(const Inst* inst) {
    const Op op = inst->op;
    return isSingular(inst) && op != Op::Sqrt && op != Op::Asin && op != Op::Acos && op != Op::Acosh &&
           op != Op::Normalize;
}

/// Adds to `tainted` the origins, singular calls, and all the values and locals that come from any of them.
void spread(HashSet<const Inst*>& tainted, bool (*isOrigin)(const Inst*), const std::vector<Inst*>& insts,
            Callees& callees) {
    for (size_t known = SIZE_MAX; known != tainted.size();) {
        known = tainted.size();
        for (const Inst* inst : insts) {
            const Insts operands = inst->operands();
            const bool isCall = inst->op == Op::Call;
            const bool isTainted = isOrigin(inst) || (isCall && callees.of(inst->callee).isSingular) ||
                                   std::any_of(operands.begin(), operands.end(),
                                               [&](const Inst* operand) { return tainted.contains(operand); });
            if (!isTainted || (inst->type->isNumeric() && !inst->type->hasFloats() && !isCall)) continue;
            tainted.insert(inst);
            for (size_t i = 0; i < operands.size(); ++i) {
                if (isCall ? callees.writesArgument(inst, i) : inst->op == Op::Store && i == 0)
                    tainted.insert(rootOf(operands[i]));
            }
        }
    }
}

}  // namespace

HashSet<const Inst*> valuesThatMayNotBeFinite(const Function* function, bool mayBeDiscarded, Callees& callees) {
    HashSet<const Inst*> values;
    if (mayBeDiscarded) values.insert(function->parameters.begin(), function->parameters.end());
    spread(values, isSingular, allInsts(function->body), callees);
    return values;
}

bool mayHideOperand(const Inst* inst, size_t operand) {
    return !passesEveryNaN(inst->op) || (operand == 1 && (inst->op == Op::Divide || inst->op == Op::Remainder));
}

Hazards::Hazards(const Function* function, bool mayBeDiscarded, const Outline& outline, const LoopTrips& loops,
                 Generator& generator)
    : generator_(generator), suspect_(valuesThatMayNotBeFinite(function, mayBeDiscarded, generator.callees)) {
    if (!mayBeDiscarded) analyze(function, outline, loops);
}

Hazards::Hazards(const Function* callee, Generator& generator)
    : generator_(generator),
      suspect_(valuesThatMayNotBeFinite(callee, true, generator.callees)),
      unbounded_(callee->parameters.begin(), callee->parameters.end()) {
    analyze(callee, Outline(callee, generator.callees), {});
}

void Hazards::analyze(const Function* function, const Outline& outline, const LoopTrips& loops) {
    const std::vector<Inst*> insts = allInsts(function->body);
    spread(unbounded_, mayBeInfinite, insts, generator_.callees);
    for (const Inst* parameter : function->parameters) paths_[parameter] = 0;
    numberPaths(function->body, 0, outline, loops);
    findExposed(insts);
}

void Hazards::numberPaths(const Region* region, uint32_t path, const Outline& outline, const LoopTrips& loops) {
    const auto loop = loops.find(region->owner);
    const Inst* test = loop != loops.end() ? loop->second.test : nullptr;
    for (const Inst* inst : *region) {
        paths_[inst] = path;
        for (const Region* inner : inst->regions) numberPaths(inner, ++pathCount_, outline, loops);
        if (outline.mayExit(inst) && inst != test) path = ++pathCount_;
    }
}

void Hazards::expose(const Inst* value, const Inst* user) {
    const auto path = paths_.find(value);
    if (path != paths_.end() && path->second == paths_.at(user)) exposed_.insert(value);
}

/// A value is exposed when each of its parts is.
void Hazards::exposePart(const Inst* part) {
    const Inst* whole = part->operand(0);
    const std::optional<int64_t> index = part->op == Op::Field ? part->immediate : constantInteger(part->operand(1));
    const auto path = paths_.find(whole);
    if (!index || path == paths_.end() || path->second != paths_.at(part)) return;
    HashSet<int64_t>& parts = exposedParts_[whole];
    parts.insert(*index);
    if (parts.size() == whole->type->partCount()) exposed_.insert(whole);
}

void Hazards::exposeArguments(const Inst* call) {
    Function* callee = call->callee;
    const auto gains = [&](const Inst* argument) { return suspect_.contains(argument); };
    if (std::ranges::none_of(call->operands(), gains) || !passesDerivatives(callee, Derivation::Backward) ||
        callee->body == nullptr || hasRule(callee) || callee->primalSubstitute != nullptr)
        return;
    if (!generator_.exposedParameters.contains(callee)) {
        generator_.exposedParameters[callee].resize(callee->parameters.size());
        const Function* body = generator_.prepared(callee);
        const Hazards inner(body, generator_);
        for (size_t i = 0; i < body->parameters.size(); ++i)
            generator_.exposedParameters[callee][i] = inner.exposed_.contains(body->parameters[i]);
    }
    for (size_t i = 0; i < call->operandCount(); ++i) {
        if (generator_.exposedParameters.at(callee)[i]) expose(call->operand(i), call);
    }
}

void Hazards::findExposed(const std::vector<Inst*>& insts) {
    const HashSet<const Inst*> accumulators = findAccumulators(insts);
    for (size_t i = insts.size(); i-- > 0;) {
        const Inst* inst = insts[i];
        if (inst->op == Op::Return && inst->operandCount() > 0) {
            expose(inst->operand(0), inst);
        } else if (inst->op == Op::Store) {
            if (exposed_.contains(inst->operand(0))) expose(inst->operand(1), inst);
        } else if (exposed_.contains(inst) && inst->op == Op::Load) {
            if (accumulators.contains(inst->operand(0))) expose(inst->operand(0), inst);
        } else if (exposed_.contains(inst) && (inst->op == Op::Field || inst->op == Op::Element)) {
            exposePart(inst);
        } else if (exposed_.contains(inst) && inst->op == Op::Call) {
            exposeArguments(inst);
        } else if (exposed_.contains(inst) && passesEveryNaN(inst->op)) {
            const bool divides = inst->op == Op::Divide || inst->op == Op::Remainder;
            const size_t count = divides && unbounded_.contains(inst->operand(1)) ? 1 : inst->operandCount();
            for (size_t operand = 0; operand < count; ++operand) expose(inst->operand(operand), inst);
        }
    }
}

bool Hazards::needsGuard(const Inst* inst, size_t operand) const {
    if (exposed_.contains(inst) || hasBoundedPartial(inst, operand)) return false;
    if (inst->op == Op::Divide && operand == 0) return isSingular(inst);
    return suspect_.contains(isProduct(inst->op) ? inst->operand(1 - operand) : inst);
}

}  // namespace slanglens::autodiff
