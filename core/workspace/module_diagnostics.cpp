#include "workspace/module_diagnostics.h"

#include <algorithm>
#include <tuple>

#include "base/activity.h"
#include "base/diagnostic_limit.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/workspace.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/check_file.h"
#include "sema/flow/capabilities.h"
#include "workspace/paths.h"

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
Diagnostics gathered(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& checked) {
    const SourceManager& sources = graph.program().sources();
    std::vector<Placed> all;
    for (const auto& file : loaded.files) place(sources, file->diagnostics, all);
    place(sources, loaded.diagnostics, all);
    place(sources, checked, all);
    sortAndMerge(sources, all);
    applyPragmas(loaded, all);
    cutAtErrorLimit(all);
    return unplaced(all);
}

void check(ModuleGraph& graph, LoadedModule& loaded) {
    const Activity activity("checking", graph.program().sources().file(loaded.key.file).path());
    loaded.findings =
        gathered(graph, loaded, sema::checkModule(*loaded.module, loaded.key.options->checksCapabilities));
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

class ImportErrors {
public:
    explicit ImportErrors(ModuleGraph& graph) : graph_(graph) {}

    /// The first error in the module that the link imports, or in one that that imports, or null.
    const Diagnostic* firstBehind(const LoadedModule::Link& link) {
        if (link.imported == nullptr || link.isInCycle) return nullptr;
        LoadedModule& loaded = *link.imported;
        if (const auto found = known_.find(&loaded); found != known_.end()) return found->second;
        known_[&loaded] = nullptr;
        for (const LoadedModule::Link& further : loaded.links) {
            if (const Diagnostic* error = firstBehind(further)) return known_[&loaded] = error;
        }
        if (!loaded.findings) checkSparingly(graph_, loaded);
        for (const Diagnostic& diagnostic : loaded.findings->items()) {
            if (diagnostic.severity == Severity::Error && !sema::flow::isAboutEntryPoint(diagnostic))
                return known_[&loaded] = &diagnostic;
        }
        return nullptr;
    }

private:
    ModuleGraph& graph_;
    HashMap<const LoadedModule*, const Diagnostic*> known_;
};

Diagnostics importDiagnostics(ModuleGraph& graph, const LoadedModule& loaded) {
    const SourceManager& sources = graph.program().sources();
    Diagnostics diagnostics;
    ImportErrors errors(graph);
    for (const LoadedModule::Link& link : loaded.links) {
        const Diagnostic* error = errors.firstBehind(link);
        if (error == nullptr || error->kind == &diag::ownerNotFound) continue;
        const FileRange where = sources.resolve(error->range);
        const SourceFile& file = sources.file(where.file);
        diagnostics
            .report(link.syntax->nameRange, diag::importHasErrors, link.syntax->name, fileName(file.path()),
                    file.lineColumn(where.begin).line + 1, error->message)
            .note(error->range, error->message);
    }
    return diagnostics;
}

}  // namespace

Diagnostics collectEarlyDiagnostics(ModuleGraph& graph, LoadedModule& loaded, FileId file) {
    if (loaded.filesRead().size() == 1) return collectDiagnostics(graph, loaded, Depth::Own);
    return gathered(graph, loaded, sema::checkFileOf(*loaded.module, file));
}

Diagnostics collectDiagnostics(ModuleGraph& graph, LoadedModule& loaded, Depth depth) {
    const Diagnostics imports = depth == Depth::WithImports ? importDiagnostics(graph, loaded) : Diagnostics();
    // An editor asks for a module's own diagnostics when it shows the module, and then needs the bodies.
    if (!loaded.findings || loaded.hasOldFindings)
        depth == Depth::Own ? check(graph, loaded) : checkSparingly(graph, loaded);
    std::vector<Placed> all;
    place(graph.program().sources(), *loaded.findings, all);
    place(graph.program().sources(), imports, all);
    if (imports.size() != 0) sortAndMerge(graph.program().sources(), all);
    return unplaced(all);
}

}  // namespace slanglens::workspace
