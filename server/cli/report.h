// The diagnostics of one command, gathered from its threads and printed in one of the four formats.
#pragma once

#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "server/cli/invocation.h"

namespace slanglens::server {

/// A range as people count it: from 1, in characters. It has no file when the diagnostic has no place.
struct Place {
    /// Relative to the current folder when it is below it.
    std::string file;
    uint32_t line = 1;
    uint32_t column = 1;
    uint32_t endLine = 1;
    uint32_t endColumn = 1;
    /// The text of `line`.
    std::string excerpt;
};

Place placeIn(const SourceFile& file, uint32_t begin, uint32_t end);
std::string displayPath(const std::string& path);

/// A diagnostic that outlives its workspace.
struct Finding {
    struct Related {
        Place place;
        std::string message;
    };
    Place place;
    Severity severity = Severity::Error;
    const DiagnosticKind* kind = nullptr;
    std::string message;
    std::vector<Related> related;
    /// The profiles and variants that have it, when several are checked.
    std::vector<std::string> variants;
};

class Report {
public:
    /// Any thread may add. A diagnostic with no range is put at the start of `path`.
    void add(const SourceManager& sources, const Diagnostics& diagnostics, const std::string& path);
    void add(Finding finding);

    /// What is added from now on was found in this variant. The empty name is that of the usual settings.
    void startVariant(std::string name) { variant_ = std::move(name); }

    /// Text leaves out the notes about assumptions, which the caller sums up.
    void summarizeAssumptions() { summarizes_ = true; }

    /// Complete after `print`.
    const std::vector<Finding>& findings() const { return findings_; }
    size_t count(Severity severity) const;
    ExitStatus status() const;
    /// Sorted, with each finding once. All but text goes to standard output.
    void print(ReportFormat format, std::FILE* textStream);

private:
    void merge();

    std::mutex mutex_;
    std::optional<std::string> variant_;
    bool summarizes_ = false;
    std::vector<Finding> findings_;
};

/// The root of the Git repository that the findings are in, from which GitHub reads paths; or else the current folder.
std::string repositoryOf(const std::vector<Finding>& findings);
/// The place's file, relative to `root` when it is below it.
std::string pathFrom(const std::string& root, const Place& place);

bool isTerminal(std::FILE* stream);
std::string_view severityName(Severity severity);
std::string asText(const std::vector<Finding>& findings, bool isColoured);
std::string asGithub(const std::vector<Finding>& findings);
std::string asJson(const std::vector<Finding>& findings);
std::string asSarif(const std::vector<Finding>& findings);

}  // namespace slanglens::server
