#include "server/cli/job.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "base/activity.h"
#include "base/diagnostics/server.h"
#include "ir/too_large.h"
#include "pipeline/views.h"
#include "server/cli/wildcards.h"
#include "server/features/diagnostics.h"
#include "server/features/views.h"
#include "server/system/files.h"
#include "server/system/heap.h"
#include "server/system/runs.h"
#include "server/system/text.h"
#include "server/system/thread.h"

namespace slanglens::server {
namespace {

/// A line on the terminal that counts files, and that is gone when they are done.
class Progress {
public:
    explicit Progress(size_t total) : total_(total), isShown_(total > 1 && isTerminal(stderr)) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (isShown_) std::fputs("\r\x1b[K", stderr);
    }

    void advance() {
        if (isShown_) std::fputs(fmt::format("\r{} of {} files", ++done_, total_).c_str(), stderr);
    }

private:
    size_t total_;
    bool isShown_;
    std::atomic<size_t> done_ = 0;
};

}  // namespace

Job::Job(const Invocation& invocation) : invocation_(invocation) {
    Project::Options options;
    options.flags = invocation.flags;
    options.editorSettings = invocation.editorSettings;
    options.readsSettingsFiles = invocation.readsSettingsFiles;
    for (const std::string& named : invocation.paths.empty() ? std::vector<std::string>{"."} : invocation.paths) {
        const std::string path = canonicalPath(named);
        if (canListFolder(path)) {
            options.roots.push_back(path);
        } else if (readFile(path, 0)) {
            files_.push_back(path);
        } else if (const std::vector<std::string> matches = expandWildcards(named); !matches.empty()) {
            files_.insert(files_.end(), matches.begin(), matches.end());
        } else {
            throw UsageError("cannot read '" + named + (fileStamp(path) == 0 ? "': there is no such file" : "'"));
        }
    }
    project_ = std::make_unique<Project>(std::move(options));
    project_->selectProfile(invocation.profile);
    // A file that is only guessed to be Slang, or that lies outside the folder, is not rewritten.
    const bool rewrites = invocation.command == formatCommand;
    for (const std::string& path : rewrites ? project_->writtenFiles() : project_->ownFiles())
        files_.push_back(canonicalPath(path));
    std::sort(files_.begin(), files_.end());
    files_.erase(std::unique(files_.begin(), files_.end()), files_.end());

    const std::string profile = invocation.profile.value_or("");
    const auto knowsProfile = [&](const std::string& path) {
        const std::vector<std::string> names = project_->profilesFor(path);
        return std::find(names.begin(), names.end(), profile) != names.end();
    };
    if (!profile.empty() && std::none_of(files_.begin(), files_.end(), knowsProfile)) {
        throw UsageError("no settings file has the profile '" + profile + "' in slanglens.profiles");
    }
}

const std::string& Job::onlyFile() const {
    if (invocation_.paths.size() != 1 || files_.size() != 1 || !project_->roots().empty())
        throw UsageError("name one file, and no folder");
    return files_.front();
}

ExitStatus Job::failIfEmpty(ExitStatus status) const {
    if (!files_.empty()) return status;
    std::fputs(
        "slanglens: there is no Slang file to check. If yours have another extension, name it in "
        "'slanglens.extensions'\n",
        stderr);
    return ExitStatus::InputErrors;
}

pipeline::Selection Job::selectionFor(const std::string& path) {
    pipeline::Selection selection = selectionOf(path, project_->settingsFor(path));
    selection.entries = invocation_.entries;
    selection.stages = invocation_.stages;
    if (selection.entries.empty() && selection.stages.size() == 1) selection.entries.emplace_back("main");
    if (selection.stages.size() > selection.entries.size()) throw UsageError("each --stage needs an --entry");
    if (!selection.stages.empty()) selection.stages.resize(selection.entries.size());
    selection.function = invocation_.function;
    return selection;
}

void Job::guard(Analysis& analysis, const std::string& path, const std::function<void()>& work) {
    const auto reportFault = [&](SourceRange range, const char* what) {
        Diagnostics fault;
        fault.report(range, diag::internalFault, what);
        const SourceManager none;
        report_.add(range.valid() ? analysis.sources() : none, fault, path);
        analysis.abandon();
    };
    try {
        const Activity activity("the command, on", path);
        work();
    } catch (const ir::TooLarge&) {
        Diagnostics limit;
        ir::TooLarge::report(limit);
        report_.add(analysis.sources(), limit, path);
    } catch (const std::bad_alloc&) {
        reportFault({}, outOfMemory);
    } catch (const InternalError& error) {
        reportFault(error.range, error.what());
    } catch (const std::exception& error) {
        reportFault({}, error.what());
    }
}

void Job::forEachFile(const std::function<void(Analysis&, const std::string&)>& work) {
    const size_t cores = invocation_.jobs != 0 ? invocation_.jobs : std::max(std::thread::hardware_concurrency(), 1U);
    const size_t threadCount = std::min(cores, files_.size());
    FileRuns runs(files_, std::clamp<size_t>(files_.size() / (8 * cores), 1, 16));
    Progress progress(files_.size());
    std::list<AnalysisThread> threads;
    for (size_t thread = 0; thread < threadCount; ++thread) {
        threads.emplace_back([&] {
            prepareHeap();
            Analysis analysis(*project_);
            runs.drain([&](const std::string& path) {
                guard(analysis, path, [&] { work(analysis, path); });
                progress.advance();
            });
            // The process is about to end, which frees it faster.
            analysis.abandon();
        });
    }
}

bool Job::add(Analysis& analysis, const Diagnostics& diagnostics, const std::string& path) {
    const Diagnostics chosen = withSeverities(diagnostics, project_->settingsFor(path));
    // Errors that stop a compilation cannot be switched off, or there would be no output and no reason.
    const bool hidesErrors = diagnostics.hasErrors() && !chosen.hasErrors();
    report_.add(analysis.sources(), hidesErrors ? diagnostics : chosen, path);
    return !diagnostics.hasErrors() && !chosen.hasErrors();
}

void Job::refuseToReplace(const std::string& output, std::vector<std::string> sources) {
    if (output == "-") return;
    for (const auto& settings : project_->settingsFiles()) sources.push_back(settings->path);
    for (const std::string& source : sources) {
        if (isSameFile(output, source))
            throw UsageError("writing to '" + output + "' would replace the input '" + displayPath(source) + "'");
    }
}

ExitStatus Job::finish(std::FILE* textStream) {
    for (const auto& settings : project_->settingsFiles()) {
        const SourceFile file(settings->path, settings->text, SegmentId::None);
        for (const auto& [diagnostic, begin, end] : settings->layer.problems) {
            report_.add({placeIn(file, begin, end), diagnostic.severity, diagnostic.kind, diagnostic.message, {}});
        }
    }
    report_.print(invocation_.format, textStream);
    return report_.status();
}

void writeOutput(const std::string& path, std::string_view content) {
    if (!path.empty() && path != "-") {
        writeFile(path, content);
    } else if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size() || std::fflush(stdout) != 0) {
        throw FileError("cannot write to standard output");
    }
}

}  // namespace slanglens::server
