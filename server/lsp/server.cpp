// The thread that receives messages. It keeps the documents' text and hands all analysis to two workers, so an edit
// or a cancellation is seen at once.
#include "server/lsp/server.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <thread>
#include <utility>

#include "base/activity.h"
#include "base/cancellation.h"
#include "base/paths.h"
#include "protocol/uri.h"
#include "server/features/costs.h"
#include "server/features/examples.h"
#include "server/lsp/capabilities.h"
#include "server/lsp/checkers.h"
#include "server/lsp/configuration.h"
#include "server/lsp/live_values.h"
#include "server/lsp/notice.h"
#include "server/lsp/previews.h"
#include "server/lsp/view_notifier.h"
#include "server/lsp/worker.h"
#include "server/system/child.h"
#include "server/system/files.h"
#include "server/system/process.h"

namespace slanglens::server {
namespace {

using namespace std::chrono_literals;
using protocol::ErrorCode;
using protocol::Message;
using Clock = Worker::Clock;

/// A request for completions comes right behind its edit, and should not wait for diagnostics.
constexpr auto openFileDelay = 1ms;
/// Closed files are checked again only in a pause, so that they take no core from typing.
constexpr auto workspaceDelay = 400ms;

const Handler* findHandler(std::string_view method) {
    const auto found = std::ranges::find(allHandlers(), method, &Handler::method);
    return found != allHandlers().end() ? &*found : nullptr;
}

/// The path of the file that a request is about, or empty.
std::string subjectOf(const Request& request) {
    const Json& arguments = lookup(request.params, "arguments");
    const Json& holder = arguments.is_array() && !arguments.empty() ? arguments[0] : request.params;
    for (const std::string_view key : {"textDocument/uri", "item/uri", "uri"}) {
        if (const Json& uri = lookup(holder, key); uri.is_string()) return request.pathAt(uri);
    }
    return {};
}

ErrorCode codeOf(const std::exception& error) {
    if (dynamic_cast<const Cancelled*>(&error) != nullptr) return ErrorCode::RequestCancelled;
    if (dynamic_cast<const Json::exception*>(&error) != nullptr) return ErrorCode::InvalidParams;
    return isFault(error) ? ErrorCode::InternalError : ErrorCode::RequestFailed;
}

/// Notices new files and changed settings for a client that reports none. A large tree is scanned less often.
[[noreturn]] void watchProject(Project& project) {
    Clock::time_point nextScan = Clock::now();
    Clock::duration lastScan{};
    for (;;) {
        std::this_thread::sleep_for(1s);
        project.refreshSettingsFiles();
        project.refreshQuarantine();
        const Clock::time_point start = Clock::now();
        if (start < nextScan) continue;
        project.refreshAllFiles();
        // One slow scan says only that the machine was busy.
        const Clock::duration scan = Clock::now() - start;
        nextScan = Clock::now() + 200 * std::min(scan, lastScan);
        lastScan = scan;
    }
}

/// Learns from the project, and again when its files change. A large one is looked at less often.
[[noreturn]] void surveyProject(Project& project, const Client& client, const std::function<void()>& onLearnt) {
    for (;;) {
        const Clock::time_point start = Clock::now();
        try {
            if (project.refreshSurveys()) onLearnt();
        } catch (const std::exception& error) {
            client.logError(std::string("internal error while reading the project: ") + error.what());
        }
        std::this_thread::sleep_for(std::clamp<Clock::duration>(50 * (Clock::now() - start), 1s, 10s));
    }
}

/// Errors that the project explains should not flash, so diagnostics and views wait for that. A hover does not.
void awaitSurvey(Analysis& analysis) {
    analysis.project().awaitSurveys(3s);
    analysis.pollProject();
}

/// A client that dies may leave our input open in one of its children.
[[noreturn]] void exitWithProcess(int id) {
    while (isProcessAlive(id)) std::this_thread::sleep_for(1s);
    std::_Exit(1);
}

class Server {
public:
    Server(protocol::Transport& transport, const ServerOptions& options)
        : connection_(transport, options.log), project_({{}, options.flags, true}) {
        project_.selectProfile(options.profile);
    }

    int run() {
        std::thread([this] { watchProject(project_); }).detach();
        for (;;) {
            std::optional<Message> message = connection_.receive();
            if (!message || message->method == "exit") break;
            const Json id = message->id;
            const std::string method = message->method;
            const Activity activity(method);
            const bool followsHandshake = phase_ == Phase::Running;
            try {
                id.is_null() ? handleNotification(*message) : handleRequest(std::move(*message));
            } catch (const std::exception& error) {
                id.is_null() ? client_.logError(error.what()) : connection_.fail(id, codeOf(error), error.what());
            }
            // No sooner, since a file may crash the server, and editors give up on one that dies in the handshake.
            if (followsHandshake && !std::exchange(isSurveying_, true)) startSurvey();
        }
        drain();
        return phase_ == Phase::ShutDown ? 0 : 1;
    }

private:
    enum class Phase : uint8_t { Starting, Running, ShutDown };

    void startSurvey() {
        std::thread([this] {
            surveyProject(project_, client_, [this] {
                for (Worker* worker : {&quick_, &slow_}) worker->wake();
            });
        }).detach();
    }

    void drain() {
        const Clock::time_point deadline = Clock::now() + 2s;
        quick_.drain(deadline);
        slow_.drain(deadline);
    }

    void handleRequest(Message message) {
        if (message.method == "initialize" && phase_ == Phase::Starting) {
            initialize(message.params);
            connection_.reply(message.id, initializeResult(client_, message.params));
            phase_ = Phase::Running;
            // The built-in library is ready by the time the first file is opened.
            quick_.post({[](Analysis& analysis, const Snapshot&) { analysis.workspace(); }});
        } else if (phase_ == Phase::Starting) {
            connection_.fail(message.id, ErrorCode::ServerNotInitialized, "the first request must be initialize");
        } else if (phase_ == Phase::ShutDown || message.method == "initialize") {
            connection_.fail(
                message.id, ErrorCode::InvalidRequest,
                phase_ == Phase::ShutDown ? "the server has shut down" : "the server is initialized already");
        } else if (message.method == "shutdown") {
            phase_ = Phase::ShutDown;
            for (Worker* worker : {&quick_, &slow_}) worker->holdBackground(Clock::now() + 24h);
            drain();
            connection_.reply(message.id, nullptr);
        } else if (const Handler* handler = findHandler(message.method)) {
            if (message.method.starts_with("slanglens/")) views_.subscribe();
            schedule(handler->lane, handler->handle, std::move(message));
        } else if (message.method == "textDocument/diagnostic") {
            schedule(
                Lane::Check, [this](Request& request) { return openFileChecker_.pull(request); }, std::move(message));
        } else if (message.method == "workspace/diagnostic") {
            schedule(
                Lane::SlowCheck, [this](Request& request) { return workspaceChecker_.pull(request); },
                std::move(message));
        } else {
            connection_.fail(message.id, ErrorCode::MethodNotFound, "there is no request " + message.method);
        }
    }

    void schedule(Lane lane, std::function<Json(Request&)> handle, Message received) {
        const auto message = std::make_shared<const Message>(std::move(received));
        Worker::Task task;
        task.yields = lane == Lane::Check || lane == Lane::SlowCheck;
        task.work = [this, lane, handle = std::move(handle), message](Analysis& analysis, const Snapshot& snapshot) {
            checkCancelled();
            if ((lane == Lane::Decoration || lane == Lane::SlowDecoration) && isSuperseded(*message, snapshot)) {
                connection_.fail(message->id, ErrorCode::ContentModified, "the document has changed");
                return;
            }
            if (lane >= Lane::Slow || lane == Lane::Check) awaitSurvey(analysis);
            // A change that this answer has seen must not be announced after it.
            if (lane >= Lane::Slow && lane != Lane::Drawing) views_.announce(analysis);
            Request request(client_, analysis, snapshot, message->params);
            const Activity activity(message->method, subjectOf(request));
            request.latest = [this] { return quick_.latest(); };
            request.previews = &previews_;
            request.values = &values_;
            // It may have seen a change on disk, or run only some of the examples.
            if (lane >= Lane::Slow && lane != Lane::Drawing) offerValues(snapshot);
            const uint64_t version = project_.version();
            Json result = handle(request);
            if (request.question) return ask(*request.question, lane, handle, *message);
            connection_.reply(message->id, std::move(result));
            if (project_.version() == version) return;
            quick_.wake();
            slow_.post({[this](Analysis& slow, const Snapshot&) { views_.announce(slow); }});
        };
        task.onFailure = [this, message](const std::exception& error) {
            if (dynamic_cast<const NoAnswer*>(&error) != nullptr) {
                connection_.reply(message->id, nullptr);
            } else {
                connection_.fail(message->id, codeOf(error), withoutLinks(error.what()));
            }
        };
        std::erase_if(pending_, [](const auto& entry) { return entry.second.expired(); });
        pending_[message->id] = task.cancelled;
        (lane == Lane::Drawing ? drawingWorker() : lane >= Lane::Slow ? slow_ : quick_).post(std::move(task));
    }

    /// No worker waits for the user. The answer arrives on the receiving thread, as a request does.
    void ask(const Question& question, Lane lane, const std::function<Json(Request&)>& handle, const Message& asking) {
        Json params = {{"type", Client::MessageType::Info}, {"message", question.text}};
        for (const auto& answer : question.answers) params["actions"].push_back({{"title", answer.first}});
        connection_.request("window/showMessageRequest", params, [=, this](const std::optional<Json>& chosen) {
            for (const auto& [title, parameters] : question.answers) {
                if (!chosen || lookup(*chosen, "title") != title) continue;
                Message again = asking;
                again.params = parameters;
                return schedule(lane, handle, std::move(again));
            }
            connection_.reply(asking.id, nullptr);
        });
    }

    /// It starts with the first preview, and takes in edits only when it draws.
    Worker& drawingWorker() {
        if (!drawing_) {
            drawing_.emplace(client_, project_, [](Analysis&, const Snapshot&) {}, 1h);
            drawing_->post({[](Analysis&, const Snapshot&) { lowerThreadPriority(); }});
        }
        drawing_->update(quick_.latest());
        return *drawing_;
    }

    bool isSuperseded(const Message& message, const Snapshot& snapshot) {
        const auto uri = message.params.at("textDocument").at("uri").get<std::string>();
        const std::shared_ptr<const Snapshot> latest = quick_.latest();
        const OpenDocument* then = snapshot.findByUri(uri);
        const OpenDocument* now = latest->findByUri(uri);
        return then != nullptr && now != nullptr && then->text != now->text;
    }

    void handleNotification(const Message& message) {
        if (phase_ != Phase::Running) return;
        const std::string& method = message.method;
        const Json& params = message.params;
        if (method == "textDocument/didChange") {
            change(params.at("textDocument"), params.at("contentChanges"));
        } else if (method == "$/cancelRequest") {
            if (const auto flag = pending_[params.at("id")].lock()) {
                for (Worker* worker : {&quick_, &slow_}) worker->cancel(flag);
                if (drawing_) drawing_->cancel(flag);
            }
        } else if (method == "textDocument/didOpen") {
            const Json& item = params.at("textDocument");
            const auto uri = item.at("uri").get<std::string>();
            setText({uri, pathOf(uri)}, item, item.at("text").get<std::string>());
        } else if (method == "textDocument/didClose") {
            close(params.at("textDocument").at("uri").get<std::string>());
        } else if (method == "textDocument/didSave") {
            filesChanged(Json::array({params.at("textDocument")}));
        } else if (method == "workspace/didChangeWatchedFiles") {
            filesChanged(params.at("changes"));
        } else if (method == "workspace/didChangeConfiguration") {
            configuration_.setPushed(lookup(params, "settings"));
            pullSettings();
        } else if (method == "workspace/didChangeWorkspaceFolders") {
            changeRoots(lookup(params, "event/added"), lookup(params, "event/removed"));
            pullSettings();
        } else if (method == "initialized") {
            registerWatchers(client_);
            if (const std::string notice = project_.quarantine().notice(); !notice.empty())
                client_.show(Client::MessageType::Error, notice);
            workspaceChecker_.createProgress();
            pullSettings();
        }
    }

    void initialize(const Json& params) {
        client_.capabilities = lookup(params, "capabilities");
        // Helix 25.07 opens a document without saying that it can, and never answers a question.
        if (lookup(params, "clientInfo/name") == "helix" &&
            lookup(params, "capabilities/window/showMessage").is_null()) {
            client_.capabilities["window"]["showDocument"]["support"] = true;
            client_.capabilities["experimental"]["listViews"] = true;
        }
        // From inside a container, the client's process cannot be seen.
        if (const Json& id = lookup(params, "processId"); id.is_number_integer() && isProcessAlive(id.get<int>()))
            std::thread(exitWithProcess, id.get<int>()).detach();
        Json folders = lookup(params, "workspaceFolders");
        if (folders.empty() && lookup(params, "rootUri").is_string()) {
            folders = Json::array({{{"uri", params["rootUri"]}}});
        } else if (folders.empty() && lookup(params, "rootPath").is_string()) {
            folders =
                Json::array({{{"uri", protocol::uriOfPath(canonicalPath(params["rootPath"].get<std::string>()))}}});
        }
        changeRoots(folders, nullptr);
        project_.quarantine().start(project_.roots());
        configuration_.setInitial(lookup(params, "initializationOptions"));
    }

    void changeRoots(const Json& added, const Json& removed) {
        for (const Json& folder : removed) state_.roots.erase(pathOf(folder.at("uri").get<std::string>()));
        for (const Json& folder : added) {
            if (const auto path = protocol::pathOfUri(folder.at("uri").get<std::string>()))
                state_.roots[canonicalPath(*path)] = *path;
        }
        std::vector<std::string> roots;
        for (const auto& root : state_.roots) roots.push_back(root.first);
        project_.setRoots(std::move(roots));
    }

    void pullSettings() {
        const auto hold = [this](Clock::time_point until) {
            for (Worker* worker : {&quick_, &slow_}) worker->holdBackground(until);
            share();
        };
        // Diagnostics wait briefly for the answer, or a missing search path would flash as errors.
        const bool isAsking = configuration_.pull(state_, [hold] { hold({}); });
        hold(isAsking ? Clock::now() + 500ms : Clock::time_point());
    }

    void change(const Json& item, const Json& changes) {
        const OpenDocument* open = state_.findByUri(item.at("uri").get<std::string>());
        if (open == nullptr) return;
        if (open->text != lastEdited_.text) lastEdited_.file = SourceFile({}, *open->text, SegmentId::None);
        // If a change is malformed, the file is left half edited.
        lastEdited_.text = nullptr;
        SourceFile& file = lastEdited_.file;
        for (const Json& change : changes) {
            const Json& range = lookup(change, "range");
            const uint32_t begin = range.is_null() ? 0 : client_.offset(file, range.at("start"));
            const uint32_t end = range.is_null() ? file.text().size() : client_.offset(file, range.at("end"));
            file.replace(begin, std::max(begin, end), change.at("text").get_ref<const std::string&>());
        }
        // A link on the way to the file may have been pointed elsewhere.
        setText({open->uri, pathOf(open->uri), open->version}, item, file.text());
        lastEdited_.text = state_.documents.front().text;
    }

    void setText(OpenDocument document, const Json& item, std::string text) {
        if (lookup(item, "version").is_number()) document.version = item["version"].get<int64_t>();
        document.text = std::make_shared<const std::string>(std::move(text));
        document.costs = std::make_shared<CostNotes>();
        document.failedChecks = std::make_shared<FailedChecks>();
        board_.edited(document);
        std::erase_if(state_.documents, [&](const OpenDocument& other) { return other.uri == document.uri; });
        state_.documents.insert(state_.documents.begin(), std::move(document));
        share();
    }

    void close(const std::string& uri) {
        const OpenDocument* open = state_.findByUri(uri);
        if (open == nullptr) return;
        const auto holds = [&](const auto& root) { return isWithin(open->path, root.first); };
        board_.closed(*open, std::any_of(state_.roots.begin(), state_.roots.end(), holds));
        // The slow worker may never have seen it open, and has to check it as a closed file all the same.
        slow_.post({[path = open->path](Analysis& analysis, const Snapshot&) { analysis.fileChanged(path); }});
        std::erase_if(state_.documents, [&](const OpenDocument& other) { return other.uri == uri; });
        share();
    }

    void followLinks() {
        for (const OpenDocument& open : std::vector(state_.documents)) {
            if (std::string path = pathOf(open.uri); path != open.path)
                setText({open.uri, std::move(path), open.version}, Json::object(), *open.text);
        }
    }

    void filesChanged(const Json& changes) {
        followLinks();
        std::vector<std::string> paths;
        for (const Json& change : changes) paths.push_back(pathOf(change.at("uri").get<std::string>()));
        for (Worker* worker : {&quick_, &slow_}) {
            worker->post({[paths](Analysis& analysis, const Snapshot&) {
                analysis.project().refreshSettingsFiles();
                analysis.project().refreshQuarantine();
                analysis.project().refreshFiles(paths);
                for (const std::string& path : paths) {
                    if (analysis.buffer(path) == nullptr) analysis.fileChanged(path);
                }
            }});
            worker->wake();
        }
        slow_.post({[this](Analysis& analysis, const Snapshot&) { views_.announce(analysis); }});
    }

    void share() {
        const auto snapshot = std::make_shared<const Snapshot>(state_);
        quick_.update(snapshot);
        quick_.prepare();
        slow_.update(snapshot);
        offerValues(*snapshot);
    }

    void offerValues(const Snapshot& snapshot) {
        if (!values_.mayHaveWork(snapshot)) return;
        slow_.offer([this](Analysis& analysis, const Snapshot& latest) {
            awaitSurvey(analysis);
            if (!values_.work(analysis, latest)) offerValues(latest);
        });
    }

    protocol::Connection connection_;
    Client client_{connection_};
    Project project_;
    ClientConfiguration configuration_{client_, project_};
    Phase phase_ = Phase::Starting;
    bool isSurveying_ = false;
    Snapshot state_;
    /// A copy of a document's text with its table of lines, which the next edit most likely needs again.
    struct {
        std::shared_ptr<const std::string> text;
        SourceFile file{{}, {}, SegmentId::None};
    } lastEdited_;
    /// The cancellation flags of requests, by id.
    std::map<Json, std::weak_ptr<std::atomic<bool>>> pending_;

    ViewNotifier views_{client_};
    DiagnosticBoard board_{client_};
    OpenFileChecker openFileChecker_{client_, board_};
    WorkspaceChecker workspaceChecker_{client_, board_};
    LiveValues values_{client_, board_};
    Worker quick_{client_, project_,
                  [this](Analysis& analysis, const Snapshot& snapshot) {
                      awaitSurvey(analysis);
                      openFileChecker_.run(analysis, snapshot);
                  },
                  openFileDelay};
    Worker slow_{client_, project_,
                 [this](Analysis& analysis, const Snapshot& snapshot) {
                     awaitSurvey(analysis);
                     views_.announce(analysis);
                     offerValues(snapshot);
                     workspaceChecker_.run(analysis, snapshot);
                 },
                 workspaceDelay};
    Previews previews_;
    std::optional<Worker> drawing_;
};

}  // namespace

void serve(protocol::Transport& transport, const ServerOptions& options) {
    Server server(transport, options);
    std::_Exit(server.run());
}

}  // namespace slanglens::server
