#include "server/features/diagnostics.h"

#include "base/diagnostics/execution.h"
#include "base/diagnostics/projects.h"
#include "pipeline/loop_bounds.h"
#include "pipeline/views.h"
#include "server/features/views.h"
#include "syntax/parsed_file.h"
#include "workspace/paths.h"

namespace slanglens::server {

Diagnostics withSeverities(const Diagnostics& diagnostics, const Settings& settings) {
    Diagnostics result;
    for (Diagnostic diagnostic : diagnostics.items()) {
        if (const auto chosen = settings.severities.find(diagnostic.kind->code); chosen != settings.severities.end()) {
            const std::optional<Severity> severity = chosen->second;
            if (!severity) continue;
            diagnostic.severity = *severity;
        } else if (settings.warningsAsErrors &&
                   (diagnostic.severity == Severity::Warning || diag::isAssumption(diagnostic.kind))) {
            diagnostic.severity = Severity::Error;
        }
        result.add(std::move(diagnostic));
    }
    return result;
}

Diagnostics diagnose(Analysis& analysis, const std::string& path) {
    sema::Module* module = analysis.workspace().moduleOf(path);
    if (module == nullptr) {
        Diagnostics unreadable;
        unreadable.report({}, diag::cannotRead, path);
        return unreadable;
    }
    return withSeverities(analysis.workspace().diagnosticsOf(*module), analysis.project().settingsFor(path));
}

Diagnostics diagnoseOwn(Analysis& analysis, const std::string& path) {
    sema::Module* module = analysis.workspace().moduleOf(path);
    if (module == nullptr) return {};
    return withSeverities(analysis.workspace().ownDiagnosticsOf(*module), analysis.project().settingsFor(path));
}

Diagnostics diagnoseTargets(Analysis& analysis, const std::string& path) {
    const Settings settings = analysis.project().settingsFor(path);
    const pipeline::Selection selection = selectionOf(path, settings);
    Diagnostics found = pipeline::checkTargets(analysis.workspace(), selection, settings.targets);
    if (!settings.targets.empty())
        found.append(pipeline::checkLoopBounds(analysis.workspace(), selection, settings.targets.front()));
    return withSeverities(found, settings);
}

std::vector<std::string> importedModules(Analysis& analysis, const std::string& path) {
    std::vector<std::string> paths;
    sema::Module* module = analysis.workspace().moduleOf(path);
    if (module == nullptr) return paths;
    for (const sema::Module* member : analysis.workspace().closureOf(*module)) {
        // The path of `glsl` would stand for the whole built-in library.
        const std::string& file = analysis.sources().file(member->files.front()->file).path();
        if (member != module && !file.starts_with(workspace::builtinPrefix)) paths.push_back(file);
    }
    return paths;
}

std::vector<std::string> filesBehind(Analysis& analysis, const std::string& path) {
    std::vector<std::string> paths;
    sema::Module* module = analysis.workspace().moduleOf(path);
    if (module == nullptr) return paths;
    for (const FileId file : analysis.workspace().filesBehind(*module))
        paths.push_back(analysis.sources().file(file).path());
    return paths;
}

}  // namespace slanglens::server
