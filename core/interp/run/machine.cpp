#include "interp/run/machine.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/running.h"
#include "interp/run/races.h"

namespace slanglens::interp {

namespace {

constexpr uint64_t mostBytes = uint64_t{512} << 20;
/// In shape. About a millisecond, for the slower steps.
constexpr uint64_t workBetweenPolls = uint64_t{1} << 19;

}  // namespace

Machine::Machine(const Code& program, const Geometry& shape, std::vector<Memory> given, Supervisor& owner)
    : rowBytes(size_t{shape.width} * 4),
      width(shape.width),
      words((width + 63) / 64),
      first(program.steps.data()),
      waiting(size_t{program.maskCount} * words),
      trips(program.maskCount),
      memories(std::move(given)),
      code(program),
      geometry(shape),
      supervisor(owner),
      overruns(width),
      hasWarned_(program.steps.size()) {
    uint64_t used = 0;
    const auto reserve = [&](uint64_t bytes) {
        used += bytes;
        if (used > mostBytes) trap(diag::limitExceeded, "the memory that a workgroup needs", "512 MB");
        return bytes;
    };
    lines_.resize(reserve(code.rowCount * rowBytes + code.shortRowCount * shortRowBytes) / sizeof(Line));
    rows = reinterpret_cast<uint8_t*>(lines_.data()) + code.shortRowCount * shortRowBytes;
    for (const Code::Constant& constant : code.constants) {
        for (uint32_t lane = 0; lane < (isShort(constant.row) ? 1 : width); ++lane)
            setCell(constant.row, constant.isWide, lane, constant.value);
    }
    const auto allocate = [&](uint64_t bytes) { return locals_.emplace_back(reserve(bytes) / 4 + 1).data(); };
    for (Memory& memory : memories) {
        const Resource& resource = *memory.resource;
        if (!resource.isLocal()) continue;
        const bool isShared = resource.kind == Resource::Kind::Shared;
        memory.size = resource.stride * (isShared ? shape.batchLanes / shape.groupLanes : shape.batchLanes);
        memory.data = reinterpret_cast<uint8_t*>(allocate(memory.size));
        if (!isShared || !code.options.checks) continue;
        memory.markShift = markShiftOf(resource);
        memory.marks = allocate((memory.size >> memory.markShift) * 4);
    }
}

void Machine::add(Mask& mask, uint32_t first, uint32_t count) {
    for (const uint32_t end = first + count; first < end;) {
        const uint32_t taken = std::min(end - first, 64 - first % 64);
        mask[first / 64] |= UINT64_MAX >> (64 - taken) << first % 64;
        first += taken;
    }
}

void Machine::reset(uint64_t number) {
    batch = number;
    std::fill_n(live.begin(), words, 0);
    std::fill_n(helpers.begin(), words, 0);
    for (std::vector<uint32_t>& local : locals_) std::ranges::fill(local, 0);
    touched.clear();
    issuedBeforeTurn.reset();
    steps = issued = 0;
    nextPoll = std::min(stepLimit, workBetweenPolls / width);
}

void Machine::run() {
    liveCount = 0;
    for (uint32_t word = 0; word < words; ++word) liveCount += std::popcount(active[word] = live[word]);
    activeCount = liveCount;
    const Step* step = liveCount > 0 ? first : nullptr;
    try {
        while (step != nullptr) step = step->run(step, *this);
    } catch (...) {
        std::ranges::fill(waiting, 0);
        std::ranges::fill(trips, 0);
        try {
            throw;
        } catch (Trap& stop) {
            stop.diagnostic.range = rangeOf(step);
            throw;
        }
    }
}

void Machine::poll() {
    if (issued > stepLimit)
        trap(diag::limitExceeded, "the length of a workgroup's run", fmt::format("{} steps", stepLimit));
    nextPoll = std::min(stepLimit, issued + workBetweenPolls / width);
    supervisor.poll();
}

void Machine::takeTurn() {
    if (issuedBeforeTurn) return;
    issuedBeforeTurn = issued;
    supervisor.waitForTurn(batch);
}

SourceRange Machine::rangeOf(const Step* step) const {
    const ir::Inst* origin = code.origins[step - first];
    return origin != nullptr ? origin->range : code.root->range;
}

void Machine::addFinding(const Step* step, Diagnostic diagnostic) {
    if (hasWarned_[step - first]) return;
    hasWarned_[step - first] = true;
    diagnostic.range = rangeOf(step);
    findings.push_back({batch, std::move(diagnostic)});
}

void Machine::forgetFindings() {
    if (!findings.empty()) hasWarned_.assign(hasWarned_.size(), false);
    findings.clear();
}

void Machine::reportOverrun(const Step* step, uint32_t lane, std::string_view verb) {
    const auto index = static_cast<int32_t>(overruns[lane].index);
    if (!code.isCall() && !wantsWarning(step, lane)) return;
    Diagnostics one;
    const Diagnostic& found = one.report({}, diag::outOfBounds, describe(lane), verb, fmt::format("element {}", index),
                                         "an array", overruns[lane].length);
    // A call's numbers would mean nothing after this.
    if (code.isCall()) throw Trap{found};
    addFinding(step, found);
}

}  // namespace slanglens::interp
