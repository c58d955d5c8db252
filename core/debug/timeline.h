// One batch of the engine that can be put at any step that it has reached. It goes back to a snapshot and runs on from
// there, which gives the same again since a batch is deterministic.
#pragma once

#include <deque>

#include "debug/pages.h"
#include "debug/tape.h"
#include "interp/probe_map.h"
#include "interp/run/batches.h"
#include "interp/run/host.h"

namespace slanglens::debug {

/// The number that a primal sweep's probe gives for the moment just after it.
struct Moment {
    static constexpr uint32_t probeBits = 24;

    Clock clock;
    uint32_t probe;

    static Moment of(uint64_t number) {
        return {number >> probeBits, static_cast<uint32_t>(number % (1U << probeBits))};
    }
    uint64_t number() const { return clock << probeBits | probe; }
};

/// A scalar that a user has changed. `location` is its own, and `size` counts rows or bytes.
struct Edit {
    Location location;
    uint32_t size;
    interp::Cell bits;
};

class Timeline final : interp::Supervisor {
public:
    /// The batches before `batch` run first if `earlier` says so. Throws a Trap for a binding that does not fit.
    Timeline(interp::Code& code, interp::Plan plan, uint64_t batch, bool earlier, interp::Bindings bindings,
             uint64_t stepLimit);
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline() override;

    interp::Machine& machine() { return machine_; }
    Clock clock() const { return clock_; }
    /// Null at the end.
    const interp::Step* next() const { return next_; }
    /// By `printf`, as far as it has ever run.
    const std::string& printed() const { return isNew_ ? machine_.printed : printed_; }

    /// Goes as far as it has ever been, where `advance` takes new steps. Only those are checked, and print.
    void resume();
    /// It throws `Cancelled` only before the step. After a Trap there is no going on, only back.
    void advance() {
        if (clock_ >= nextPause_) pause();
        const interp::Step* step = next_;
        if (isSpecial_[step - machine_.first]) {
            next_ = runSpecial(step);
        } else {
            next_ = step->run(step, machine_);
        }
        if (++clock_ == nextEdit_) applyEdits();
    }
    /// After a Trap, which may have left a step half done.
    void abandon();

    void seek(Clock clock);
    /// `visit` gets each step before it runs.
    template <typename Visit>
    void replay(Clock from, Clock until, Visit visit) {
        seek(from);
        setNew(false);
        while (clock_ < until) {
            visit(next_);
            advance();
        }
    }
    /// Of the last snapshot before a moment that is not the start.
    Clock snapshotBefore(Clock clock) const;
    /// The first of the machine's rows at that moment. It lasts until the next call of any function here.
    const uint8_t* rowsAt(Clock clock);

    /// Forgets all steps, and the edits that come after these, which have one moment.
    void restartWith(const std::vector<Edit>& edits);
    /// From the end: runs the batches that have not run.
    void runOthers();
    /// As the machine has them now.
    interp::Bindings bindings();

private:
    struct Snapshot {
        Clock clock;
        const interp::Step* next;
        std::vector<uint8_t> rows;
        std::vector<uint64_t> masks;
        std::vector<int64_t> trips;
        std::vector<interp::Machine::Overrun> overruns;
        /// Of the buffers that grow.
        std::vector<uint64_t> sizes;
        std::array<uint64_t, 3> counts;
        std::array<uint32_t, 2> laneCounts;
        uint32_t tapeLength;
    };
    struct Image {
        Clock clock;
        std::vector<uint8_t> rows;
    };

    void poll() override {}
    void waitForTurn(uint64_t /*batch*/) override {}
    std::string describe(uint64_t thread) const override { return plan_.describe(thread); }

    void begin(uint64_t batch);
    void runEarlier();
    void pause();
    const interp::Step* runSpecial(const interp::Step* step);
    void applyEdits();
    void findNextEdit();
    void setNew(bool isNew);
    std::span<uint8_t> rows() const { return {machine_.rows, code_.rowCount * machine_.rowBytes}; }
    void takeSnapshot();
    void thinOut();
    void restore(const Snapshot& snapshot);

    interp::Code& code_;
    interp::Plan plan_;
    uint64_t batch_;
    /// The earlier batch that is to run next, and the first that never runs before this one.
    uint64_t earlier_ = 0;
    uint64_t earlierCount_;
    bool checks_;
    interp::Bindings bindings_;
    interp::Host host_;
    interp::Machine machine_;
    Pages pages_;
    Tape tape_;
    /// For each step: it is a probe, or it writes memory.
    std::vector<uint8_t> isSpecial_;

    const interp::Step* next_ = nullptr;
    Clock clock_ = 0;
    Clock nextPause_ = 0;
    Clock nextEdit_ = UINT64_MAX;
    /// The furthest that it has been. While steps are new, that is `clock_`.
    Clock frontier_ = 0;
    bool isNew_ = true;
    /// The machine is in the batch, and not in another or in the middle of a step.
    bool isInOrder_ = false;
    /// What steps that run again must leave alone.
    std::vector<uint32_t*> marks_;
    std::string printed_;
    size_t printedEarlier_ = 0;

    std::vector<Snapshot> snapshots_;
    Clock interval_;
    std::vector<Edit> edits_;
    /// A backward sweep's variables are at two moments, and to go from one to the other for each would be slow.
    std::deque<Image> images_;
};

}  // namespace slanglens::debug
