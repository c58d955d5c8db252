#include "gradcheck/trace.h"

#include <algorithm>
#include <cmath>

#include "base/cancellation.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

bool holdsBools(const Type* type) { return type->isNumeric() && type->scalar == ScalarKind::Bool; }

double numberOf(const Inst* value, size_t index, const interp::ValueOf& valueOf) {
    const ScalarKind kind = value->type->scalar;
    return Scalar{isFloat(kind) ? ScalarKind::Double : kind, valueOf(value)[index]}.real();
}

/// `needsPassing` says that it is not enough for the two to become equal.
Gap gapBetween(const Inst* inst, size_t index, bool needsPassing, const interp::ValueOf& valueOf) {
    const Inst* left = inst->operand(0);
    const Inst* right = inst->operands().back();
    const double one = numberOf(left, index, valueOf);
    const double other = inst->operandCount() > 1 ? numberOf(right, index, valueOf) : 0;
    const double distance = std::abs(one - other);
    if (!std::isfinite(distance)) return {std::numeric_limits<double>::max(), 0};
    if (!left->type->hasFloats()) return {distance, needsPassing ? 1.0 : 0.0, inst};
    if (inst->op == Op::Equal || inst->op == Op::NotEqual) return {distance, 0, inst};
    // The other side of a small threshold may be no wider than the threshold, as in `abs(x) < 1e-8`.
    const double threshold = std::abs(isConstant(left) ? one : isConstant(right) ? other : distance);
    return {distance, 0.25 * (threshold > 0 ? std::min(distance, threshold) : distance), inst};
}

/// Of an And, whose `settling` value is false, or an Or: all the parts that settle it must change, or else any one.
Gap combined(std::span<const int64_t> values, std::span<const Gap> gaps, bool settling) {
    Gap sum{0, 0};
    Gap least{std::numeric_limits<double>::max(), 0};
    bool isSettled = false;
    for (size_t i = 0; i < values.size() && i < gaps.size(); ++i) {
        if (gaps[i].distance < least.distance) least = gaps[i];
        if ((values[i] != 0) != settling) continue;
        isSettled = true;
        sum = {sum.distance + gaps[i].distance, sum.beyond + gaps[i].beyond, gaps[i].source};
    }
    return isSettled ? sum : least;
}

bool isMinOrMax(const Inst* inst) { return inst->op == Op::Min || inst->op == Op::Max; }

}  // namespace

size_t sideCountOf(const Inst* inst) {
    switch (inst->op) {
    case Op::If:
    case Op::Switch: return inst->regions.size();
    case Op::Select: return 2;
    case Op::Min:
    case Op::Max:
    case Op::Abs: return inst->type->hasFloats() ? 2 : 0;
    case Op::Convert: return inst->type->hasFloats() && holdsBools(inst->operand(0)->type) ? 2 : 0;
    default: return 0;
    }
}

size_t cornerCountOf(const Inst* inst) {
    constexpr size_t longestTable = 32;
    switch (inst->op) {
    case Op::Select:
    case Op::Min:
    case Op::Max:
    case Op::Abs: {
        const Type* chooser = inst->operand(0)->type;
        return chooser->is(TypeKind::Vector) ? 2 * chooser->count : sideCountOf(inst) == 0 ? 2 : 0;
    }
    case Op::Sign: return 2;
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
    case Op::Trunc:
    case Op::Remainder: return inst->type->hasFloats() ? 1 : 0;
    case Op::Element:
    case Op::ElementAddress: {
        const Inst* table = inst->operand(0);
        const Type* type = table->op == Op::Global ? table->type->element : table->type;
        const bool isTable = isConstant(table) || (table->op == Op::Global && table->operandCount() > 0);
        return isTable && !isConstant(inst->operand(1)) && type->count <= longestTable ? type->count : 0;
    }
    default: return 0;
    }
}

size_t Trace::watch(const Inst* decision) {
    uint32_t& first = marks_[decision->id].firstSide;
    if (first != none) return first;
    first = static_cast<uint32_t>(sides.size());
    for (size_t i = 0; i < sideCountOf(decision) + cornerCountOf(decision); ++i) sides.push_back({decision, i});
    return first;
}

void Trace::clear() {
    for (const uint32_t id : ran_) marks_[id].hasRun = marks_[id].wasNonzero = false;
    ran_.clear();
    for (Side& side : sides) side = {side.decision, side.index};
}

Trace::Gaps Trace::gapsOf(const Inst* inst) const {
    const uint32_t at = marks_[inst->id].gaps;
    return at != none ? gaps_[at] : Gaps();
}

void Trace::setGaps(const Inst* inst, const Gaps& gaps) {
    uint32_t& at = marks_[inst->id].gaps;
    if (at == none) {
        at = static_cast<uint32_t>(gaps_.size());
        gaps_.emplace_back();
    }
    gaps_[at] = gaps;
}

Trace::Gaps Trace::computeGaps(const Inst* inst, const interp::ValueOf& valueOf) const {
    Gaps gaps;
    const std::span<const int64_t> value = valueOf(inst);
    const size_t count = std::min(value.size(), gaps.size());
    switch (inst->op) {
    case Op::Call: return returned_;
    case Op::Load:
    case Op::Not: return gapsOf(inst->operand(0));
    case Op::All:
    case Op::Any: return {combined(valueOf(inst->operand(0)), gapsOf(inst->operand(0)), inst->op == Op::Any)};
    case Op::And:
    case Op::Or:
    case Op::BitAnd:
    case Op::BitOr:
        for (size_t i = 0; i < count; ++i) {
            gaps[i] = combined(std::array{valueOf(inst->operand(0))[i], valueOf(inst->operand(1))[i]},
                               std::array{gapsOf(inst->operand(0))[i], gapsOf(inst->operand(1))[i]},
                               inst->op == Op::Or || inst->op == Op::BitOr);
        }
        return gaps;
    default: break;
    }
    const std::optional<BinaryOp> binary = asBinary(inst->op);
    if (!binary || !isComparison(*binary) || !inst->operand(0)->type->isNumeric()) return gaps;
    const bool holdsForEquals = inst->op == Op::Equal || inst->op == Op::LessEqual || inst->op == Op::GreaterEqual;
    for (size_t i = 0; i < count; ++i) gaps[i] = gapBetween(inst, i, (value[i] != 0) == holdsForEquals, valueOf);
    return gaps;
}

void Trace::reach(const Inst* inst, size_t side, bool isTaken, Gap gap) {
    Side& state = sides[marks_[inst->id].firstSide + side];
    state.isReached = true;
    state.isTaken |= isTaken;
    if (!isTaken && gap.distance < state.gap.distance) state.gap = gap;
}

void Trace::decideCase(const Inst* inst, const interp::ValueOf& valueOf) {
    const Inst* selector = inst->operand(0);
    const double number = numberOf(selector, 0, valueOf);
    std::vector<double> distances;
    for (const Region* region : inst->regions) {
        double& least = distances.emplace_back(std::numeric_limits<double>::max());
        for (const int64_t label : region->labels)
            least = std::min(least, std::abs(Scalar::ofInteger(selector->type->scalar, label).real() - number));
    }
    const bool hasCase = std::ranges::count(distances, 0.0) > 0;
    for (size_t i = 0; i < distances.size(); ++i) {
        const bool isDefault = inst->regions[i]->isDefault;
        const Gap gap = isDefault && inst->regions[i]->labels.empty() ? Gap{0, 1} : Gap{distances[i], 0};
        reach(inst, i, distances[i] == 0 || (isDefault && !hasCase), gap);
    }
}

void Trace::decide(const Inst* inst, const interp::ValueOf& valueOf) {
    if (inst->op == Op::Switch) return decideCase(inst, valueOf);
    const size_t sideCount = sideCountOf(inst);
    if (sideCount == 0 && !isMinOrMax(inst) && inst->op != Op::Abs) return decideCorners(inst, valueOf);
    const Inst* first = inst->operand(0);
    const Gaps gaps = gapsOf(first);
    const size_t cornerCount = cornerCountOf(inst);
    // Of a Min or a Max: how far its value is from being the one that is not its bound.
    Gaps bounded;
    for (size_t i = 0; i < valueOf(first).size(); ++i) {
        const bool isCondition = holdsBools(first->type);
        const bool takesFirst = valueOf(first)[i] == (isCondition ? 1 : valueOf(inst)[i]);
        const Gap gap = !isCondition ? gapBetween(inst, i, true, valueOf) : i < gaps.size() ? gaps[i] : Gap();
        if (i < bounded.size()) bounded[i] = takesFirst == isConstant(first) ? gap : Gap{0, 0};
        for (size_t way = 0; way < 2; ++way) {
            bool isTaken = takesFirst == (way == 0);
            Gap toWay = gap;
            // The two ends of a clamp would else pass for its middle, which may be narrow.
            const Inst* inner = isTaken && isMinOrMax(inst) ? inst->operand(way) : inst;
            if (isMinOrMax(inner) && inner->op != inst->op && i < gaps.size() && gapsOf(inner)[i].source != nullptr) {
                toWay = gapsOf(inner)[i];
                toWay.beyond = std::min(toWay.beyond, 0.25 * gap.distance);
                isTaken = false;
            }
            if (way < sideCount) reach(inst, way, isTaken, toWay);
            if (2 * i < cornerCount) reach(inst, sideCount + 2 * i + way, isTaken, toWay);
        }
    }
    if (isMinOrMax(inst) && inst->type->hasFloats()) setGaps(inst, bounded);
}

void Trace::decideCorners(const Inst* inst, const interp::ValueOf& valueOf) {
    const auto aimAbove = [&](size_t corner, double value, double bound) {
        if (std::isfinite(value - bound))
            reach(inst, corner, value > bound, {bound - value, 0.25 * (bound - value), inst});
    };
    if (inst->op == Op::Element || inst->op == Op::ElementAddress) {
        const double index = numberOf(inst->operand(1), 0, valueOf);
        for (size_t i = 0; i < cornerCountOf(inst); ++i) {
            const double distance = std::abs(index - static_cast<double>(i));
            reach(inst, i, distance == 0, {distance, 0, inst});
        }
        return;
    }
    for (size_t i = 0; i < valueOf(inst).size(); ++i) {
        const double value = numberOf(inst->operand(0), i, valueOf);
        if (inst->op == Op::Remainder) {
            aimAbove(0, std::abs(value), std::abs(numberOf(inst->operand(1), i, valueOf)));
        } else {
            aimAbove(0, value, inst->op == Op::Sign ? 0 : 1);
            if (inst->op == Op::Sign) aimAbove(1, -value, 0);
        }
    }
}

void Trace::observe(const Inst* inst, const interp::ValueOf& valueOf) {
    Mark& mark = marks_[inst->id];
    if (!mark.hasRun) {
        // The engine looks only at the ends of loops, and observed code is slow.
        checkCancelled();
        ran_.push_back(inst->id);
    }
    mark.hasRun = true;
    if (mark.firstSide != none) decide(inst, valueOf);
    if (inst->op == Op::Multiply && inst->type->hasFloats()) {
        for (size_t i = 0; i < valueOf(inst).size(); ++i) mark.wasNonzero |= numberOf(inst, i, valueOf) != 0;
    } else if (holdsBools(inst->type)) {
        setGaps(inst, computeGaps(inst, valueOf));
    } else if (inst->op == Op::Store && holdsBools(inst->operand(1)->type)) {
        setGaps(inst->operand(0), gapsOf(inst->operand(1)));
    } else if (inst->op == Op::Return && inst->operandCount() > 0 && holdsBools(inst->operand(0)->type)) {
        returned_ = gapsOf(inst->operand(0));
    }
}

}  // namespace slanglens::gradcheck
