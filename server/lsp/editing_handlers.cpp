// The requests that help to write code.
#include <algorithm>
#include <array>

#include "base/paths.h"
#include "protocol/uri.h"
#include "server/features/completion.h"
#include "server/features/formatting.h"
#include "server/features/rename.h"
#include "server/features/signature_help.h"
#include "server/lsp/kinds.h"
#include "server/lsp/request.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

Json onCompletion(Request& request) {
    const Document document = request.document();
    const bool isAutomatic = lookup(request.params, "context/triggerKind") == 2;
    Completions found = complete(document, request.offsetIn(document), isAutomatic);
    // Every client replaces the word before the cursor, but they differ on what a word is.
    const std::string_view typed =
        document.text().substr(found.replaced.begin, found.replaced.end - found.replaced.begin);
    const bool needsRange = !typed.empty() && !isIdentifier(typed);
    Json::array_t items;
    items.reserve(found.items.size());
    for (Completion& completion : found.items) {
        Json::object_t item;
        if (!completion.detail.empty()) item.emplace("detail", std::move(completion.detail));
        item.emplace_hint(item.end(), "kind", numbersOf(completion.kind).completion);
        item.emplace_hint(item.end(), "label", completion.label);
        item.emplace_hint(item.end(), "sortText", fmt::format("{:04}", items.size()));
        if (!completion.documentation.empty()) {
            item["documentation"] =
                request.markup(completion.documentation, "textDocument/completion/completionItem/documentationFormat");
        }
        if (completion.isDeprecated) item["tags"] = Json::array({1});
        if (needsRange) item["textEdit"] = {{"range", request.range(found.replaced)}, {"newText", completion.label}};
        items.emplace_back(std::move(item));
    }
    Json result = {{"isIncomplete", found.isIncomplete}};
    result["items"] = std::move(items);
    return result;
}

Json onSignatureHelp(Request& request) {
    const Document document = request.document();
    const std::optional<SignatureHelp> help = signatureHelp(document, request.offsetIn(document));
    if (!help) return nullptr;
    const std::string about = "textDocument/signatureHelp/signatureInformation/";
    const bool takesOffsets = request.client.can(about + "parameterInformation/labelOffsetSupport");
    Json signatures = Json::array();
    for (const CallSignature& signature : help->signatures) {
        const auto units = [&](size_t bytes) { return countUnits(signature.label.substr(0, bytes), Encoding::Utf16); };
        Json item = {{"label", signature.label}, {"parameters", Json::array()}};
        for (const auto& [begin, end] : signature.parameters) {
            const Json label = takesOffsets ? Json::array({units(begin), units(end)})
                                            : Json(signature.label.substr(begin, end - begin));
            const size_t index = item["parameters"].size();
            item["parameters"].push_back({{"label", label}});
            if (index < signature.parameterDocumentation.size() && !signature.parameterDocumentation[index].empty()) {
                item["parameters"].back()["documentation"] =
                    request.markup(signature.parameterDocumentation[index], about + "documentationFormat");
            }
        }
        if (!signature.documentation.empty()) {
            item["documentation"] = request.markup(signature.documentation, about + "documentationFormat");
        }
        signatures.push_back(std::move(item));
    }
    return {{"signatures", std::move(signatures)},
            {"activeSignature", help->activeSignature},
            {"activeParameter", help->activeParameter}};
}

Json onPrepareRename(Request& request) {
    const Document document = request.document();
    const std::optional<FileRange> range = prepareRename(document, request.offsetIn(document));
    return range ? request.range(*range) : Json();
}

/// Edits of the whole workspace would miss a file that is not read.
void refuseIfFilesAreHidden(Request& request) {
    const std::vector<std::string> hidden = request.analysis.project().quarantine().hiddenFiles();
    if (!hidden.empty())
        throw Refusal(
            fmt::format("'{}' is left alone after a crash, and may need an edit too", fileName(hidden.front())));
}

Json onRename(Request& request) {
    refuseIfFilesAreHidden(request);
    // An edit of a closed file must fit what is on the disk now.
    request.analysis.pollDisk();
    const Document document = request.document();
    Renaming renaming = rename(document, request.offsetIn(document), request.params.at("newName").get<std::string>());
    request.refuseIfEdited(renaming.edits);
    const bool canConfirm =
        request.client.can("workspace/workspaceEdit/documentChanges") &&
        !lookup(request.client.capabilities, "workspace/workspaceEdit/changeAnnotationSupport").is_null();
    if (!canConfirm && !renaming.guesses.empty()) {
        const FileRange first = renaming.guesses.front().range;
        const SourceFile& file = request.analysis.sources().file(first.file);
        renaming.warnings.push_back(fmt::format(
            "The old name stays at {} in code that the preprocessor skips or that has errors, first at {}:{}",
            counted(renaming.guesses.size(), "place"), fileName(file.path()), file.lineColumn(first.begin).line + 1));
        renaming.guesses.clear();
    }
    if (!renaming.warnings.empty()) request.client.show(Client::MessageType::Warning, joined(renaming.warnings, ". "));
    return request.workspaceEdit(renaming.edits, renaming.guesses);
}

Json onWillRenameFiles(Request& request) {
    refuseIfFilesAreHidden(request);
    request.analysis.pollDisk();
    // Only the folder is resolved, since it is a link itself that moves and not what it leads to.
    const auto pathIn = [](const Json& uri) {
        const std::string path = protocol::pathOfUri(uri.get<std::string>()).value_or("");
        return joinPath(canonicalPath(parentPath(path)), fileName(path));
    };
    std::map<std::string, std::string> moves;
    for (const Json& file : request.params.at("files")) moves[pathIn(file.at("oldUri"))] = pathIn(file.at("newUri"));
    const std::vector<TextEdit> edits = followMoves(request.analysis, moves);
    request.refuseIfEdited(edits);
    return edits.empty() ? Json() : request.workspaceEdit(edits);
}

/// All three kinds. It needs only the text, so it loads no module.
Json onFormat(Request& request) {
    const Json& params = request.params;
    const std::string path = request.pathAt(params.at("textDocument").at("uri"));
    const std::optional<std::string> text = request.analysis.read(path);
    if (!text) return nullptr;
    format::Style style;
    if (const Json& size = lookup(params, "options/tabSize"); size.is_number()) {
        style.indentWidth = style.tabWidth = std::clamp(size.get<uint32_t>(), 1U, 16U);
    }
    style.usesTabs = lookup(params, "options/insertSpaces") == false;
    style.addsFinalNewline = lookup(params, "options/insertFinalNewline") == true;
    style = styleFor(request.analysis, path, *text, style);
    const Settings settings = request.analysis.project().settingsFor(path);

    const SourceFile file(path, *text, SegmentId::None);
    const auto offset = [&](const Json& position) { return request.client.offset(file, position); };
    format::Result result;
    if (params.contains("range")) {
        style.keepsLines = !settings.breaksLinesInRange;
        result =
            format::formatRange(*text, style, offset(params["range"].at("start")), offset(params["range"].at("end")));
    } else if (!params.contains("position")) {
        result = format::formatFile(*text, style);
    } else if (settings.formatOnType) {
        style.keepsLines = !settings.breaksLinesOnType;
        result = format::formatEndedStatement(*text, style, offset(params["position"]));
    }
    ColumnCounter columns(request.client.encoding);
    Json edits = Json::array();
    for (const format::Edit& edit : result.edits) {
        edits.push_back({{"range", rangeIn(file, edit.begin, edit.end, columns)}, {"newText", edit.text}});
    }
    return edits;
}

Json completionOptions(const Client&) {
    return Json::parse(R"({"triggerCharacters": [".", ":", "[", ">", "\"", "/", "#"]})");
}

Json signatureHelpOptions(const Client&) {
    return Json::parse(R"json({"triggerCharacters": ["(", ",", "<"], "retriggerCharacters": [")", ">"]})json");
}

Json renameOptions(const Client& client) {
    return client.can("textDocument/rename/prepareSupport") ? Json{{"prepareProvider", true}} : Json(true);
}

Json renamedFileOptions(const Client&) {
    return Json::parse(R"({"filters": [
        {"scheme": "file", "pattern": {"glob": "**/*.{slang,slangh,hlsl,hlsli,fx,fxh,usf,ush,h,inc,inl,glsl}", "matches": "file"}},
        {"scheme": "file", "pattern": {"glob": "**/*", "matches": "folder"}}]})");
}

Json onTypeOptions(const Client&) {
    return Json::parse(R"({"firstTriggerCharacter": ";", "moreTriggerCharacter": ["}"]})");
}

constexpr std::array handlers{
    Handler{"textDocument/completion", Lane::Quick, onCompletion, {"completionProvider", completionOptions}},
    Handler{
        "textDocument/signatureHelp", Lane::Quick, onSignatureHelp, {"signatureHelpProvider", signatureHelpOptions}},
    Handler{"textDocument/prepareRename", Lane::Quick, onPrepareRename, {"renameProvider", renameOptions}},
    Handler{"textDocument/rename", Lane::Slow, thenTrim<onRename>, "renameProvider"},
    Handler{"workspace/willRenameFiles",
            Lane::Slow,
            onWillRenameFiles,
            {"workspace/fileOperations/willRename", renamedFileOptions}},
    Handler{"textDocument/formatting", Lane::Quick, onFormat, "documentFormattingProvider"},
    Handler{"textDocument/rangeFormatting", Lane::Quick, onFormat, "documentRangeFormattingProvider"},
    Handler{
        "textDocument/onTypeFormatting", Lane::Quick, onFormat, {"documentOnTypeFormattingProvider", onTypeOptions}},
};

}  // namespace

std::span<const Handler> editingHandlers() { return handlers; }

}  // namespace slanglens::server
