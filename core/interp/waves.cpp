// Instructions that look at other threads of a wave or a quad.
#include <algorithm>
#include <limits>

#include "interp/workgroup.h"
#include "ir/evaluate.h"

namespace slanglens::interp {

using namespace ir;

namespace {

using Wave = std::span<const uint32_t>;

Scalar identityOf(WaveOperation operation, ScalarKind kind) {
    if (operation == WaveOperation::Product) return Scalar::ofInteger(kind, 1);
    if (operation == WaveOperation::And) return Scalar::ofInteger(kind, -1);
    if (operation != WaveOperation::Min && operation != WaveOperation::Max) return Scalar::ofInteger(kind, 0);
    const bool wantsLargest = operation == WaveOperation::Min;
    if (isFloat(kind)) return Scalar::ofReal(kind, (wantsLargest ? 1 : -1) * std::numeric_limits<double>::infinity());
    const uint64_t smallest = isSignedInteger(kind) ? uint64_t{1} << (bitWidth(kind) - 1) : 0;
    return Scalar::ofBits(kind, wantsLargest ? ~smallest : smallest);
}

Cell combine(Workgroup& group, const Inst* inst, Wave wave, uint32_t lane, size_t component) {
    static constexpr std::array ops{Op::Add, Op::Multiply, Op::Min, Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor};
    Scalar total =
        identityOf(static_cast<WaveOperation>(inst->immediate), group.resources.computedAs(inst->type->scalar));
    for (const uint32_t other : wave) {
        if (inst->op == Op::WavePrefix && other == lane) break;
        total = evaluate(ops.at(static_cast<size_t>(inst->immediate)), total.kind, total,
                         group.read(inst->operand(0), other, component))
                    .value_or(total);
    }
    return total.payload;
}

uint32_t sourceLane(Workgroup& group, const Inst* inst, Wave wave, uint32_t lane) {
    if (inst->op == Op::WaveReadFirst) return wave[0];
    if (inst->op == Op::QuadSwap) return lane ^ static_cast<uint32_t>(inst->immediate + 1);
    const uint32_t span = inst->op == Op::QuadReadLane ? 4 : waveSize;
    return lane - lane % span + static_cast<uint32_t>(group[inst->operand(1)][lane][0]) % span;
}

Cell componentOf(Workgroup& group, const Inst* inst, Wave wave, uint32_t lane, size_t component) {
    switch (inst->op) {
    case Op::WaveLaneIndex: return lane % waveSize;
    case Op::WaveLaneCount: return waveSize;
    case Op::WaveIsFirstLane: return lane == wave[0] ? 1 : 0;
    case Op::WaveReduce:
    case Op::WavePrefix: return combine(group, inst, wave, lane, component);
    default: break;
    }
    const Register& value = group[inst->operand(0)];
    if (inst->op == Op::WaveAllEqual) {
        const auto agrees = [&](uint32_t other) {
            return std::equal(value[lane], value[lane] + value.width, value[other]);
        };
        return std::all_of(wave.begin(), wave.end(), agrees) ? 1 : 0;
    }
    if (inst->op == Op::WaveBallot) {
        Cell mask = 0;
        for (const uint32_t other : wave) mask |= value[other][0] << (other % waveSize);
        return component == 0 ? mask : 0;
    }
    const uint32_t source = sourceLane(group, inst, wave, lane);
    return source < group.laneCount() ? value[source][component] : 0;
}

}  // namespace

void exchangeInWaves(Workgroup& group, const Inst* inst, const Lanes& lanes) {
    for (auto first = lanes.begin(); first != lanes.end();) {
        const auto end =
            std::find_if(first, lanes.end(), [&](uint32_t lane) { return lane / waveSize != *first / waveSize; });
        const Wave wave(first, end);
        for (const uint32_t lane : wave) {
            for (size_t at = 0; at < group[inst].width; ++at)
                group[inst][lane][at] = componentOf(group, inst, wave, lane, at);
        }
        first = end;
    }
}

}  // namespace slanglens::interp
