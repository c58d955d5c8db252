#include "tests/steadiness/replay/session.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <functional>

#include "base/cancellation.h"
#include "pipeline/views.h"
#include "server/features/costs.h"
#include "server/features/diagnostics.h"
#include "server/features/dimming.h"
#include "server/features/examples.h"
#include "server/lsp/live_values.h"
#include "server/lsp/previews.h"
#include "server/lsp/request.h"
#include "server/lsp/worker.h"
#include "workspace/workspace.h"

namespace slanglens::test {
namespace {

using namespace server;

/// Under sanitizers, where the code is up to twenty times as slow.
constexpr std::clock_t mostSeconds = 20;

class NoTransport final : public protocol::Transport {
    size_t read(std::span<char>) override { return 0; }
    void write(std::string_view) override {}
};

/// These read a whole file or workspace, or compile, wherever the cursor is.
bool isSlow(std::string_view method) {
    constexpr std::array words{"Tokens/full", "Symbol", "symbol",     "folding",   "codeLens",       "ormatting",
                               "emit",        "rename", "completion", "inlayHint", "executeCommand", "/render"};
    return std::any_of(words.begin(), words.end(), [&](const char* word) { return method.find(word) != method.npos; });
}

Project::Options optionsOf(const std::vector<std::string>& flags) {
    Project::Options options;
    options.flags.changes.emplace_back([flags](Settings& settings, const std::string&) {
        for (const std::string& flag : flags) {
            flag.starts_with("-I") ? settings.searchPaths.push_back(flag.substr(2)) : settings.define(flag.substr(2));
        }
    });
    return options;
}

}  // namespace

struct Session::State {
    State(Session& owner, const std::vector<std::string>& flags, std::mt19937& generator)
        : session(owner), random(generator), project(optionsOf(flags)) {
        for (const auto table : {editingHandlers(), navigationHandlers(), decorationHandlers(), actionHandlers()}) {
            for (const Handler& handler : table) handlers.push_back(&handler);
        }
    }

    template <typename Items>
    auto pick(const Items& items) {
        return items[random() % items.size()];
    }

    /// The parameters of all requests in one object, of which each handler reads its own.
    Json paramsAt(const std::string& path, size_t cursor) {
        const OpenDocument& open = *snapshot.findByPath(path);
        ColumnCounter columns(client.encoding);
        const Json position = positionIn(SourceFile(path, *open.text, SegmentId::None), cursor, columns);
        const Json range = {{"start", {{"line", position["line"]}, {"character", 0}}}, {"end", position}};
        const Json argument = {
            {"uri", open.uri}, {"position", position}, {"view", pick(std::array{"fwd", "bwd"})}, {"coarseness", 256}};
        return {{"textDocument", {{"uri", open.uri}}},
                {"position", position},
                {"positions", Json::array({position})},
                {"range", range},
                {"item", {{"uri", open.uri}, {"selectionRange", {{"start", position}}}}},
                {"context", {{"triggerKind", 1 + random() % 2}}},
                {"newName", "renamed"},
                {"query", "ma"},
                {"coarseness", 256},
                {"x", 0},
                {"y", 0},
                {"view", pick(pipeline::allViews()).id},
                {"command", pick(commands)},
                {"arguments", Json::array({argument})}};
    }

    /// Returns whether the work gave an answer or a reasoned refusal.
    bool attempt(std::string_view name, const std::function<void()>& work) {
        // The next key often interrupts a request, which must leave nothing half built.
        const std::atomic<bool> isCancelled = random() % 64 == 0;
        try {
            const CancellationScope scope(isCancelled);
            const std::clock_t start = std::clock();
            work();
            if (std::clock() - start > mostSeconds * CLOCKS_PER_SEC)
                session.faults.push_back(fmt::format("{} took over {} s of processor time", name, mostSeconds));
        } catch (const std::exception& error) {
            if (!isFault(error)) return dynamic_cast<const Refusal*>(&error) != nullptr;
            session.faults.push_back(std::string(name) + ": " + error.what());
            analysis.restart();
            return false;
        }
        return true;
    }

    void ask(const Handler& handler, Json& params) {
        // The three kinds of formatting, and the two of tokens, differ in which keys they have.
        Json own;
        if (handler.method.ends_with("/formatting") || handler.method.ends_with("/full")) {
            own["textDocument"] = params["textDocument"];
        } else if (handler.method.ends_with("/onTypeFormatting")) {
            own = {{"textDocument", params["textDocument"]}, {"position", params["position"]}};
        }
        Request request(client, analysis, snapshot, own.is_null() ? params : own);
        request.latest = [&] { return std::make_shared<const Snapshot>(snapshot); };
        request.previews = &previews;
        DiagnosticBoard board(client);
        LiveValues values(client, board);
        request.values = &values;
        if (attempt(handler.method, [&] { handler.handle(request); })) ++session.answered[std::string(handler.method)];
    }

    Json diagnosticsOf(Analysis& compiler, const std::string& path) {
        const Document document = openDocument(compiler, path).value();
        Diagnostics all = diagnoseOwn(compiler, path);
        all.append(dimmedCode(document));
        Converter converter(client, compiler, snapshot);
        Json list = Json::array();
        for (const Diagnostic& diagnostic : all.items())
            list.push_back(converter.diagnostic(diagnostic, document.file));
        return list;
    }

    Session& session;
    std::mt19937& random;
    NoTransport transport;
    protocol::Connection connection{transport, nullptr};
    Client client{connection};
    Project project;
    Analysis analysis{project};
    Snapshot snapshot;
    Previews previews;
    std::vector<const Handler*> handlers;
    const Json commands = commandNames();
};

Session::Session(const std::vector<std::string>& flags, std::mt19937& random)
    : state_(std::make_unique<State>(*this, flags, random)) {}

Session::~Session() = default;

std::vector<std::string> Session::filesBehind(const std::string& path) {
    return server::filesBehind(state_->analysis, path);
}

void Session::setText(const std::string& path, const std::string& text) {
    OpenDocument document{state_->snapshot.uriOf(path), path};
    document.text = std::make_shared<const std::string>(text);
    document.costs = std::make_shared<CostNotes>();
    document.failedChecks = std::make_shared<FailedChecks>();
    std::erase_if(state_->snapshot.documents, [&](const OpenDocument& open) { return open.path == path; });
    state_->snapshot.documents.push_back(document);
    state_->attempt("an edit", [&] { state_->analysis.setBuffer(path, document.text); });
}

void Session::askAt(const std::string& path, size_t cursor) {
    State& state = *state_;
    if (state.random() % 64 == 0) state.attempt("trimming", [&] { state.analysis.workspace().trim({path}); });
    Json params = state.paramsAt(path, cursor);
    std::shuffle(state.handlers.begin(), state.handlers.end(), state.random);
    const Handler* afterDiagnostics = state.pick(state.handlers);
    for (const Handler* handler : state.handlers) {
        if (handler == afterDiagnostics)
            state.attempt("diagnostics", [&] { state.diagnosticsOf(state.analysis, path); });
        if (!isSlow(handler->method) || state.random() % 6 == 0) state.ask(*handler, params);
    }
}

void Session::compareWithFreshStart(const std::string& path) {
    State& state = *state_;
    state.attempt("a fresh start", [&] {
        Analysis fresh(state.project);
        for (const OpenDocument& open : state.snapshot.documents) fresh.setBuffer(open.path, open.text);
        const Json found = state.diagnosticsOf(state.analysis, path);
        const Json wanted = state.diagnosticsOf(fresh, path);
        if (found == wanted) return;
        const auto [left, right] = std::mismatch(found.begin(), found.end(), wanted.begin(), wanted.end());
        const auto shown = [](const Json& item) { return item.dump(-1, ' ', false, Json::error_handler_t::replace); };
        faults.push_back(fmt::format("the diagnostics of {} have {} where a fresh start's have {}", path,
                                     left != found.end() ? shown(*left) : "nothing",
                                     right != wanted.end() ? shown(*right) : "nothing"));
    });
}

}  // namespace slanglens::test
