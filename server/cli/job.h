// What the commands that read Slang have in common: their files, their threads and their faults.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/cli/report.h"
#include "server/project/analysis.h"

namespace slanglens::pipeline {
struct Selection;
}

namespace slanglens::server {

class Job {
public:
    /// Throws `UsageError` when a named path cannot be read.
    explicit Job(const Invocation& invocation);

    /// Canonical: those that were named, and those in the folders that were.
    const std::vector<std::string>& files() const { return files_; }
    /// For a command that takes exactly one file.
    const std::string& onlyFile() const;
    /// A check of no file must not pass.
    ExitStatus failIfEmpty(ExitStatus status) const;
    Project& project() { return *project_; }
    Report& report() { return report_; }
    /// The invocation's entry points and function, with the file's settings.
    pipeline::Selection selectionFor(const std::string& path);

    /// Runs `work` for each file, in parallel, with an Analysis for each thread. A fault ends only its file.
    void forEachFile(const std::function<void(Analysis&, const std::string& path)>& work);
    /// Adds them to the report, with the severities of the file's settings. Returns whether none is an error.
    bool add(Analysis& analysis, const Diagnostics& diagnostics, const std::string& path);
    /// Throws `UsageError` when writing to `output` would replace one of `sources`, or a settings file.
    void refuseToReplace(const std::string& output, std::vector<std::string> sources);
    /// Prints the report, with what is wrong in the settings files.
    ExitStatus finish(std::FILE* textStream);

private:
    void guard(Analysis& analysis, const std::string& path, const std::function<void()>& work);

    const Invocation& invocation_;
    std::unique_ptr<Project> project_;
    std::vector<std::string> files_;
    Report report_;
};

/// Writes to the file, or to standard output when there is none or it is `-`.
void writeOutput(const std::string& path, std::string_view content);

}  // namespace slanglens::server
