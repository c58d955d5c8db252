// One debug session: its state, and a handler for each request.
#pragma once

#include <set>

#include "server/dap/items.h"
#include "server/dap/journey.h"
#include "server/dap/mailbox.h"
#include "server/dap/places.h"

namespace slanglens::server::dap {

class Session {
public:
    Session(protocol::DebugConnection& connection, Mailbox& mailbox, FlagReader readFlags)
        : connection_(connection), mailbox_(mailbox), readFlags_(readFlags) {}

    /// Answers requests, and runs the program between them, until the mailbox is closed and empty.
    void run();

private:
    enum class Phase : uint8_t { Starting, Running, Stopped, Ended };
    /// What a successful launch makes.
    struct Launched {
        explicit Launched(std::unique_ptr<Debuggee> program)
            : debuggee(std::move(program)), lines(*debuggee), watches(*debuggee), items(*debuggee, watches) {}

        std::unique_ptr<Debuggee> debuggee;
        Lines lines;
        Watches watches;
        Items items;
    };
    /// What a `variablesReference` stands for.
    struct Container {
        Item item;
        Spot spot;
        /// Makes the item again, since setting a value makes the old ones invalid.
        std::function<Item()> renew;
        uint32_t edits = 0;
    };

    // session.cpp: the session's life, and moving through the run.
    void handle(const Request& request);
    Json onInitialize(const Json& arguments);
    Json onLaunch(const Json& arguments);
    Json onConfigurationDone(const Json& arguments);
    Json onTerminate(const Json& arguments);
    template <Move move>
    Json onMove(const Json& arguments);
    Json onPause(const Json& arguments);
    Json onRestartFrame(const Json& arguments);
    void startIfReady();
    void depart(Move move, Thread thread);
    void travel();
    /// It tells the client after the response to the present request.
    void stopAt(std::optional<Halt> halt);
    void end(int status);
    /// Shows what was printed, and what was found, at the stops before this one.
    void catchUp(Position position);
    void say(const char* category, const std::string& text, SourceRange where = {});
    void announce(const char* event, Json body = nullptr);

    // breakpoint_requests.cpp
    Json onSetBreakpoints(const Json& arguments);
    Json onSetFunctionBreakpoints(const Json& arguments);
    Json onSetDataBreakpoints(const Json& arguments);
    Json onSetExceptionBreakpoints(const Json& arguments);
    Json onBreakpointLocations(const Json& arguments);
    Json onDataBreakpointInfo(const Json& arguments);
    Json replaceBreakpoints(Halt::Reason kind, const std::string& path, std::vector<Breakpoint> wanted);
    Json describe(const Breakpoint& breakpoint);

    // inspection.cpp
    Json onThreads(const Json& arguments);
    Json onStackTrace(const Json& arguments);
    Json onScopes(const Json& arguments);
    Json onVariables(const Json& arguments);
    Json onEvaluate(const Json& arguments);
    Json onSetVariable(const Json& arguments);
    Json onSetExpression(const Json& arguments);
    Json onExceptionInfo(const Json& arguments);
    Json onSource(const Json& arguments);
    Json onOrigin(const Json& arguments);
    Thread threadIn(const Json& arguments) const;
    /// That of `frameId`, or else the innermost of the thread that stopped.
    Spot spotIn(const Json& arguments);
    Container& containerOf(uint32_t reference);
    /// The child `name` of `variablesReference`, or else the expression `name`, with a way to make it again.
    Container namedIn(const Json& arguments);
    Container evaluated(const std::string& expression, Spot spot, size_t width = 120);
    /// The fields that a variable and the result of an evaluation share. The text goes under `textKey`.
    Json describe(Container container, const char* textKey);
    Json assign(Container target, const std::string& text, const char* textKey);
    std::string goToOrigin(const Item& item);

    debug::Recording& recording() const { return *launched_->debuggee->recording; }

    protocol::DebugConnection& connection_;
    Mailbox& mailbox_;
    FlagReader readFlags_;
    Json client_;
    Places places_;
    Phase phase_ = Phase::Starting;
    bool isConfigured_ = false;
    std::optional<Launched> launched_;
    Breakpoints breakpoints_;
    std::set<debug::Event::Kind> launchFilters_;
    std::optional<Journey> journey_;
    /// The last one. Nothing when the run was paused before its first stop.
    std::optional<Halt> halt_;
    /// Set while a request is handled: the events that follow its response.
    std::optional<std::vector<std::pair<const char*, Json>>> heldEvents_;
    /// How much of the printed text, and of the events, the console has had.
    size_t printed_ = 0;
    size_t reported_ = 0;

    /// The numbers of frames and containers last for one stop, and are not used again.
    uint32_t lastNumber_ = 0;
    std::map<uint32_t, Spot> frames_;
    std::map<uint32_t, Container> containers_;
    uint32_t edits_ = 0;
    /// By `dataId`, with its expression.
    std::map<std::string, std::pair<std::string, debug::Value>> data_;
};

}  // namespace slanglens::server::dap
