// `slanglens --emit`.
#include "pipeline/views.h"
#include "server/cli/job.h"
#include "server/features/diagnostics.h"
#include "server/system/text.h"

namespace slanglens::server {

ExitStatus emitCommand(const Invocation& invocation) {
    if (pipeline::findView(invocation.view) == nullptr) {
        std::vector<std::string> names;
        for (const pipeline::View& view : pipeline::allViews()) names.emplace_back(view.id);
        throw UsageError("'" + invocation.view + "' is not a view: use " + joined(names, ", "));
    }
    if (invocation.view == "spirv" && invocation.output.empty() && isTerminal(stdout)) {
        throw UsageError("SPIR-V is binary: name a file with -o, or use --emit spirv-asm");
    }
    Job job(invocation);
    pipeline::ViewRequest request;
    request.selection = job.selectionFor(job.onlyFile());
    request.view = invocation.view;
    request.target = invocation.target;
    request.output.lineDirectives = invocation.lineDirectives;

    std::string text;
    std::vector<std::string> sources;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        pipeline::ViewResult result = pipeline::renderView(analysis.workspace(), request);
        job.add(analysis, result.diagnostics, path);
        text = std::move(result.text.text);
        sources = filesBehind(analysis, path);
    });
    job.refuseToReplace(invocation.output, sources);
    const ExitStatus status = job.finish(stderr);
    if (status == ExitStatus::Success) writeOutput(invocation.output, text);
    return status;
}

}  // namespace slanglens::server
