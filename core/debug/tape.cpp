#include "debug/tape.h"

#include "base/diagnostics/common.h"

namespace slanglens::debug {

using namespace interp;

namespace {

constexpr uint64_t mostWords = uint64_t{1} << 26;

}  // namespace

void Tape::remember(const Step* step, Machine& machine) {
    const Detail& detail = machine.detailOf(step);
    lastEntry_.clear();
    machine.forEachActive([&](uint32_t lane) {
        entry_.assign(1, machine.row<uint32_t>(step->a)[lane]);
        for (size_t leaf = 0; leaf < detail.kinds[0].size(); ++leaf) {
            const bool wide = isWide(detail.kinds[0][leaf]);
            const Cell cell = machine.cell(detail.operands[0][leaf], wide, lane);
            entry_.push_back(static_cast<uint32_t>(cell));
            if (wide) entry_.push_back(static_cast<uint32_t>(cell >> 32));
        }
        // Threads that agree, as they do on counters and moments, share an entry.
        if (entry_ != lastEntry_) {
            if (length + entry_.size() > mostWords)
                trap(diag::limitExceeded, "what the debugger keeps for a backward sweep", "256 MB");
            while (chunks_.size() * chunkSize < length + entry_.size())
                chunks_.push_back(std::make_unique_for_overwrite<std::array<uint32_t, chunkSize>>());
            for (const uint32_t word : entry_) at(length++) = word;
            lastEntry_.swap(entry_);
        }
        machine.row<uint32_t>(step->out)[lane] = length - static_cast<uint32_t>(lastEntry_.size());
    });
}

void Tape::recallTicket(const Step* step, Machine& machine) const {
    machine.forEachActive(
        [&](uint32_t lane) { machine.row<uint32_t>(step->out)[lane] = at(machine.row<uint32_t>(step->a)[lane]); });
}

void Tape::recallValue(const Step* step, Machine& machine) const {
    const Detail& detail = machine.detailOf(step);
    machine.forEachActive([&](uint32_t lane) {
        uint32_t place = machine.row<uint32_t>(step->a)[lane];
        for (size_t leaf = 0; leaf < detail.results.size(); ++leaf) {
            const bool wide = isWide(detail.kinds[0][leaf]);
            Cell cell = at(++place);
            if (wide) cell |= Cell{at(++place)} << 32;
            machine.setCell(detail.results[leaf], wide, lane, cell);
        }
    });
}

}  // namespace slanglens::debug
