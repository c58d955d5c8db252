// `slanglens test`.
#include <algorithm>
#include <map>
#include <mutex>

#include "base/diagnostics/examples.h"
#include "pipeline/compile.h"
#include "server/cli/job.h"
#include "server/features/examples/testing.h"
#include "server/features/support/directives.h"

namespace slanglens::server {
namespace {

constexpr std::string_view nearMark = "xample";

/// Such as `// Example: f(2) ~= 4`, or one behind code. With an expectation it is no prose, and must not pass unseen.
void warnOfNearMisses(const Document& document, std::span<const eval::Example> examples, Diagnostics& diagnostics) {
    const SourceFile& source = document.source();
    const std::string_view text = document.text();
    for (size_t at = text.find(nearMark); at != std::string_view::npos; at = text.find(nearMark, at + 1)) {
        const auto offset = static_cast<uint32_t>(at);
        const LineColumn place = source.lineColumn(offset);
        const std::string_view rest = source.lineText(place.line).substr(place.column);
        const auto holdsIt = [&](FileRange range) { return range.touches(document.file, offset); };
        if (rest.find("~=") == std::string_view::npos || std::ranges::any_of(recordOf(document).inactive, holdsIt) ||
            std::ranges::any_of(examples, holdsIt, &eval::Example::range))
            continue;
        const FileRange range{document.file, offset - std::min(place.column, 1U),
                              offset + static_cast<uint32_t>(rest.size())};
        diagnostics.report(document.sources().bytes(range), diag::misplacedExample);
    }
}

struct Tally {
    size_t passed = 0;
    size_t failed = 0;
    /// Of those that passed.
    size_t values = 0;
    size_t gradients = 0;
    /// For people, by file and line.
    std::map<std::pair<std::string, uint32_t>, std::string> lines;
};

class Tests {
public:
    explicit Tests(const Invocation& invocation) : invocation_(invocation), job_(invocation) {}

    ExitStatus run() {
        job_.forEachFile([&](Analysis& analysis, const std::string& path) { testFile(analysis, path); });
        if (tally_.passed + tally_.failed == 0) {
            const std::string where = invocation_.paths.empty() ? "." : invocation_.paths.front();
            job_.report().add({{where}, Severity::Error, &diag::noExamples, std::string(diag::noExamples.message)});
        }
        const bool isText = invocation_.format == ReportFormat::Text;
        const bool isForPeople = isText || invocation_.format == ReportFormat::Github;
        for (const auto& [place, line] : tally_.lines) {
            if (isForPeople) std::fwrite(line.data(), 1, line.size(), isText ? stdout : stderr);
        }
        const ExitStatus status = job_.finish(stdout);
        std::fflush(stdout);
        if (isForPeople) {
            fmt::print(stderr,
                       "examples: {} passed ({} with an expected value, {} with a checked gradient), {} failed\n",
                       tally_.passed, tally_.values, tally_.gradients, tally_.failed);
        }
        return status;
    }

private:
    void testFile(Analysis& analysis, const std::string& path) {
        if (analysis.read(path).value_or("").find(nearMark) == std::string::npos) return;
        const std::optional<Document> document = openDocument(analysis, path);
        if (!document) return;
        workspace::Workspace& workspace = analysis.workspace();
        Diagnostics general;
        std::optional<ExampleTester> tester;
        const std::vector<eval::Example> examples = eval::examplesOf(workspace, document->module, document->file);
        warnOfNearMisses(*document, examples, general);
        for (const eval::Example& example : examples) {
            if (example.function == nullptr) {
                general.report(analysis.sources().bytes(example.range), diag::misplacedExample);
                continue;
            }
            if (!tester) {
                tester.emplace(*document, invocation_.stepLimit, general);
                general.append(pipeline::errorsOf(workspace, pipeline::modulesOf(workspace, path, general)));
            }
            const ExampleResult result = tester->test(example);
            count(*document, example, result, job_.add(analysis, result.transcript.diagnostics, path));
        }
        job_.add(analysis, general, path);
    }

    void count(const Document& document, const eval::Example& example, const ExampleResult& result, bool hasPassed) {
        constexpr size_t mostShown = 100;
        const Place place = placeIn(document.source(), example.range.begin, example.range.end);
        const bool showsValue = !result.comparedValue && !result.value.empty() && result.value.size() <= mostShown;
        const std::lock_guard lock(mutex_);
        ++(hasPassed ? tally_.passed : tally_.failed);
        tally_.values += hasPassed && result.comparedValue ? 1 : 0;
        tally_.gradients += hasPassed && result.comparedGradient ? 1 : 0;
        const std::string& printed = result.transcript.printed;
        tally_.lines[{place.file, place.line}] =
            fmt::format("{}: {}{}{} ({}:{})\n{}{}", hasPassed ? "passed" : "failed", example.text(),
                        showsValue ? " is " : "", showsValue ? result.value : "", place.file, place.line, printed,
                        printed.empty() || printed.ends_with('\n') ? "" : "\n");
    }

    const Invocation& invocation_;
    Job job_;
    std::mutex mutex_;
    Tally tally_;
};

}  // namespace

ExitStatus testCommand(const Invocation& invocation) { return Tests(invocation).run(); }

}  // namespace slanglens::server
