// Lays the threads of a compute run out in lanes, and tells each which one it is.
#pragma once

#include "interp/run/batches.h"

namespace slanglens::interp {

class Grid {
public:
    using Triple = std::array<uint32_t, 3>;

    Grid(const Code& code, Triple groups);

    /// It refers to the grid.
    Plan plan() const;

private:
    /// A stretch of lanes in one group.
    struct Stretch {
        uint32_t lane;
        uint32_t count;
        uint32_t firstInGroup;
        uint32_t groupInBatch;
        Triple group;
    };

    uint64_t groupCount() const { return uint64_t{groups_[0]} * groups_[1] * groups_[2]; }
    Geometry geometry() const;
    void fill(const Port& port, size_t axis, const Stretch& stretch, uint32_t* lanes) const;
    void start(Machine& machine) const;

    const Code& code_;
    Triple groups_;
    Triple size_;
    uint32_t threadsInGroup_;
    /// For each lane of a group: its x, y and z there, and its index.
    std::array<std::vector<uint32_t>, 4> inGroup_;
};

}  // namespace slanglens::interp
