#include "server/lsp/checkers.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/server.h"
#include "base/diagnostics/workspace.h"
#include "server/features/costs.h"
#include "server/features/diagnostics.h"
#include "server/features/dimming.h"
#include "server/lsp/worker.h"

namespace slanglens::server {
namespace {

constexpr const char* progressToken = "slanglens/index";
/// More than anyone reads, and few enough that a file of nonsense does not stall the editor.
constexpr size_t limitPerFile = 500;

/// Those that lie in the document, or nowhere.
Json listFor(Converter& converter, const Document& document, const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        const FileRange where = document.sources().resolve(diagnostic.range);
        if (where.valid() && where.file != document.file) continue;
        if (list.size() < limitPerFile) list.push_back(converter.diagnostic(diagnostic, document.file));
    }
    return list;
}

/// Runs `work` on the file. A fault becomes the file's one diagnostic, so that the other files still get theirs.
Json guarded(Converter& converter, const std::string& path, const std::function<Json(const Document&)>& work) {
    Json list = Json::array();
    try {
        runGuarded([&] {
            if (const std::optional<Document> document = openDocument(converter.analysis, path)) list = work(*document);
        });
    } catch (const std::exception& error) {
        if (!isFault(error)) throw;
        const auto* internal = dynamic_cast<const InternalError*>(&error);
        const SourceManager& sources = converter.analysis.sources();
        SourceRange range = internal != nullptr ? internal->range : SourceRange();
        if (sources.file(sources.resolve(range).file).path() != path) range = {};
        list = Json::array(
            {converter.diagnostic(Diagnostics().report(range, diag::internalFault, error.what()), FileId::None)});
        converter.client.logError("internal error in " + path + ": " + error.what());
        converter.analysis.restart();
    }
    return list;
}

Json checkClosed(Converter& converter, const std::string& path) {
    return guarded(converter, path, [&](const Document& document) {
        return listFor(converter, document, diagnose(converter.analysis, path));
    });
}

}  // namespace

const Json& OpenFileChecker::check(Converter& converter, const OpenDocument& open) {
    Analysis& analysis = converter.analysis;
    Checked& checked = checked_[open.uri];
    if (checked.revision == analysis.revision()) return checked.diagnostics;
    checkCancelled();
    checked.diagnostics = guarded(converter, open.path, [&](const Document& document) {
        Diagnostics all = diagnoseOwn(analysis, open.path);
        // A client without tags would underline what should only fade.
        if (client_.lists("textDocument/publishDiagnostics/tagSupport/valueSet", 1) ||
            client_.lists("textDocument/diagnostic/tagSupport/valueSet", 1)) {
            all.append(withSeverities(dimmedCode(document), document.settings()));
        }
        return listFor(converter, document, all);
    });
    checked.revision = analysis.revision();
    board_.setOpen(open, checked.diagnostics);
    return checked.diagnostics;
}

Json OpenFileChecker::pull(Request& request) {
    const Json& uri = request.params.at("textDocument").at("uri");
    const std::string path = request.pathAt(uri);
    const OpenDocument* open = request.snapshot.findByUri(uri.get<std::string>());
    board_.documentsArePulled();
    Json own = Json::array();
    if (!isGenerated(path)) own = open != nullptr ? check(request, *open) : checkClosed(request, path);
    return board_.documentReport(uri, std::move(own), lookup(request.params, "previousResultId"));
}

void OpenFileChecker::run(Analysis& analysis, const Snapshot& snapshot) {
    std::erase_if(checked_, [&](const auto& entry) { return snapshot.findByUri(entry.first) == nullptr; });
    for (const OpenDocument& open : snapshot.documents) {
        Converter converter(client_, analysis, snapshot);
        if (!isGenerated(open.path)) check(converter, open);
    }
    reportSettings(analysis, snapshot);

    const uint64_t version = analysis.project().version();
    if (std::exchange(projectVersion_, version) == version || snapshot.documents.empty()) return;
    for (const std::string feature : {"workspace/semanticTokens", "workspace/inlayHint", "workspace/codeLens"}) {
        if (client_.can(feature + "/refreshSupport")) client_.connection.request(feature + "/refresh", nullptr);
    }
}

void OpenFileChecker::reportSettings(Analysis& analysis, const Snapshot& snapshot) {
    std::map<std::string, Json> problems;
    Converter converter(client_, analysis, snapshot);
    for (const auto& settings : analysis.project().settingsFiles()) {
        const SourceFile file(settings->path, settings->text, SegmentId::None);
        const std::string uri = snapshot.uriOf(settings->path);
        for (const auto& [diagnostic, begin, end] : settings->layer.problems) {
            Json item = converter.diagnostic(diagnostic, FileId::None);
            item["range"] = client_.range(file, begin, end);
            problems[uri].push_back(std::move(item));
            // Few people have this file open, and what follows from it looks like errors in their shaders.
            if (diagnostic.severity == Severity::Error && settingsProblems_[uri] != problems[uri]) {
                client_.show(
                    Client::MessageType::Error,
                    fmt::format("{}:{}: {}", file.path(), file.lineColumn(begin).line + 1, diagnostic.message));
            }
        }
    }
    for (const auto& old : settingsProblems_) problems.try_emplace(old.first, Json::array());
    for (const auto& [uri, list] : problems) {
        if (settingsProblems_[uri] == list) continue;
        client_.connection.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", list}});
    }
    settingsProblems_ = std::move(problems);
}

void WorkspaceChecker::createProgress() {
    if (!client_.can("window/workDoneProgress")) return;
    client_.connection.request("window/workDoneProgress/create", {{"token", progressToken}},
                               [this](const std::optional<Json>& result) { hasProgressToken_ = result.has_value(); });
}

void WorkspaceChecker::startRound(Analysis& analysis, const Snapshot& snapshot) {
    paths_.clear();
    queued_.clear();
    reported_.clear();
    for (const OpenDocument& open : snapshot.documents) {
        if (!isGenerated(open.path) && queued_.insert(open.path).second) paths_.push_back(open.path);
    }
    for (const std::string& path : analysis.project().ownFiles()) {
        if (analysis.project().settingsFor(path).workspaceDiagnostics && queued_.insert(path).second)
            paths_.push_back(path);
    }
    next_ = 0;
    isDone_ = false;
    revision_ = analysis.revision();
}

void WorkspaceChecker::run(Analysis& analysis, const Snapshot& snapshot) {
    if (revision_ != analysis.revision()) startRound(analysis, snapshot);
    if (isDone_) return;
    for (; next_ < paths_.size(); ++next_) {
        checkCancelled();
        reportProgress();
        Converter converter(client_, analysis, snapshot);
        checkFile(converter, std::string(paths_[next_]));
    }
    board_.keepClosed(reported_);
    isDone_ = true;
    if (hasProgressToken_.exchange(false) && percentage_ >= 0) {
        client_.connection.notify("$/progress", {{"token", progressToken}, {"value", {{"kind", "end"}}}});
    }
}

void WorkspaceChecker::checkFile(Converter& converter, const std::string& path) {
    Analysis& analysis = converter.analysis;
    const OpenDocument* open = converter.snapshot.findByPath(path);
    if (open == nullptr) {
        board_.setClosed(*reported_.insert(converter.snapshot.uriOf(path)).first, checkClosed(converter, path));
        return;
    }
    Json list = guarded(converter, path, [&](const Document& document) {
        // What an open file is made of matters wherever it lies.
        for (const std::string& part : filesBehind(analysis, path)) {
            if (queued_.insert(part).second) paths_.push_back(part);
        }
        const Diagnostics all = diagnose(analysis, path);
        Diagnostics slow = all.hasErrors() ? Diagnostics() : diagnoseTargets(analysis, path);
        for (const Diagnostic& diagnostic : all.items()) {
            if (diagnostic.kind == &diag::importHasErrors) slow.add(diagnostic);
        }
        return listFor(converter, document, slow);
    });
    board_.setSlow(*open, std::move(list));
    // Hovers read these. A fault here is only logged, as it says nothing about the user's code.
    guarded(converter, path, [&](const Document& document) {
        open->costs->compute(document, {document.file, 0, static_cast<uint32_t>(document.text().size())});
        return Json();
    });
}

Json WorkspaceChecker::pull(Request& request) {
    std::map<std::string, Json> previousIds;
    // A client may spell a URI in its own way.
    for (const Json& previous : lookup(request.params, "previousResultIds"))
        previousIds[request.snapshot.uriOf(request.pathAt(previous.at("uri")))] = previous.at("value");
    run(request.analysis, request.snapshot);
    board_.workspaceIsPulled();
    return board_.workspaceReport(std::move(previousIds));
}

void WorkspaceChecker::reportProgress() {
    const auto percentage = static_cast<int>(100 * next_ / paths_.size());
    if (!hasProgressToken_ || percentage <= percentage_) return;
    Json value = {{"kind", percentage_ < 0 ? "begin" : "report"},
                  {"message", fmt::format("{} of {}", next_, counted(paths_.size(), "file"))},
                  {"percentage", percentage}};
    if (percentage_ < 0) value["title"] = "Indexing Slang";
    percentage_ = percentage;
    client_.connection.notify("$/progress", {{"token", progressToken}, {"value", std::move(value)}});
}

}  // namespace slanglens::server
