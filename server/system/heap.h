// Tuning the allocator.
#pragma once

namespace slanglens::server {

/// For the message when it has run out.
inline constexpr const char* memoryLimit = sizeof(void*) == 4 ? "2 GB that WebAssembly has" : "this machine";

/// Asks for huge pages behind the next 240 MB that this thread allocates, once for each thread. A command otherwise
/// spends much of its time in page faults. It does nothing where the system has no such means.
void prepareHeap();
/// Gives the pages that nothing uses back to the system, where it can.
void releaseFreeMemory();

}  // namespace slanglens::server
