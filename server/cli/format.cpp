// `slanglens format`.
#include <array>

#include "base/diagnostics/common.h"
#include "base/diagnostics/server.h"
#include "base/diagnostics/syntax.h"
#include "base/paths.h"
#include "server/cli/job.h"
#include "server/features/document.h"
#include "server/features/formatting.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"

namespace slanglens::server {
namespace {

std::string readStandardInput() {
    std::string text;
    std::array<char, 65536> buffer;
    while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) text.append(buffer.data(), count);
    return text;
}

std::string formatted(Analysis& analysis, const std::string& path, const std::string& text, Report& report) {
    const auto refuse = [&](uint32_t at, const DiagnosticKind& kind, const auto&... arguments) {
        const Place place = placeIn(SourceFile(path, text, SegmentId::None), at, at);
        report.add({place, Severity::Error, &kind, Diagnostics().report({}, kind, arguments...).message, {}});
        return text;
    };
    if (text.size() > syntax::maxFileBytes)
        return refuse(0, diag::limitExceeded, "the file's size in bytes", syntax::maxFileBytes);
    if (const std::string_view encoding = syntax::wideEncodingOf(text); !encoding.empty())
        return refuse(0, diag::wideEncoding, encoding);
    try {
        const format::Result result = format::formatFile(text, styleFor(analysis, path, text, {}));
        return result.brokenAt ? refuse(*result.brokenAt, diag::notFormatted) : format::applyEdits(text, result.edits);
    } catch (const Refusal& brokenStyle) {
        throw FileError(brokenStyle.what());
    }
}

ExitStatus formatStandardInput(const Invocation& invocation) {
    Project project({{}, invocation.flags});
    project.selectProfile(invocation.profile);
    Analysis analysis(project);
    Report report;
    const std::string text = readStandardInput();
    const std::string result = formatted(analysis, joinPath(currentFolder(), "-"), text, report);
    report.print(ReportFormat::Text, stderr);
    if (!invocation.checkOnly) writeOutput("", result);
    return invocation.checkOnly && result != text ? ExitStatus::InputErrors : report.status();
}

}  // namespace

ExitStatus formatCommand(const Invocation& invocation) {
    if (invocation.paths == std::vector<std::string>{"-"}) return formatStandardInput(invocation);
    Job job(invocation);
    Analysis analysis(job.project());
    bool isUnformatted = false;
    std::vector<std::string> failures;
    for (const std::string& path : job.files()) {
        try {
            const std::optional<std::string> text = readFile(path, mostSourceBytes);
            if (!text) throw FileError("cannot read '" + displayPath(path) + "'");
            if (!isShaderSource(path))
                throw FileError("'" + displayPath(path) + "' is left alone, since its extension is not a shader's");
            const std::string result = formatted(analysis, path, *text, job.report());
            if (result == *text) continue;
            isUnformatted = invocation.checkOnly;
            invocation.checkOnly ? writeOutput("", displayPath(path) + '\n') : writeFile(path, result);
        } catch (const FileError& error) {
            // One broken style fails every file below it.
            if (failures.empty() || failures.back() != error.what()) failures.emplace_back(error.what());
        }
    }
    const ExitStatus status = job.finish(stderr);
    if (!failures.empty()) throw FileError(joined(failures, "; "));
    return isUnformatted ? ExitStatus::InputErrors : status;
}

}  // namespace slanglens::server
