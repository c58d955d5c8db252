// `slanglens format`.
#include <array>

#include "base/diagnostics/server.h"
#include "server/cli/job.h"
#include "server/features/formatting.h"
#include "server/system/files.h"
#include "server/system/paths.h"

namespace slanglens::server {
namespace {

std::string readStandardInput() {
    std::string text;
    std::array<char, 65536> buffer;
    while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) text.append(buffer.data(), count);
    return text;
}

std::string formatted(const std::string& path, const std::string& text, Report& report) {
    const format::Result result = format::formatFile(text, styleFor(path, {}));
    if (const std::optional<uint32_t> at = result.brokenAt) {
        const Place place = placeIn(SourceFile(path, text, SegmentId::None), *at, *at);
        report.add({place, Severity::Error, &diag::notFormatted, std::string(diag::notFormatted.message), {}});
    }
    return format::applyEdits(text, result.edits);
}

}  // namespace

ExitStatus formatCommand(const Invocation& invocation) {
    if (invocation.paths == std::vector<std::string>{"-"}) {
        Report report;
        const std::string text = readStandardInput();
        const std::string result = formatted(joinPath(currentFolder(), "-"), text, report);
        report.print(ReportFormat::Text, stderr);
        if (!invocation.checkOnly) writeOutput("", result);
        return invocation.checkOnly && result != text ? ExitStatus::InputErrors : report.status();
    }
    Job job(invocation);
    bool isUnformatted = false;
    for (const std::string& path : job.files()) {
        const std::optional<std::string> text = readFile(path);
        if (!text) throw FileError("cannot read '" + displayPath(path) + "'");
        const std::string result = formatted(path, *text, job.report());
        if (result == *text) continue;
        isUnformatted = invocation.checkOnly;
        invocation.checkOnly ? writeOutput("", displayPath(path) + '\n') : writeFile(path, result);
    }
    const ExitStatus status = job.finish(stderr);
    return isUnformatted ? ExitStatus::InputErrors : status;
}

}  // namespace slanglens::server
