#include "workspace/module_diagnostics.h"

#include <algorithm>
#include <tuple>

#include "base/diagnostics/workspace.h"
#include "sema/check.h"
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

void sortAndMerge(std::vector<Placed>& all) {
    std::sort(all.begin(), all.end(), [](const Placed& left, const Placed& right) {
        return std::tie(left.place.file, left.place.begin, left.order) <
               std::tie(right.place.file, right.place.begin, right.order);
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

/// Also brings `firstError` up to date.
std::vector<Placed> ownDiagnostics(const SourceManager& sources, LoadedModule& loaded) {
    std::vector<Placed> all;
    for (const auto& file : loaded.files) place(sources, file->diagnostics, all);
    place(sources, loaded.diagnostics, all);
    place(sources, sema::checkModule(*loaded.module), all);
    sortAndMerge(all);
    applyPragmas(loaded, all);
    const auto error = std::find_if(all.begin(), all.end(),
                                    [](const Placed& item) { return item.diagnostic.severity == Severity::Error; });
    loaded.firstError = error != all.end() ? std::optional(error->diagnostic) : std::nullopt;
    loaded.isChecked = true;
    return all;
}

class ImportErrors {
public:
    explicit ImportErrors(const SourceManager& sources) : sources_(sources) {}

    /// The first error in the module or in one that it imports, or null.
    const Diagnostic* firstIn(LoadedModule& loaded) {
        if (const auto found = known_.find(&loaded); found != known_.end()) return found->second;
        known_[&loaded] = nullptr;
        const Diagnostic* error = nullptr;
        for (const LoadedModule::Link& link : loaded.links) {
            if (error == nullptr && link.imported != nullptr && !link.isInCycle) error = firstIn(*link.imported);
        }
        if (error == nullptr && !loaded.isChecked) ownDiagnostics(sources_, loaded);
        if (error == nullptr && loaded.firstError) error = &*loaded.firstError;
        return known_[&loaded] = error;
    }

private:
    const SourceManager& sources_;
    HashMap<const LoadedModule*, const Diagnostic*> known_;
};

Diagnostics importDiagnostics(const SourceManager& sources, const LoadedModule& loaded) {
    Diagnostics diagnostics;
    ImportErrors errors(sources);
    for (const LoadedModule::Link& link : loaded.links) {
        const Diagnostic* error =
            link.imported != nullptr && !link.isInCycle ? errors.firstIn(*link.imported) : nullptr;
        if (error == nullptr || error->kind == &diag::ownerNotFound) continue;
        const FileRange where = sources.resolve(error->range);
        const SourceFile& file = sources.file(where.file);
        diagnostics
            .report(link.syntax->nameRange, diag::importHasErrors, link.syntax->name, fileNameOf(file.path()),
                    file.lineColumn(where.begin).line + 1, error->message)
            .note(error->range, error->message);
    }
    return diagnostics;
}

}  // namespace

Diagnostics collectDiagnostics(const SourceManager& sources, LoadedModule& loaded) {
    const Diagnostics imports = importDiagnostics(sources, loaded);
    std::vector<Placed> all = ownDiagnostics(sources, loaded);
    place(sources, imports, all);
    if (imports.size() != 0) sortAndMerge(all);
    Diagnostics result;
    for (Placed& item : all) result.add(std::move(item.diagnostic));
    return result;
}

}  // namespace slanglens::workspace
