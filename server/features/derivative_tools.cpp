#include "server/features/derivative_tools.h"

#include "gradcheck/gradcheck.h"
#include "server/features/fixes/fixes.h"
#include "server/features/views.h"

namespace slanglens::server {
namespace {

Decl* requiredFunction(const Document& document, uint32_t offset) {
    Decl* function = functionAround(document, offset);
    if (function == nullptr) throw Refusal("there is no function here");
    return function;
}

}  // namespace

GradientVerdict checkGradientAt(const Document& document, uint32_t offset) {
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    selection.declaration = requiredFunction(document, offset);
    gradcheck::Result result = gradcheck::check(document.analysis.workspace(), selection, {});
    if (result.failed == 0) refuseOnError(document, result.diagnostics);
    std::string summary = fmt::format("Gradients of {}: {}", qualifiedName(selection.declaration), result.summary());
    for (const Diagnostic& diagnostic : result.diagnostics.items()) {
        if (diagnostic.severity != (result.failed > 0 ? Severity::Error : Severity::Note)) continue;
        summary += ". " + diagnostic.message;
        break;
    }
    return {summary, std::move(result.diagnostics)};
}

TextEdit derivativeAsRule(const Document& document, uint32_t offset, const std::string& view) {
    Decl* function = requiredFunction(document, offset);
    const RenderedView rendered = renderView(document, {view, {}, {}, offset, {}});
    refuseOnError(document, rendered.diagnostics);
    return declaredAfter(function, rendered.text.text);
}

}  // namespace slanglens::server
