// Lets values that never live at once share rows, and gives the code its steps.
#include <queue>
#include <utility>

#include "interp/translate/listing.h"

namespace slanglens::interp {

namespace {

class Allocator {
public:
    Allocator(Listing& listing, Code& code, const std::vector<Stretch>& lives)
        : listing_(listing), drafts_(listing.drafts), code_(code), lives_(lives), places_(lives.size(), noRow) {}

    void placeBlocks() {
        for (const Block& block : listing_.blocks) {
            if (block.isPinned && lives_[listing_.blockOf[block.first]].start != never) take(block.first);
        }
        Rows later;
        const auto release = [&](Row row) {
            freeLike(listing_.blockAt(row)).push_back(places_[listing_.blockOf[row]]);
        };
        for (uint32_t at = 0; at < drafts_.size(); ++at) {
            for (; !ending_.empty() && ending_.top().first <= at; ending_.pop()) {
                const auto [end, row] = ending_.top();
                if (end < at || (drafts_[at].has(Draft::inPlace) && listing_.blockAt(row).size == 1))
                    release(row);
                else
                    later.push_back(row);
            }
            forEachOperand(code_, drafts_[at].step, [&](Row row) { take(row); });
            forEachResult(code_, drafts_[at].step, [&](Row row) { take(row); });
            std::ranges::for_each(later, release);
            later.clear();
        }
    }

    void writeCode() {
        std::vector<uint32_t> places(drafts_.size() + 1);
        for (uint32_t at = 0; at < drafts_.size(); ++at)
            places[at + 1] = places[at] + (drafts_[at].isDropped() ? 0 : 1);
        const auto renumberRow = [&](Row& row) { renumber(row); };
        for (Draft& draft : drafts_) {
            if (draft.isDropped()) continue;
            forEachOperand(code_, draft.step, renumberRow);
            forEachResult(code_, draft.step, renumberRow);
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

private:
    Rows& freeLike(const Block& block) { return free_[block.isShort][block.size]; }

    void take(Row row) {
        Row& place = places_[listing_.blockOf[row]];
        const Block& block = listing_.blockAt(row);
        if (place != noRow) return;
        Rows& free = freeLike(block);
        if (block.isPinned || free.empty()) {
            place = block.isShort ? 0 - (code_.shortRowCount += block.size)
                                  : std::exchange(code_.rowCount, code_.rowCount + block.size);
        } else {
            // The last to be freed is likeliest to be in the cache.
            place = free.back();
            free.pop_back();
        }
        if (!block.isPinned) ending_.emplace(lives_[listing_.blockOf[row]].end, block.first);
    }

    void renumber(Row& row) {
        const Row place = row != noRow ? places_[listing_.blockOf[row]] : noRow;
        row = place != noRow ? place + (row - listing_.blockAt(row).first) : noRow;
    }

    Listing& listing_;
    std::vector<Draft>& drafts_;
    Code& code_;
    /// For each block.
    const std::vector<Stretch>& lives_;
    Rows places_;
    /// Of long rows and of short ones, by size.
    std::array<std::unordered_map<uint32_t, Rows>, 2> free_;
    using Ending = std::pair<uint32_t, Row>;
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> ending_;
};

}  // namespace

void allocateRows(Listing& listing, Code& code, const std::vector<Stretch>& lives) {
    Allocator allocator(listing, code, lives);
    allocator.placeBlocks();
    allocator.writeCode();
}

}  // namespace slanglens::interp
