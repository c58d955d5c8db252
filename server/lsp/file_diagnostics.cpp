#include "server/lsp/file_diagnostics.h"

#include "base/activity.h"
#include "base/diagnostics/projects.h"
#include "base/diagnostics/server.h"
#include "server/features/diagnostics.h"
#include "server/features/examples.h"
#include "server/lsp/worker.h"

namespace slanglens::server {
namespace {

/// More than anyone reads, and few enough that a file of nonsense does not stall the editor.
constexpr size_t limitPerFile = 500;

}  // namespace

Json listFor(Converter& converter, const Document& document, const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        const FileRange where = document.sources().resolve(diagnostic.range);
        if (where.valid() && where.file != document.file) continue;
        if (list.size() < limitPerFile) list.push_back(converter.diagnostic(diagnostic, document.file));
    }
    return list;
}

Json listGuarded(Converter& converter, const std::string& path, const std::function<Json(const Document&)>& work) {
    Json list = Json::array();
    if (converter.analysis.project().quarantine().skips(path)) {
        list.push_back(converter.diagnostic(Diagnostics().report({}, diag::setAside), FileId::None));
        return list;
    }
    try {
        const Activity activity("the diagnostics of", path);
        if (const std::optional<Document> document = openDocument(converter.analysis, path)) list = work(*document);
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

ClosedFileResult checkClosed(Converter& converter, const std::string& path) {
    ClosedFileResult result;
    result.diagnostics = listGuarded(converter, path, [&](const Document& document) {
        result.inputs = filesBehind(converter.analysis, path);
        // What was assumed is told where it is read, and does not fill the list of the workspace's problems.
        Diagnostics problems;
        const Diagnostics all = diagnose(converter.analysis, path);
        for (const Diagnostic& diagnostic : all.items()) {
            if (diagnostic.severity != Severity::Note || !diag::isSaidOnce(diagnostic.kind)) problems.add(diagnostic);
        }
        problems.append(withSeverities(diagnoseExamples(document), document.settings()));
        return listFor(converter, document, problems);
    });
    return result;
}

}  // namespace slanglens::server
