#include "base/arena.h"

#include <algorithm>

namespace slanglens {

Arena::~Arena() {
    for (auto cleanup = cleanups_.rbegin(); cleanup != cleanups_.rend(); ++cleanup) cleanup->destroy(cleanup->object);
    for (void* chunk : chunks_) ::operator delete(chunk);
}

void* Arena::allocate(size_t size, size_t alignment) {
    if (std::align(alignment, size, next_, room_) == nullptr) {
        // Chunks start small, because every function body has an arena and most bodies are short. They grow
        // slowly, because the rest of the last one is wasted.
        room_ = std::max(size + alignment, size_t{1024} << std::min<size_t>(chunks_.size() / 3, 7));
        next_ = chunks_.emplace_back(::operator new(room_));
        std::align(alignment, size, next_, room_);
    }
    void* result = next_;
    next_ = static_cast<char*>(next_) + size;
    room_ -= size;
    return result;
}

std::string_view Arena::copyText(std::string_view text) {
    const std::span<char> stored = copy(text);
    return {stored.data(), stored.size()};
}

}  // namespace slanglens
