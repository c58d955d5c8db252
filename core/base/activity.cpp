#include "base/activity.h"

#include <atomic>
#include <utility>

namespace slanglens {
namespace {

constinit thread_local std::atomic<const Activity*> current = nullptr;

}  // namespace

Activity::Activity(std::string_view what, std::string path) : what(what), path(std::move(path)), outer(current) {
    current.store(this, std::memory_order_release);
}

Activity::~Activity() { current.store(outer, std::memory_order_release); }

const Activity* Activity::innermost() { return current; }

}  // namespace slanglens
