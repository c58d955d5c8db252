// Which threads run which step.
#include "base/diagnostics/execution.h"
#include "interp/run/kernels.h"
#include "interp/run/machine.h"
#include "interp/run/wide/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "interp/run/wide/flow.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "interp/run/wide/masks.h"

HWY_BEFORE_NAMESPACE();
namespace slanglens::interp::HWY_NAMESPACE {
namespace {

/// The lanes of one word of a mask in which the step's condition holds.
template <bool isOpposite>
HWY_INLINE uint64_t holding(const Step* step, const Machine& machine, size_t word) {
    const Tag<uint32_t> tag;
    const uint32_t* conditions = machine.row<uint32_t>(step->a) + word * 64;
    uint64_t failing = 0;
    for (size_t at = 0, end = std::min<size_t>(64, machine.width - word * 64); at < end; at += hn::Lanes(tag)) {
        failing |= uint64_t{bitsOf(tag, hn::Eq(hn::Load(tag, conditions + at), hn::Zero(tag)))} << at;
    }
    return isOpposite ? failing : ~failing;
}

HWY_INLINE void spend(const Step* step, Machine& machine) {
    machine.steps += uint64_t{step->z} * machine.activeCount;
    machine.issued += machine.activeCount != 0 ? step->z : 0;
}

/// `change` gets each word of the active and of the waiting threads.
template <typename Change>
HWY_INLINE const Step* regroup(const Step* step, Machine& machine, Change change) {
    spend(step, machine);
    uint64_t* waiting = machine.waiting.data() + size_t{step->y} * machine.words;
    uint32_t count = 0;
    for (size_t word = 0, end = machine.words; word < end; ++word) {
        change(machine.active[word], waiting[word], word);
        count += std::popcount(machine.active[word]);
    }
    machine.activeCount = count;
    return count != 0 ? step + 1 : machine.first + step->x;
}

const Step* leave(const Step* step, Machine& machine) {
    return regroup(step, machine,
                   [](uint64_t& active, uint64_t& waiting, size_t) { waiting |= std::exchange(active, 0); });
}

template <bool isOpposite>
const Step* leaveIf(const Step* step, Machine& machine) {
    if (isShort(step->a)) {
        if ((machine.lanes<uint32_t>(step->a)[0] != 0) != isOpposite) return leave(step, machine);
        spend(step, machine);
        return step + 1;
    }
    return regroup(step, machine, [&](uint64_t& active, uint64_t& waiting, size_t word) HWY_ATTR {
        const uint64_t leaving = active & holding<isOpposite>(step, machine, word);
        waiting |= leaving;
        active ^= leaving;
    });
}

const Step* swap(const Step* step, Machine& machine) {
    return regroup(step, machine, [](uint64_t& active, uint64_t& waiting, size_t) { std::swap(active, waiting); });
}

const Step* join(const Step* step, Machine& machine) {
    machine.trips[step->y] = 0;
    return regroup(step, machine,
                   [](uint64_t& active, uint64_t& waiting, size_t) { active |= std::exchange(waiting, 0); });
}

const Step* discard(const Step* step, Machine& machine) {
    return regroup(step, machine, [&](uint64_t& active, uint64_t&, size_t word) {
        const uint64_t helpers = machine.helpers[word] |= active;
        const uint64_t idleQuads = helpers & helpers >> 1 & helpers >> 2 & helpers >> 3 & 0x1111111111111111;
        active &= ~(idleQuads * 15);
    });
}

const Step* repeat(const Step* step, Machine& machine) {
    spend(step, machine);
    if (machine.issued > machine.nextPoll) machine.poll();
    if (step->detail != UINT32_MAX) {
        const int64_t bound = machine.detailOf(step).inst->immediate;
        // The test that ends the loop takes one more.
        if (++machine.trips[step->y] == bound + 1) machine.warn(step, diag::iterationOverrun, bound);
    }
    return machine.first + step->x;
}

const Step* finish(const Step* step, Machine& machine) {
    spend(step, machine);
    if (machine.issued > machine.nextPoll) machine.poll();
    return nullptr;
}

}  // namespace

const FlowKernels flow{swap, join, leave, {leaveIf<false>, leaveIf<true>}, repeat, discard, finish};

}  // namespace slanglens::interp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slanglens::interp {

const FlowKernels& flowKernels() { return BEST_KERNELS(flow); }

}  // namespace slanglens::interp
#endif
