// Finds the values that are the same in all threads that see them, such as uniforms, loop counters and what comes of
// those.
//
// All are taken to be, until a step shows otherwise. A variable differs once it is assigned while some threads wait, if
// it still lives when they go on. Threads wait beside others only after a branch on a value that differs.
#include <utility>

#include "interp/run/kernels.h"
#include "interp/translate/listing.h"

namespace slanglens::interp {

namespace {

/// Each takes a difference once more round a loop. Code that needs more gets no short rows.
constexpr int mostRounds = 24;

class ShortRows {
public:
    ShortRows(Listing& listing, Code& code)
        : listing_(listing),
          drafts_(listing.drafts),
          code_(code),
          lives_(findLives(listing, code)),
          waits_(drafts_.size()),
          resumption_(drafts_.size(), never) {}

    void run() {
        findWaits();
        for (Block& block : listing_.blocks) block.isShort = !block.isPinned;
        for (const Code::Constant& constant : code_.constants) listing_.blockAt(constant.row).isShort = true;
        for (int round = 0; std::exchange(hasChanged_, false); ++round) {
            if (round == mostRounds) return giveUp();
            for (uint32_t at = 0; at < drafts_.size(); ++at) visit(at);
        }
        for (uint32_t at = 0; at < drafts_.size(); ++at) {
            if (drafts_[at].has(Draft::assigns) && !needsMask(at)) drafts_[at].step.run = moveKernels().copy;
        }
    }

private:
    void giveUp() {
        for (Block& block : listing_.blocks) block.isShort = false;
    }

    void findWaits() {
        std::vector<uint32_t> next(code_.maskCount, never);
        for (auto at = static_cast<uint32_t>(drafts_.size()); at-- > 0;) {
            if (drafts_[at].has(Draft::leaves)) waits_[at] = {at + 1, next[drafts_[at].step.y]};
            if (drafts_[at].has(Draft::resumes)) next[drafts_[at].step.y] = at;
        }
        // Those that leave a loop also wait through its start.
        forEachInLoops(listing_, [&](uint32_t at, std::span<const Stretch> loops) {
            if (!drafts_[at].has(Draft::leaves)) return;
            const auto left = std::ranges::find_if(loops, [&](Stretch loop) { return loop.end < waits_[at].end; });
            if (left != loops.end()) waits_[at].start = left->start;
        });
    }

    bool needsMask(uint32_t at) const { return resumption_[at] <= lives_[listing_.blockOf[drafts_[at].step.out]].end; }

    void lengthen(Row row) { hasChanged_ |= std::exchange(listing_.blockAt(row).isShort, false); }

    void visit(uint32_t at) {
        Draft& draft = drafts_[at];
        Step& step = draft.step;
        bool differs = false;
        forEachOperand(code_, step, [&](Row row) { differs |= !listing_.blockAt(row).isShort; });
        if (draft.has(Draft::leaves)) {
            // Without a condition all leave, but those that resume sooner then run without them.
            if (differs || resumption_[at] < waits_[at].end) addWait(waits_[at]);
            return;
        }
        if (draft.has(Draft::gathers) && !listing_.blockAt(step.b).isShort) lengthen(step.a);
        if ((draft.has(Draft::assigns) || draft.has(Draft::scatters)) && needsMask(at)) differs = true;
        if (differs || !draft.has(Draft::alike)) forEachResult(code_, step, [&](Row row) { lengthen(row); });
    }

    void addWait(Stretch wait) {
        if (wait.end == never) return;
        for (uint32_t at = wait.start; at <= wait.end && resumption_[at] != wait.end; ++at) {
            hasChanged_ |= wait.end < resumption_[at];
            resumption_[at] = std::min(resumption_[at], wait.end);
        }
    }

    Listing& listing_;
    std::vector<Draft>& drafts_;
    Code& code_;
    std::vector<Stretch> lives_;
    /// For each step at which threads leave: the steps that may run while they wait, up to the one that resumes them.
    std::vector<Stretch> waits_;
    /// For each step: the first step to resume threads that may be waiting while it runs.
    std::vector<uint32_t> resumption_;
    bool hasChanged_ = true;
};

}  // namespace

void findShortRows(Listing& listing, Code& code) { ShortRows(listing, code).run(); }

}  // namespace slanglens::interp
