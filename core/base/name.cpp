#include "base/name.h"

#include <array>
#include <mutex>

#include "base/arena.h"
#include "base/hash.h"

namespace slanglens {
namespace {

struct NameTable {
    std::mutex mutex;
    Arena arena;
    HashMap<std::string_view, const std::string_view*> names;
};

const std::string_view* intern(std::string_view text) {
    // Never destroyed: other threads may still hold names while the process exits.
    static auto* const table = new NameTable;
    const std::lock_guard lock(table->mutex);
    if (const auto found = table->names.find(text); found != table->names.end()) return found->second;
    const auto* stored = table->arena.make<std::string_view>(table->arena.copyText(text));
    table->names.emplace(*stored, stored);
    return stored;
}

}  // namespace

Name::Name(std::string_view text) {
    if (text.empty()) return;
    // Most names repeat, and this cache spares them the lock.
    thread_local std::array<const std::string_view*, 4096> recent{};
    const std::string_view*& slot = recent[std::hash<std::string_view>()(text) % recent.size()];
    if (slot == nullptr || *slot != text) slot = intern(text);
    text_ = slot;
}

size_t Name::hash() const { return hashPointer(text_); }

}  // namespace slanglens
