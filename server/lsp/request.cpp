#include "server/lsp/request.h"

#include <utility>

#include "base/diagnostics/expressions.h"
#include "base/diagnostics/server.h"
#include "server/system/files.h"
#include "server/system/heap.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

bool isDimming(const Diagnostic& diagnostic) {
    return diagnostic.kind == &diag::inactiveCode || diagnostic.kind == &diag::unusedLocal ||
           diagnostic.kind == &diag::unusedImport || diagnostic.kind == &diag::notRunByExample;
}

int severityNumber(const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::Note) return isDimming(diagnostic) ? 4 : 3;
    return diagnostic.severity == Severity::Error ? 1 : 2;
}

}  // namespace

const std::vector<Handler>& allHandlers() {
    static const std::vector<Handler> all = [] {
        std::vector<Handler> handlers;
        for (const auto table : {editingHandlers(), navigationHandlers(), decorationHandlers(), actionHandlers()})
            handlers.insert(handlers.end(), table.begin(), table.end());
        return handlers;
    }();
    return all;
}

const std::string& Converter::uri(FileId file) {
    const auto [known, isNew] = uris_.try_emplace(file);
    if (!isNew) return known->second;
    const SourceFile& source = analysis.sources().file(file);
    try {
        known->second = snapshot.openableUri(source);
    } catch (const FileError& error) {
        // A hover or a diagnostic is still worth having with one link that does not open.
        client.logError(error.what());
        known->second = snapshot.uriOf(source.path());
    }
    return known->second;
}

ColumnCounter& Converter::columns() const {
    // A request may try out edits.
    if (std::exchange(countedRevision_, analysis.revision()) != analysis.revision())
        columns_ = ColumnCounter(client.encoding);
    return columns_;
}

Json Converter::position(FileId file, uint32_t offset) const {
    return positionIn(analysis.sources().file(file), offset, columns());
}

Json Converter::range(FileRange range) const {
    return rangeIn(analysis.sources().file(range.file), range.begin, range.end, columns());
}

Json Converter::location(FileRange range) { return {{"uri", uri(range.file)}, {"range", this->range(range)}}; }

Json Converter::locations(const std::vector<FileRange>& ranges) {
    Json list = Json::array();
    for (const FileRange& range : ranges) {
        if (range.valid()) list.push_back(location(range));
    }
    return list;
}

Json Converter::workspaceEdit(const std::vector<TextEdit>& edits, const std::vector<TextEdit>& guesses) {
    Json changes = Json::object();
    for (const std::vector<TextEdit>* list : {&edits, &guesses}) {
        for (const TextEdit& edit : *list) {
            Json item = {{"range", range(edit.range)}, {"newText", edit.text}};
            if (list == &guesses) item["annotationId"] = "unsure";
            changes[uri(edit.range.file)].push_back(std::move(item));
        }
    }
    if (!client.can("workspace/workspaceEdit/documentChanges")) return {{"changes", std::move(changes)}};
    Json result = {{"documentChanges", Json::array()}};
    for (const auto& file : changes.items()) {
        const OpenDocument* open = snapshot.findByUri(file.key());
        const Json identifier = {{"uri", file.key()}, {"version", open != nullptr ? Json(open->version) : Json()}};
        result["documentChanges"].push_back({{"textDocument", identifier}, {"edits", std::move(file.value())}});
    }
    if (!guesses.empty()) {
        result["changeAnnotations"]["unsure"] = {{"label", "In code that is skipped or has errors"},
                                                 {"description", "the same word, which may mean something else"},
                                                 {"needsConfirmation", true}};
    }
    return result;
}

Json Converter::diagnostic(const Diagnostic& diagnostic, FileId file) {
    const FileRange where = analysis.sources().resolve(diagnostic.range);
    Json result = {{"range", range(where.valid() ? where : FileRange{file, 0, 0})},
                   {"severity", severityNumber(diagnostic)},
                   {"code", diagnostic.kind->code},
                   {"source", "slanglens"}};
    std::string message = diagnostic.message;
    for (const RelatedLocation& related : diagnostic.related) {
        const FileRange place = analysis.sources().resolve(related.range);
        if (place.valid() && client.can("textDocument/publishDiagnostics/relatedInformation")) {
            result["relatedInformation"].push_back({{"location", location(place)}, {"message", related.message}});
        } else {
            message += '\n' + related.message;
        }
    }
    result["message"] = std::move(message);
    if (isDimming(diagnostic)) result["tags"] = Json::array({1});
    if (diagnostic.kind == &diag::deprecatedUse &&
        client.lists("textDocument/publishDiagnostics/tagSupport/valueSet", 2))
        result["tags"] = Json::array({2});
    return result;
}

Json Converter::diagnostics(const Diagnostics& all, FileId file) {
    Json list = Json::array();
    for (const Diagnostic& each : all.items()) {
        const FileRange where = analysis.sources().resolve(each.range);
        list.push_back(diagnostic(each, file));
        list.back()["uri"] = uri(where.valid() ? where.file : file);
    }
    return list;
}

Json Converter::markup(const std::string& markdown, std::string_view capability) const {
    const bool isPlain = !lookup(client.capabilities, capability).is_null() && !client.lists(capability, "markdown");
    if (!isPlain) return {{"kind", "markdown"}, {"value", markdown}};
    std::string text;
    for (const std::string_view line : split(markdown, '\n')) {
        if (!line.starts_with("```")) text.append(line) += '\n';
    }
    return {{"kind", "plaintext"}, {"value", trimmed(text)}};
}

std::string Request::pathAt(const Json& uri) const {
    const auto text = uri.get<std::string>();
    const OpenDocument* open = snapshot.findByUri(text);
    return open != nullptr ? open->path : pathOf(text);
}

Document Request::documentAt(const Json& uri) const {
    const std::string path = pathAt(uri);
    if (analysis.project().quarantine().skips(path)) throw NoAnswer();
    const std::optional<Document> document = openDocument(analysis, path);
    if (!document) throw NoAnswer();
    return *document;
}

void Request::refuseIfEdited(const std::vector<TextEdit>& edits) const {
    // A client that takes versions sees it for itself, and also when the change is still on its way here.
    if (client.can("workspace/workspaceEdit/documentChanges")) return;
    const std::shared_ptr<const Snapshot> now = latest();
    for (const TextEdit& edit : edits) {
        const SourceFile& file = analysis.sources().file(edit.range.file);
        const OpenDocument* before = snapshot.findByPath(file.path());
        const OpenDocument* after = now->findByPath(file.path());
        if (after == nullptr || (before != nullptr && before->text == after->text)) continue;
        if (*after->text != file.text()) throw Refusal("the text has changed meanwhile; try again");
    }
}

void Request::trim() const {
    analysis.workspace().trim(analysis.bufferPaths());
    releaseFreeMemory();
}

FileRange Request::rangeIn(const Document& document) const {
    const Json& range = lookup(params, "range");
    if (range.is_null()) return {document.file, 0, static_cast<uint32_t>(document.text().size())};
    return {document.file, client.offset(document.source(), range.at("start")),
            client.offset(document.source(), range.at("end"))};
}

}  // namespace slanglens::server
