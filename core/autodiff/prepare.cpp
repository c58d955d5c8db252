#include "autodiff/prepare.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "autodiff/differentials.h"
#include "autodiff/probes.h"
#include "autodiff/rules.h"
#include "opt/expand.h"
#include "opt/passes.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// Accessors and constructors are about this small, and their derivatives would be mostly calling overhead.
constexpr size_t tinyBodySize = 4;

/// Simplifying forwards stores to loads and arguments to parameters. That would carry a derivative through a place
/// that has none, so a Detach goes on each way in and out of such a place first.
class Detacher {
public:
    Detacher(Module& module, Function* function)
        : module_(module), function_(function), isDifferentiable_(passesDerivatives(function, Derivation::Backward)) {}

    void run() {
        for (Inst* inst : allInsts(function_->body)) {
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                if (losesDerivative(inst, i)) detachOperand(inst, i);
            }
            if (readsPlainPlace(inst)) detachResult(inst);
        }
    }

private:
    bool isPlain(const Inst* parameter) const { return !isDifferentiable_ || !parameter->isDifferentiable; }

    bool isPlainPlace(Inst* address) const {
        const Inst* root = rootOf(address);
        // A `ref` accessor's result is known only after inlining.
        if (root->op == Op::Call) return false;
        return !hasDifferentialPath(module_, address) || (root->op == Op::Parameter && isPlain(root));
    }

    bool losesDerivative(const Inst* inst, size_t index) const {
        const Inst* operand = inst->operand(index);
        if (isConstant(operand) || module_.differentialOf(operand->type) == nullptr) return false;
        if (operand->op == Op::Parameter && isPlain(operand)) return true;
        switch (inst->op) {
        case Op::Store: return index == 1 && isPlainPlace(inst->operand(0));
        case Op::Construct: return inst->type->is(TypeKind::Struct) && isPlainField(inst->type, index);
        case Op::Return: return !isDifferentiable_ || !function_->isResultDifferentiable;
        default: return false;
        }
    }

    bool readsPlainPlace(const Inst* inst) const {
        if (module_.differentialOf(inst->type) == nullptr) return false;
        if (inst->op == Op::Field) return isPlainField(inst->operand(0)->type, inst->immediate);
        return inst->op == Op::Load && isLocalRoot(rootOf(inst->operand(0))) && isPlainPlace(inst->operand(0));
    }

    static bool isPlainField(const Type* type, size_t index) {
        return type->differential == nullptr || type->fields[index].derivative < 0;
    }

    void detachOperand(Inst* inst, size_t index) {
        Inst* operand = inst->operand(index);
        if (operand->op != Op::Detach) inst->setOperand(index, Builder(module_, inst).unary(Op::Detach, operand));
    }

    void detachResult(Inst* inst) {
        Builder builder(module_, inst);
        inst->replaceWith(builder.unary(Op::Detach, Cloner(module_).clone(inst, builder)));
    }

    Module& module_;
    Function* function_;
    bool isDifferentiable_;
};

bool isTiny(const Function* function) {
    size_t size = 0;
    for (const Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Call || effectOf(inst->op) == Effect::Control) return false;
        size += onlyMovesData(inst->op) ? 0 : 1;
    }
    return size <= tinyBodySize;
}

/// Such an argument keeps its derivative across the call, which the callee's stores would clear.
bool hasPlainInOut(Module& module, const Function* callee) {
    const bool isDifferentiable = passesDerivatives(callee, Derivation::Backward);
    return std::any_of(callee->parameters.begin(), callee->parameters.end(), [&](const Inst* parameter) {
        return parameter->direction == Direction::InOut && !(isDifferentiable && parameter->isDifferentiable) &&
               module.differentialOf(parameter->type->element) != nullptr;
    });
}

bool shouldInline(Module& module, const Function* callee) {
    if (callee->result->is(TypeKind::Pointer)) return callee->body != nullptr && !hasRule(callee);
    const bool isDifferentiable = passesDerivatives(callee, Derivation::Backward);
    // A primal sweep hands back no differential, and to get one from forward mode would run the callee twice.
    if (isDifferentiable && givesPointers(callee)) return callee->body != nullptr && !hasRule(callee);
    if (!mayInline(module, callee)) return false;
    if (callee->isBuiltin && callee->derivation == Derivation::None) return isDifferentiable || isTiny(callee);
    return isDifferentiable && (callee->has(AttributeKind::ForceInline) || isTiny(callee));
}

std::optional<double> uniformValue(const Inst* value) {
    if (value->op == Op::Splat) return uniformValue(value->operand(0));
    return value->op == Op::Constant ? std::optional(value->value.real()) : std::nullopt;
}

/// A small whole power as products is cheaper in both sweeps, and right for a negative base on every target.
void multiplyOutPowers(Module& module, Function* function) {
    constexpr double largest = 8;
    for (Inst* inst : allInsts(function->body)) {
        const double exponent = inst->op == Op::Pow ? uniformValue(inst->operand(1)).value_or(0) : 0;
        if (exponent < 1 || exponent > largest || exponent != std::floor(exponent)) continue;
        Builder builder(module, inst);
        Inst* product = nullptr;
        Inst* square = inst->operand(0);
        for (auto bits = static_cast<uint32_t>(exponent); bits != 0; bits >>= 1U) {
            if ((bits & 1U) != 0) product = product != nullptr ? builder.multiply(product, square) : square;
            if (bits > 1) square = builder.multiply(square, square);
        }
        inst->replaceWith(named(product, inst->name));
    }
}

/// Moves each Detach past the projections of its value, so that an element is read without copying its array.
void narrowDetaches(Module& module, Function* function) {
    for (Inst* inst : allInsts(function->body)) {
        if ((inst->op != Op::Field && inst->op != Op::Element) || inst->operand(0)->op != Op::Detach) continue;
        Builder builder(module, inst);
        inst->setOperand(0, inst->operand(0)->operand(0));
        if (module.differentialOf(inst->type) == nullptr) continue;
        inst->replaceWith(builder.unary(Op::Detach, Cloner(module).clone(inst, builder)));
    }
}

}  // namespace

bool mayInline(Module& module, const Function* callee) {
    return callee->body != nullptr && !hasRule(callee) && !hasPlainInOut(module, callee) &&
           !prefersCheckpoint(callee) && !prefersRecompute(callee) && !callee->has(AttributeKind::NoInline) &&
           !isProbed(module, callee);
}

Function* prepare(Generator& generator, Function* function) {
    Module& module = generator.module;
    Function* copy = Cloner(module).clone(function);
    copy->isDifferentiable = passesDerivatives(function, Derivation::Backward);
    copy->forwardRule = nullptr;
    copy->backwardRule = nullptr;
    copy->primalSubstitute = nullptr;
    copy->derivation = Derivation::None;
    copy->primal = nullptr;
    copy->stage.reset();
    if (module.sourceMap != nullptr && module.sourceMap->unprobed.contains(function)) removeProbes(copy);
    Detacher(module, copy).run();

    for (Inst* inst : allInsts(copy->body)) {
        pinZeroGuard(inst);
        if (inst->op != Op::Call) continue;
        generator.define(inst->callee);
        if (inst->callee != function) inst->callee = generator.primalOf(inst->callee);
        if (inst->callee == function || !shouldInline(module, inst->callee)) continue;
        inst->callee = generator.prepared(inst->callee);
        opt::inlineCall(module, inst);
    }

    Diagnostics unrolling;
    const bool keepsSource = isProbed(module, copy);
    if (!keepsSource) opt::unrollLoops(module, copy, unrolling);
    if (unrolling.hasErrors()) {
        generator.diagnostics.append(unrolling);
        throw Abandoned();
    }
    opt::expandComposites(module, copy, [](const Inst* inst) { return isDifferentiatedByExpansion(inst->op); });
    narrowDetaches(module, copy);
    if (!keepsSource) opt::simplify(module, copy, generator.effects);
    if (generator.rules == Rules::Own) multiplyOutPowers(module, copy);
    if (generator.rules == Rules::Slangc) markReciprocal(copy);
    return copy;
}

}  // namespace slanglens::autodiff
