// `slanglens check`.
#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostics/projects.h"
#include "base/diagnostics/syntax.h"
#include "server/cli/job.h"
#include "server/features/diagnostics.h"
#include "server/features/examples.h"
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

void checkFile(Job& job, const std::set<std::string>& named, Analysis& analysis, const std::string& path) {
    const Diagnostics own = diagnose(analysis, path);
    job.report().add(analysis.sources(), own, path);
    bool isClean = !own.hasErrors();
    if (const std::optional<Document> document = openDocument(analysis, path))
        job.report().add(analysis.sources(), withSeverities(diagnoseExamples(*document), document->settings()), path);

    // A file does not compile when its imports do not, so their errors count. Their warnings are not its business.
    for (const std::string& imported : importedModules(analysis, path)) {
        if (named.contains(imported)) continue;
        Diagnostics errors;
        const Diagnostics all = diagnose(analysis, imported);
        for (const Diagnostic& diagnostic : all.items()) {
            if ((diagnostic.severity == Severity::Error && diagnostic.kind->severity == Severity::Error) ||
                diag::isAssumption(diagnostic.kind))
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
}

/// Checks each file once for each of its profiles and variants.
void checkVariants(Job& job, const Invocation& invocation, const std::set<std::string>& named) {
    std::map<std::string, std::set<std::string>> filesOf;
    for (const std::string& path : job.files()) {
        for (const std::string& name : job.project().profilesFor(path)) filesOf[name].insert(path);
    }
    for (const auto& [name, files] : filesOf) {
        job.project().selectProfile(name);
        job.report().startVariant(name);
        job.forEachFile([&, &chosen = files](Analysis& analysis, const std::string& path) {
            if (chosen.contains(path)) checkFile(job, chosen, analysis, path);
        });
    }
    job.project().selectProfile(invocation.profile);
    job.report().startVariant("");
    // A file that has profiles may not compile without one.
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        if (job.project().profilesFor(path).empty()) checkFile(job, named, analysis, path);
    });
    std::vector<std::string> names;
    names.reserve(filesOf.size());
    for (const auto& entry : filesOf) names.push_back(entry.first);
    if (!names.empty()) std::fputs(("Variants: " + joined(names, "; ") + '\n').c_str(), stderr);
}

/// `a, b, c and 7 more`.
std::string someOf(std::vector<std::string> items) {
    constexpr size_t mostNamed = 6;
    const size_t more = items.size() - std::min(items.size(), mostNamed);
    items.resize(items.size() - more);
    return joined(items, ", ") + (more == 0 ? "" : fmt::format(" and {} more", more));
}

/// What the result rests on, and what it does not cover.
std::string assumptionsOf(const std::vector<Finding>& findings) {
    std::vector<std::string> assumed;
    std::vector<std::string> unknown;
    std::set<std::string> incomplete;
    bool hasFragments = false;
    for (const Finding& finding : findings) {
        const std::string& text = finding.message;
        constexpr std::string_view from = " is taken from ";
        if (finding.kind == &diag::assumedValue || finding.kind == &diag::assumedOption) {
            const size_t at = text.rfind(from);
            assumed.push_back(fmt::format("{} ({})", text.substr(0, at), text.substr(at + from.size())));
        }
        if (finding.kind == &diag::unknownValue) unknown.push_back(text.substr(0, text.find(' ')));
        if (diag::isMissingFile(finding.kind)) incomplete.insert(finding.place.file);
        hasFragments = hasFragments || finding.kind == &diag::loneFragment;
    }
    std::string text;
    if (!assumed.empty()) text += "Assumed: " + someOf(assumed) + ".\n";
    if (!unknown.empty()) text += "Not fully checked: code that needs the unknown value of " + someOf(unknown) + ".\n";
    if (hasFragments) text += "Not fully checked: names in headers that nothing includes.\n";
    if (!text.empty())
        text += "slangc may disagree. `--format json` lists each assumption, and `slanglens init` drafts settings.\n";
    if (!incomplete.empty())
        text += fmt::format("Not fully checked: names that a missing file may declare, in {}.\n",
                            counted(incomplete.size(), "file"));
    return text;
}

/// Whether a file that was named alone has an error that its project might have spared it.
bool missesProject(Job& job) {
    const auto asksForMacro = [](const Finding& finding) {
        return finding.kind == &diag::errorDirective || finding.message.find("if it is a macro") != std::string::npos;
    };
    const auto isAlone = [&](const std::string& path) {
        return job.project().settingsFor(path).learnsFromProject && job.project().workspaceOf(path).empty();
    };
    return std::ranges::any_of(job.report().findings(), asksForMacro) && std::ranges::all_of(job.files(), isAlone);
}

}  // namespace

ExitStatus checkCommand(const Invocation& invocation) {
    Job job(invocation);
    const std::set<std::string> named(job.files().begin(), job.files().end());
    if (invocation.checksAllVariants) {
        checkVariants(job, invocation, named);
    } else {
        job.forEachFile([&](Analysis& analysis, const std::string& path) { checkFile(job, named, analysis, path); });
    }

    job.report().summarizeAssumptions();
    const ExitStatus status = job.finish(stdout);
    if (invocation.format == ReportFormat::Text || invocation.format == ReportFormat::Github) {
        std::set<std::string> profiles;
        for (const std::string& path : job.files()) profiles.insert(job.project().settingsFor(path).profile);
        profiles.erase("");
        if (invocation.checksAllVariants) profiles.clear();
        for (const std::string& profile : profiles) std::fputs(fmt::format("Profile: {}\n", profile).c_str(), stderr);
        const std::string summary = fmt::format("{} checked: {}, {}\n", counted(job.files().size(), "file"),
                                                counted(job.report().count(Severity::Error), "error"),
                                                counted(job.report().count(Severity::Warning), "warning"));
        if (missesProject(job))
            std::fputs("No macro is learnt for a file that is named alone: name its folder, or run `slanglens init`.\n",
                       stderr);
        std::fputs((assumptionsOf(job.report().findings()) + summary).c_str(), stderr);
    }
    return job.failIfEmpty(status);
}

}  // namespace slanglens::server
