// Tuning the allocator.
#pragma once

namespace slanglens::server {

inline constexpr const char* outOfMemory =
    sizeof(void*) == 4 ? "there is not enough memory, since WebAssembly has only 2 GB" : "there is not enough memory";

/// Asks for huge pages behind the next 240 MB that this thread allocates, once for each thread. A command otherwise
/// spends much of its time in page faults. It does nothing where the system has no such means.
void prepareHeap();
/// Gives the pages that nothing uses back to the system, where it can.
void releaseFreeMemory();

}  // namespace slanglens::server
