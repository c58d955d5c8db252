// `slanglens gradcheck`.
#include "gradcheck/gradcheck.h"

#include <map>
#include <mutex>
#include <tuple>

#include "server/cli/job.h"

namespace slanglens::server {

namespace {

constexpr const char* usualInputs =
    "Unless stated, floats were from -12 to 12 and integers from 0 to 2 (to 7 in rules), or what it took to reach a "
    "branch.\n";

/// By file, line and name.
using Passes = std::map<std::tuple<std::string, uint32_t, std::string>, std::string>;

void addPass(Passes& passes, const SourceManager& sources, const gradcheck::FunctionResult& function) {
    const FileRange range = sources.resolve(function.range);
    const Place place = range.valid() ? placeIn(sources.file(range.file), range.begin, range.end) : Place();
    std::string text = fmt::format("passed: {} ({}:{})\n", function.name, place.file, place.line);
    for (const std::string& assumption : function.assumptions) text += fmt::format("    assumed: {}\n", assumption);
    passes[{place.file, place.line, function.name}] = text;
}

}  // namespace

ExitStatus gradcheckCommand(const Invocation& invocation) {
    if (!invocation.at.empty() && invocation.function.empty()) throw UsageError("--at needs --function");
    Job job(invocation);
    if (!invocation.function.empty()) job.onlyFile();
    std::mutex mutex;
    gradcheck::Tally total;
    Passes passes;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        const gradcheck::Result result =
            gradcheck::check(analysis.workspace(), job.selectionFor(path), {invocation.seed, invocation.at});
        job.add(analysis, result.diagnostics, path);
        const std::lock_guard lock(mutex);
        for (const gradcheck::FunctionResult& function : result.functions) {
            ++total[function.verdict];
            if (function.verdict == gradcheck::Verdict::Passed)
                addPass(passes, analysis.workspace().sources(), function);
        }
    });

    const bool isForPeople = invocation.format == ReportFormat::Text || invocation.format == ReportFormat::Github;
    if (isForPeople && !passes.empty()) {
        std::FILE* stream = invocation.format == ReportFormat::Text ? stdout : stderr;
        for (const auto& [place, text] : passes) std::fputs(text.c_str(), stream);
        if (invocation.at.empty()) std::fputs(usualInputs, stream);
        std::fflush(stream);
    }
    const ExitStatus status = job.finish(stdout);
    std::fflush(stdout);
    if (isForPeople) std::fputs(fmt::format("functions: {}\n", total.summary()).c_str(), stderr);
    return status;
}

}  // namespace slanglens::server
