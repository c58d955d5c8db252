// Finds races, and reads of what nothing wrote. Each word of writable memory has a mark that says who used it last.
#pragma once

#include "interp/run/machine.h"

namespace slanglens::interp {

/// In rising order of what they conflict with.
enum class Access : uint8_t { None, Read, Atomic, Write };

/// A mark has room for this many threads. A larger run is not checked for races in buffers.
inline constexpr uint64_t mostMarkedThreads = uint64_t{1} << 28;

/// For `Memory::markShift`.
uint32_t markShiftOf(const Resource& resource);
std::string_view verbOf(Access access);

/// Whether something must have written the memory first. A buffer that was not given is a fair place to sum in.
inline bool needsValue(Access access, const Memory& memory) {
    return access == Access::Read || (access == Access::Atomic && memory.growth == nullptr);
}

struct Touch {
    uint32_t handle;
    uint32_t offset;
    uint32_t size;
    Access access;
    /// A write that leaves the bytes as they were harms no other thread.
    bool changesNothing = false;
    /// Something must have written it first.
    bool needsValue = false;
};

/// For memory that has marks.
void note(const Step* step, Machine& machine, uint32_t lane, const Touch& touch);
/// For a load, a store or a sum of one word, whose lanes are all inside one memory that has marks.
void noteReads(const Step* step, Machine& machine);
void noteAtomics(const Step* step, Machine& machine);
/// They all read the same word.
void noteCommonRead(const Step* step, Machine& machine);
void storeAndNote(const Step* step, Machine& machine);

/// Such as `element 3`, in the units that the program indexes by.
std::string describeOffset(const Memory& memory, uint64_t offset);

}  // namespace slanglens::interp
