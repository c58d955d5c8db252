#include "pipeline/loop_bounds.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "autodiff/generator.h"
#include "base/diagnostics/flow.h"
#include "ir/evaluate.h"
#include "pipeline/compile.h"
#include "sema/check.h"
#include "sema/header.h"

namespace slanglens::pipeline {

using namespace ir;

namespace {

constexpr int64_t mostTrips = 1 << 20;
constexpr int deepestExpression = 8;

class LoopFinder {
public:
    std::vector<SweptLoop> loops;

    void visit(Function* function, bool isSwept) {
        if (function->derivation == Derivation::Backward) return visitDerivativeOf(function->primal);
        if (function->derivation == Derivation::Forward) return visit(function->primal, isSwept);
        if (function->body == nullptr || !seen_.at(isSwept ? 1 : 0).insert(function).second) return;
        for (const Inst* inst : instsOfBody(function->body)) {
            if (isSwept && inst->op == Op::Loop && inst->immediate > 0) loops.push_back({function, inst});
            if (inst->op == Op::Call) isSwept ? visitDerivativeOf(inst->callee) : visit(inst->callee, false);
        }
    }

private:
    void visitDerivativeOf(Function* function) {
        function = autodiff::substituted(function, Derivation::Backward);
        if (function->backwardRule != nullptr) return visit(function->backwardRule, false);
        if (function->forwardRule != nullptr) return visit(function->forwardRule, true);
        if (autodiff::passesDerivatives(function, Derivation::Backward)) visit(function, true);
    }

    std::array<HashSet<const Function*>, 2> seen_;
};

/// Runs a loop that has one test and whose variables are integers that follow from constants.
class TripCounter {
public:
    explicit TripCounter(const Inst* loop) : loop_(loop) {}

    std::optional<int64_t> run() {
        if (!findParts()) return {};
        for (int64_t trips = 0; trips < mostTrips; ++trips) {
            for (const Inst* step : steps_) {
                const std::optional<Scalar> value = valueOf(step->operands().back(), 0);
                if (step->op == Op::Load) {
                    values_[step] = startOf(step->operand(0));
                } else if (step->op == Op::Store) {
                    values_[step->operand(0)] = value;
                } else if (!value || value->truth() == leavesWhen_) {
                    // A loop that tests at its end has done its work by then.
                    return value ? std::optional(trips + (testsLate_ ? 1 : 0)) : std::nullopt;
                }
            }
        }
        return {};
    }

private:
    bool findParts() {
        bool hasContinue = false;
        bool hasStored = false;
        for (const Region* region : loop_->regions) {
            for (Inst* inst : allInsts(region)) {
                const bool isSure = inst->owner() == loop_ && (!hasContinue || region == loop_->regions[1]);
                if (inst->op == Op::Return || (inst->target != nullptr && !isInside(inst->target, loop_))) {
                    hasContinue |= inst->op == Op::Continue && inst->target == loop_;
                    if (inst->op == Op::Continue && inst->target == loop_) continue;
                    const Inst* test = inst->owner();
                    if (test_ != nullptr || inst->target != loop_ || test->op != Op::If || test->owner() != loop_)
                        return false;
                    steps_.push_back(test_ = test);
                    leavesWhen_ = inst->parent == test->regions[0];
                    testsLate_ = hasStored;
                } else if (inst->op == Op::Load || (inst->op == Op::Store && isSure)) {
                    if (isSure && isInteger(inst->operand(0))) steps_.push_back(inst);
                    hasStored |= inst->op == Op::Store && !isInside(rootOf(inst->operand(0)), loop_);
                } else {
                    for (const Inst* operand : inst->operands()) unsure_.insert(operand);
                }
            }
        }
        return test_ != nullptr;
    }

    static bool isInteger(const Inst* variable) {
        const Type* type = variable->type->element;
        return variable->op == Op::Variable && type->is(TypeKind::Scalar) && slanglens::isInteger(type->scalar);
    }

    /// What the variable holds now. Before any store in the loop, that is what was stored just ahead of it.
    std::optional<Scalar> startOf(const Inst* variable) {
        if (unsure_.contains(variable)) return {};
        if (const auto known = values_.find(variable); known != values_.end()) return known->second;
        std::optional<Scalar> value;
        for (const Inst* inst = loop_->previous; inst != nullptr && inst->regions.empty(); inst = inst->previous) {
            if (inst->op == Op::Load || std::ranges::count(inst->operands(), variable) == 0) continue;
            if (inst->op == Op::Store) value = valueOf(inst->operand(1), 0);
            break;
        }
        return values_[variable] = value;
    }

    std::optional<Scalar> valueOf(const Inst* inst, int depth) {
        if (inst->op == Op::Constant) return inst->value;
        if (inst->op == Op::Load) return values_.contains(inst) ? values_.at(inst) : std::nullopt;
        if (depth == deepestExpression || !inst->type->is(TypeKind::Scalar) || !isEvaluable(inst->op)) return {};
        const std::optional<Scalar> left = valueOf(inst->operand(0), depth + 1);
        const std::optional<Scalar> right = left ? valueOf(inst->operands().back(), depth + 1) : std::nullopt;
        return right ? evaluate(inst->op, inst->type->scalar, *left, *right) : std::nullopt;
    }

    const Inst* loop_;
    const Inst* test_ = nullptr;
    bool leavesWhen_ = false;
    bool testsLate_ = false;
    /// The loads, the stores and the test that every trip runs.
    std::vector<const Inst*> steps_;
    /// The variables that something else may write.
    HashSet<const Inst*> unsure_;
    HashMap<const Inst*, std::optional<Scalar>> values_;
};

/// The arguments of those may be defaults that nothing uses.
void removeGenericRoots(ir::Module& module, const sema::Module* source) {
    std::set<std::pair<SegmentId, uint32_t>> generic;
    sema::forEachDecl(source->root, [&](sema::Decl* decl) {
        if (decl->kind == sema::DeclKind::Function && !sema::genericParameters(decl).empty())
            generic.emplace(decl->range.segment, decl->range.first);
    });
    std::erase_if(module.roots, [&](const Function* root) {
        return generic.contains({root->primal->range.segment, root->primal->range.first});
    });
}

}  // namespace

std::vector<SweptLoop> sweptLoopsOf(std::span<Function* const> roots) {
    LoopFinder finder;
    for (Function* root : roots) finder.visit(root, false);
    return std::move(finder.loops);
}

Diagnostics checkLoopBounds(workspace::Workspace& workspace, const Selection& selection, Target target) {
    Diagnostics found;
    for (const Fallback fallback : {Fallback::EntryPoints, Fallback::DifferentiableFunctions}) {
        // The other checks report why it cannot be lowered.
        Diagnostics ignored;
        const bool isOfEntries = fallback == Fallback::EntryPoints;
        const std::unique_ptr<ir::Module> module = lowerSelection(
            workspace, selection, {target, fallback, isOfEntries ? Derivation::None : Derivation::Backward}, ignored);
        if (module == nullptr) continue;
        if (!isOfEntries) removeGenericRoots(*module, workspace.moduleOf(selection.path));
        for (const auto [function, loop] : sweptLoopsOf(module->roots)) {
            const std::optional<int64_t> trips = function->isBuiltin ? std::nullopt : TripCounter(loop).run();
            if (trips.value_or(0) <= loop->immediate ||
                std::ranges::count(found.items(), loop->range, &Diagnostic::range) > 0)
                continue;
            found.report(loop->range, diag::boundBelowTripCount, *trips, loop->immediate)
                .note(function->range, fmt::format("in '{}'", function->name))
                .severity = Severity::Error;
        }
    }
    return found;
}

}  // namespace slanglens::pipeline
