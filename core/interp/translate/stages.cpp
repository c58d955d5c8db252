// Instructions that involve other threads, the pipeline or the host.
#include <bit>

#include "interp/c_functions.h"
#include "interp/run/helper_lanes.h"
#include "interp/translate/context.h"

namespace slanglens::interp {

using namespace ir;

namespace {

/// Converted, cut short, or filled up with zeros.
Rows fit(Context& context, const Rows& given, ScalarKind kind, const Type* type) {
    Rows rows = context.zeros(type);
    for (size_t at = 0; at < std::min(rows.size(), given.size()); ++at)
        rows[at] =
            context.numbers.convert({given[at], kind}, context.componentKind(layout::innermostElement(type))).row;
    return rows;
}

Row exchange(Context& context, const Inst* inst, size_t component, ScalarKind result) {
    Step step{.run = kernels::wave, .y = static_cast<uint32_t>(inst->immediate)};
    Operation operation{inst->op, result, result, result};
    if (inst->operandCount() > 0) {
        const Number value = context.numberOf(inst->operand(0), component);
        step.a = value.row;
        operation.kind = value.kind;
    }
    if (inst->operandCount() > 1)
        step.b = context.numbers.convert(context.numberOf(inst->operand(1)), ScalarKind::UInt32).row;
    step.x = std::bit_cast<uint32_t>(operation);
    return context.out.compute(step, rowsFor(result), Draft::pure);
}

Value print(Context& context, const Inst* inst) {
    context.code.prints = true;
    Detail detail{inst};
    for (const Inst* operand : inst->operands()) {
        detail.operands.push_back(context.rowsOf(operand));
        detail.kinds.push_back(context.kindsOf(operand->type));
    }
    context.out.add({.run = kernels::print, .detail = context.out.addDetail(std::move(detail))});
    return {};
}

Value translateTargetCode(Context& context, const Inst* inst) {
    if (inst->op == Op::GridSize) return {readSystemValue(context, SystemValue::GroupCount, inst->type)};
    if (inst->op == Op::GroupSize) {
        Rows size;
        for (const uint32_t extent : context.code.groupSize) size.push_back(context.out.constant(extent));
        return {size};
    }
    if (inst->op == Op::TargetCode && inst->name == helperLaneTemplate)
        return {{context.out.compute({.run = kernels::isHelper}, 1, Draft::pure)}};
    if (cFunctionOf(inst) == nullptr) return context.refuse(inst, "code that is written for one target");
    const Number first = context.numberOf(inst->operands().front());
    const Number second = context.numberOf(inst->operands().back());
    const ScalarKind kind = context.componentKind(inst->type);
    return {{context.out.compute({.run = kernels::callCFunction,
                                  .a = first.row,
                                  .b = second.row,
                                  .x = std::bit_cast<uint32_t>(Operation{inst->op, first.kind, second.kind, kind}),
                                  .detail = context.out.addDetail({inst})},
                                 rowsFor(kind))}};
}

}  // namespace

Rows readSystemValue(Context& context, SystemValue value, const Type* type) {
    Numbers& numbers = context.numbers;
    const auto word = [&](Number number) { return fit(context, {number.row}, number.kind, type); };
    const auto first = [&](const Rows& rows) { return Number{rows[0], ScalarKind::UInt32}; };
    context.code.hasWaves |= isOfWave(value);
    switch (value) {
    case SystemValue::WaveLaneCount: return word(numbers.integer(waveSize));
    case SystemValue::WaveLaneIndex:
        return word(numbers.apply(Op::Remainder, first(context.port(Port::Source::Lane)), numbers.integer(waveSize)));
    case SystemValue::WaveIndex:
        return word(numbers.apply(Op::Divide, first(context.port(Port::Source::System, SystemValue::GroupIndex)),
                                  numbers.integer(waveSize)));
    case SystemValue::IsFrontFace:
    case SystemValue::Coverage:
    case SystemValue::InnerCoverage:
    case SystemValue::FragInvocationCount: return word(numbers.integer(1));
    default: break;
    }
    return fit(context, context.port(Port::Source::System, value),
               isFloat(infoOf(value).scalar) ? ScalarKind::Float : ScalarKind::UInt32, type);
}

Value translateWave(Context& context, const Inst* inst) {
    context.code.hasWaves = true;
    if (inst->op == Op::WaveLaneIndex) return {readSystemValue(context, SystemValue::WaveLaneIndex, inst->type)};
    if (inst->op == Op::WaveLaneCount) return {readSystemValue(context, SystemValue::WaveLaneCount, inst->type)};
    const ScalarKind kind = context.componentKind(inst->type);
    Rows rows = context.zeros(inst->type);
    for (size_t at = 0; at < (inst->op == Op::WaveBallot ? 1 : rows.size()); ++at) {
        rows[at] = inst->op == Op::QuadSwap ? context.numbers
                                                  .permute(context.numberOf(inst->operand(0), at), 0,
                                                           static_cast<uint32_t>(inst->immediate + 1))
                                                  .row
                                            : exchange(context, inst, at, kind);
    }
    for (size_t at = 1; inst->op == Op::WaveAllEqual && at < context.shapes.leafCount(inst->operand(0)->type); ++at)
        rows[0] = context.numbers.apply(Op::And, {rows[0], kind}, {exchange(context, inst, at, kind), kind}).row;
    return {rows};
}

Value translateStage(Context& context, const Inst* inst) {
    if (inst->op == Op::Print) return print(context, inst);
    if (hasTemplate(inst->op) || inst->op == Op::SpirvAsm) return translateTargetCode(context, inst);
    if (inst->op == Op::Barrier) {
        context.code.hasBarriers = true;
        context.out.add({.run = kernels::barrier, .x = static_cast<uint32_t>(inst->immediate)});
        return {};
    }
    if (inst->op == Op::SystemValue) {
        const SystemValue value = findSystemValue(inst->name.text());
        if (value == SystemValue::None) return context.refuse(inst, inst->name.str());
        return {readSystemValue(context, value, inst->type)};
    }
    if (!isScreenDerivative(inst->op) || !context.hasQuads)
        return context.refuse(inst, "an operation of the graphics stages");
    context.code.hasWaves = true;
    Rows rows(context.shapes.leafCount(inst->type));
    for (size_t at = 0; at < rows.size(); ++at)
        rows[at] = context.numbers
                       .derivative(context.numberOf(inst->operand(0), at), inst->op == Op::DerivativeX ? 0 : 1,
                                   inst->immediate == 1)
                       .row;
    return {rows};
}

}  // namespace slanglens::interp
