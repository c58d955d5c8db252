// `slanglens check`.
#include <algorithm>
#include <set>

#include "server/cli/job.h"
#include "server/features/diagnostics.h"
#include "server/system/text.h"
#include "syntax/parsed_file.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

/// The primary file of the module through which the file is read.
std::string ownerOf(Analysis& analysis, const std::string& path) {
    const sema::Module* module = analysis.workspace().moduleOf(path);
    return module != nullptr ? analysis.sources().file(module->files.front()->file).path() : path;
}

}  // namespace

ExitStatus checkCommand(const Invocation& invocation) {
    Job job(invocation);
    const std::set<std::string> named(job.files().begin(), job.files().end());
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        const Diagnostics own = diagnose(analysis, path);
        job.report().add(analysis.sources(), own, path);
        bool isClean = !own.hasErrors();

        // A file does not compile when its imports do not, so their errors count. Their warnings are not its business.
        for (const std::string& imported : importedModules(analysis, path)) {
            if (named.contains(imported)) continue;
            Diagnostics errors;
            const Diagnostics all = diagnose(analysis, imported);
            for (const Diagnostic& diagnostic : all.items()) {
                if (diagnostic.severity == Severity::Error && diagnostic.kind->severity == Severity::Error)
                    errors.add(diagnostic);
            }
            job.report().add(analysis.sources(), errors, imported);
            isClean = isClean && !errors.hasErrors();
        }
        // A module may have hundreds of headers, and is compiled once.
        const std::string owner = ownerOf(analysis, path);
        if (owner != path && named.contains(owner) &&
            job.project().settingsFor(owner).targets == job.project().settingsFor(path).targets)
            return;
        if (isClean) job.report().add(analysis.sources(), diagnoseTargets(analysis, path), path);
    });

    const ExitStatus status = job.finish(stdout);
    if (invocation.format == ReportFormat::Text || invocation.format == ReportFormat::Github) {
        std::set<std::string> profiles;
        for (const std::string& path : job.files()) profiles.insert(job.project().settingsFor(path).profile);
        profiles.erase("");
        for (const std::string& profile : profiles) std::fputs(fmt::format("Profile: {}\n", profile).c_str(), stderr);
        const std::string summary = fmt::format("{} checked: {}, {}\n", counted(job.files().size(), "file"),
                                                counted(job.report().count(Severity::Error), "error"),
                                                counted(job.report().count(Severity::Warning), "warning"));
        std::fputs(summary.c_str(), stderr);
    }
    return status;
}

}  // namespace slanglens::server
