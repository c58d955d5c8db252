#include "server/system/heap.h"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace slanglens::server {

void prepareHeap() {
#ifdef __GLIBC__
    // Two blocks fill most of the 64 MB that the C library reserves for a thread.
    constexpr int size = 30 << 20;
    constexpr uintptr_t pageSize = 2 << 20;
    // With these, the blocks come from the thread's heap and stay there when they are freed.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    char* volatile blocks[] = {static_cast<char*>(std::malloc(size)), static_cast<char*>(std::malloc(size))};
    for (char* block : blocks) {
        const uintptr_t skipped = -reinterpret_cast<uintptr_t>(block) % pageSize;
        if (block != nullptr) madvise(block + skipped, size - pageSize, MADV_HUGEPAGE);
    }
    for (char* block : blocks) std::free(block);
#endif
}

}  // namespace slanglens::server
