#include "debug/pages.h"

#include <algorithm>

namespace slanglens::debug {

std::span<uint8_t> Pages::bytesOf(const Page& page) const {
    const interp::Memory& memory = memories_[page.handle];
    const uint64_t size = memory.growth != nullptr ? memory.growth->bytes->size() : memory.size;
    if (page.offset >= size) return {};
    return {memory.data + page.offset, std::min<size_t>(pageSize, size - page.offset)};
}

void Pages::addVersion(Page& page, Clock clock) const {
    page.versions.push_back({clock, std::make_unique<std::array<uint8_t, pageSize>>()});
    std::ranges::copy(bytesOf(page), page.versions.back().bytes->begin());
    page.loaded = clock;
}

void Pages::touch(uint32_t handle, uint64_t offset, uint32_t size) {
    for (uint64_t index = offset / pageSize; index * pageSize < offset + size; ++index) {
        const auto [found, isNew] = numbers_.try_emplace(index << 32 | handle, static_cast<uint32_t>(pages_.size()));
        if (isNew) addVersion(pages_.emplace_back(Page{handle, index * pageSize}), 0);
        if (!std::exchange(pages_[found->second].isChanged, true)) changed_.push_back(found->second);
    }
}

void Pages::keep(Clock clock) {
    for (const uint32_t number : changed_) {
        addVersion(pages_[number], clock);
        pages_[number].isChanged = false;
    }
    versionCount_ += changed_.size();
    changed_.clear();
}

void Pages::restore(Clock clock) {
    for (Page& page : pages_) {
        const Version& version = *(std::ranges::upper_bound(page.versions, clock, {}, &Version::clock) - 1);
        if (!page.isChanged && page.loaded == version.clock) continue;
        const std::span<uint8_t> bytes = bytesOf(page);
        std::copy_n(version.bytes->begin(), bytes.size(), bytes.begin());
        page.loaded = version.clock;
        page.isChanged = false;
    }
    changed_.clear();
}

void Pages::distrust() {
    for (Page& page : pages_) page.loaded = UINT64_MAX;
}

void Pages::keepOnly(std::span<const Clock> clocks) {
    versionCount_ = 0;
    for (Page& page : pages_) {
        std::vector<Version> needed;
        for (size_t at = 0; at < page.versions.size(); ++at) {
            const auto user = std::ranges::lower_bound(clocks, page.versions[at].clock);
            const bool isLast = at + 1 == page.versions.size();
            if (user != clocks.end() && (isLast || *user < page.versions[at + 1].clock))
                needed.push_back(std::move(page.versions[at]));
        }
        page.versions = std::move(needed);
        versionCount_ += page.versions.size() - 1;
    }
}

}  // namespace slanglens::debug
