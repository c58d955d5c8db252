#include "server/features/debug_starts.h"

#include <charconv>

#include "base/diagnostics/execution.h"
#include "base/diagnostics/pictures.h"
#include "base/diagnostics/running.h"
#include "eval/examples.h"
#include "sema/check.h"
#include "sema/differentiation.h"
#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

/// Not one that calls a derivative itself, which the debugger steps through as it is.
bool hasGradient(const Document& document, const eval::Example& example) {
    const sema::Expr* call = eval::checked(example).callOf(example.function);
    const sema::Term* callee = call != nullptr && call->kind == sema::ExprKind::Call ? call->term : nullptr;
    return callee != nullptr && callee->kind == sema::TermKind::Ref && callee->decl == example.function &&
           sema::differentiabilityOf(document.module.root, callee) != sema::Differentiability::None;
}

}  // namespace

std::vector<DebugStart> debugStartsOf(const Document& document) {
    std::vector<DebugStart> starts;
    for (const eval::Example& example :
         eval::examplesOf(document.analysis.workspace(), document.module, document.file)) {
        if (example.function == nullptr) continue;
        const FileRange extent{document.file, example.range.begin, extentOf(example.function).end};
        starts.push_back(
            {example.range, nameRangeOf(example.function), extent, example.text(), hasGradient(document, example)});
    }
    for (const auto& [function, stage] : sema::entryPointsOf(document.module)) {
        const FileRange name = nameRangeOf(function);
        if (name.file == document.file && (stage == Stage::Compute || stage == Stage::Fragment))
            starts.push_back(
                {.place = name, .name = name, .extent = extentOf(function), .entry = qualifiedName(function)});
    }
    return starts;
}

std::optional<Suspect> suspectOf(const Diagnostic& finding) {
    static const std::map<const DiagnosticKind*, std::string_view> filters{
        {&diag::race, "race"},
        {&diag::outOfBounds, "outOfBounds"},
        {&diag::unwrittenRead, "warning"},
        {&diag::divergentBarrier, "warning"},
        {&diag::pixelsNotFinite, "nonFinite"},
    };
    const auto filter = filters.find(finding.kind);
    const std::string_view text = finding.message;
    // Each of those messages first names its thread or its pixel, in parentheses.
    const size_t open = text.find('(');
    if (filter == filters.end() || open == std::string_view::npos) return std::nullopt;
    Suspect suspect{filter->second};
    for (const std::string_view part : split(text.substr(open + 1, text.find(')') - open - 1), ',')) {
        const std::string_view digits = trimmed(part);
        if (std::from_chars(digits.data(), digits.data() + digits.size(), suspect.coordinates.emplace_back()).ec !=
            std::errc())
            return std::nullopt;
    }
    suspect.isPixel = suspect.coordinates.size() == 2;
    return suspect;
}

}  // namespace slanglens::server
