#include "server/dap/breakpoints.h"

#include <charconv>

#include "base/cancellation.h"
#include "server/system/text.h"

namespace slanglens::server::dap {

using Reason = Halt::Reason;

std::set<debug::Event::Kind> eventKindsOf(const std::vector<std::string>& filters) {
    std::set<debug::Event::Kind> kinds;
    for (const std::string& id : filters) {
        const auto filter = std::ranges::find(exceptionFilters, id, &ExceptionFilter::id);
        if (filter == exceptionFilters.end())
            throw Refusal("'" + id + "' is not a filter: use nonFinite, outOfBounds, race, maxIters or warning");
        kinds.insert(filter->kind);
    }
    return kinds;
}

HitCondition::HitCondition(std::string_view text) {
    using enum BinaryOp;
    text = trimmed(text);
    for (const BinaryOp op : {Equal, LessEqual, GreaterEqual, Less, Greater, Remainder}) {
        if (!text.starts_with(spelling(op))) continue;
        op_ = op;
        text = trimmed(text.substr(spelling(op).size()));
        break;
    }
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count_);
    if (error != std::errc() || end != text.data() + text.size() || (op_ == Remainder && count_ == 0))
        throw Refusal("write a hit count as 5, > 5, >= 5, < 5, <= 5, or % 5 for every fifth");
}

bool HitCondition::accepts(uint64_t hit) const {
    const auto number = [](uint64_t value) {
        return Scalar::ofInteger(ScalarKind::Int64, static_cast<int64_t>(value));
    };
    return evaluate(op_, number(hit), number(count_))->truth() != (op_ == BinaryOp::Remainder);
}

std::span<const Breakpoint> Breakpoints::replace(Reason kind, const std::string& path, std::vector<Breakpoint> wanted) {
    std::erase_if(
        all_, [&](const Breakpoint& old) { return old.kind == kind && (kind != Reason::Line || old.subject == path); });
    for (Breakpoint& breakpoint : wanted) {
        breakpoint.id = ++lastId_;
        breakpoint.kind = kind;
        bind(all_.emplace_back(std::move(breakpoint)));
    }
    return std::span(all_).last(wanted.size());
}

void Breakpoints::attach(Debuggee& debuggee, const Lines& lines, Watches& watches) {
    debuggee_ = &debuggee;
    lines_ = &lines;
    watches_ = &watches;
    for (Breakpoint& breakpoint : all_) bind(breakpoint);
}

void Breakpoints::bind(Breakpoint& breakpoint) const {
    try {
        if (!trimmed(breakpoint.hitCondition).empty()) breakpoint.hitTest.emplace(breakpoint.hitCondition);
        if (breakpoint.kind == Reason::Data && !breakpoint.data) throw Refusal("this data is of an earlier run");
        if (lines_ == nullptr || breakpoint.kind == Reason::Data) return;
        if (breakpoint.kind == Reason::Line) {
            breakpoint.binding = lines_->bind(breakpoint.subject, breakpoint.line, breakpoint.column);
            if (breakpoint.binding.stops.empty()) throw Refusal("what was launched has no code on this line");
        } else {
            breakpoint.functions = lines_->functionsNamed(breakpoint.subject);
            if (breakpoint.functions.empty()) throw Refusal("what was launched calls no '" + breakpoint.subject + "'");
            breakpoint.binding.place = debuggee_->sources().resolve(breakpoint.functions.front()->range);
        }
    } catch (const Refusal& refusal) {
        breakpoint.problem = refusal.what();
    }
}

void Breakpoints::forgetHits() {
    for (Breakpoint& breakpoint : all_) {
        breakpoint.hits.clear();
        breakpoint.counted = 0;
    }
}

bool Breakpoints::isAt(const Breakpoint& breakpoint, const debug::Stop& stop) const {
    if (stop.kind == debug::Stop::Kind::Event || stop.kind == debug::Stop::Kind::Entry) return false;
    return std::ranges::count(breakpoint.binding.stops, stop.range) != 0 ||
           (stop.entersFunction && std::ranges::count(breakpoint.functions, stop.function) != 0);
}

std::vector<Thread> Breakpoints::candidatesAt(Position position, Thread preferred) const {
    const debug::Recording& recording = *debuggee_->recording;
    std::vector<Thread> threads;
    if (recording.isActive(position, preferred)) threads.push_back(preferred);
    for (Thread thread = 0; thread < recording.threads().size(); ++thread) {
        const bool counts = !debuggee_->followsOneThread || thread == recording.firstThread();
        if (counts && thread != preferred && recording.isActive(position, thread)) threads.push_back(thread);
    }
    return threads;
}

bool Breakpoints::holds(const Breakpoint& breakpoint, Position position, Thread thread) {
    checkCancelled();
    return trimmed(breakpoint.condition).empty() || watches_->holds(breakpoint.condition, {position, thread});
}

bool Breakpoints::passesHitTest(Breakpoint& breakpoint, Position position, Thread thread) {
    if (!breakpoint.hitTest) return true;
    for (Position& at = breakpoint.counted; at <= position; ++at) {
        const auto holdsIn = [&](Thread each) { return holds(breakpoint, at, each); };
        if (at == position || (isAt(breakpoint, debuggee_->recording->stop(at)) &&
                               std::ranges::any_of(candidatesAt(at, thread), holdsIn)))
            breakpoint.hits.push_back(at);
    }
    return breakpoint.hitTest->accepts(std::ranges::upper_bound(breakpoint.hits, position) - breakpoint.hits.begin());
}

std::string Breakpoints::logLine(const std::string& message, Spot spot) {
    const std::span<const debug::ThreadInfo> threads = debuggee_->recording->threads();
    std::string line = threads.size() > 1 && !debuggee_->followsOneThread ? threads[spot.thread].name + ": " : "";
    size_t open = 0;
    int depth = 0;
    for (size_t at = 0; at < message.size(); ++at) {
        if (message[at] == '{') {
            if (depth++ == 0) open = at;
        } else if (depth == 0) {
            line += message[at];
        } else if (message[at] == '}' && --depth == 0) {
            try {
                line += watches_->textOf(watches_->evaluate(message.substr(open + 1, at - open - 1), spot));
            } catch (const Refusal& refusal) {
                line += fmt::format("<{}>", refusal.what());
            }
        }
    }
    return line + (depth > 0 ? message.substr(open) : "") + "\n";
}

std::optional<Thread> Breakpoints::trigger(Breakpoint& breakpoint, Position position, Thread thread, const Log& log) {
    const bool logs = !breakpoint.logMessage.empty();
    if (logs && log == nullptr) return std::nullopt;
    std::string lines;
    for (const Thread candidate : candidatesAt(position, logs && !debuggee_->followsOneThread ? 0 : thread)) {
        if (!holds(breakpoint, position, candidate)) continue;
        if (!passesHitTest(breakpoint, position, thread)) break;
        if (!logs) return candidate;
        lines += logLine(breakpoint.logMessage, {position, candidate});
    }
    if (!lines.empty()) log(lines, debuggee_->recording->stop(position).range);
    return std::nullopt;
}

void Breakpoints::findWrites(Position from, Position to, bool isFresh) {
    debug::Recording& recording = *debuggee_->recording;
    horizon_ = to;
    for (Breakpoint& breakpoint : all_) {
        if (isFresh) breakpoint.write.reset();
        if (!breakpoint.data || breakpoint.write) continue;
        breakpoint.write =
            from <= to ? recording.nextWrite(*breakpoint.data, from, to) : recording.lastWrite(*breakpoint.data, from);
    }
}

/// Forwards it stops after the write, as soon as the thread that wrote is active. Backwards it stops before it.
std::optional<Thread> Breakpoints::triggerOnData(Breakpoint& breakpoint, Position position, bool goesForwards) {
    debug::Recording& recording = *debuggee_->recording;
    if (!breakpoint.write) return std::nullopt;
    const auto [statement, after, thread] = *breakpoint.write;
    if (goesForwards ? position < after || !recording.isActive(position, thread) : position > statement)
        return std::nullopt;
    const bool isHit = holds(breakpoint, position, thread);
    breakpoint.write = goesForwards ? recording.nextWrite(*breakpoint.data, position, horizon_)
                                    : recording.lastWrite(*breakpoint.data, position);
    if (!isHit) return std::nullopt;
    // Its writes count from when it was set.
    auto place = std::ranges::lower_bound(breakpoint.hits, statement);
    if (place == breakpoint.hits.end() || *place != statement) place = breakpoint.hits.insert(place, statement);
    const bool stops = !breakpoint.hitTest || breakpoint.hitTest->accepts(place - breakpoint.hits.begin() + 1);
    return stops ? std::optional(thread) : std::nullopt;
}

std::optional<Halt> Breakpoints::examineEvents(Position position, Thread thread) const {
    const debug::Recording& recording = *debuggee_->recording;
    const debug::Event* chosen = nullptr;
    for (const debug::Event& event :
         std::ranges::equal_range(recording.events(), position, {}, &debug::Event::position)) {
        const bool isOfOtherPixel = debuggee_->followsOneThread && event.kind == debug::Event::Kind::NonFinite &&
                                    event.thread != thread && event.thread != recording.firstThread();
        const bool stops =
            event.kind == debug::Event::Kind::Failure || (eventKinds.contains(event.kind) && !isOfOtherPixel);
        if (stops && (chosen == nullptr || (event.thread == thread && chosen->thread != thread))) chosen = &event;
    }
    if (chosen == nullptr) return std::nullopt;
    return Halt{Reason::Exception, position, chosen->thread, chosen->message, {}, *chosen};
}

std::optional<Halt> Breakpoints::examine(const debug::Stop& stop, Position position, Thread thread, const Log& log) {
    if (stop.kind == debug::Stop::Kind::Event) return examineEvents(position, thread);
    std::optional<Halt> halt;
    for (Breakpoint& breakpoint : all_) {
        if (!breakpoint.problem.empty() || (!breakpoint.data && !isAt(breakpoint, stop))) continue;
        std::optional<Thread> hit;
        std::string description;
        try {
            hit = breakpoint.data ? triggerOnData(breakpoint, position, log != nullptr)
                                  : trigger(breakpoint, position, thread, log);
            if (hit && breakpoint.data)
                description =
                    fmt::format(fmt::runtime(log != nullptr ? "'{}' was written" : "'{}' is about to be written"),
                                breakpoint.subject);
        } catch (const Refusal& refusal) {
            hit = breakpoint.data ? breakpoint.write->thread : candidatesAt(position, thread).front();
            description = fmt::format("The condition '{}' failed: {}", breakpoint.condition, refusal.what());
        }
        if (!hit) continue;
        if (!halt) halt = Halt{breakpoint.kind, position, *hit, description};
        halt->breakpoints.push_back(breakpoint.id);
    }
    return halt;
}

}  // namespace slanglens::server::dap
