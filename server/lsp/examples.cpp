#include "server/lsp/examples.h"

#include "base/cancellation.h"
#include "server/features/diagnostics.h"
#include "server/features/examples.h"
#include "server/features/examples/testing.h"
#include "server/features/support/declarations.h"
#include "server/features/support/example_places.h"
#include "server/features/views.h"

namespace slanglens::server {
namespace {

void requireTrust(const Request& request) {
    if (!request.client.isTrusted) throw Refusal("examples do not run in a workspace that is not trusted");
}

Json itemOf(Request& request, const eval::Example& example) {
    Json item = request.location(example.range);
    item.update({{"function", qualifiedName(example.function)}, {"text", example.text()}});
    return item;
}

}  // namespace

Json listExamples(Request& request) {
    Json list = Json::array();
    const auto add = [&](const Document& document) {
        for (const eval::Example& example : examplesIn(document, wholeOf(document)))
            list.push_back(itemOf(request, example));
    };
    if (!lookup(request.params, "textDocument").is_null()) {
        add(request.document());
        return list;
    }
    Analysis& analysis = request.analysis;
    for (const std::string& path : analysis.project().ownFiles()) {
        checkCancelled();
        if (analysis.project().quarantine().skips(path) ||
            analysis.read(path).value_or("").find(eval::exampleMark) == std::string::npos)
            continue;
        if (const std::optional<Document> document = openDocument(analysis, path)) add(*document);
    }
    return list;
}

Json testExamples(Request& request) {
    requireTrust(request);
    const Document document = request.document();
    Diagnostics general;
    ExampleTester tester(document, std::nullopt, general);
    refuseOnError(document, general);
    Json list = Json::array();
    for (const eval::Example& example : examplesIn(document, request.rangeIn(document))) {
        const ExampleResult result = tester.test(example);
        const Diagnostics& found = result.transcript.diagnostics;
        const Diagnostics chosen = withSeverities(found, document.settings());
        const bool hidesErrors = found.hasErrors() && !chosen.hasErrors();
        list.push_back(itemOf(request, example));
        list.back().update({{"passed", !found.hasErrors() && !chosen.hasErrors()},
                            {"value", result.value},
                            {"printed", result.transcript.printed},
                            {"diagnostics", request.diagnostics(hidesErrors ? found : chosen, document.file)}});
    }
    return list;
}

Json recordExample(Request& request, const Json& argument) {
    requireTrust(request);
    const Document document = request.documentAt(argument.at("uri"));
    const uint32_t offset = request.client.offset(document.source(), argument.at("position"));
    return applyEdits(request, {recordedValue(document, offset)}, "Record the expected value");
}

Json applyEdits(Request& request, const std::vector<TextEdit>& edits, const char* label) {
    request.refuseIfEdited(edits);
    Json changes = request.workspaceEdit(edits);
    if (request.client.can("workspace/applyEdit"))
        request.client.connection.request("workspace/applyEdit", {{"label", label}, {"edit", changes}});
    return changes;
}

}  // namespace slanglens::server
