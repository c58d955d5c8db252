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
    constexpr int size = 16 << 20;
    constexpr uintptr_t pageSize = 2 << 20;
    // With these, the block comes from the thread's heap and stays there when it is freed.
    mallopt(M_MMAP_THRESHOLD, 2 * size);
    mallopt(M_TRIM_THRESHOLD, 2 * size);
    char* volatile block = static_cast<char*>(std::malloc(size));
    if (block == nullptr) return;
    const uintptr_t skipped = -reinterpret_cast<uintptr_t>(block) % pageSize;
    madvise(block + skipped, size - pageSize, MADV_HUGEPAGE);
    std::free(block);
#endif
}

}  // namespace slanglens::server
