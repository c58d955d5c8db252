// What a run has passed so far: its stops, its events, and how much it had printed at each.
#pragma once

#include "debug/recording.h"
#include "debug/timeline.h"

namespace slanglens::debug {

class Log {
public:
    /// Sixteen bytes, and nothing else is kept for a stop.
    struct Entry {
        /// Just after its probe, or after its event's step.
        Clock clock : 63;
        bool isEvent : 1;
        /// The probe of its statement.
        uint32_t site;
        /// Where its active threads are in `masks_`.
        uint32_t mask;
    };

    Log(const interp::Code& code, const ir::SourceMap& source, Timeline& timeline, std::span<const ThreadInfo> threads,
        uint32_t mostStops);

    /// Until there are that many stops and the clock has got that far.
    void extend(Position count, Clock clock = 0);

    const Entry& operator[](Position position) const { return entries_.at(position); }
    Position size() const { return static_cast<Position>(entries_.size()); }
    /// The first stop at that moment or after it, or `size()`.
    Position positionAt(Clock clock) const;
    bool isActive(Position position, Thread thread) const;
    std::string_view printedBefore(Position position) const;

    std::vector<Event> events;
    std::optional<Diagnostic> failure;
    bool hasEnded = false;
    /// As far as it has recorded.
    Clock end = 0;

private:
    enum class Role : uint8_t { None, Stop, Check, Print };

    void addStop(uint32_t site, bool isEvent);
    void addEvent(const interp::Step* step, Event event);
    void addDiagnostic(const interp::Step* step, const Diagnostic& diagnostic);
    void check(const interp::Step* step);
    void fail(const interp::Step* step, Diagnostic diagnostic);
    SourceRange rangeOf(const interp::Step* step) const;

    const interp::Code& code_;
    Timeline& timeline_;
    interp::Machine& machine_;
    std::span<const ThreadInfo> threads_;
    uint32_t mostStops_;
    /// For each step.
    std::vector<Role> roles_;

    std::deque<Entry> entries_;
    std::vector<uint64_t> masks_;
    /// The number of stops before each `printf`, and the length of the text before it.
    std::vector<std::pair<Position, size_t>> prints_;
    size_t findingCount_ = 0;
    /// The steps and lanes that have had a NonFinite event.
    HashSet<uint64_t> reported_;
};

/// Whether a debugger stops at the probe.
bool isStop(const interp::Probe& probe, const ir::SourceMap& source);

}  // namespace slanglens::debug
