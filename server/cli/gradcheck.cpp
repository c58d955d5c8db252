// `slanglens gradcheck`.
#include "gradcheck/gradcheck.h"

#include <mutex>

#include "server/cli/job.h"

namespace slanglens::server {

ExitStatus gradcheckCommand(const Invocation& invocation) {
    if (!invocation.at.empty() && invocation.function.empty()) throw UsageError("--at needs --function");
    Job job(invocation);
    if (!invocation.function.empty()) job.onlyFile();
    std::mutex mutex;
    gradcheck::Result total;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        const gradcheck::Result result =
            gradcheck::check(analysis.workspace(), job.selectionFor(path), {invocation.seed, invocation.at});
        job.add(analysis, result.diagnostics, path);
        const std::lock_guard lock(mutex);
        total.passed += result.passed;
        total.failed += result.failed;
        total.skipped += result.skipped;
    });

    const ExitStatus status = job.finish(stdout);
    if (invocation.format == ReportFormat::Text || invocation.format == ReportFormat::Github) {
        std::fputs(fmt::format("functions: {}\n", total.summary()).c_str(), stderr);
    }
    return status;
}

}  // namespace slanglens::server
