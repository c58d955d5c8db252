#include "debug/timeline.h"

#include <algorithm>
#include <cstring>

#include "base/cancellation.h"
#include "debug/stores.h"
#include "interp/run/races.h"

namespace slanglens::debug {

using namespace interp;

namespace {

/// Between two snapshots at first, in steps over one vector of lanes. That takes about half a millisecond.
constexpr Clock firstInterval = 1U << 16;
constexpr Clock stepsBetweenPauses = 1024;
constexpr size_t mostSnapshotBytes = size_t{160} << 20;
constexpr size_t mostImages = 8;

}  // namespace

Timeline::Timeline(Code& code, Plan plan, uint64_t batch, bool earlier, Bindings bindings, uint64_t stepLimit)
    : code_(code),
      plan_(std::move(plan)),
      batch_(batch),
      earlierCount_(earlier ? batch : 0),
      checks_(code.options.checks),
      bindings_(std::move(bindings)),
      host_(code, bindings_, checks_ && plan_.batches * plan_.geometry.batchLanes <= mostMarkedThreads),
      machine_(code, plan_.geometry, host_.memories, *this),
      pages_(machine_.memories),
      marks_(machine_.memories.size()),
      interval_(firstInterval * laneBlock / plan_.geometry.width) {
    machine_.heap = &host_.heap;
    machine_.stepLimit = stepLimit;
    for (const Step& step : code.steps) isSpecial_.push_back(step.run == probeKernel || writesMemory(code, step));
    // So that the driver can see which threads there are.
    begin(batch);
    next_ = nullptr;
}

Timeline::~Timeline() { code_.options.checks = checks_; }

void Timeline::begin(uint64_t batch) {
    machine_.reset(batch);
    plan_.start(machine_);
    machine_.active = machine_.live;
    machine_.liveCount = 0;
    for (uint32_t word = 0; word < machine_.words; ++word) machine_.liveCount += std::popcount(machine_.live[word]);
    machine_.activeCount = machine_.liveCount;
    next_ = machine_.first;
}

void Timeline::runEarlier() {
    for (; earlier_ < earlierCount_; ++earlier_) {
        if (next_ == nullptr) begin(earlier_);
        while (next_ != nullptr) advance();
        tape_.length = 0;
    }
    machine_.forgetFindings();
    printedEarlier_ = machine_.printed.size();
    begin(batch_);
    clock_ = nextPause_ = 0;
    isInOrder_ = true;
    takeSnapshot();
}

void Timeline::resume() {
    if (snapshots_.empty()) runEarlier();
    if (isNew_) return;
    seek(frontier_);
    setNew(true);
}

void Timeline::abandon() {
    setNew(false);
    isInOrder_ = false;
}

void Timeline::pause() {
    checkCancelled();
    nextPause_ = clock_ + std::min(stepsBetweenPauses, interval_);
    if (isNew_ && isInOrder_ && clock_ >= snapshots_.back().clock + interval_) takeSnapshot();
}

const Step* Timeline::runSpecial(const Step* step) {
    if (step->run != probeKernel) {
        if (!snapshots_.empty())
            forEachStore(step, machine_,
                         [&](const Store& store) { pages_.touch(store.handle, store.offset, store.size); });
        return step->run(step, machine_);
    }
    if (step->out == noRow && step->detail == UINT32_MAX) return step + 1;
    switch (code_.probes->probes[step->x].kind) {
    case Probe::Kind::Reach:
    case Probe::Kind::Assigned:
        std::fill_n(machine_.row<uint64_t>(step->out), machine_.width, Moment{clock_ + 1, step->x}.number());
        break;
    case Probe::Kind::Remember: tape_.remember(step, machine_); break;
    case Probe::Kind::RecallTicket: tape_.recallTicket(step, machine_); break;
    case Probe::Kind::RecallValue: tape_.recallValue(step, machine_); break;
    default: break;
    }
    return step + 1;
}

void Timeline::findNextEdit() {
    const auto next =
        std::ranges::upper_bound(edits_, clock_, {}, [](const Edit& edit) { return edit.location.clock; });
    nextEdit_ = next != edits_.end() ? next->location.clock : UINT64_MAX;
}

void Timeline::applyEdits() {
    for (const auto& [at, size, bits] : edits_) {
        if (at.clock != clock_) continue;
        if (at.kind == Location::Kind::Rows) {
            machine_.setCell(static_cast<Row>(at.offset), size == 2, at.thread, bits);
        } else if (const Memory& memory = machine_.memory(at.handle); at.offset + size <= memory.size) {
            pages_.touch(at.handle, at.offset, size);
            std::memcpy(memory.data + at.offset, &bits, size);
        }
    }
    findNextEdit();
}

void Timeline::setNew(bool isNew) {
    if (std::exchange(isNew_, isNew) == isNew) return;
    if (!isNew) frontier_ = clock_;
    code_.options.checks = checks_ && isNew;
    for (size_t handle = 0; handle < marks_.size(); ++handle)
        std::swap(marks_[handle], machine_.memories[handle].marks);
    printed_.swap(machine_.printed);
    if (isNew) printed_.clear();
}

void Timeline::takeSnapshot() {
    Snapshot snapshot{clock_,
                      next_,
                      {rows().begin(), rows().end()},
                      machine_.waiting,
                      machine_.trips,
                      machine_.overruns,
                      {},
                      {machine_.steps, machine_.issued, machine_.nextPoll},
                      {machine_.activeCount, machine_.liveCount},
                      tape_.length};
    for (const Mask* mask : {&machine_.active, &machine_.live, &machine_.helpers})
        snapshot.masks.insert(snapshot.masks.end(), mask->begin(), mask->begin() + machine_.words);
    for (const Memory& memory : machine_.memories) {
        if (memory.growth != nullptr) snapshot.sizes.push_back(memory.size);
    }
    pages_.keep(clock_);
    snapshots_.push_back(std::move(snapshot));
    const size_t each = rows().size() + machine_.width * sizeof(Machine::Overrun) + sizeof(Snapshot);
    // The last has to stay, and it is an even one.
    if (snapshots_.size() % 2 == 1 && snapshots_.size() > 4 &&
        snapshots_.size() * each + pages_.bytes() > mostSnapshotBytes)
        thinOut();
}

void Timeline::thinOut() {
    std::vector<Snapshot> kept;
    std::vector<Clock> clocks;
    for (size_t at = 0; at < snapshots_.size(); at += 2)
        clocks.push_back(kept.emplace_back(std::move(snapshots_[at])).clock);
    snapshots_ = std::move(kept);
    pages_.keepOnly(clocks);
    interval_ *= 2;
}

void Timeline::restore(const Snapshot& snapshot) {
    clock_ = nextPause_ = snapshot.clock;
    next_ = snapshot.next;
    std::ranges::copy(snapshot.rows, machine_.rows);
    auto word = snapshot.masks.begin();
    for (uint64_t& waiting : machine_.waiting) waiting = *word++;
    for (Mask* mask : {&machine_.active, &machine_.live, &machine_.helpers}) {
        std::copy_n(word, machine_.words, mask->begin());
        word += machine_.words;
    }
    machine_.trips = snapshot.trips;
    machine_.overruns = snapshot.overruns;
    auto size = snapshot.sizes.begin();
    for (Memory& memory : machine_.memories) {
        if (memory.growth != nullptr) memory.size = *size++;
    }
    std::tie(machine_.steps, machine_.issued, machine_.nextPoll) = std::tuple_cat(snapshot.counts);
    std::tie(machine_.activeCount, machine_.liveCount) = std::tuple_cat(snapshot.laneCounts);
    machine_.batch = batch_;
    machine_.printed.clear();
    tape_.length = snapshot.tapeLength;
    pages_.restore(clock_);
    findNextEdit();
    isInOrder_ = true;
}

void Timeline::seek(Clock clock) {
    if (isInOrder_ && clock == clock_) return;
    setNew(false);
    const Snapshot& snapshot = *(std::ranges::upper_bound(snapshots_, clock, {}, &Snapshot::clock) - 1);
    if (!isInOrder_ || clock < clock_ || snapshot.clock > clock_) restore(snapshot);
    while (clock_ < clock) advance();
}

Clock Timeline::snapshotBefore(Clock clock) const {
    return (std::ranges::lower_bound(snapshots_, clock, {}, &Snapshot::clock) - 1)->clock;
}

const uint8_t* Timeline::rowsAt(Clock clock) {
    if (isInOrder_ && clock == clock_) return machine_.rows;
    if (const auto known = std::ranges::find(images_, clock, &Image::clock); known != images_.end())
        return known->rows.data();
    const bool isNear = clock > clock_ && clock - clock_ < stepsBetweenPauses;
    if (isInOrder_ && !isNear && std::ranges::count(images_, clock_, &Image::clock) == 0) {
        if (images_.size() == mostImages) images_.pop_front();
        images_.push_back({clock_, {rows().begin(), rows().end()}});
    }
    seek(clock);
    return machine_.rows;
}

void Timeline::restartWith(const std::vector<Edit>& edits) {
    std::erase_if(edits_, [&](const Edit& edit) { return edit.location.clock > edits.front().location.clock; });
    edits_.insert(edits_.end(), edits.begin(), edits.end());
    setNew(false);
    snapshots_.resize(1);
    restore(snapshots_[0]);
    pages_.keepOnly(std::array{Clock{0}});
    images_.clear();
    setNew(true);
    machine_.printed.resize(printedEarlier_);
    machine_.forgetFindings();
    machine_.touched.clear();
    for (const Memory& memory : machine_.memories) {
        if (memory.growth != nullptr) std::ranges::fill(memory.growth->marks, 0);
        if (memory.marks != nullptr) std::fill_n(memory.marks, memory.size >> memory.markShift, 0);
    }
}

void Timeline::runOthers() {
    resume();
    const Clock end = clock_;
    const uint32_t tapeLength = tape_.length;
    const auto leave = [&] {
        pages_.distrust();
        abandon();
        frontier_ = end;
    };
    isInOrder_ = false;
    try {
        for (uint64_t batch = earlierCount_; batch < plan_.batches; ++batch) {
            if (batch == batch_) continue;
            tape_.length = tapeLength;
            for (begin(batch); next_ != nullptr;) advance();
        }
    } catch (...) {
        leave();
        throw;
    }
    leave();
}

Bindings Timeline::bindings() {
    host_.finish();
    Bindings copy = bindings_;
    for (const Memory& memory : machine_.memories) {
        const std::string& name = memory.resource->input.name;
        if (memory.growth != nullptr && memory.growth->bytes == &bindings_.buffers.at(name).bytes)
            copy.buffers.at(name).bytes.resize(memory.size);
    }
    Shapes shapes(code_.options.doublePrecision);
    for (const Uniform& uniform : code_.uniforms) {
        const Input& input = code_.inputs[uniform.input];
        const auto* cells = reinterpret_cast<const Cell*>(machine_.memories[uniform.block].data) + uniform.firstCell;
        Values& values = copy.uniforms[input.name] = {};
        // A zero leaves a pointer with what is bound to its name.
        for (const Leaf& leaf : shapes.dataOf(input.element))
            values.push_back(scalarOf(shapes.computedAs(leaf.kind),
                                      leaf.role == Leaf::Role::Number ? cells[leaf.offset / sizeof(Cell)] : 0));
    }
    return copy;
}

}  // namespace slanglens::debug
