// One step or one continue, in either direction. It goes in slices, between which the adapter answers requests.
#pragma once

#include "server/dap/breakpoints.h"

namespace slanglens::server::dap {

enum class Move : uint8_t { Enter, Continue, In, Over, Out, BackIn, BackOver, Reverse };

class Journey {
public:
    /// `from` is nothing before the run's first stop.
    Journey(Debuggee& debuggee, const Lines& lines, Breakpoints& breakpoints, Move move, std::optional<Position> from,
            Thread thread);

    /// Goes over one slice, or until `checkCancelled` throws, after which it can go on.
    std::optional<Halt> advance(const Breakpoints::Log& log);
    /// Where a pause leaves it. Nothing if the run has no stop yet.
    std::optional<Halt> pause() const;

    bool goesForwards() const { return move_ < Move::BackIn; }
    bool hasPassedEnd() const;
    /// The number of stops that lie before it or at it.
    Position passed() const { return passed_; }

private:
    bool arrivesAt(const debug::Stop& stop);
    std::optional<Halt> examine(Position position, const Breakpoints::Log& log);
    std::optional<Halt> retreat();

    Debuggee& debuggee_;
    debug::Recording& recording_;
    const Lines& lines_;
    Breakpoints& breakpoints_;
    Move move_;
    Thread thread_;
    Position passed_;
    /// The thread's stop at the start.
    debug::Stop origin_;
    /// A step ends at a stop that is no deeper.
    uint32_t depth_ = 0;
    Position slice_ = 0;
};

}  // namespace slanglens::server::dap
