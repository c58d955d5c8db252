#include "server/features/derivative_tools.h"

#include <algorithm>

#include "gradcheck/plot.h"
#include "sema/differentiation.h"
#include "server/features/examples.h"
#include "server/features/support/declarations.h"
#include "server/features/views.h"
#include "server/run/evaluation.h"

namespace slanglens::server {
namespace {

Decl* requiredFunction(const Document& document, uint32_t offset) {
    Decl* function = functionAround(document, offset);
    if (function == nullptr) throw Refusal("there is no function here");
    return function;
}

/// The function of a written rule, or else the function itself.
Decl* primalOf(Decl* function) {
    for (const sema::RuleLink& link : sema::ruleLinksOf(function->module)) {
        if (link.rule == function) return link.primal;
    }
    return function;
}

}  // namespace

GradientVerdict checkGradientAt(const Document& document, uint32_t offset, bool triesExamples) {
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    selection.declaration = primalOf(requiredFunction(document, offset));
    gradcheck::Result result =
        gradcheck::check(document.analysis.workspace(), selection,
                         {.triesExamples = triesExamples, .bindExample = inputsOfExamples(document).binder()});
    if (result.tally()[gradcheck::Verdict::Failed] == 0) refuseOnError(document, result.diagnostics);
    std::string summary = fmt::format("Gradients of {}: {}", qualifiedName(selection.declaration), result.summary());
    const std::vector<Diagnostic>& found = result.diagnostics.items();
    const auto worst = std::ranges::max_element(found, {}, &Diagnostic::severity);
    if (worst != found.end()) summary += ". " + worst->message;
    for (const gradcheck::FunctionResult& function : result.functions) {
        if (function.verdict != gradcheck::Verdict::Passed) continue;
        for (const std::string& each : function.assumptions)
            summary += (&each == function.assumptions.data() ? ". Assumed: " : "; ") + each;
    }
    return {summary, std::move(result)};
}

gradcheck::Plot plotAt(const Document& document, uint32_t offset, const std::string& function,
                       gradcheck::PlotOptions options) {
    options.bindExample = inputsOfExamples(document).binder();
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    // Of several overloads, a name means the one at the cursor.
    Decl* around = function.empty() ? requiredFunction(document, offset) : functionAround(document, offset);
    if (function.empty() || (around != nullptr && qualifiedName(around) == function))
        selection.declaration = primalOf(around);
    else
        selection.function = function;
    Diagnostics diagnostics;
    gradcheck::Plot plot = gradcheck::plot(document.analysis.workspace(), selection, options, diagnostics);
    refuseOnError(document, diagnostics);
    if (!plot.obstacle.empty()) throw Refusal(fmt::format("'{}' cannot be plotted: {}", plot.function, plot.obstacle));
    return plot;
}

}  // namespace slanglens::server
