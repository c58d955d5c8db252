#include "server/system/heap.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace slanglens::server {

void prepareHeap() {
#ifdef __GLIBC__
    // Two blocks fill most of the 64 MB that the C library reserves for a thread at a time.
    constexpr int size = 30 << 20;
    constexpr uintptr_t pageSize = 2 << 20;
    // With these, the blocks come from the thread's heap and stay there when they are freed.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    std::array<void*, 9> blocks{};
    for (void*& block : blocks) block = std::malloc(size);
    // The last one is never used. It only keeps the heap from giving the others back.
    thread_local const std::unique_ptr<void, decltype(&std::free)> last(std::exchange(blocks.back(), nullptr),
                                                                        std::free);
    for (void* block : blocks) {
        const uintptr_t skipped = -reinterpret_cast<uintptr_t>(block) % pageSize;
        if (block != nullptr) madvise(static_cast<char*>(block) + skipped, size - pageSize, MADV_HUGEPAGE);
        std::free(block);
    }
#endif
}

void releaseFreeMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace slanglens::server
