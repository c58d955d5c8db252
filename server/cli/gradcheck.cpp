// `slanglens gradcheck`.
#include "gradcheck/gradcheck.h"

#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "server/cli/running.h"
#include "server/run/buffer_data.h"
#include "server/run/evaluation.h"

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
    if (function.mayNotBeFinite) text += "    but: it can give a NaN or an infinity (L6120)\n";
    passes[{place.file, place.line, function.name}] = text;
}

/// Gives each function the flags that name one of its inputs.
class GivenFlags {
public:
    explicit GivenFlags(const Invocation& invocation) : arguments_(argumentsOf(invocation)) {}

    gradcheck::Supplier supplier() {
        if (arguments_.empty()) return {};
        return [this](std::span<const interp::Input> inputs, interp::Bindings& bindings) { bind(inputs, bindings); };
    }

    /// A misspelt name must not pass for a check of those values.
    void reportUnused(bool hasPassed) const {
        for (const Argument& argument : arguments_) {
            if (used_.contains(&argument)) continue;
            const std::string text = fmt::format("no function that was checked has an input '{}'", argument.name);
            if (hasPassed && argument.flag != Argument::Flag::Buffer) throw UsageError(text);
            fmt::print(stderr, "slanglens: warning: {}\n", text);
        }
    }

private:
    /// Each of a check's thousands of runs copies them all.
    static constexpr uint64_t mostNumbers = 65536;

    void bind(std::span<const interp::Input> listed, interp::Bindings& bindings) {
        ShaderInputs inputs;
        for (const interp::Input& input : listed) inputs.push_back({input});
        std::vector<Argument> own;
        const std::lock_guard lock(mutex_);
        for (const Argument& argument : arguments_) {
            const ShaderInput* input = findInput(inputs, argument.name);
            refuseTensor(inputs, input, argument.name);
            if (input == nullptr) continue;
            own.push_back(argument);
            used_.insert(&argument);
        }
        binder_.bind(inputs, own, bindings);
        for (const ShaderInput& input : inputs) {
            const auto given = bindings.buffers.find(input.name);
            if (given != bindings.buffers.end() &&
                given->second.bytes.size() * kindsOf(input).size() > mostNumbers * interp::strideOf(input))
                throw DataError(fmt::format("for '{}': gradcheck takes at most {} numbers", input.name, mostNumbers));
        }
    }

    static void refuseTensor(const ShaderInputs& inputs, const ShaderInput* named, const std::string& name) {
        for (const ShaderInput& input : inputs) {
            if (input.kind == interp::Input::Kind::Tensor && (&input == named || name.starts_with(input.name + ".")))
                throw DataError(
                    fmt::format("gradcheck seeds the tensor '{0}' itself; to limit its values, put "
                                "'// gradcheck: {0} in 0..1' above the function",
                                input.name));
        }
    }

    std::vector<Argument> arguments_;
    std::mutex mutex_;
    Binder binder_;
    std::set<const Argument*> used_;
};

}  // namespace

ExitStatus gradcheckCommand(const Invocation& invocation) {
    if (!invocation.at.empty() && invocation.function.empty()) throw UsageError("--at needs --function");
    Job job(invocation);
    if (!invocation.function.empty()) job.onlyFile();
    std::mutex mutex;
    gradcheck::Tally total;
    Passes passes;
    GivenFlags given(invocation);
    std::exception_ptr failure;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        gradcheck::Result result;
        try {
            result = gradcheck::check(analysis.workspace(), job.selectionFor(path),
                                      {invocation.seed, invocation.at, given.supplier(), true,
                                       ExpressionInputs::ofExamples(path, job.project().workspaceOf(path)).binder()});
        } catch (const FileError&) {
            const std::lock_guard lock(mutex);
            failure = std::current_exception();
        }
        job.add(analysis, result.diagnostics, path);
        const std::lock_guard lock(mutex);
        for (const gradcheck::FunctionResult& function : result.functions) {
            total.add(function);
            if (function.verdict == gradcheck::Verdict::Passed)
                addPass(passes, analysis.workspace().sources(), function);
        }
    });
    if (failure) std::rethrow_exception(failure);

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
    given.reportUnused(status == ExitStatus::Success);
    return job.failIfEmpty(status);
}

}  // namespace slanglens::server
