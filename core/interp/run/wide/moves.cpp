// Moving scalars between rows, and between rows and memory. Even an index in a long row is often the same in all
// threads of a batch, and a look at it turns a gather into a copy.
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

using Words = Lanes<uint32_t>;

/// Whether `first + lane * slope` is in each active lane of a long row.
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

/// What all active lanes hold, if that is one value.
HWY_INLINE std::optional<uint32_t> commonIn(Words row, const Machine& machine) {
    if (row.isShort()) return row[0];
    const uint32_t first = row[machine.firstActive()];
    return row[machine.lastActive()] == first && isLinear(row.first, first, 0, machine) ? std::optional(first)
                                                                                        : std::nullopt;
}

HWY_INLINE uint32_t highestActive(Words row, const Machine& machine) {
    if (row.isShort()) return row[0];
    auto highest = hn::Zero(words);
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(words))
        highest =
            hn::Max(highest, hn::IfThenElseZero(activeAt<uint32_t>(machine, lane), hn::Load(words, row.at(lane))));
    return hn::GetLane(hn::MaxOfLanes(words, highest));
}

template <typename T>
HWY_INLINE void copyRow(Row to, Row from, const Machine& machine) {
    const Tag<T> tag;
    T* out = machine.lanes<T>(to).first;
    const Lanes<T> in = machine.lanes<T>(from);
    for (size_t lane = 0, end = machine.widthOf(to); lane < end; lane += hn::Lanes(tag))
        hn::Store(hn::Load(tag, in.at(lane)), tag, out + lane);
}

HWY_INLINE void fillRows(Row first, size_t count, uint32_t value, const Machine& machine) {
    uint32_t* out = machine.lanes<uint32_t>(first).first;
    for (size_t lane = 0, end = count * machine.widthOf(first); lane < end; lane += hn::Lanes(words))
        hn::Store(hn::Set(words, value), words, out + lane);
}

template <typename T>
HWY_INLINE void blendRow(Row to, Row from, const Machine& machine) {
    if (machine.isAllActive() || isShort(to)) return copyRow<T>(to, from, machine);
    const Tag<T> tag;
    T* out = machine.row<T>(to);
    const Lanes<T> in = machine.lanes<T>(from);
    for (size_t lane = 0, end = machine.width; lane < end; lane += hn::Lanes(tag))
        hn::Store(hn::IfThenElse(activeAt<T>(machine, lane), hn::Load(tag, in.at(lane)), hn::Load(tag, out + lane)),
                  tag, out + lane);
}

const Step* copy(const Step* step, Machine& machine) {
    step->x == 2 ? copyRow<uint64_t>(step->out, step->a, machine) : copyRow<uint32_t>(step->out, step->a, machine);
    return step + 1;
}

const Step* fill(const Step* step, Machine& machine) {
    fillRows(step->out, step->x, step->y, machine);
    return step + 1;
}

template <typename T>
const Step* blend(const Step* step, Machine& machine) {
    blendRow<T>(step->out, step->a, machine);
    return step + 1;
}

template <typename T>
const Step* select(const Step* step, Machine& machine) {
    T* out = machine.lanes<T>(step->out).first;
    const Words conditions = machine.lanes<uint32_t>(step->a);
    const Lanes<T> firsts = machine.lanes<T>(step->b);
    const Lanes<T> seconds = machine.lanes<T>(step->c);
    for (size_t start = 0, end = machine.widthOf(step->out); start < end; start += laneBlock) {
        const uint32_t* condition = conditions.at(start);
        const T* first = firsts.at(start);
        const T* second = seconds.at(start);
        FOR_EACH_IN_BLOCK(lane) {
            const T takesFirst = 0 - static_cast<T>(condition[lane]);
            out[start + lane] = (first[lane] & takesFirst) | (second[lane] & ~takesFirst);
        }
    }
    return step + 1;
}

HWY_NOINLINE void keepOverruns(const Step* step, Machine& machine) {
    const Words indices = machine.lanes<uint32_t>(step->b);
    if (highestActive(indices, machine) < step->y) return;
    machine.forEachActive([&](uint32_t lane) {
        if (indices[lane] >= step->y) machine.overruns[lane] = {indices[lane], step->y, step->z != 0};
    });
}

const Step* index(const Step* step, Machine& machine) {
    uint32_t* out = machine.lanes<uint32_t>(step->out).first;
    const Words bases = machine.lanes<uint32_t>(step->a);
    const Words indices = machine.lanes<uint32_t>(step->b);
    const auto stride = hn::Set(words, step->x);
    const auto length = hn::Set(words, step->y);
    const auto bad = hn::Set(words, badOffset);
    auto highest = hn::Zero(words);
    for (size_t lane = 0, end = machine.widthOf(step->out); lane < end; lane += hn::Lanes(words)) {
        const auto base = hn::Load(words, bases.at(lane));
        const auto position = hn::Load(words, indices.at(lane));
        const auto offset = hn::IfThenElse(hn::Lt(position, length), hn::Add(base, hn::Mul(position, stride)), bad);
        hn::Store(hn::IfThenElse(hn::Eq(base, bad), bad, offset), words, out + lane);
        highest = hn::Max(highest, position);
    }
    if (!hn::AllTrue(words, hn::Lt(highest, length))) keepOverruns(step, machine);
    return step + 1;
}

template <typename T>
HWY_NOINLINE void gatherRow(const Step* step, Machine& machine) {
    const Words offsets = machine.lanes<uint32_t>(step->b);
    if (highestActive(offsets, machine) == badOffset) {
        return machine.forEachNeeded(step, [&](uint32_t lane) {
            if (offsets[lane] == badOffset) machine.reportOverrun(step, lane, "reads");
            machine.setCell(step->out, sizeof(T) == 8, lane,
                            offsets[lane] != badOffset ? machine.lanes<T>(step->a + offsets[lane])[lane] : 0);
        });
    }
    machine.forEachActive([out = machine.row<T>(step->out), variable = machine.row<uint8_t>(step->a),
                           rows = offsets.first, bytes = machine.rowBytes](uint32_t lane) {
        out[lane] = reinterpret_cast<const T*>(variable + rows[lane] * bytes)[lane];
    });
}

template <typename T>
const Step* loadRow(const Step* step, Machine& machine) {
    if (const uint32_t offset = commonIn(machine.lanes<uint32_t>(step->b), machine).value_or(badOffset);
        offset != badOffset)
        copyRow<T>(step->out, step->a + offset, machine);
    else
        gatherRow<T>(step, machine);
    return step + 1;
}

template <typename T>
HWY_NOINLINE void scatterRow(const Step* step, Machine& machine) {
    machine.forEachActive([&, values = machine.lanes<T>(step->c), offsets = machine.lanes<uint32_t>(step->b),
                           variable = machine.lanes<uint8_t>(step->out).first,
                           bytes = machine.rowBytes](uint32_t lane) {
        if (offsets[lane] != badOffset)
            reinterpret_cast<T*>(variable + offsets[lane] * bytes)[lane] = values[lane];
        else
            machine.reportOverrun(step, lane, "writes");
    });
}

template <typename T>
const Step* storeRow(const Step* step, Machine& machine) {
    if (const uint32_t offset = commonIn(machine.lanes<uint32_t>(step->b), machine).value_or(badOffset);
        offset != badOffset)
        blendRow<T>(step->out + offset, step->c, machine);
    else
        scatterRow<T>(step, machine);
    return step + 1;
}

/// The words that all active lanes may use: those at `start + offset`, for an offset below `end`.
struct Window {
    uint8_t* start = nullptr;
    uint64_t end = 0;
    bool isMarked = false;
};

HWY_INLINE Window windowOf(const Step* step, Machine& machine) {
    const Memory& memory =
        machine.memory(step->x != 0 ? step->x : commonIn(machine.lanes<uint32_t>(step->a), machine).value_or(0));
    if (memory.size < uint64_t{step->y} + 4) return {};
    return {memory.data + step->y, memory.size - step->y - 3, memory.marks != nullptr};
}

HWY_INLINE bool isConsecutive(Words offsets, const Machine& machine) {
    return machine.activeCount == machine.width && offsets[1] == offsets[0] + 4 &&
           isLinear(offsets.first, offsets[0], 4, machine);
}

HWY_NOINLINE const Step* gatherWords(const Step* step, Machine& machine, Window window) {
    const Words offsets = machine.lanes<uint32_t>(step->b);
    if (highestActive(offsets, machine) >= window.end) return kernels::load(step, machine);
    auto* out = machine.row<uint32_t>(step->out);
    if (window.isMarked) noteReads(step, machine);
    if (isConsecutive(offsets, machine))
        std::memcpy(out, window.start + offsets[0], machine.rowBytes);
    else
        machine.forEachActive([=](uint32_t lane) { std::memcpy(out + lane, window.start + offsets.first[lane], 4); });
    return step + 1;
}

const Step* loadWord(const Step* step, Machine& machine) {
    const Window window = windowOf(step, machine);
    const uint32_t offset = commonIn(machine.lanes<uint32_t>(step->b), machine).value_or(badOffset);
    if (offset >= window.end) return gatherWords(step, machine, window);
    uint32_t value = 0;
    std::memcpy(&value, window.start + offset, 4);
    if (window.isMarked) noteCommonRead(step, machine);
    fillRows(step->out, 1, value, machine);
    return step + 1;
}

const Step* storeWord(const Step* step, Machine& machine) {
    const Words values = machine.lanes<uint32_t>(step->c);
    const Words offsets = machine.lanes<uint32_t>(step->b);
    const Window window = windowOf(step, machine);
    if (machine.hasHelpers() || highestActive(offsets, machine) >= window.end) return kernels::store(step, machine);
    if (window.isMarked)
        storeAndNote(step, machine);
    else if (!values.isShort() && isConsecutive(offsets, machine))
        std::memcpy(window.start + offsets[0], values.first, machine.rowBytes);
    else
        machine.forEachActive([=](uint32_t lane) { std::memcpy(window.start + offsets[lane], &values[lane], 4); });
    return step + 1;
}

const Step* checkWritten(const Step* step, Machine& machine) {
    uint32_t* out = machine.lanes<uint32_t>(step->out).first;
    const Words in = machine.lanes<uint32_t>(step->a);
    auto found = hn::FirstN(words, 0);
    for (size_t lane = 0, end = machine.widthOf(step->out); lane < end; lane += hn::Lanes(words)) {
        const auto value = hn::Load(words, in.at(lane));
        const auto isUnwritten = hn::Eq(value, hn::Set(words, unwrittenWord));
        hn::Store(hn::IfThenZeroElse(isUnwritten, value), words, out + lane);
        found = hn::Or(found, isUnwritten);
    }
    if (hn::AllFalse(words, found) || step->x == 0) return step + 1;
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
