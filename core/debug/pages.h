// The versions of the memory that a run writes, page by page, so that a snapshot costs only what has changed.
#pragma once

#include "debug/value.h"
#include "interp/run/machine.h"

namespace slanglens::debug {

class Pages {
public:
    explicit Pages(std::vector<interp::Memory>& memories) : memories_(memories) {}

    /// Call it before those bytes are written.
    void touch(uint32_t handle, uint64_t offset, uint32_t size);
    /// Keeps what has been written, for a snapshot that is later than all others.
    void keep(Clock clock);
    void restore(Clock clock);
    /// For when the memory has changed with no `touch`, but only in pages that have had one.
    void distrust();
    /// Drops the versions that none of these snapshots needs. They are in rising order.
    void keepOnly(std::span<const Clock> clocks);
    /// Of the versions that `keepOnly` can drop.
    size_t bytes() const { return versionCount_ * pageSize; }

private:
    static constexpr size_t pageSize = 512;

    struct Version {
        Clock clock = 0;
        std::unique_ptr<std::array<uint8_t, pageSize>> bytes;
    };
    struct Page {
        uint32_t handle;
        uint64_t offset;
        /// The first is what it held before any write.
        std::vector<Version> versions = {};
        /// The version that the memory has, unless it is changed.
        Clock loaded = 0;
        bool isChanged = false;
    };

    /// The part of it that exists so far.
    std::span<uint8_t> bytesOf(const Page& page) const;
    void addVersion(Page& page, Clock clock) const;

    std::vector<interp::Memory>& memories_;
    HashMap<uint64_t, uint32_t> numbers_;
    std::vector<Page> pages_;
    std::vector<uint32_t> changed_;
    size_t versionCount_ = 0;
};

}  // namespace slanglens::debug
