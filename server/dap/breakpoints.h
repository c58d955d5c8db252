// Breakpoints of every kind, and whether one stops the run at a given stop.
#pragma once

#include <set>

#include "server/dap/lines.h"
#include "server/dap/watches.h"

namespace slanglens::server::dap {

/// Why the run has stopped.
struct Halt {
    enum class Reason : uint8_t { Entry, Step, Pause, Line, Function, Data, Exception, Origin, Restart };

    Reason reason = Reason::Step;
    Position position = 0;
    Thread thread = 0;
    std::string description = {};
    std::vector<uint32_t> breakpoints = {};
    std::optional<debug::Event> event = {};
};

struct ExceptionFilter {
    debug::Event::Kind kind;
    std::string_view id;
    std::string_view label;
    bool startsOn;
};
inline constexpr std::array exceptionFilters{
    ExceptionFilter{debug::Event::Kind::NonFinite, "nonFinite", "NaN or infinity is made", false},
    ExceptionFilter{debug::Event::Kind::OutOfBounds, "outOfBounds", "Access out of bounds", true},
    ExceptionFilter{debug::Event::Kind::Race, "race", "Race", true},
    ExceptionFilter{debug::Event::Kind::Overrun, "maxIters", "Overrun of [MaxIters]", true},
    ExceptionFilter{debug::Event::Kind::Warning, "warning", "Other warnings of a run", false},
};
/// Throws `Refusal` for an unknown one.
std::set<debug::Event::Kind> eventKindsOf(const std::vector<std::string>& filters);

/// `5` or `== 5`, `> 5`, `>= 5`, `< 5`, `<= 5`, or `% 5` for every fifth.
class HitCondition {
public:
    /// Throws `Refusal`.
    explicit HitCondition(std::string_view text);
    bool accepts(uint64_t hit) const;

private:
    BinaryOp op_ = BinaryOp::Equal;
    uint32_t count_ = 0;
};

struct Breakpoint {
    uint32_t id = 0;
    /// Line, Function or Data.
    Halt::Reason kind = Halt::Reason::Line;
    /// The canonical path, the function's name, or the data's expression.
    std::string subject;
    uint32_t line = 0;
    std::optional<uint32_t> column;
    std::optional<debug::Value> data;
    std::string condition;
    std::string hitCondition;
    std::string logMessage;

    /// Why it cannot stop, or empty.
    std::string problem;
    Lines::Binding binding;
    std::vector<const ir::SourceFunction*> functions;
    std::optional<HitCondition> hitTest;
    /// Hits count from the start of the run, so that going back and forth does not change their numbers. These are
    /// the ones before `counted`.
    std::vector<Position> hits;
    Position counted = 0;
    /// The write to its data that the run will come to next.
    std::optional<debug::Write> write;
};

class Breakpoints {
public:
    using Log = std::function<void(const std::string& line, SourceRange where)>;

    /// Replaces those of a kind, and for lines those of one file. It returns the new ones.
    std::span<const Breakpoint> replace(Halt::Reason kind, const std::string& path, std::vector<Breakpoint> wanted);
    /// Binds those that are there, and all that come later.
    void attach(Debuggee& debuggee, const Lines& lines, Watches& watches);
    const std::vector<Breakpoint>& all() const { return all_; }
    /// The run is another from now on.
    void forgetHits();

    /// Call it before `examine` goes over the stops from one to the other, in either direction.
    void findWrites(Position from, Position to, bool isFresh);
    /// It prefers that thread. With a null `log`, it goes backwards, and log points say nothing.
    std::optional<Halt> examine(const debug::Stop& stop, Position position, Thread thread, const Log& log);

    std::set<debug::Event::Kind> eventKinds;

private:
    void bind(Breakpoint& breakpoint) const;
    bool isAt(const Breakpoint& breakpoint, const debug::Stop& stop) const;
    /// The active ones that may stop, with the preferred one first.
    std::vector<Thread> candidatesAt(Position position, Thread preferred) const;
    /// It passes on the `Refusal` of a condition.
    bool holds(const Breakpoint& breakpoint, Position position, Thread thread);
    bool passesHitTest(Breakpoint& breakpoint, Position position, Thread thread);
    std::optional<Thread> trigger(Breakpoint& breakpoint, Position position, Thread thread, const Log& log);
    std::optional<Thread> triggerOnData(Breakpoint& breakpoint, Position position, bool goesForwards);
    std::string logLine(const std::string& message, Spot spot);
    std::optional<Halt> examineEvents(Position position, Thread thread) const;

    std::vector<Breakpoint> all_;
    uint32_t lastId_ = 0;
    Debuggee* debuggee_ = nullptr;
    const Lines* lines_ = nullptr;
    Watches* watches_ = nullptr;
    Position horizon_ = 0;
};

}  // namespace slanglens::server::dap
