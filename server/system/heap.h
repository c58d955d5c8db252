// Tuning the allocator.
#pragma once

namespace slanglens::server {

/// Asks for huge pages behind the next megabytes that this thread allocates. Reading the built-in library otherwise
/// spends a third of its time in page faults. It does nothing where the system has no such means.
void prepareHeap();

}  // namespace slanglens::server
