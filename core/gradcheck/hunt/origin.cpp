#include "gradcheck/hunt/origin.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gradcheck/hunt/rounding.h"
#include "ir/builder.h"
#include "opt/passes.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr size_t mostInlined = 100'000;
/// Of a variable. An index that is out of bounds may be any number.
constexpr size_t mostScalars = size_t{1} << 20U;

size_t indexIn(const Inst* inst, const interp::ValueOf& valueOf) {
    const bool isField = inst->op == Op::Field || inst->op == Op::FieldAddress;
    return static_cast<size_t>(isField ? inst->immediate : valueOf(inst->operand(1))[0]) % mostScalars;
}

double componentOf(const Inst* value, size_t scalar, const interp::ValueOf& valueOf) {
    const std::span<const int64_t> payloads = valueOf(value);
    const ScalarKind kind = value->type->scalar;
    return Scalar{isFloat(kind) ? ScalarKind::Double : kind, payloads[scalar % payloads.size()]}.real();
}

}  // namespace

Function* flattened(Module& module, const Function* function) {
    Function* copy = Cloner(module).clone(function);
    size_t count = 0;
    opt::inlineCalls(module, copy, [&](const Inst*) { return ++count <= mostInlined; });
    return copy;
}

std::vector<std::pair<size_t, double>> OriginTracker::nonFiniteIn(const Inst* value, const interp::ValueOf& valueOf) {
    std::vector<std::pair<size_t, double>> found;
    const Type* type = value->type;
    const bool isAggregate = type->is(TypeKind::Struct) || type->is(TypeKind::Array) || type->is(OpaqueKind::CoopVec);
    if (!isAggregate && !type->hasFloats()) return found;
    if (!leaves_.contains(type)) leaves_[type] = shapes_.leavesOf(type);
    const std::vector<interp::Leaf>& leaves = leaves_.at(type);
    const std::span<const int64_t> payloads = valueOf(value);
    for (size_t i = 0; i < payloads.size() && i < leaves.size(); ++i) {
        if (!isFloat(leaves[i].kind)) continue;
        const double number = Scalar::ofReal(leaves[i].kind, std::bit_cast<double>(payloads[i])).real();
        if (!std::isfinite(number)) found.emplace_back(i, number);
    }
    return found;
}

OriginTracker::EventId OriginTracker::shadowOf(const Inst* value, size_t scalar) const {
    const auto found = shadows_.find(unrounded(value));
    return found != shadows_.end() && scalar < found->second.size() ? found->second[scalar] : 0;
}

void OriginTracker::setShadow(const Inst* value, size_t scalar, EventId event) {
    Shadow& shadow = shadows_[value];
    if (scalar >= mostScalars) return;
    if (shadow.size() <= scalar) shadow.resize(scalar + 1);
    shadow[scalar] = event;
}

size_t OriginTracker::offsetOf(const Inst* address) const {
    const auto found = offsets_.find(address);
    return found != offsets_.end() ? found->second : 0;
}

void OriginTracker::noteAddress(const Inst* inst, const interp::ValueOf& valueOf) {
    const Inst* whole = inst->operand(0);
    const size_t offset = offsetOf(whole) + shapes_.firstLeafOf(whole->type->element, indexIn(inst, valueOf));
    offsets_[inst] = offset;
}

void OriginTracker::noteWrite(const Inst* inst, const Inst* value, const interp::ValueOf& valueOf) {
    const Inst* root = inst->op == Op::Store ? rootOf(inst->operand(0)) : nullptr;
    const size_t offset = root != nullptr ? offsetOf(inst->operand(0)) : 0;
    const bool isParameter = root != nullptr && root->op == Op::Parameter;
    // A rule may scrub a gradient that it has written.
    if (isParameter && !outputs_.empty()) {
        outputs_.erase(outputs_.lower_bound({root->id, offset}),
                       outputs_.lower_bound({root->id, offset + shapes_.leafCount(value->type)}));
    }
    for (const auto& [scalar, number] : nonFiniteIn(value, valueOf)) {
        const EventId event = shadowOf(value, scalar);
        if (root != nullptr) setShadow(root, offset + scalar, event);
        if (event != 0 && (root == nullptr || root->op != Op::Variable))
            outputs_[{(isParameter ? root : inst)->id, offset + scalar}] = lastOutput_ = event;
    }
}

OriginTracker::EventId OriginTracker::compute(const Inst* inst, size_t scalar, double value,
                                              const interp::ValueOf& valueOf) {
    Event event{inst, 0, static_cast<EventId>(events_.size() + 1), value};
    bool isPassedOn = false;
    bool hasNaN = false;
    for (const Inst* operand : inst->operands()) {
        if (!operand->type->isNumeric()) continue;
        const double number = event.operands.emplace_back(componentOf(operand, scalar, valueOf));
        // An infinity that the source states is not a cause that we could point at.
        const EventId cause = std::isfinite(number) ? 0 : shadowOf(operand, scalar);
        if (cause == 0 || hasNaN || (isPassedOn && !std::isnan(number))) continue;
        std::tie(event.cause, isPassedOn, hasNaN) = std::tuple(cause, true, std::isnan(number));
    }
    // A loop that passes it on needs one event, and not one for each trip.
    if (isPassedOn && events_[event.cause - 1].inst->range == inst->range) return event.cause;
    if (isPassedOn) event.origin = events_[event.cause - 1].origin;
    events_.push_back(std::move(event));
    return static_cast<EventId>(events_.size());
}

OriginTracker::EventId OriginTracker::causeOf(const Inst* inst, size_t scalar, const interp::ValueOf& valueOf) {
    const Inst* first = inst->operandCount() > 0 ? inst->operand(0) : nullptr;
    switch (inst->op) {
    case Op::Load: {
        const EventId event = shadowOf(rootOf(inst->operand(0)), offsetOf(first) + scalar);
        return event != 0 ? event : lastOutput_;
    }
    case Op::Field:
    case Op::Element: return shadowOf(first, shapes_.firstLeafOf(first->type, indexIn(inst, valueOf)) + scalar);
    case Op::Swizzle: return shadowOf(first, swizzleIndices(inst)[scalar]);
    case Op::Splat: return shadowOf(first, scalar % shapes_.leafCount(first->type));
    case Op::Select: return shadowOf(inst->operand(componentOf(first, scalar, valueOf) != 0 ? 1 : 2), scalar);
    case Op::Construct:
        for (const Inst* part : inst->operands()) {
            if (scalar < shapes_.leafCount(part->type)) return shadowOf(part, scalar);
            scalar -= shapes_.leafCount(part->type);
        }
        return 0;
    default: {
        // It comes from another thread, or through memory that is not followed.
        const EventId event = first != nullptr ? shadowOf(first, scalar) : 0;
        return event != 0 ? event : lastOutput_;
    }
    }
}

void OriginTracker::observe(const Inst* inst, const interp::ValueOf& valueOf) {
    if (isRoundingCast(inst)) return;
    if (inst->op == Op::FieldAddress || inst->op == Op::ElementAddress) return noteAddress(inst, valueOf);
    const bool writes = inst->op == Op::Store || inst->op == Op::ByteStore || inst->op == Op::Return ||
                        inst->op == Op::BitCast || isAtomic(inst->op);
    if (writes && inst->operandCount() > 0) noteWrite(inst, inst->operands().back(), valueOf);
    const bool computes = isComputation(inst->op) && inst->op != Op::Select && inst->op != Op::BitCast;
    for (const auto& [scalar, number] : nonFiniteIn(inst, valueOf))
        setShadow(inst, scalar, computes ? compute(inst, scalar, number, valueOf) : causeOf(inst, scalar, valueOf));
}

Origin OriginTracker::originOf(EventId last) const {
    std::vector<SourceRange> path;
    const Event* event = &events_[last - 1];
    for (; event->cause != 0; event = &events_[event->cause - 1]) path.push_back(event->inst->range);
    std::ranges::reverse(path);
    const Inst* inst = event->inst;
    return {inst->range, inst->op, inst->type->scalar, event->operands, event->value, std::move(path)};
}

std::optional<Origin> OriginTracker::firstToSpoil() const {
    const auto first =
        std::ranges::min_element(outputs_, {}, [&](const auto& each) { return events_[each.second - 1].origin; });
    return first != outputs_.end() ? std::optional(originOf(first->second)) : std::nullopt;
}

std::optional<Origin> OriginTracker::madeAt(SourceRange range) const {
    const auto found = std::ranges::find_if(
        events_, [&](const Event& event) { return event.cause == 0 && event.inst->range == range; });
    if (found == events_.end()) return {};
    return originOf(static_cast<EventId>(found - events_.begin() + 1));
}

}  // namespace slanglens::gradcheck
