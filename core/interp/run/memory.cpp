// Loads, stores and atomics, thread by thread. `wide/moves.cpp` takes the common cases first.
#include <algorithm>
#include <cstring>

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/running.h"
#include "interp/run/kernels.h"
#include "interp/run/races.h"
#include "ir/evaluate.h"

namespace slanglens::interp {

using ir::Op;

namespace {

constexpr uint64_t mostGrownBytes = uint64_t{512} << 20;
constexpr size_t mostCopiedBytes = size_t{1} << 20;
constexpr size_t mostMissingIndices = 65536;

uint32_t sizeOf(const Step* step) { return step->z & ~throughPointer; }

uint64_t readBits(const uint8_t* place, uint32_t size) {
    uint64_t bits = 0;
    if (size == 4)
        std::memcpy(&bits, place, 4);
    else
        std::memcpy(&bits, place, size);
    return bits;
}

void writeBits(uint8_t* place, uint32_t size, uint64_t bits) {
    if (size == 4)
        std::memcpy(place, &bits, 4);
    else
        std::memcpy(place, &bits, size);
}

[[noreturn]] void refuseUnbound() { trap(diag::cannotInterpret, "an access to a resource that is not bound"); }

/// A large one gets all its room at once, so that it is never in memory twice. Pages that are not used cost nothing.
template <typename T>
void lengthen(std::vector<T>& items, size_t length) {
    // A debugger that goes back finds it long already.
    if (length <= items.size()) return;
    if (length * sizeof(T) > mostCopiedBytes) items.reserve(mostGrownBytes / sizeof(T));
    items.resize(length);
}

void grow(Memory& memory, uint64_t end, bool checks) {
    const uint64_t stride = std::max<uint64_t>(memory.resource->stride, 1);
    if (end > mostGrownBytes) trap(diag::limitExceeded, "the size of a buffer that was not given", "512 MB");
    memory.size = (end + stride - 1) / stride * stride;
    lengthen(*memory.growth->bytes, memory.size);
    memory.data = memory.growth->bytes->data();
    if (!checks) return;
    lengthen(memory.growth->marks, (memory.size >> memory.markShift) + 1);
    memory.marks = memory.growth->marks.data();
}

std::optional<uint64_t> findFar(Sparse& sparse, uint64_t index) {
    if (const auto found = sparse.farElements.find(index); found != sparse.farElements.end()) return found->second;
    if (sparse.missingIndices.size() < mostMissingIndices) sparse.missingIndices.insert(index);
    return std::nullopt;
}

/// For an access that is not inside its memory. Null when a read gives zero and a write is dropped, as past the end of
/// a Vulkan buffer.
uint8_t* locateOutside(const Step* step, Machine& machine, uint32_t lane, Access access) {
    Memory& memory = machine.memory(machine.lanes<uint32_t>(step->a)[lane]);
    const Resource& resource = *memory.resource;
    const uint32_t given = machine.lanes<uint32_t>(step->b)[lane];
    const uint64_t offset = uint64_t{given} + step->y;
    const bool isPointer = (step->z & throughPointer) != 0;
    const bool isOverrun = given == badOffset && !isPointer;
    if (isOverrun && machine.overruns[lane].isInArray)
        return machine.reportOverrun(step, lane, verbOf(access)), nullptr;
    if (memory.growth != nullptr && given <= INT32_MAX) {
        grow(memory, offset + sizeOf(step), machine.code.options.checks);
        return memory.data + offset;
    }
    if (Machine::has(machine.helpers, lane)) return nullptr;
    if (isPointer && (machine.code.isCall() || resource.kind == Resource::Kind::None)) trap(diag::badPointer);
    if (resource.kind == Resource::Kind::None) refuseUnbound();
    if (memory.sparse != nullptr && !isOverrun) {
        const std::optional<uint64_t> word = findFar(*memory.sparse, offset / 4);
        return word && offset % 4 + sizeOf(step) <= 4 ? memory.data + *word * 4 + offset % 4 : nullptr;
    }
    // A texel's address has been checked already.
    if (!machine.wantsWarning(step, lane) || memory.texture != nullptr || machine.code.isCall()) return nullptr;
    const bool countsBytes = resource.stride == 0 || layout::isByteAddressBuffer(resource.input.type);
    std::string place = given == badOffset && isPointer ? "an address" : describeOffset(memory, offset);
    if (isOverrun && !countsBytes)
        place = fmt::format("element {}", static_cast<int32_t>(machine.overruns[lane].index));
    machine.warn(step, diag::outOfBounds, machine.describe(lane), verbOf(access), place,
                 fmt::format("'{}'", resource.input.name), memory.size / (countsBytes ? 1 : resource.stride));
    return nullptr;
}

/// `written` is what a write is about to store.
uint8_t* locate(const Step* step, Machine& machine, uint32_t lane, Access access, uint64_t written = 0) {
    const uint32_t handle = machine.lanes<uint32_t>(step->a)[lane];
    const Memory& memory = machine.memory(handle);
    const uint64_t offset = uint64_t{machine.lanes<uint32_t>(step->b)[lane]} + step->y;
    const uint32_t size = sizeOf(step);
    const bool isHelper = Machine::has(machine.helpers, lane);
    if (access != Access::Read && isHelper && memory.resource->kind != Resource::Kind::Stack) return nullptr;
    uint8_t* place = offset + size <= memory.size ? memory.data + offset : locateOutside(step, machine, lane, access);
    if (place == nullptr || memory.marks == nullptr || isHelper) return place;
    const bool changesNothing =
        access == Access::Write && machine.forgivesEqualWrites() && readBits(place, size) == written;
    const bool usesOld = access != Access::Atomic || ir::isCombiningAtomic(std::bit_cast<Operation>(step->x).op);
    note(step, machine, lane,
         {handle, static_cast<uint32_t>(place - memory.data), size, access, changesNothing,
          usesOld && needsValue(access, memory)});
    return place;
}

Op combinationOf(Op atomic) {
    switch (atomic) {
    case Op::AtomicAdd: return Op::Add;
    case Op::AtomicSubtract: return Op::Subtract;
    case Op::AtomicMin: return Op::Min;
    case Op::AtomicMax: return Op::Max;
    case Op::AtomicAnd: return Op::BitAnd;
    case Op::AtomicOr: return Op::BitOr;
    default: return Op::BitXor;
    }
}

uint64_t combine(Operation operation, uint64_t old, uint64_t given) {
    const ScalarKind kind = operation.kind;
    const Scalar second = Scalar::ofBits(kind, given);
    return ir::evaluate(combinationOf(operation.op), kind, Scalar::ofBits(kind, old), second).value_or(second).bits();
}

/// The usual atomic, when all lanes are inside one memory. False when they are not.
bool addWords(const Step* step, Machine& machine, Operation operation) {
    const Lanes<uint32_t> handles = machine.lanes<uint32_t>(step->a);
    const Lanes<uint32_t> offsets = machine.lanes<uint32_t>(step->b);
    const Lanes<uint32_t> given = machine.lanes<uint32_t>(step->c);
    const uint32_t handle = handles[machine.firstActive()];
    const Memory memory = machine.memory(handle);
    const uint64_t shift = step->y;
    bool isOutside = machine.hasHelpers();
    machine.forEachActive(
        [&](uint32_t lane) { isOutside |= handles[lane] != handle || offsets[lane] + shift + 4 > memory.size; });
    if (isOutside) return false;
    if (!memory.resource->isLocal()) machine.takeTurn();
    if (memory.marks != nullptr) noteAtomics(step, machine);
    auto* old = machine.row<uint32_t>(step->out);
    machine.forEachActive([&](uint32_t lane) {
        uint8_t* place = memory.data + offsets[lane] + shift;
        old[lane] = static_cast<uint32_t>(readBits(place, 4));
        writeBits(place, 4, addWord(operation.kind, old[lane], given[lane]));
    });
    return true;
}

}  // namespace

const Step* kernels::load(const Step* step, Machine& machine) {
    const uint32_t size = sizeOf(step);
    machine.forEachNeeded(step, [&](uint32_t lane) {
        const uint8_t* place = locate(step, machine, lane, Access::Read);
        machine.setCell(step->out, size == 8, lane, place != nullptr ? readBits(place, size) : 0);
    });
    return step + 1;
}

const Step* kernels::store(const Step* step, Machine& machine) {
    const uint32_t size = sizeOf(step);
    machine.forEachActive([&](uint32_t lane) {
        const Cell value = machine.cell(step->c, size == 8, lane);
        if (uint8_t* place = locate(step, machine, lane, Access::Write, value)) writeBits(place, size, value);
    });
    return step + 1;
}

const Step* kernels::atomic(const Step* step, Machine& machine) {
    const auto operation = std::bit_cast<Operation>(step->x);
    const uint32_t size = sizeOf(step);
    if (operation.op == Op::AtomicAdd && size == 4 && addWords(step, machine, operation)) return step + 1;
    machine.forEachActive([&](uint32_t lane) {
        const uint32_t handle = machine.lanes<uint32_t>(step->a)[lane];
        if (!machine.memory(handle).resource->isLocal()) machine.takeTurn();
        uint8_t* place = locate(step, machine, lane, Access::Atomic);
        const uint64_t old = place != nullptr ? readBits(place, size) : 0;
        machine.setCell(step->out, size == 8, lane, old);
        if (place == nullptr || operation.op == Op::AtomicLoad) return;
        if (operation.op == Op::AtomicCompareExchange &&
            old != machine.cell(machine.detailOf(step).operands[0][0], size == 8, lane))
            return;
        const Cell given = machine.cell(step->c, size == 8, lane);
        writeBits(place, size, ir::isCombiningAtomic(operation.op) ? combine(operation, old, given) : given);
    });
    return step + 1;
}

const Step* kernels::findElement(const Step* step, Machine& machine) {
    machine.forEachActive([&](uint32_t lane) {
        const Memory& memory = machine.memory(machine.lanes<uint32_t>(step->a)[lane]);
        std::optional<uint64_t> element = machine.lanes<uint32_t>(step->b)[lane];
        if (memory.sparse != nullptr && *element >= memory.sparse->length) element = findFar(*memory.sparse, *element);
        const uint64_t offset = element ? *element * memory.resource->stride : badOffset;
        machine.lanes<uint32_t>(step->out)[lane] = static_cast<uint32_t>(std::min<uint64_t>(offset, badOffset));
        if (offset >= badOffset) machine.overruns[lane] = {};
    });
    return step + 1;
}

const Step* kernels::query(const Step* step, Machine& machine) {
    const auto answer = [&](uint32_t handle) -> uint64_t {
        const Memory& memory = machine.memory(handle);
        switch (static_cast<Query>(step->x)) {
        case Query::Counter: return memory.resource->counter;
        case Query::Length:
            if (memory.resource->kind == Resource::Kind::None) refuseUnbound();
            return (memory.sparse != nullptr ? memory.sparse->length * memory.resource->stride : memory.size) / step->y;
        case Query::Descriptor: break;
        }
        if (handle >= directDescriptor) return handle - directDescriptor;
        // The heap's buffers have no types, so they cannot be turned into the cells that `y` asks for.
        return machine.heap != nullptr && step->y == 0 && machine.heap->contains(handle) ? machine.heap->at(handle) : 0;
    };
    const Lanes<uint32_t> handles = machine.lanes<uint32_t>(step->a);
    const uint32_t first = handles[machine.firstActive()];
    const uint64_t common = answer(first);
    machine.forEachNeeded(step, [&](uint32_t lane) {
        machine.setCell(step->out, false, lane, handles[lane] == first ? common : answer(handles[lane]));
    });
    return step + 1;
}

}  // namespace slanglens::interp
