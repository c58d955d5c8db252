#include "opt/known_memory.h"

namespace slanglens::opt {

using namespace ir;

namespace {

/// Keeps the cost of a store constant, however large an array is.
constexpr size_t maxEntries = 64;

size_t depthOf(const Inst* address) {
    size_t depth = 0;
    for (; address->op == Op::FieldAddress || address->op == Op::ElementAddress; address = address->operand(0)) ++depth;
    return depth;
}

/// Both have one root.
bool mayOverlap(const Inst* a, const Inst* b) {
    for (size_t depth = depthOf(a), other = depthOf(b); depth > other; --depth) a = a->operand(0);
    for (size_t depth = depthOf(b), other = depthOf(a); depth > other; --depth) b = b->operand(0);
    for (; a != b; a = a->operand(0), b = b->operand(0)) {
        if (a->op != b->op || a->immediate != b->immediate) return false;
        if (a->op != Op::ElementAddress) continue;
        const std::optional<int64_t> left = constantInteger(a->operand(1));
        const std::optional<int64_t> right = constantInteger(b->operand(1));
        if (left && right && left != right) return false;
    }
    return true;
}

}  // namespace

Inst* KnownMemory::valueAt(Inst* address) const {
    const auto found = byRoot_.find(rootOf(address));
    if (found == byRoot_.end()) return nullptr;
    for (const Entry& entry : found->second) {
        if (entry.address == address) return entry.value->resolved();
    }
    return nullptr;
}

KnownMemory::Entries& KnownMemory::edit(Inst* root) {
    Entries& entries = byRoot_[root];
    // One copy since the last mark is enough to go back to it.
    if (undo_.size() == lastMark_ || undo_.back().first != root) undo_.emplace_back(root, entries);
    return entries;
}

void KnownMemory::remember(Inst* address, Inst* value) {
    Entries& entries = edit(rootOf(address));
    if (entries.size() == maxEntries) entries.erase(entries.begin());
    entries.push_back({address, value});
}

void KnownMemory::forget(Inst* address) {
    const auto found = byRoot_.find(rootOf(address));
    if (found == byRoot_.end() || found->second.empty()) return;
    std::erase_if(edit(found->first), [&](const Entry& entry) { return mayOverlap(entry.address, address); });
}

void KnownMemory::rollBack(size_t mark) {
    for (; undo_.size() > mark; undo_.pop_back()) byRoot_[undo_.back().first] = std::move(undo_.back().second);
    lastMark_ = mark;
}

}  // namespace slanglens::opt
