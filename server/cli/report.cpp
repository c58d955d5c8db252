#include "server/cli/report.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/diagnostics/projects.h"
#include "base/diagnostics/server.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace slanglens::server {
namespace {

/// More than is shown behind the column. A generated file may be one long line.
constexpr size_t excerptBytes = 1024;

Place placeOf(const SourceManager& sources, SourceRange range) {
    const FileRange where = sources.resolve(range);
    return where.valid() ? placeIn(sources.file(where.file), where.begin, where.end) : Place();
}

auto orderOf(const Finding& finding) {
    return std::tie(finding.place.file, finding.place.line, finding.place.column, finding.kind->code, finding.message);
}

}  // namespace

std::string displayPath(const std::string& path) { return std::string(relativePath(path, currentFolder())); }

Place placeIn(const SourceFile& file, uint32_t begin, uint32_t end) {
    const auto columnOf = [&](LineColumn at) {
        return static_cast<uint32_t>(countUnits(file.lineText(at.line).substr(0, at.column), Encoding::Utf32)) + 1;
    };
    const LineColumn first = file.lineColumn(begin);
    const LineColumn last = file.lineColumn(end);
    return {displayPath(file.path()), first.line + 1,
            columnOf(first),          last.line + 1,
            columnOf(last),           std::string(file.lineText(first.line).substr(0, first.column + excerptBytes))};
}

void Report::add(const SourceManager& sources, const Diagnostics& diagnostics, const std::string& path) {
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        Finding finding{
            placeOf(sources, diagnostic.range), diagnostic.severity, diagnostic.kind, diagnostic.message, {}};
        if (finding.place.file.empty()) finding.place.file = displayPath(path);
        for (const RelatedLocation& related : diagnostic.related) {
            finding.related.push_back({placeOf(sources, related.range), related.message});
        }
        add(std::move(finding));
    }
}

void Report::add(Finding finding) {
    const std::lock_guard lock(mutex_);
    if (variant_) finding.variants = {*variant_};
    findings_.push_back(std::move(finding));
}

size_t Report::count(Severity severity) const {
    return std::count_if(findings_.begin(), findings_.end(),
                         [&](const Finding& finding) { return finding.severity == severity; });
}

ExitStatus Report::status() const {
    const auto isFault = [](const Finding& finding) { return finding.kind == &diag::internalFault; };
    if (std::any_of(findings_.begin(), findings_.end(), isFault)) return ExitStatus::Fault;
    return count(Severity::Error) > 0 ? ExitStatus::InputErrors : ExitStatus::Success;
}

void Report::merge() {
    std::ranges::stable_sort(findings_, [](const auto& a, const auto& b) { return orderOf(a) < orderOf(b); });
    // Where a variant takes the branch, the checker has said it better.
    std::set<std::pair<std::string, uint32_t>> checked;
    for (const Finding& finding : findings_) {
        if (finding.severity == Severity::Error && finding.kind->severity == Severity::Error &&
            !diag::isOfOtherBranch(finding.kind))
            checked.emplace(finding.place.file, finding.place.line);
    }
    std::erase_if(findings_, [&](const Finding& finding) {
        return diag::isOfOtherBranch(finding.kind) && checked.contains({finding.place.file, finding.place.line});
    });
    std::vector<Finding> merged;
    std::set<std::string> said;
    for (Finding& finding : findings_) {
        if (!merged.empty() && orderOf(merged.back()) == orderOf(finding)) {
            for (std::string& variant : finding.variants) {
                if (std::ranges::count(merged.back().variants, variant) == 0)
                    merged.back().variants.push_back(std::move(variant));
            }
        } else if (!diag::isSaidOnce(finding.kind) || said.insert(finding.message).second) {
            merged.push_back(std::move(finding));
        }
    }
    for (Finding& finding : merged) {
        // The usual settings are worth naming only where no variant has it.
        if (finding.variants.size() > 1) std::erase(finding.variants, "");
        if (finding.variants == std::vector<std::string>{""} || diag::isSaidOnce(finding.kind))
            finding.variants.clear();
        if (!finding.variants.empty()) finding.message += " (in " + joined(finding.variants, "; ") + ")";
    }
    findings_ = std::move(merged);
}

void Report::print(ReportFormat format, std::FILE* textStream) {
    merge();
    // The summary of `check` has these.
    std::vector<Finding> listed = findings_;
    std::erase_if(listed, [&](const Finding& finding) {
        return summarizes_ && finding.severity == Severity::Note && diag::isAssumption(finding.kind);
    });

    std::string text;
    switch (format) {
    case ReportFormat::Text:
        text = asText(listed, isTerminal(textStream) && environmentVariable("NO_COLOR").empty());
        break;
    case ReportFormat::Json: text = asJson(findings_); break;
    case ReportFormat::Sarif: text = asSarif(findings_); break;
    case ReportFormat::Github: text = asGithub(listed); break;
    }
    std::FILE* stream = format == ReportFormat::Text ? textStream : stdout;
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
        throw FileError("cannot write the report");
    if (format == ReportFormat::Text || format == ReportFormat::Github) return;
    // Someone who reads only the log must still learn that the run was cut short.
    for (const Finding& finding : findings_) {
        if (finding.kind == &diag::internalFault) std::fputs(asText({finding}, false).c_str(), stderr);
    }
}

std::string repositoryOf(const std::vector<Finding>& findings) {
    const auto above = [](std::string folder) {
        while (!folder.empty() && !isFolder(joinPath(folder, ".git")) && !isFile(joinPath(folder, ".git")))
            folder = parentPath(folder);
        return folder;
    };
    // The current one comes first, since the findings may be in a submodule of it.
    std::string root = above(currentFolder());
    const auto isInside = [&](const Finding& finding) { return !isAbsolutePath(pathFrom(root, finding.place)); };
    if (!findings.empty() && (root.empty() || std::ranges::none_of(findings, isInside)))
        root = above(parentPath(joinPath(currentFolder(), findings.front().place.file)));
    return root.empty() ? currentFolder() : root;
}

std::string pathFrom(const std::string& root, const Place& place) {
    return std::string(relativePath(joinPath(currentFolder(), place.file), root));
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0 && environmentVariable("TERM") != "dumb"; }

std::string_view severityName(Severity severity) {
    if (severity == Severity::Note) return "note";
    return severity == Severity::Error ? "error" : "warning";
}

}  // namespace slanglens::server
