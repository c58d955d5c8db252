#include "gradcheck/hunt/edges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "autodiff/rules.h"
#include "gradcheck/hunt/rounding.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

bool hasEdge(const Inst* inst) { return autodiff::isSingular(inst) || inst->op == Op::Atan2; }

/// The power of two at which the type overflows.
double overflowOf(ScalarKind kind) { return kind == ScalarKind::Half ? 16 : kind == ScalarKind::Float ? 128 : 1024; }

/// A distance of zero or less is on the edge or past it.
Gap gapToEdge(const Inst* inst, double x, double y) {
    const double overflow = overflowOf(inst->type->scalar);
    switch (inst->op) {
    case Op::Divide:
    case Op::Remainder: return {std::abs(y), 0, inst};
    case Op::Atan2: return {std::hypot(x, y), 0, inst};
    case Op::Asin:
    case Op::Acos:
    case Op::Atanh: return {std::abs(1 - std::abs(x)), 0, inst};
    case Op::Acosh: return {std::abs(x - 1), 0, inst};
    case Op::Exp2: return {overflow - x, overflow / 8, inst};
    case Op::Exp: return {overflow * std::numbers::ln2 - x, overflow / 8, inst};
    case Op::Sinh:
    case Op::Cosh: return {(overflow + 1) * std::numbers::ln2 - std::abs(x), overflow / 8, inst};
    // These two have a finite rule at zero, and no value past it.
    case Op::Sqrt:
    case Op::Pow: return {x, x / 4, inst};
    default: return {std::abs(x), 0, inst};
    }
}

void addConstants(const Inst* value, std::vector<double>& numbers) {
    if (value->op == Op::Splat) return addConstants(value->operand(0), numbers);
    if (value->op != Op::Constant || !value->type->hasFloats()) return;
    const double number = value->value.real();
    if (number != 0 && std::isfinite(number) && std::ranges::count(numbers, number) == 0) numbers.push_back(number);
}

}  // namespace

bool reachesEdge(Function* function) {
    const auto isRisky = [](const Inst* inst) {
        return hasEdge(inst) || (inst->type->hasFloats() && inst->type->scalar == ScalarKind::Half);
    };
    return std::ranges::any_of(reachableFunctions({&function, 1}), [&](const Function* each) {
        return each->body != nullptr && std::ranges::any_of(instsOfBody(each->body), isRisky);
    });
}

EdgeWatch::EdgeWatch(const Module& module, Function* primal, Function* derivative)
    : places_(module.instCount()), branches_(module.instCount()) {
    for (const Function* function : reachableFunctions({&primal, 1})) watch(function, true);
    primalEdges_ = edges_.size();
    for (const Function* function : reachableFunctions({&derivative, 1})) {
        if (function->sweepOf == nullptr && function->derivation == Derivation::None) watch(function, false);
    }
}

void EdgeWatch::watch(const Function* function, bool withBranches) {
    for (const Inst* inst : function->body != nullptr ? instsOfBody(function->body) : Insts()) {
        if (hasEdge(inst) && places_[inst->id] == 0) {
            edges_.push_back({inst});
            places_[inst->id] = static_cast<uint32_t>(edges_.size());
        }
        if (withBranches && (inst->op == Op::If || inst->op == Op::Switch)) branches_.watch(inst);
        if (!isComparison(inst->op) && inst->op != Op::Min && inst->op != Op::Max) continue;
        for (const Inst* operand : inst->operands()) addConstants(operand, bounds);
    }
}

void EdgeWatch::clear() {
    for (Side& edge : edges_) edge = {edge.decision};
    branches_.clear();
}

const Side& EdgeWatch::goal(size_t index) const {
    return index < edges_.size() ? edges_[index] : branches_.sides[index - edges_.size()];
}

size_t EdgeWatch::signature() const {
    size_t hash = 0;
    for (const Side& edge : edges_) hash = edge.isTaken ? hashCombine(hash, edge.decision->id + 1) : hash;
    return hash;
}

void EdgeWatch::observe(const Inst* inst, const interp::ValueOf& valueOf) {
    if (inst->id >= places_.size() || isRoundingCast(inst)) return;
    if (!branches_.sides.empty() && inst->op != Op::Multiply) branches_.observe(inst, valueOf);
    if (places_[inst->id] == 0) return;
    Side& edge = edges_[places_[inst->id] - 1];
    edge.isReached = true;
    const std::span<const int64_t> first = valueOf(inst->operand(0));
    const std::span<const int64_t> last = valueOf(inst->operands().back());
    for (size_t i = 0; i < first.size(); ++i) {
        const Gap gap = gapToEdge(inst, std::bit_cast<double>(first[i]), std::bit_cast<double>(last[i]));
        edge.isTaken |= gap.beyond == 0 ? gap.distance == 0 : gap.distance < 0;
        if (gap.distance < edge.gap.distance) edge.gap = gap;
    }
}

}  // namespace slanglens::gradcheck
