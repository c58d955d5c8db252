// The steps that work on rows, thread by thread: any arithmetic, waves and quads, and watching a call.
#include <algorithm>
#include <limits>
#include <utility>

#include "base/diagnostics/execution.h"
#include "interp/c_functions.h"
#include "interp/run/kernels.h"
#include "interp/run/machine.h"
#include "ir/evaluate.h"

namespace slanglens::interp {

using namespace ir;

namespace {

/// The active lanes of one.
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

/// Leaves in each lane what those before it give, and returns the whole.
Cell accumulate(const Step* step, Machine& machine, ScalarKind kind, Wave wave) {
    static constexpr std::array ops{Op::Add, Op::Multiply, Op::Min, Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor};
    if (ops.at(step->y) == Op::Add && bitWidth(kind) == 32 && kind != ScalarKind::Bool) {
        const Lanes<uint32_t> given = machine.lanes<uint32_t>(step->a);
        uint32_t sum = 0;
        for (const uint32_t lane : wave)
            machine.row<uint32_t>(step->out)[lane] = std::exchange(sum, addWord(kind, sum, given[lane]));
        return sum;
    }
    Scalar total = identityOf(static_cast<WaveOperation>(step->y), kind);
    for (const uint32_t lane : wave) {
        machine.write(step->out, lane, total);
        total = evaluate(ops.at(step->y), kind, total, machine.read(step->a, kind, lane)).value_or(total);
    }
    return cellOf(total);
}

void runWave(const Step* step, Machine& machine, Wave wave) {
    const auto operation = std::bit_cast<Operation>(step->x);
    const auto valueAt = [&](uint32_t lane) { return machine.cell(step->a, isWide(operation.kind), lane); };
    const auto give = [&](auto valueFor) {
        for (const uint32_t lane : wave) machine.setCell(step->out, isWide(operation.result), lane, valueFor(lane));
    };
    Cell common = 0;
    switch (operation.op) {
    case Op::WaveIsFirstLane: return give([&](uint32_t lane) { return lane == wave[0] ? 1 : 0; });
    case Op::WavePrefix: accumulate(step, machine, operation.kind, wave); return;
    case Op::WaveReduce: common = accumulate(step, machine, operation.kind, wave); break;
    case Op::WaveReadFirst: common = valueAt(wave[0]); break;
    case Op::WaveAllEqual:
        common = std::ranges::all_of(wave, [&](uint32_t lane) { return valueAt(lane) == valueAt(wave[0]); }) ? 1 : 0;
        break;
    case Op::WaveBallot:
        for (const uint32_t lane : wave) common |= valueAt(lane) << lane % waveSize;
        break;
    default:
        return give([&](uint32_t lane) {
            const uint32_t span = operation.op == Op::QuadReadLane ? 4 : waveSize;
            const uint32_t source = lane - lane % span + machine.lanes<uint32_t>(step->b)[lane] % span;
            // What an idle lane holds may be left from another batch.
            return Machine::has(machine.active, source) ? valueAt(source) : 0;
        });
    }
    give([&](uint32_t) { return common; });
}

template <typename T>
void permuteAs(const Step* step, Machine& machine) {
    T* out = machine.row<T>(step->out);
    const Lanes<T> in = machine.lanes<T>(step->a);
    std::array<uint32_t, 4> from{};
    for (uint32_t at = 0; at < 4; ++at) from[at] = (at & ~step->x) ^ step->y;
    for (uint32_t lane = 0, end = machine.width; lane < end; lane += 4) {
        const T* quad = in.at(lane);
        std::ranges::copy(std::array{quad[from[0]], quad[from[1]], quad[from[2]], quad[from[3]]}, out + lane);
    }
}

void observeLane(const Step* step, Machine& machine, uint32_t lane) {
    const Detail& detail = machine.detailOf(step);
    // The instruction's own value is the last.
    const size_t own = detail.operands.size() - 1;
    if (machine.observed.size() <= own) machine.observed.resize(own + 1);
    for (size_t index = 0; index <= own; ++index) machine.observed[index].clear();
    const auto valueOf = [&](const Inst* value) {
        const Insts operands = detail.inst->operands();
        const auto index = static_cast<size_t>(std::ranges::find(operands, value) - operands.begin());
        std::vector<int64_t>& payloads = machine.observed[index];
        for (size_t at = payloads.size(); at < detail.operands[index].size(); ++at)
            payloads.push_back(machine.read(detail.operands[index][at], detail.kinds[index][at], lane).payload);
        return std::span(payloads);
    };
    machine.observer->observe(detail.inst, std::ref(valueOf));
    for (size_t at = 0; at < machine.observed[own].size() && step->x != 0; ++at)
        machine.write(detail.operands[own][at], lane, {detail.kinds[own][at], machine.observed[own][at]});
}

}  // namespace

const Step* kernels::evaluate(const Step* step, Machine& machine) {
    const auto operation = std::bit_cast<Operation>(step->x);
    const auto compute = [&](uint32_t lane) {
        const std::optional<Scalar> value =
            ir::evaluate(operation.op, operation.result, machine.read(step->a, operation.kind, lane),
                         machine.read(step->b, operation.second, lane));
        machine.write(step->out, lane, value ? *value : Scalar::ofInteger(operation.result, -1));
    };
    // Only once for a short row, which may be an operand too.
    isShort(step->out) ? compute(0) : machine.forEachActive(compute);
    return step + 1;
}

const Step* kernels::permute(const Step* step, Machine& machine) {
    step->z == 2 ? permuteAs<uint64_t>(step, machine) : permuteAs<uint32_t>(step, machine);
    return step + 1;
}

const Step* kernels::wave(const Step* step, Machine& machine) {
    std::array<uint32_t, waveSize> lanes{};
    size_t count = 0;
    machine.forEachActive([&](uint32_t lane) {
        if (count > 0 && lane / waveSize != lanes[0] / waveSize)
            runWave(step, machine, {lanes.data(), std::exchange(count, 0)});
        lanes[count++] = lane;
    });
    runWave(step, machine, {lanes.data(), count});
    return step + 1;
}

const Step* kernels::callCFunction(const Step* step, Machine& machine) {
    const auto operation = std::bit_cast<Operation>(step->x);
    const CFunction function = cFunctionOf(machine.detailOf(step).inst);
    machine.forEachActive([&](uint32_t lane) {
        const double value = function(machine.read(step->a, operation.kind, lane).real(),
                                      machine.read(step->b, operation.second, lane).real());
        machine.write(step->out, lane, Scalar::ofReal(operation.result, value));
    });
    return step + 1;
}

const Step* kernels::observe(const Step* step, Machine& machine) {
    if (machine.observer != nullptr) machine.forEachActive([&](uint32_t lane) { observeLane(step, machine, lane); });
    return step + 1;
}

const Step* kernels::stop(const Step* step, Machine& machine) {
    trap(diag::cannotInterpret, machine.code.texts[step->x]);
}

}  // namespace slanglens::interp
