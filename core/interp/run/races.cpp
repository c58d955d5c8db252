#include "interp/run/races.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/diagnostics/running.h"
#include "interp/run/kernels.h"

namespace slanglens::interp {

namespace {

/// Who made the accesses that a mark stands for.
enum class Scope : uint8_t {
    Thread,
    Group,    ///< several threads of one
    Settled,  ///< one group, before its last barrier
    Many,
};

constexpr uint32_t encode(Access access, Scope scope, uint64_t thread) {
    return static_cast<uint32_t>(access) << 30 | static_cast<uint32_t>(scope) << 28 |
           static_cast<uint32_t>(thread % mostMarkedThreads);
}
constexpr Access accessOf(uint32_t mark) { return static_cast<Access>(mark >> 30); }
constexpr Scope scopeOf(uint32_t mark) { return static_cast<Scope>(mark >> 28 & 3); }
constexpr uint32_t threadOf(uint32_t mark) { return mark % mostMarkedThreads; }

/// It has been written, and conflicts with nothing. A word that nothing has used has 0.
constexpr uint32_t quiet = encode(Access::None, Scope::Settled, 0);

// Other cores use the same marks. One that is lost can only hide a race.
uint32_t readMark(uint32_t& place) { return std::atomic_ref(place).load(std::memory_order_relaxed); }
void writeMark(uint32_t& place, uint32_t mark) { std::atomic_ref(place).store(mark, std::memory_order_relaxed); }

void reportRace(const Step* step, Machine& machine, uint32_t lane, const Touch& touch, uint32_t mark) {
    if (!machine.wantsWarning(step, lane)) return;
    const Memory& memory = machine.memories[touch.handle];
    const uint64_t own = machine.threadAt(lane);
    const uint64_t other = own - own % mostMarkedThreads + threadOf(mark);
    const uint32_t groupLanes = machine.geometry.groupLanes;
    const bool isNear = other / groupLanes == own / groupLanes && scopeOf(mark) != Scope::Many;
    machine.warn(step, diag::race, machine.describe(lane), verbOf(touch.access), describeOffset(memory, touch.offset),
                 memory.resource->input.name, other != own ? machine.supervisor.describe(other) : "another thread",
                 verbOf(accessOf(mark)), isNear ? "with no barrier between them" : "and nothing orders the two");
}

/// Notes the usual accesses of one step to words, and leaves the rest to `note`.
template <Access access>
class WordNotes {
public:
    WordNotes(const Step* step, Machine& machine)
        : step_(step),
          machine_(machine),
          handle_(machine.lanes<uint32_t>(step->a)[machine.firstActive()]),
          memory_(machine.memories[handle_]),
          offsets_(machine.lanes<uint32_t>(step->b)),
          shift_(step->y),
          firstThread_(static_cast<uint32_t>(machine.threadAt(0))),
          isShared_(memory_.resource->kind == Resource::Kind::Shared),
          hasBarriers_(machine.code.hasBarriers) {}

    uint8_t* placeOf(uint32_t lane) const { return memory_.data + offsets_[lane] + shift_; }

    [[gnu::always_inline]] void add(uint32_t lane, bool changesNothing = false) const {
        const uint32_t offset = offsets_[lane] + shift_;
        uint32_t& place = memory_.marks[offset >> memory_.markShift];
        const uint32_t mark = readMark(place);
        const uint32_t thread = firstThread_ + lane;
        const uint32_t own = encode(access, Scope::Thread, thread);
        const uint32_t kind = mark - threadOf(mark);
        if (mark == own || mark == encode(Access::Write, Scope::Thread, thread)) return;
        // One more of the same kind changes nothing.
        if (access != Access::Write && kind == encode(access, isShared_ ? Scope::Group : Scope::Many, 0)) return;
        if (mark == encode(Access::Read, Scope::Thread, thread)) return writeMark(place, own);
        if (access != Access::Write && isShared_ && kind == encode(access, Scope::Thread, 0))
            return writeMark(place, encode(access, Scope::Group, thread));
        const bool isFirst = mark == 0 && (access == Access::Write || (!isShared_ && memory_.growth == nullptr));
        if (!isFirst && !(isShared_ && scopeOf(mark) == Scope::Settled))
            return note(step_, machine_, lane,
                        {handle_, offset, 4, access, changesNothing, needsValue(access, memory_)});
        if (hasBarriers_) machine_.touched.emplace_back(handle_, offset >> memory_.markShift);
        writeMark(place, own);
    }

private:
    const Step* step_;
    Machine& machine_;
    uint32_t handle_;
    Memory memory_;
    Lanes<uint32_t> offsets_;
    uint32_t shift_;
    uint32_t firstThread_;
    bool isShared_;
    bool hasBarriers_;
};

}  // namespace

void noteReads(const Step* step, Machine& machine) {
    const WordNotes<Access::Read> notes(step, machine);
    machine.forEachActive([&](uint32_t lane) { notes.add(lane); }, false);
}

void noteAtomics(const Step* step, Machine& machine) {
    const WordNotes<Access::Atomic> notes(step, machine);
    machine.forEachActive([&](uint32_t lane) { notes.add(lane); });
}

void noteCommonRead(const Step* step, Machine& machine) {
    if (machine.hasHelpers()) return noteReads(step, machine);
    // The first and the last are as far apart as any two.
    const WordNotes<Access::Read> notes(step, machine);
    notes.add(machine.firstActive());
    notes.add(machine.lastActive());
}

void storeAndNote(const Step* step, Machine& machine) {
    const WordNotes<Access::Write> notes(step, machine);
    const Lanes<uint32_t> values = machine.lanes<uint32_t>(step->c);
    machine.forEachActive([&](uint32_t lane) {
        notes.add(lane, machine.forgivesEqualWrites() && std::memcmp(notes.placeOf(lane), &values[lane], 4) == 0);
        std::memcpy(notes.placeOf(lane), &values[lane], 4);
    });
}

uint32_t markShiftOf(const Resource& resource) {
    if (resource.placement.unit == Placement::Unit::Cells) return 3;
    uint32_t smallest = 4;
    for (const Leaf& leaf : Shapes(false).dataOf(resource.input.element, resource.placement))
        smallest = std::min(smallest, leaf.size);
    return std::countr_zero(smallest);
}

std::string_view verbOf(Access access) {
    return access == Access::Read ? "reads" : access == Access::Write ? "writes" : "updates";
}

std::string describeOffset(const Memory& memory, uint64_t offset) {
    const Resource& resource = *memory.resource;
    if (memory.texture != nullptr) return fmt::format("texel {}", offset / memory.texture->format->bytes);
    if (resource.stride == 0 || layout::isByteAddressBuffer(resource.input.type)) return fmt::format("byte {}", offset);
    if (resource.kind != Resource::Kind::Shared) return fmt::format("element {}", offset / resource.stride);
    const ir::Type* type = resource.input.element;
    if (!type->is(ir::TypeKind::Array)) return "the value";
    return fmt::format("element {}", offset % resource.stride / (resource.stride / lengthOf(type)));
}

void note(const Step* step, Machine& machine, uint32_t lane, const Touch& touch) {
    const Memory& memory = machine.memories[touch.handle];
    const uint32_t index = touch.offset >> memory.markShift;
    uint32_t& place = memory.marks[index];
    const uint32_t mark = readMark(place);
    const bool isShared = memory.resource->kind == Resource::Kind::Shared;
    // Threads may share a word of a byte address buffer, each with its own bytes.
    if (touch.size < 4 && touch.size >> memory.markShift == 0) return writeMark(place, quiet);
    if (mark == 0 && touch.needsValue && (isShared || memory.growth != nullptr) && machine.wantsWarning(step, lane)) {
        machine.warn(step, diag::unwrittenRead, machine.describe(lane), describeOffset(memory, touch.offset),
                     memory.resource->input.name);
    }

    const auto thread = static_cast<uint32_t>(machine.threadAt(lane) % mostMarkedThreads);
    const Access before = accessOf(mark);
    const Scope scope = scopeOf(mark);
    if (scope == Scope::Thread && threadOf(mark) == thread && before != Access::None)
        return writeMark(place, encode(std::max(before, touch.access), scope, thread));
    const auto isNear = [&] {
        return isShared || threadOf(mark) / machine.geometry.groupLanes == thread / machine.geometry.groupLanes;
    };
    if (before == Access::None || (scope == Scope::Settled && isNear())) {
        if (machine.code.hasBarriers) machine.touched.emplace_back(touch.handle, index);
        return writeMark(place, encode(touch.access, Scope::Thread, thread));
    }
    if (touch.access == before && (before != Access::Write || touch.changesNothing)) {
        if (scope != Scope::Many) writeMark(place, encode(before, isNear() ? Scope::Group : Scope::Many, thread));
        return;
    }
    // Several threads have written one value, and the reader is likely one of them.
    const bool isAgreed = before == Access::Write && (scope == Scope::Group || scope == Scope::Many);
    if (!touch.changesNothing && !(isAgreed && touch.access == Access::Read))
        reportRace(step, machine, lane, touch, mark);
}

const Step* kernels::barrier(const Step* step, Machine& machine) {
    if (!machine.code.options.checks) return step + 1;
    const bool waits = (step->x & ir::barrierSync) != 0;
    const uint32_t groupLanes = machine.geometry.groupLanes;
    const auto firstActiveIn = [&](uint32_t group) {
        uint32_t lane = group * groupLanes;
        while (lane < (group + 1) * groupLanes && !Machine::has(machine.active, lane)) ++lane;
        return lane < (group + 1) * groupLanes ? std::optional(lane) : std::nullopt;
    };
    if (waits && (step->x & ir::barrierWave) == 0 && !machine.isAllActive()) {
        for (uint32_t lane = 0; lane < machine.geometry.batchLanes && machine.wantsWarning(step, lane); ++lane) {
            if (!Machine::has(machine.live, lane) || Machine::has(machine.active, lane)) continue;
            if (const std::optional<uint32_t> waiting = firstActiveIn(lane / groupLanes))
                machine.warn(step, diag::divergentBarrier, machine.describe(*waiting), machine.describe(lane));
            lane += groupLanes - 1 - lane % groupLanes;
        }
    }
    // A fence and an atomic together can hand memory to any other thread, which marks cannot follow.
    const bool mayHandOver = machine.code.hasAtomics && (!waits || (step->x & ir::barrierDeviceMemory) != 0);
    if (!waits && !mayHandOver) return step + 1;
    const auto firstThread = static_cast<uint32_t>(machine.threadAt(0) % mostMarkedThreads);
    const uint32_t batchLanes = machine.geometry.batchLanes;
    const bool isWhole = machine.isAllActive();
    const Memory* memories = machine.memories.data();
    auto kept = machine.touched.begin();
    for (const auto& word : machine.touched) {
        uint32_t& place = memories[word.first].marks[word.second];
        const uint32_t mark = readMark(place);
        const uint32_t lane = threadOf(mark) - firstThread;
        const bool isOwn = scopeOf(mark) != Scope::Many && lane < batchLanes;
        if (!isWhole && isOwn && !Machine::has(machine.active, lane) && !firstActiveIn(lane / groupLanes))
            *kept++ = word;
        else if (mayHandOver || isOwn)
            writeMark(place, mayHandOver ? quiet : encode(accessOf(mark), Scope::Settled, threadOf(mark)));
    }
    machine.touched.erase(kept, machine.touched.end());
    return step + 1;
}

}  // namespace slanglens::interp
