#include "interp/run/grid.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace slanglens::interp {

namespace {

using Triple = Grid::Triple;

uint32_t roundUp(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }

Triple positionIn(const Triple& size, uint64_t index) {
    return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
            static_cast<uint32_t>(index / size[0] / size[1])};
}

}  // namespace

Grid::Grid(const Code& code, Triple groups)
    : code_(code), groups_(groups), size_(code.groupSize), threadsInGroup_(size_[0] * size_[1] * size_[2]) {
    const bool hasSquares =
        code.root->annotation(AttributeKind::DerivativeGroupQuad) != nullptr && size_[0] % 2 == 0 && size_[1] % 2 == 0;
    for (uint32_t lane = 0; lane < threadsInGroup_; ++lane) {
        Triple at = hasSquares ? positionIn({size_[0] / 2, size_[1] / 2, size_[2]}, lane / 4) : positionIn(size_, lane);
        if (hasSquares) at = {at[0] * 2 + lane % 2, at[1] * 2 + lane / 2 % 2, at[2]};
        for (size_t axis = 0; axis < 3; ++axis) inGroup_[axis].push_back(at[axis]);
        inGroup_[3].push_back((at[2] * size_[1] + at[1]) * size_[0] + at[0]);
    }
}

Plan Grid::plan() const {
    Plan plan{.geometry = geometry(),
              .threads = 1.0 * groups_[0] * groups_[1] * groups_[2] * threadsInGroup_,
              .start = [this](Machine& machine) { start(machine); }};
    plan.batches = (groupCount() * plan.geometry.groupLanes + plan.geometry.batchLanes - 1) / plan.geometry.batchLanes;
    plan.describe = [this, lanes = plan.geometry.groupLanes](uint64_t thread) {
        Triple at = positionIn(groups_, thread / lanes);
        for (size_t axis = 0; axis < 3; ++axis)
            at[axis] = at[axis] * size_[axis] + inGroup_[axis][thread % lanes % threadsInGroup_];
        return fmt::format("thread ({}, {}, {})", at[0], at[1], at[2]);
    };
    return plan;
}

Geometry Grid::geometry() const {
    const uint32_t groupLanes = code_.hasWaves ? roundUp(threadsInGroup_, waveSize) : threadsInGroup_;
    const bool keepsGroupsWhole = code_.isCall() || code_.hasBarriers || code_.hasAtomics || code_.prints ||
                                  std::ranges::count(code_.resources, Resource::Kind::Shared, &Resource::kind) > 0;
    uint32_t lanes = code_.use == Use::Debugging ? groupLanes : bestWidth(code_);
    if (keepsGroupsWhole) lanes = groupLanes * (code_.prints ? 1 : std::max(lanes / groupLanes, 1U));
    if (groupCount() < lanes) lanes = std::min(lanes, std::max(static_cast<uint32_t>(groupCount()), 1U) * groupLanes);
    return {roundUp(lanes, laneBlock), lanes, groupLanes};
}

void Grid::fill(const Port& port, size_t axis, const Stretch& stretch, uint32_t* lanes) const {
    const auto fromTable = [&](size_t table, uint32_t base) {
        const uint32_t* own = inGroup_[table].data() + stretch.firstInGroup;
        for (uint32_t at = 0; at < stretch.count; ++at) lanes[at] = base + own[at];
    };
    if (port.source == Port::Source::Lane) return std::iota(lanes, lanes + stretch.count, stretch.lane);
    uint32_t value = port.source == Port::Source::GroupInBatch ? stretch.groupInBatch : 0;
    switch (port.value) {
    case SystemValue::DispatchThreadID: return fromTable(axis, stretch.group[axis] * size_[axis]);
    case SystemValue::GroupThreadID: return fromTable(axis, 0);
    case SystemValue::GroupIndex: return fromTable(3, 0);
    case SystemValue::GroupID: value = stretch.group[axis]; break;
    case SystemValue::GroupCount: value = groups_[axis]; break;
    default: break;
    }
    std::fill_n(lanes, stretch.count, value);
}

void Grid::start(Machine& machine) const {
    const Geometry& geometry = machine.geometry;
    const uint64_t first = machine.threadAt(0);
    Stretch stretch{0, 0, static_cast<uint32_t>(first % geometry.groupLanes), 0,
                    positionIn(groups_, first / geometry.groupLanes)};
    while (stretch.lane < geometry.batchLanes && stretch.group[2] < groups_[2]) {
        stretch.count = std::min(threadsInGroup_ - stretch.firstInGroup, geometry.batchLanes - stretch.lane);
        Machine::add(machine.live, stretch.lane, stretch.count);
        for (const Port& port : code_.ports) {
            for (size_t axis = 0; axis < port.rows.size(); ++axis) {
                if (port.rows[axis] != noRow)
                    fill(port, axis, stretch, machine.row<uint32_t>(port.rows[axis]) + stretch.lane);
            }
        }
        stretch.lane += geometry.groupLanes - std::exchange(stretch.firstInGroup, 0);
        ++stretch.groupInBatch;
        for (size_t axis = 0; ++stretch.group[axis] == groups_[axis] && axis < 2; ++axis) stretch.group[axis] = 0;
    }
}

}  // namespace slanglens::interp
