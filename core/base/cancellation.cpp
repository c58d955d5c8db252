#include "base/cancellation.h"

namespace slanglens {
namespace {

thread_local const std::atomic<bool>* watched = nullptr;

}  // namespace

CancellationScope::CancellationScope(const std::atomic<bool>& flag) : outer_(watched) { watched = &flag; }

CancellationScope::~CancellationScope() { watched = outer_; }

void checkCancelled() {
    if (watched != nullptr && watched->load(std::memory_order_relaxed)) throw Cancelled();
}

}  // namespace slanglens
