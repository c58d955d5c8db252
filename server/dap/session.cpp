#include "server/dap/session.h"

#include "base/activity.h"
#include "base/cancellation.h"
#include "ir/too_large.h"
#include "server/system/files.h"

namespace slanglens::server::dap {
namespace {

/// In the order of `Halt::Reason`.
constexpr std::array reasonNames{"entry",           "step",      "pause", "breakpoint", "function breakpoint",
                                 "data breakpoint", "exception", "goto",  "restart"};

}  // namespace

void Session::run() {
    for (;;) {
        const std::optional<Request> request = mailbox_.take(!journey_);
        if (!request && mailbox_.isClosed()) return mailbox_.leave();
        if (request) handle(*request);
        if (journey_) travel();
    }
}

void Session::handle(const Request& request) {
    enum class Needs : uint8_t { Nothing, Client, Launch, Stop };
    using enum Needs;
    using Handler = std::pair<Needs, Json (Session::*)(const Json&)>;
    static const std::map<std::string_view, Handler> handlers{
        {"initialize", {Nothing, &Session::onInitialize}},
        {"launch", {Client, &Session::onLaunch}},
        {"configurationDone", {Client, &Session::onConfigurationDone}},
        {"terminate", {Client, &Session::onTerminate}},
        {"setBreakpoints", {Client, &Session::onSetBreakpoints}},
        {"setFunctionBreakpoints", {Client, &Session::onSetFunctionBreakpoints}},
        {"setDataBreakpoints", {Client, &Session::onSetDataBreakpoints}},
        {"setExceptionBreakpoints", {Client, &Session::onSetExceptionBreakpoints}},
        {"breakpointLocations", {Client, &Session::onBreakpointLocations}},
        {"threads", {Client, &Session::onThreads}},
        {"source", {Launch, &Session::onSource}},
        {"pause", {Launch, &Session::onPause}},
        {"continue", {Stop, &Session::onMove<Move::Continue>}},
        {"next", {Stop, &Session::onMove<Move::Over>}},
        {"stepIn", {Stop, &Session::onMove<Move::In>}},
        {"stepOut", {Stop, &Session::onMove<Move::Out>}},
        {"stepBack", {Stop, &Session::onMove<Move::BackOver>}},
        {"reverseContinue", {Stop, &Session::onMove<Move::Reverse>}},
        {"restartFrame", {Stop, &Session::onRestartFrame}},
        {"stackTrace", {Stop, &Session::onStackTrace}},
        {"scopes", {Stop, &Session::onScopes}},
        {"variables", {Stop, &Session::onVariables}},
        {"evaluate", {Stop, &Session::onEvaluate}},
        {"setVariable", {Stop, &Session::onSetVariable}},
        {"setExpression", {Stop, &Session::onSetExpression}},
        {"dataBreakpointInfo", {Stop, &Session::onDataBreakpointInfo}},
        {"exceptionInfo", {Stop, &Session::onExceptionInfo}},
        {"slanglens/origin", {Stop, &Session::onOrigin}},
    };
    const Activity activity(request.command);
    const bool isLaunch = request.command == "launch" || request.command == "attach";
    const auto fail = [&](const std::string& message, const char* shortForm = nullptr) {
        connection_.fail(request, message, isLaunch, shortForm);
    };
    heldEvents_.emplace();
    try {
        const CancellationScope cancellation(mailbox_.cancelsRequest);
        checkCancelled();
        const auto handler = handlers.find(request.command);
        if (handler == handlers.end()) throw Refusal("slanglens has no request '" + request.command + "'");
        const auto [needs, answer] = handler->second;
        if (needs >= Client && client_.is_null()) throw Refusal("'initialize' must come first");
        if (needs >= Launch && !launched_) throw Refusal("nothing has been launched");
        if (needs >= Launch && phase_ == Phase::Ended) throw Refusal("the run has ended");
        if (needs == Stop && phase_ != Phase::Stopped)
            fail("the program is running; pause it first", "notStopped");
        else
            connection_.respond(request, (this->*answer)(request.arguments));
    } catch (const Cancelled&) {
        fail("the request was cancelled", "cancelled");
    } catch (const Refusal& refusal) {
        fail(refusal.what());
    } catch (const FileError& error) {
        fail(error.what());
    } catch (const ir::TooLarge&) {
        Diagnostics limit;
        ir::TooLarge::report(limit);
        fail(limit.items().front().message);
    } catch (const std::exception& error) {
        fail(std::string("internal error: ") + error.what());
    }
    for (auto& [event, body] : *heldEvents_) connection_.announce(event, std::move(body));
    heldEvents_.reset();
}

void Session::announce(const char* event, Json body) {
    if (heldEvents_)
        heldEvents_->emplace_back(event, std::move(body));
    else
        connection_.announce(event, std::move(body));
}

void Session::say(const char* category, const std::string& text, SourceRange where) {
    Json body = Json::object();
    if (where.valid())
        body = places_.describe(launched_->debuggee->sources(), launched_->debuggee->sources().resolve(where));
    body.update({{"category", category}, {"output", text}});
    announce("output", std::move(body));
}

Json Session::onInitialize(const Json& arguments) {
    if (!client_.is_null()) throw Refusal("'initialize' comes only once");
    places_.configure(arguments);
    client_ = arguments.is_object() ? arguments : Json::object();
    Json capabilities;
    for (const char* feature :
         {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints", "HitConditionalBreakpoints",
          "LogPoints", "DataBreakpoints", "BreakpointLocationsRequest", "EvaluateForHovers", "ClipboardContext",
          "StepBack", "SteppingGranularity", "RestartFrame", "SetVariable", "SetExpression", "ExceptionInfoRequest",
          "DelayedStackTraceLoading", "TerminateRequest", "CancelRequest"})
        capabilities[std::string("supports") + feature] = true;
    for (const ExceptionFilter& filter : exceptionFilters) {
        capabilities["exceptionBreakpointFilters"].push_back(
            {{"filter", filter.id}, {"label", filter.label}, {"default", filter.startsOn}});
    }
    announce("initialized");
    return capabilities;
}

Json Session::onLaunch(const Json& arguments) {
    if (launched_ || phase_ != Phase::Starting) throw Refusal("a session has one launch");
    Launch launch = readLaunch(arguments, readFlags_);
    launchFilters_ = eventKindsOf(launch.filters);
    places_.pathOf(launch.writtenProgram);
    auto debuggee = std::make_unique<Debuggee>(std::move(launch));
    std::string errors;
    for (const Diagnostic& diagnostic : debuggee->diagnostics.items()) {
        const std::string line = debuggee->describe(diagnostic);
        if (diagnostic.severity == Severity::Error && errors.empty()) errors = line;
        if (diagnostic.severity != Severity::Note)
            connection_.announce("output", {{"category", "stderr"}, {"output", line + "\n"}});
    }
    if (debuggee->recording == nullptr) throw Refusal(errors.empty() ? "there is nothing to run" : errors);
    launched_.emplace(std::move(debuggee));
    for (const std::string& remark : launched_->debuggee->remarks) say("console", remark + "\n");
    breakpoints_.attach(*launched_->debuggee, launched_->lines, launched_->watches);
    breakpoints_.eventKinds.insert(launchFilters_.begin(), launchFilters_.end());
    for (const Breakpoint& breakpoint : breakpoints_.all())
        announce("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(breakpoint)}});
    startIfReady();
    return nullptr;
}

Json Session::onConfigurationDone(const Json&) {
    isConfigured_ = true;
    startIfReady();
    return nullptr;
}

void Session::startIfReady() {
    if (!launched_ || !isConfigured_ || phase_ != Phase::Starting) return;
    depart(launched_->debuggee->launch.stopsOnEntry ? Move::Enter : Move::Continue, recording().firstThread());
}

Json Session::onTerminate(const Json&) {
    journey_.reset();
    if (std::exchange(phase_, Phase::Ended) != Phase::Ended) announce("terminated");
    return nullptr;
}

template <Move move>
Json Session::onMove(const Json& arguments) {
    const bool isFine = field<std::string>(arguments, "granularity") == "instruction";
    depart(move == Move::BackOver && isFine ? Move::BackIn : move, threadIn(arguments));
    return move == Move::Continue ? Json{{"allThreadsContinued", true}} : Json();
}

void Session::depart(Move move, Thread thread) {
    journey_.emplace(*launched_->debuggee, launched_->lines, breakpoints_, move,
                     halt_ ? std::optional(halt_->position) : std::nullopt, thread);
    phase_ = Phase::Running;
}

Json Session::onPause(const Json&) {
    if (phase_ == Phase::Starting) throw Refusal("the run starts after 'configurationDone'");
    if (!launched_->debuggee->followsOtherGroups) recording().extend(1);
    // The run may have stopped by itself while the request was on its way.
    std::optional<Halt> halt = journey_ ? journey_->pause() : halt_;
    if (halt) halt = Halt{Halt::Reason::Pause, halt->position, halt->thread};
    stopAt(halt);
    return nullptr;
}

Json Session::onRestartFrame(const Json& arguments) {
    const Spot spot = spotIn(arguments);
    const size_t depth = recording().stop(spot.position).depth - spot.frame;
    Position position = spot.position;
    for (; position > 0; --position) {
        const debug::Stop stop = recording().stop(position);
        if (stop.depth == depth && stop.entersFunction && recording().isActive(position, spot.thread)) break;
    }
    stopAt(Halt{Halt::Reason::Restart, position, spot.thread});
    return nullptr;
}

void Session::travel() {
    const auto log = [&](const std::string& lines, SourceRange where) {
        catchUp(journey_->passed());
        say("console", lines, where);
    };
    try {
        const CancellationScope cancellation(mailbox_.interruptsProgram);
        // A client may send its next request without waiting for a short step to end.
        for (int slices = 0; slices < 8 || (mailbox_.isEmpty() && !mailbox_.isClosed()); ++slices) {
            if (std::optional<Halt> halt = journey_->advance(log)) return stopAt(std::move(halt));
            if (journey_->hasPassedEnd()) return end(recording().failure() ? 1 : 0);
            if (journey_->passed() > 0) catchUp(journey_->passed() - 1);
        }
    } catch (const Cancelled&) {
        // The request that interrupted it comes next.
    } catch (const std::exception& error) {
        say("important", fmt::format("slanglens: internal error: {}\n", error.what()));
        journey_.reset();
        phase_ = Phase::Ended;
        announce("exited", {{"exitCode", 3}});
        announce("terminated");
    }
}

void Session::catchUp(Position position) {
    const auto print = [&](Position before) {
        const std::string_view text = recording().printedBefore(before);
        if (text.size() > printed_) say("stdout", std::string(text.substr(printed_)));
        printed_ = std::max(printed_, text.size());
    };
    const std::span<const debug::Event> events = recording().events();
    for (; reported_ < events.size() && events[reported_].position <= position; ++reported_) {
        const debug::Event& event = events[reported_];
        if (event.diagnostic == nullptr || event.kind == debug::Event::Kind::Failure) continue;
        print(event.position);
        say("stderr",
            launched_->debuggee->describe({event.diagnostic, Severity::Warning, event.range, event.message}) + "\n",
            event.range);
    }
    print(position);
}

void Session::stopAt(std::optional<Halt> halt) {
    journey_.reset();
    phase_ = Phase::Stopped;
    halt_ = std::move(halt);
    frames_.clear();
    containers_.clear();
    const Halt shown =
        halt_.value_or(Halt{Halt::Reason::Pause, 0, recording().firstThread(), "Paused before the first statement"});
    if (halt_) catchUp(halt_->position);
    Json body = {{"reason", reasonNames.at(static_cast<size_t>(shown.reason))},
                 {"threadId", shown.thread + 1},
                 {"allThreadsStopped", true}};
    // A description stands beside the thread's name, where an exception's whole message has no room.
    if (!shown.description.empty()) body[shown.event ? "text" : "description"] = shown.description;
    const bool hasFailedCondition =
        shown.reason != Halt::Reason::Data && !shown.breakpoints.empty() && !shown.description.empty();
    if (hasFailedCondition) say("stderr", shown.description + "\n");
    if (!shown.breakpoints.empty()) body["hitBreakpointIds"] = shown.breakpoints;
    announce("stopped", std::move(body));
}

void Session::end(int status) {
    catchUp(recording().size());
    if (const std::optional<Diagnostic>& failure = recording().failure())
        say("stderr", launched_->debuggee->describe(*failure) + "\n", failure->range);
    else if (const std::string results = launched_->debuggee->results(); !results.empty())
        say("console", results);
    journey_.reset();
    phase_ = Phase::Ended;
    announce("exited", {{"exitCode", status}});
    announce("terminated");
}

}  // namespace slanglens::server::dap
