// Drops the steps that are not needed, and lets values that never live at once share rows.
//
// The first step to write a block comes before all that use it, outside any loop that it must outlast. So a block lives
// from there to its last use, or to the end of the outermost loop that holds that use and not the start.
#include <algorithm>
#include <queue>
#include <utility>

#include "interp/translate/assembler.h"

namespace slanglens::interp {

namespace {

constexpr uint32_t never = UINT32_MAX;

class Allocator {
public:
    Allocator(Listing& listing, Code& code)
        : listing_(listing), drafts_(listing.drafts), code_(code), lives_(listing.blocks.size()) {}

    void run() {
        dropUnused();
        findLives();
        dropSnapshots();
        placeBlocks();
        writeCode();
    }

private:
    struct Life {
        uint32_t start = never;
        uint32_t end = 0;
        bool isRead = false;
        Row place = noRow;
    };

    Life& lifeOf(Row row) { return lives_[listing_.blockOf[row]]; }
    const Block& blockOf(Row row) const { return listing_.blocks[listing_.blockOf[row]]; }
    bool isDropped(uint32_t at) const { return drafts_[at].step.run == nullptr; }

    template <typename Visit>
    void forEachOperand(Step& step, Visit visit) {
        for (Row* row : {&step.a, &step.b, &step.c}) {
            if (*row != noRow) visit(*row);
        }
        if (step.detail == UINT32_MAX) return;
        for (Rows& rows : code_.details[step.detail].operands) std::ranges::for_each(rows, visit);
    }
    template <typename Visit>
    void forEachResult(Step& step, Visit visit) {
        if (step.out != noRow) visit(step.out);
        if (step.detail != UINT32_MAX) std::ranges::for_each(code_.details[step.detail].results, visit);
    }

    void dropUnused() {
        for (auto draft = drafts_.rbegin(); draft != drafts_.rend(); ++draft) {
            if (draft->has(Draft::pure) && !lifeOf(draft->step.out).isRead)
                draft->step = {};
            else
                forEachOperand(draft->step, [&](Row row) { lifeOf(row).isRead = true; });
        }
    }

    void findLives() {
        // A jump backwards ends a loop. Of those that start together, the last to end is the outermost.
        std::vector<uint32_t> loopEnds(drafts_.size() + 1);
        for (uint32_t at = 0; at < drafts_.size(); ++at) {
            if (!drafts_[at].has(Draft::jumps)) continue;
            if (const uint32_t target = listing_.labels[drafts_[at].step.x]; target <= at) loopEnds[target] = at;
        }
        std::vector<uint32_t> openLoops;
        for (uint32_t at = 0; at < drafts_.size(); ++at) {
            while (!openLoops.empty() && loopEnds[openLoops.back()] < at) openLoops.pop_back();
            if (loopEnds[at] != 0) openLoops.push_back(at);
            const auto use = [&](Row row) {
                Life& life = lifeOf(row);
                life.start = std::min(life.start, at);
                const auto loop = std::ranges::upper_bound(openLoops, life.start);
                life.end = std::max(life.end, loop != openLoops.end() ? loopEnds[*loop] : at);
            };
            forEachOperand(drafts_[at].step, use);
            forEachResult(drafts_[at].step, use);
        }
    }

    void dropSnapshots() {
        std::vector<uint32_t> nextWrite(lives_.size(), never);
        std::vector<Row> standIns(lives_.size(), noRow);
        for (auto at = static_cast<uint32_t>(drafts_.size()); at-- > 0;) {
            Step& step = drafts_[at].step;
            if (isDropped(at) || step.out == noRow) continue;
            nextWrite[listing_.blockOf[step.out]] = at;
            const uint32_t end = lifeOf(step.out).end;
            if (!drafts_[at].has(Draft::snapshot) || nextWrite[listing_.blockOf[step.a]] <= end) continue;
            standIns[listing_.blockOf[step.out]] = step.a;
            lifeOf(step.a).end = std::max(lifeOf(step.a).end, end);
            step = {};
        }
        for (Draft& draft : drafts_) {
            forEachOperand(draft.step, [&](Row& row) {
                if (const Row standIn = standIns[listing_.blockOf[row]]; standIn != noRow) row = standIn;
            });
        }
    }

    void take(Row row) {
        Life& life = lifeOf(row);
        const Block& block = blockOf(row);
        if (life.place != noRow) return;
        Rows& free = free_[block.size];
        if (block.isPinned || free.empty()) {
            life.place = std::exchange(code_.rowCount, code_.rowCount + block.size);
        } else {
            // The last to be freed is likeliest to be in the cache.
            life.place = free.back();
            free.pop_back();
        }
        if (!block.isPinned) ending_.emplace(life.end, block.first);
    }

    void placeBlocks() {
        for (const Block& block : listing_.blocks) {
            if (block.isPinned && lifeOf(block.first).start != never) take(block.first);
        }
        Rows later;
        for (uint32_t at = 0; at < drafts_.size(); ++at) {
            const auto release = [&](Row row) { free_[blockOf(row).size].push_back(lifeOf(row).place); };
            for (; !ending_.empty() && ending_.top().first <= at; ending_.pop()) {
                const auto [end, row] = ending_.top();
                if (end < at || (drafts_[at].has(Draft::inPlace) && blockOf(row).size == 1))
                    release(row);
                else
                    later.push_back(row);
            }
            forEachOperand(drafts_[at].step, [&](Row row) { take(row); });
            forEachResult(drafts_[at].step, [&](Row row) { take(row); });
            std::ranges::for_each(later, release);
            later.clear();
        }
    }

    void renumber(Row& row) {
        const Row place = row != noRow ? lifeOf(row).place : noRow;
        row = place != noRow ? place + (row - blockOf(row).first) : noRow;
    }

    void writeCode() {
        std::vector<uint32_t> places(drafts_.size() + 1);
        for (uint32_t at = 0; at < drafts_.size(); ++at) places[at + 1] = places[at] + (isDropped(at) ? 0 : 1);
        const auto renumberRow = [&](Row& row) { renumber(row); };
        for (Draft& draft : drafts_) {
            if (draft.step.run == nullptr) continue;
            forEachOperand(draft.step, renumberRow);
            forEachResult(draft.step, renumberRow);
            if (draft.has(Draft::jumps)) draft.step.x = places[listing_.labels[draft.step.x]];
            code_.steps.push_back(draft.step);
            code_.origins.push_back(draft.origin);
        }
        for (Code::Constant& constant : code_.constants) renumber(constant.row);
        std::erase_if(code_.constants, [](const Code::Constant& constant) { return constant.row == noRow; });
        for (Port& port : code_.ports) std::ranges::for_each(port.rows, renumberRow);
        for (Result& argument : code_.arguments) std::ranges::for_each(argument.rows, renumberRow);
        for (Result& result : code_.results) std::ranges::for_each(result.rows, renumberRow);
    }

    Listing& listing_;
    std::vector<Draft>& drafts_;
    Code& code_;
    std::vector<Life> lives_;
    /// By size.
    std::unordered_map<uint32_t, Rows> free_;
    using Ending = std::pair<uint32_t, Row>;
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> ending_;
};

}  // namespace

void allocateRows(Listing& listing, Code& code) { Allocator(listing, code).run(); }

}  // namespace slanglens::interp
