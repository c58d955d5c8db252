#include "server/features/values/recorded_example.h"

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/server.h"
#include "base/paths.h"
#include "server/features/examples.h"
#include "server/run/evaluation.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

using debug::Summary;

/// The budget of the plain run. The derived one also goes backwards, and recomputes.
constexpr uint32_t mostStatements = 100'000;
constexpr uint32_t derivedFactor = 4;
constexpr uint32_t statementsBetweenPauses = 10'000;

/// Gives one number to what two runs both do: the same thing, in the same call, for the same time.
class Numbering {
public:
    /// A number for each of the run's assignments.
    std::vector<size_t> of(const Summary& summary) {
        for (auto& [place, times] : places_) times.count = 0;
        std::vector<size_t> calls;
        for (const Summary::Call& call : summary.calls)
            calls.push_back(next(call.caller ? calls[*call.caller] : 0, call.site, call.function->range));
        std::vector<size_t> assignments;
        for (const Summary::Assignment& assignment : summary.assignments)
            assignments.push_back(next(calls[assignment.call], assignment.range, assignment.target));
        return assignments;
    }

    size_t count() const { return last_ + 1; }

private:
    struct Times {
        size_t count = 0;
        std::vector<size_t> numbers;
    };

    size_t next(size_t call, SourceRange first, SourceRange second) {
        if (++turns_ % 4096 == 0) checkCancelled();
        Times& times = places_[{call, first.segment, first.first, first.last, second.segment, second.first}];
        if (times.count == times.numbers.size()) times.numbers.push_back(++last_);
        return times.numbers[times.count++];
    }

    std::map<std::tuple<size_t, SegmentId, uint32_t, uint32_t, SegmentId, uint32_t>, Times> places_;
    size_t last_ = 0;
    size_t turns_ = 0;
};

class Recorder {
public:
    Recorder(const Document& document, eval::Compiler& compiler, const eval::Example& example,
             const std::function<void()>& pause, RecordedExample& result)
        : document_(document),
          compiler_(compiler),
          expression_(eval::checked(example)),
          options_{inputsOfExamples(document), eval::Gradient::IfAny, eval::exampleSteps, example.function},
          pause_(pause),
          result_(result) {}

    void run() {
        for (const eval::Input& input : expression_.inputs) {
            const std::string path = canonicalPath(appendPath(options_.inputs.folder, input.file));
            if (!input.file.empty() && isWithin(path, options_.inputs.workspace))
                result_.dataStamps[path] = fileStamp(path);
        }
        std::optional<eval::Compiled> compiled = compile(eval::Gradient::Unwanted);
        if (compiled) record(*compiled, result_.plain, 1, {});
        if (!result_.plain.isWhole) return fail(result_.plain.recording != nullptr ? "stopped" : "no values");
        if (!addGradients()) fail("no gradients");
    }

private:
    std::optional<eval::Compiled> compile(eval::Gradient gradient) {
        compiler_.request().keepsSource = true;
        return compiler_.compile(expression_, gradient, diagnostics_, options_.function);
    }

    void fail(std::string_view outcome) {
        const auto error = std::ranges::find(diagnostics_.items(), Severity::Error, &Diagnostic::severity);
        const bool isKnown = error != diagnostics_.items().end();
        result_.remark = fmt::format("{}: {}", outcome, isKnown ? placed(*error) : "its values are too large to keep");
    }

    std::string placed(const Diagnostic& diagnostic) const {
        const FileRange where = document_.sources().resolve(diagnostic.range);
        if (!where.valid()) return diagnostic.message;
        return withPlace(document_.sources().file(where.file), where.begin, diagnostic.message);
    }

    /// Runs the module's first root, from the bindings if there are any.
    void record(eval::Compiled& compiled, RecordedRun& run, uint32_t factor, std::optional<interp::Bindings> bindings) {
        auto recording = debug::Recording::prepare(std::move(compiled.module), {}, diagnostics_);
        if (recording == nullptr) return;
        ShaderInputs inputs;
        for (const interp::Input& input : recording->inputs()) inputs.push_back({input});
        if (!bindings && !options_.inputs.bind(compiled.given, inputs, bindings.emplace(), diagnostics_)) return;
        const debug::Limits limits{factor * mostStatements, factor * eval::exampleSteps};
        if (!recording->start(debug::GridStart{}, std::move(*bindings), limits, diagnostics_)) return;
        while (recording->extend(recording->size() + statementsBetweenPauses)) pause_();
        run.summary = recording->summarize(recording->firstThread(), size_t{4} * limits.stops);
        const std::optional<Diagnostic>& failure = recording->failure();
        run.isWhole = !failure && run.summary.isWhole;
        if (failure && failure->kind == &diag::limitExceeded && recording->size() >= limits.stops) {
            diagnostics_.report(failure->range, diag::limitExceeded, "the example",
                                fmt::format("{} statements", limits.stops));
        } else if (failure) {
            diagnostics_.add(*failure);
        }
        for (const debug::Event& event : recording->events()) {
            if (event.diagnostic != nullptr && result_.remark.empty())
                result_.remark = "warning: " + placed({.range = event.range, .message = event.message});
        }
        run.recording = std::move(recording);
    }

    /// The expression's calls of one function run in their order, unless a condition leaves some out.
    std::optional<size_t> findCall(const eval::Compiled& compiled) const {
        const SourceRange function = compiled.call->callee->range;
        std::vector<const ir::Inst*> written;
        for (const ir::Inst* inst : ir::allInsts(compiled.value->body)) {
            if (inst->op == ir::Op::Call && inst->callee->range == function) written.push_back(inst);
        }
        std::vector<size_t> made;
        const std::vector<Summary::Call>& calls = result_.plain.summary.calls;
        for (size_t index = 0; index < calls.size(); ++index) {
            if (!calls[index].caller && calls[index].function->range == function) made.push_back(index);
        }
        if (made.size() != written.size()) return std::nullopt;
        return made.at(std::ranges::find(written, compiled.call) - written.begin());
    }

    bool addGradients() {
        std::optional<eval::Compiled> compiled = compile(eval::Gradient::IfAny);
        if (!compiled || compiled->gradient == nullptr) return compiled.has_value();
        result_.derivedCall = findCall(*compiled);
        // No sweep through the function has the gradients of a written rule or of forward mode.
        compiler_.request().keepsSource = false;
        Transcript transcript;
        std::optional<Evaluation> evaluation = evaluateExpression(compiler_, expression_, options_, transcript);
        diagnostics_.append(transcript.diagnostics);
        if (!evaluation) return false;
        result_.gradients = std::move(evaluation->gradients);
        if (compiled->mode == ir::Derivation::Forward) return true;
        compiled->module->roots = {compiled->gradient};
        record(*compiled, result_.derived, derivedFactor, std::move(evaluation->gradientStart));
        if (!result_.derived.isWhole) {
            result_.derived = {};
            return false;
        }
        findTwins();
        return true;
    }

    void findTwins() {
        Numbering numbering;
        const std::vector<size_t> plain = numbering.of(result_.plain.summary);
        const std::vector<size_t> derived = numbering.of(result_.derived.summary);
        std::vector<const Summary::Assignment*> numbered(numbering.count());
        for (size_t index = 0; index < derived.size(); ++index)
            numbered[derived[index]] = &result_.derived.summary.assignments[index];
        for (const size_t number : plain) result_.twins.push_back(numbered[number]);
    }

    const Document& document_;
    eval::Compiler& compiler_;
    const eval::Expression& expression_;
    EvaluationOptions options_;
    const std::function<void()>& pause_;
    RecordedExample& result_;
    Diagnostics diagnostics_;
};

}  // namespace

RecordedExample recordExample(const Document& document, eval::Compiler& compiler, const eval::Example& example,
                              const std::function<void()>& pause) {
    RecordedExample result;
    Recorder recorder(document, compiler, example, pause, result);
    try {
        recorder.run();
    } catch (const FileError& error) {
        result.remark = fmt::format("stopped: {}", error.what());
    } catch (const InternalError& error) {
        // What it leaves half built is the example's own code, which is gone.
        result.remark = "stopped: " + Diagnostics().report({}, diag::internalFault, error.what()).message;
    }
    return result;
}

}  // namespace slanglens::server
