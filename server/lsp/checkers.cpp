#include "server/lsp/checkers.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "server/features/costs.h"
#include "server/features/diagnostics.h"
#include "server/features/dimming.h"
#include "server/features/examples.h"
#include "server/lsp/file_diagnostics.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

constexpr const char* progressToken = "slanglens/index";

}  // namespace

const Json& OpenFileChecker::check(Converter& converter, const OpenDocument& open) {
    Analysis& analysis = converter.analysis;
    Checked& checked = checked_[open.uri];
    if (checked.revision == analysis.revision()) return checked.diagnostics;
    checkCancelled();
    checked.diagnostics = listGuarded(converter, open.path, [&](const Document& document) {
        Diagnostics all = withSeverities(analysis.workspace().earlyDiagnosticsOf(document.module, document.file),
                                         document.settings());
        all.append(withSeverities(diagnoseExamples(document), document.settings()));
        if (client_.fadesUnneededCode()) all.append(withSeverities(dimmedCode(document), document.settings()));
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
    if (!isGenerated(path)) own = open != nullptr ? check(request, *open) : checkClosed(request, path).diagnostics;
    return board_.documentReport(uri, std::move(own), lookup(request.params, "previousResultId"));
}

void OpenFileChecker::run(Analysis& analysis, const Snapshot& snapshot) {
    std::erase_if(checked_, [&](const auto& entry) { return snapshot.findByUri(entry.first) == nullptr; });
    for (const OpenDocument& open : snapshot.documents) {
        Converter converter(client_, analysis, snapshot);
        if (!isGenerated(open.path)) check(converter, open);
    }
    board_.askForMissedPulls();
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
        ColumnCounter columns(client_.encoding);
        const std::string uri = snapshot.uriOf(settings->path);
        for (const auto& [diagnostic, begin, end] : settings->layer.problems) {
            Json item = converter.diagnostic(diagnostic, FileId::None);
            item["range"] = rangeIn(file, begin, end, columns);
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

void WorkspaceChecker::run(Analysis& analysis, const Snapshot& snapshot) {
    check(analysis, snapshot);
    if (costsRevision_ == analysis.revision()) return;
    // Hovers read these. A fault here is only logged, as it says nothing about the user's code.
    for (const OpenDocument& open : snapshot.documents) {
        if (isGenerated(open.path)) continue;
        Converter converter(client_, analysis, snapshot);
        listGuarded(converter, open.path, [&](const Document& document) {
            open.costs->compute(document, {document.file, 0, static_cast<uint32_t>(document.text().size())});
            return Json();
        });
    }
    costsRevision_ = analysis.revision();
}

void WorkspaceChecker::check(Analysis& analysis, const Snapshot& snapshot) {
    if (finishedRevision_ == analysis.revision()) return;
    closedFiles_.takeInChanges(analysis);
    const auto checkOpenFiles = [&] {
        for (const OpenDocument& open : snapshot.documents) {
            checkCancelled();
            Converter converter(client_, analysis, snapshot);
            if (!isGenerated(open.path)) checkOpen(converter, open);
        }
    };
    closedFiles_.check(analysis, snapshot, closedPaths(analysis, snapshot), checkOpenFiles,
                       [this](size_t done, size_t total) { reportProgress(done, total); });
    finishedRevision_ = analysis.revision();
    if (percentage_ >= 0 && hasProgressToken_.exchange(false)) {
        client_.connection.notify("$/progress", {{"token", progressToken}, {"value", {{"kind", "end"}}}});
    }
}

std::set<std::string> WorkspaceChecker::closedPaths(Analysis& analysis, const Snapshot& snapshot) const {
    std::set<std::string> paths;
    Project& project = analysis.project();
    const bool allowsClosedFiles = project.quarantine().allowsClosedFiles();
    for (const std::string& path : allowsClosedFiles ? project.ownFiles() : project.quarantine().hiddenFiles()) {
        if (project.settingsFor(path).workspaceDiagnostics) paths.insert(path);
    }
    // What an open file is made of matters wherever it lies.
    for (const OpenDocument& open : snapshot.documents) {
        if (isGenerated(open.path) || !allowsClosedFiles) continue;
        Converter converter(client_, analysis, snapshot);
        listGuarded(converter, open.path, [&](const Document&) {
            for (const std::string& part : filesBehind(analysis, open.path)) paths.insert(part);
            return Json();
        });
    }
    for (const OpenDocument& open : snapshot.documents) paths.erase(open.path);
    return paths;
}

void WorkspaceChecker::checkOpen(Converter& converter, const OpenDocument& open) {
    Analysis& analysis = converter.analysis;
    const std::string& path = open.path;
    Json list = listGuarded(converter, path, [&](const Document& document) {
        const Diagnostics all = diagnose(analysis, path);
        Diagnostics slow = all.hasErrors() ? Diagnostics() : diagnoseTargets(analysis, path);
        // Of a module of several files, the quick worker has checked only this one.
        if (analysis.workspace().filesOf(document.module).size() > 1) slow.append(all);
        return listFor(converter, document, slow);
    });
    board_.setSlow(open, std::move(list));
}

Json WorkspaceChecker::pull(Request& request) {
    std::map<std::string, Json> previousIds;
    // A client may spell a URI in its own way.
    for (const Json& previous : lookup(request.params, "previousResultIds"))
        previousIds[request.snapshot.uriOf(request.pathAt(previous.at("uri")))] = previous.at("value");
    check(request.analysis, request.snapshot);
    board_.workspaceIsPulled();
    return board_.workspaceReport(std::move(previousIds));
}

void WorkspaceChecker::reportProgress(size_t done, size_t total) {
    const auto percentage = static_cast<int>(100 * done / total);
    if (!hasProgressToken_ || percentage <= percentage_) return;
    Json value = {{"kind", percentage_ < 0 ? "begin" : "report"},
                  {"message", fmt::format("{} of {}", done, counted(total, "file"))},
                  {"percentage", percentage}};
    if (percentage_ < 0) value["title"] = "Indexing Slang";
    percentage_ = percentage;
    client_.connection.notify("$/progress", {{"token", progressToken}, {"value", std::move(value)}});
}

}  // namespace slanglens::server
