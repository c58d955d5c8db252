#include "server/dap/journey.h"

namespace slanglens::server::dap {
namespace {

/// A step records little, and a long run takes about a millisecond for a slice.
constexpr Position firstSlice = 16;
constexpr Position longestSlice = 4096;

}  // namespace

Journey::Journey(Debuggee& debuggee, const Lines& lines, Breakpoints& breakpoints, Move move,
                 std::optional<Position> from, Thread thread)
    : debuggee_(debuggee),
      recording_(*debuggee.recording),
      lines_(lines),
      breakpoints_(breakpoints),
      move_(move),
      thread_(thread),
      passed_(from ? *from + 1 : 0) {
    const std::optional<Position> own = from ? debuggee.lastStopOf(thread, *from) : std::nullopt;
    if (!own) {
        depth_ = UINT32_MAX;
        return;
    }
    origin_ = recording_.stop(*own);
    depth_ = origin_.depth;
    // A thread that waits for the others is shown at its last stop, so that is where it steps back from.
    if (move == Move::BackIn || move == Move::BackOver) passed_ = *own + 1;
    if (move == Move::Out) --depth_;
}

bool Journey::hasPassedEnd() const { return goesForwards() && recording_.hasEnded() && passed_ >= recording_.size(); }

bool Journey::arrivesAt(const debug::Stop& stop) {
    if (move_ == Move::Continue || move_ == Move::Reverse || !lines_.endsStep(stop)) return false;
    if (move_ == Move::Enter || move_ == Move::In || move_ == Move::BackIn) return true;
    // The two sweeps of a function are one call, as its user sees it.
    if (stop.isBackward != origin_.isBackward && stop.depth <= origin_.depth) return true;
    if (stop.depth > depth_) return false;
    // The function has returned, and the rest of its caller's statement calls another.
    const bool isOtherCall = goesForwards() ? stop.entersFunction && stop.depth <= origin_.depth
                                            : origin_.entersFunction && stop.depth == origin_.depth;
    if (!isOtherCall || stop.depth == 1 || origin_.function == nullptr) return true;
    depth_ = stop.depth - 1;
    return false;
}

std::optional<Halt> Journey::examine(Position position, const Breakpoints::Log& log) {
    if (debuggee_.launch.neverStops) return std::nullopt;
    const debug::Stop stop = recording_.stop(position);
    std::optional<Halt> halt = breakpoints_.examine(stop, position, thread_, log);
    const bool arrives = recording_.isActive(position, thread_) && arrivesAt(stop);
    if (arrives && (!halt || move_ == Move::Enter))
        return Halt{move_ == Move::Enter ? Halt::Reason::Entry : Halt::Reason::Step, position, thread_};
    return halt;
}

std::optional<Halt> Journey::advance(const Breakpoints::Log& log) {
    if (!goesForwards()) return retreat();
    const Position slice = std::clamp(2 * slice_, firstSlice, longestSlice);
    recording_.extend(passed_ + slice);
    const Position end = std::min(passed_ + slice, recording_.size());
    if (passed_ > 0 && passed_ < end) breakpoints_.findWrites(passed_ - 1, end - 1, slice_ == 0);
    slice_ = slice;
    while (passed_ < end) {
        std::optional<Halt> halt = examine(passed_, log);
        ++passed_;
        if (halt) return halt;
    }
    return std::nullopt;
}

std::optional<Halt> Journey::retreat() {
    if (passed_ > 1) breakpoints_.findWrites(passed_ - 1, 0, slice_ == 0);
    slice_ = longestSlice;
    for (Position count = 0; count < slice_ && passed_ > 1; ++count) {
        std::optional<Halt> halt = examine(passed_ - 2, nullptr);
        --passed_;
        if (halt) return halt;
    }
    if (passed_ > 1) return std::nullopt;
    Position first = 0;
    while (first < recording_.size() &&
           !(recording_.isActive(first, thread_) && lines_.endsStep(recording_.stop(first))))
        ++first;
    return Halt{Halt::Reason::Entry, first < recording_.size() ? first : 0, thread_, "This is the start of the run"};
}

std::optional<Halt> Journey::pause() const {
    if (recording_.size() == 0) return std::nullopt;
    Halt halt{Halt::Reason::Pause, std::clamp(passed_, 1U, recording_.size()) - 1, thread_};
    // The thread may be long done, and it is the others that hold up the run.
    for (Thread other = 0; !recording_.isActive(halt.position, halt.thread) && other < recording_.threads().size();
         ++other)
        halt.thread = other;
    return halt;
}

}  // namespace slanglens::server::dap
