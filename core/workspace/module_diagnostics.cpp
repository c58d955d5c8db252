#include "workspace/module_diagnostics.h"

#include <algorithm>
#include <tuple>

#include "base/activity.h"
#include "base/diagnostic_limit.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/projects.h"
#include "base/diagnostics/workspace.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/check_file.h"
#include "workspace/excuses.h"
#include "workspace/guessed_branches.h"

namespace slanglens::workspace {
namespace {

struct Placed {
    FileRange place;
    size_t order = 0;
    Diagnostic diagnostic;
};

void place(const SourceManager& sources, const Diagnostics& diagnostics, std::vector<Placed>& all) {
    for (const Diagnostic& diagnostic : diagnostics.items())
        all.push_back({sources.resolve(diagnostic.range), all.size(), diagnostic});
}

void sortAndMerge(const SourceManager& sources, std::vector<Placed>& all) {
    // Which file was loaded first, and which check ran first, depend on what the editor has asked.
    std::sort(all.begin(), all.end(), [&](const Placed& left, const Placed& right) {
        if (left.place.file != right.place.file)
            return sources.file(left.place.file).path() < sources.file(right.place.file).path();
        return std::tie(left.place.begin, left.diagnostic.kind->code, left.order) <
               std::tie(right.place.begin, right.diagnostic.kind->code, right.order);
    });
    // `T a, b;` has its type checked twice, and a macro may repeat an argument.
    std::vector<Placed> kept;
    kept.reserve(all.size());
    HashSet<std::string> seenHere;
    for (Placed& item : all) {
        if (!kept.empty() && (kept.back().place.file != item.place.file || kept.back().place.begin != item.place.begin))
            seenHere.clear();
        if (seenHere.insert(item.diagnostic.message).second) kept.push_back(std::move(item));
    }
    all = std::move(kept);
}

void applyPragmas(const LoadedModule& loaded, std::vector<Placed>& all) {
    HashSet<const syntax::WarningPragmas::Rule*> usedOnce;
    std::erase_if(all, [&](Placed& item) {
        const syntax::ParsedFile* file =
            item.diagnostic.severity == Severity::Warning ? loaded.readerOf(item.place.file) : nullptr;
        const uint32_t number = syntax::pragmaNumberOf(*item.diagnostic.kind);
        const auto* rule =
            file != nullptr && number != 0 ? file->tokens->record.warnings.ruleAt(item.place, number) : nullptr;
        if (rule == nullptr) return false;
        if (rule->action == syntax::WarningAction::Error) item.diagnostic.severity = Severity::Error;
        return rule->action == syntax::WarningAction::Disable ||
               (rule->action == syntax::WarningAction::Once && !usedOnce.insert(rule).second);
    });
}

void cutAtErrorLimit(std::vector<Placed>& all) {
    size_t errors = 0;
    const auto cut = std::find_if(all.begin(), all.end(), [&](const Placed& item) {
        return item.diagnostic.severity == Severity::Error && ++errors > errorLimit;
    });
    if (cut == all.end()) return;
    cut->diagnostic =
        Diagnostics().report(cut->diagnostic.range, diag::limitExceeded, "the number of errors", errorLimit);
    all.erase(cut + 1, all.end());
}

Diagnostics unplaced(std::vector<Placed>& all) {
    Diagnostics result;
    for (Placed& item : all) result.add(std::move(item.diagnostic));
    return result;
}

/// Adds what reading the module found to what checking it did.
Verdicts gathered(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& checked) {
    const SourceManager& sources = graph.program().sources();
    std::vector<Placed> all;
    for (const auto& file : loaded.files) place(sources, file->diagnostics, all);
    place(sources, loaded.diagnostics, all);
    place(sources, checked, all);
    sortAndMerge(sources, all);
    applyPragmas(loaded, all);
    Verdicts verdicts = excuse(graph, loaded, unplaced(all));
    if (verdicts.remarks.size() == 0 && verdicts.shown.size() <= errorLimit) return verdicts;
    all.clear();
    place(sources, verdicts.shown, all);
    place(sources, verdicts.remarks, all);
    sortAndMerge(sources, all);
    cutAtErrorLimit(all);
    verdicts.shown = unplaced(all);
    return verdicts;
}

void check(ModuleGraph& graph, LoadedModule& loaded) {
    const Activity activity("checking", graph.program().sources().file(loaded.key.file).path());
    Verdicts verdicts =
        gathered(graph, loaded, sema::checkModule(*loaded.module, loaded.key.options->checksCapabilities));
    loaded.findings = std::move(verdicts.shown);
    loaded.excused = std::move(verdicts.excused);
    loaded.hasOldFindings = false;
}

/// Checked bodies are most of the memory, and most of those that nobody has open are never looked at again.
void checkSparingly(ModuleGraph& graph, LoadedModule& loaded) {
    if (loaded.isNearEdits) return check(graph, loaded);
    std::vector<sema::Decl*> unchecked;
    sema::forEachDecl(loaded.module->root, [&](sema::Decl* decl) {
        if (decl->body == nullptr && decl->syntax != nullptr && decl->syntax->body != nullptr)
            unchecked.push_back(decl);
    });
    check(graph, loaded);
    if (graph.spareBodies() + unchecked.size() <= graph.host().spareBodyLimit()) {
        graph.spareBodies() += unchecked.size();
        loaded.spareBodies += unchecked.size();
    } else {
        for (sema::Decl* function : unchecked) sema::discardBody(function);
    }
}

}  // namespace

Diagnostics collectEarlyDiagnostics(ModuleGraph& graph, LoadedModule& loaded, FileId file) {
    if (loaded.filesRead().size() == 1) return collectDiagnostics(graph, loaded, Bodies::Kept);
    return gathered(graph, loaded, sema::checkFileOf(*loaded.module, file)).shown;
}

Diagnostics collectDiagnostics(ModuleGraph& graph, LoadedModule& loaded, Bodies bodies) {
    if (!loaded.findings || loaded.hasOldFindings)
        bodies == Bodies::Kept ? check(graph, loaded) : checkSparingly(graph, loaded);
    return *loaded.findings;
}

std::vector<Obstacle> collectObstacles(ModuleGraph& graph, LoadedModule& loaded) {
    Diagnostics errors = collectDiagnostics(graph, loaded, Bodies::Spared);
    errors.append(loaded.excused);
    std::vector<Obstacle> obstacles;
    for (const Diagnostic& error : errors.items()) {
        if (error.severity != Severity::Error || diag::isOfOtherBranch(error.kind)) continue;
        const Obstacle::Scope scope = diag::isMissingFile(error.kind)      ? Obstacle::Scope::Users
                                      : error.kind == &diag::limitExceeded ? Obstacle::Scope::Module
                                                                           : Obstacle::Scope::Around;
        obstacles.push_back({error, scope, {}, {}});
    }
    appendGuessedBranches(graph.program().sources(), loaded, obstacles);
    return obstacles;
}

}  // namespace slanglens::workspace
