// Moving scalars between rows, and between rows and memory. Most indices are the same in all threads of a batch, and a
// look at the row that holds them turns a gather into a copy.
#include <cstring>

#include "base/diagnostics/running.h"
#include "interp/run/kernels.h"
#include "interp/run/races.h"
#include "interp/run/wide/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "interp/run/wide/moves.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "interp/run/wide/masks.h"

HWY_BEFORE_NAMESPACE();
namespace slanglens::interp::HWY_NAMESPACE {
namespace {

constexpr Tag<uint32_t> words;

/// Whether `first + lane * slope` is in each active lane.
HWY_INLINE bool isLinear(const uint32_t* row, uint32_t first, uint32_t slope, const Machine& machine) {
    auto wanted = hn::Add(hn::Set(words, first), hn::Mul(hn::Iota(words, 0), hn::Set(words, slope)));
    const auto advance = hn::Set(words, static_cast<uint32_t>(slope * hn::Lanes(words)));
    auto differences = hn::Zero(words);
    const bool needsMask = machine.activeCount != machine.width;
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(words)) {
        auto difference = hn::Xor(hn::Load(words, row + lane), wanted);
        if (needsMask) difference = hn::IfThenElseZero(activeAt<uint32_t>(machine, lane), difference);
        differences = hn::Or(differences, difference);
        wanted = hn::Add(wanted, advance);
    }
    return hn::AllTrue(words, hn::Eq(differences, hn::Zero(words)));
}

HWY_INLINE uint32_t highestActive(const uint32_t* row, const Machine& machine) {
    auto highest = hn::Zero(words);
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(words))
        highest = hn::Max(highest, hn::IfThenElseZero(activeAt<uint32_t>(machine, lane), hn::Load(words, row + lane)));
    return hn::GetLane(hn::MaxOfLanes(words, highest));
}

template <typename T>
HWY_INLINE void copyRow(T* out, const T* in, const Machine& machine) {
    const Tag<T> tag;
    for (size_t lane = 0, end = machine.width; lane < end; lane += laneBlock) {
        for (size_t at = lane; at < lane + laneBlock; at += hn::Lanes(tag))
            hn::Store(hn::LoadU(tag, in + at), tag, out + at);
    }
}

HWY_INLINE void fillRow(uint32_t* out, uint32_t value, const Machine& machine) {
    FOR_EACH_LANE(lane, machine) out[lane] = value;
}

template <typename T>
HWY_INLINE void blendRow(T* out, const T* in, const Machine& machine) {
    if (machine.isAllActive()) return copyRow(out, in, machine);
    const Tag<T> tag;
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(tag))
        hn::Store(hn::IfThenElse(activeAt<T>(machine, lane), hn::Load(tag, in + lane), hn::Load(tag, out + lane)), tag,
                  out + lane);
}

const Step* copy(const Step* step, Machine& machine) {
    for (uint32_t at = 0, end = step->x; at < end; ++at)
        copyRow(machine.row<uint32_t>(step->out + at), machine.row<uint32_t>(step->a + at), machine);
    return step + 1;
}

const Step* fill(const Step* step, Machine& machine) {
    uint32_t* out = machine.row<uint32_t>(step->out);
    const size_t count = size_t{step->x} * machine.width;
    if (step->y == 0)
        std::memset(out, 0, count * 4);
    else
        std::fill_n(out, count, step->y);
    return step + 1;
}

template <typename T>
const Step* blend(const Step* step, Machine& machine) {
    blendRow(machine.row<T>(step->out), machine.row<T>(step->a), machine);
    return step + 1;
}

template <typename T>
const Step* select(const Step* step, Machine& machine) {
    T* out = machine.row<T>(step->out);
    const uint32_t* condition = machine.row<uint32_t>(step->a);
    const T* first = machine.row<T>(step->b);
    const T* second = machine.row<T>(step->c);
    FOR_EACH_LANE(lane, machine) {
        const T takesFirst = 0 - static_cast<T>(condition[lane]);
        out[lane] = (first[lane] & takesFirst) | (second[lane] & ~takesFirst);
    }
    return step + 1;
}

const Step* index(const Step* step, Machine& machine) {
    uint32_t* out = machine.row<uint32_t>(step->out);
    const uint32_t* bases = machine.row<uint32_t>(step->a);
    const uint32_t* indices = machine.row<uint32_t>(step->b);
    const uint32_t stride = step->x;
    const uint32_t length = step->y;
    const auto bad = hn::Set(words, badOffset);
    auto anyOutside = hn::FirstN(words, 0);
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(words)) {
        const auto base = hn::Load(words, bases + lane);
        const auto position = hn::Load(words, indices + lane);
        const auto isOutside = hn::Not(hn::Lt(position, hn::Set(words, length)));
        const auto offset = hn::Add(base, hn::Mul(position, hn::Set(words, stride)));
        hn::Store(hn::IfThenElse(hn::Or(isOutside, hn::Eq(base, bad)), bad, offset), words, out + lane);
        anyOutside = hn::Or(anyOutside, isOutside);
    }
    if (hn::AllFalse(words, anyOutside) || highestActive(indices, machine) < length) return step + 1;
    machine.forEachActive([&](uint32_t lane) {
        if (indices[lane] >= length) machine.overruns[lane] = {indices[lane], length, step->z != 0};
    });
    return step + 1;
}

template <typename T>
const Step* loadRow(const Step* step, Machine& machine) {
    T* out = machine.row<T>(step->out);
    const uint32_t* offsets = machine.row<uint32_t>(step->b);
    const uint32_t first = offsets[machine.firstActive()];
    if (first != badOffset && isLinear(offsets, first, 0, machine)) {
        copyRow(out, machine.row<T>(step->a + first), machine);
        return step + 1;
    }
    machine.forEachActive([&, base = step->a](uint32_t lane) {
        const uint32_t offset = offsets[lane];
        out[lane] = offset != badOffset ? machine.row<T>(base + offset)[lane] : 0;
        if (offset == badOffset) machine.reportOverrun(step, lane, "reads");
    });
    return step + 1;
}

template <typename T>
const Step* storeRow(const Step* step, Machine& machine) {
    const T* values = machine.row<T>(step->c);
    const uint32_t* offsets = machine.row<uint32_t>(step->b);
    const uint32_t first = offsets[machine.firstActive()];
    if (first != badOffset && isLinear(offsets, first, 0, machine)) {
        blendRow(machine.row<T>(step->out + first), values, machine);
        return step + 1;
    }
    machine.forEachActive([&, base = step->out](uint32_t lane) {
        if (offsets[lane] != badOffset)
            machine.row<T>(base + offsets[lane])[lane] = values[lane];
        else
            machine.reportOverrun(step, lane, "writes");
    });
    return step + 1;
}

/// The words that all active lanes may use: those at `start + offset`, for an offset below `end`.
struct Window {
    uint8_t* start = nullptr;
    uint64_t end = 0;
    bool isMarked = false;
};

HWY_INLINE Window windowOf(const Step* step, Machine& machine, uint32_t firstLane) {
    const uint32_t* handles = machine.row<uint32_t>(step->a);
    if (step->x == 0 && !isLinear(handles, handles[firstLane], 0, machine)) return {};
    const Memory& memory = machine.memory(handles[firstLane]);
    if (memory.size < uint64_t{step->y} + 4) return {};
    return {memory.data + step->y, memory.size - step->y - 3, memory.marks != nullptr};
}

HWY_INLINE bool isConsecutive(const uint32_t* offsets, const Machine& machine) {
    return machine.activeCount == machine.width && offsets[1] == offsets[0] + 4 &&
           isLinear(offsets, offsets[0], 4, machine);
}

const Step* loadWord(const Step* step, Machine& machine) {
    auto* out = machine.row<uint32_t>(step->out);
    const uint32_t* offsets = machine.row<uint32_t>(step->b);
    const uint32_t firstLane = machine.firstActive();
    const Window window = windowOf(step, machine, firstLane);
    const uint32_t first = offsets[firstLane];
    if (first < window.end && isLinear(offsets, first, 0, machine)) {
        uint32_t value = 0;
        std::memcpy(&value, window.start + first, 4);
        if (window.isMarked) noteCommonRead(step, machine);
        fillRow(out, value, machine);
        return step + 1;
    }
    if (highestActive(offsets, machine) >= window.end) return kernels::load(step, machine);
    if (window.isMarked) noteReads(step, machine);
    if (isConsecutive(offsets, machine))
        std::memcpy(out, window.start + first, machine.rowBytes);
    else
        machine.forEachActive([=](uint32_t lane) { std::memcpy(out + lane, window.start + offsets[lane], 4); });
    return step + 1;
}

const Step* storeWord(const Step* step, Machine& machine) {
    const uint32_t* values = machine.row<uint32_t>(step->c);
    const uint32_t* offsets = machine.row<uint32_t>(step->b);
    const Window window = windowOf(step, machine, machine.firstActive());
    if (machine.hasHelpers() || highestActive(offsets, machine) >= window.end) return kernels::store(step, machine);
    if (window.isMarked)
        storeAndNote(step, machine);
    else if (isConsecutive(offsets, machine))
        std::memcpy(window.start + offsets[0], values, machine.rowBytes);
    else
        machine.forEachActive([=](uint32_t lane) { std::memcpy(window.start + offsets[lane], values + lane, 4); });
    return step + 1;
}

const Step* checkWritten(const Step* step, Machine& machine) {
    uint32_t* out = machine.row<uint32_t>(step->out);
    const uint32_t* in = machine.row<uint32_t>(step->a);
    uint32_t found = 0;
    FOR_EACH_LANE(lane, machine) {
        const uint32_t isUnwritten = 0 - static_cast<uint32_t>(in[lane] == unwrittenWord);
        out[lane] = in[lane] & ~isUnwritten;
        found |= isUnwritten;
    }
    if (found == 0 || step->x == 0) return step + 1;
    machine.forEachActive([&](uint32_t lane) {
        if (in[lane] == unwrittenWord && machine.wantsWarning(step, lane))
            machine.warn(step, diag::unwrittenRead, machine.describe(lane), "an element", machine.code.texts[step->x]);
    });
    return step + 1;
}

}  // namespace

const MoveKernels moves{copy,
                        fill,
                        {blend<uint32_t>, blend<uint64_t>},
                        {select<uint32_t>, select<uint64_t>},
                        index,
                        {loadRow<uint32_t>, loadRow<uint64_t>},
                        {storeRow<uint32_t>, storeRow<uint64_t>},
                        loadWord,
                        storeWord,
                        checkWritten};

}  // namespace slanglens::interp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slanglens::interp {

const MoveKernels& moveKernels() { return BEST_KERNELS(moves); }

}  // namespace slanglens::interp
#endif
