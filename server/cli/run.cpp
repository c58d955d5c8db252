// `slanglens run`.
#include "pipeline/run.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "interp/program.h"
#include "server/cli/job.h"
#include "server/features/diagnostics.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

std::pair<std::string, std::string> nameAndValue(const std::string& argument, const char* flag) {
    const size_t equals = argument.find('=');
    if (equals == 0 || equals == std::string::npos) {
        throw UsageError(fmt::format("{} takes NAME=..., and got '{}'", flag, argument));
    }
    return {argument.substr(0, equals), argument.substr(equals + 1)};
}

/// Raw bytes, or a number for each scalar.
struct Given {
    std::vector<uint8_t> bytes;
    interp::Values numbers;
};

Given bufferFrom(const std::string& value) {
    Given data;
    if (value.starts_with('@')) {
        const std::optional<std::string> bytes = readFile(value.substr(1));
        if (!bytes) throw UsageError("cannot read '" + value.substr(1) + "'");
        data.bytes.assign(bytes->begin(), bytes->end());
        return data;
    }
    std::vector<std::string_view> items = split(value, ',');
    if (trimmed(items.back()).empty()) items.pop_back();
    for (const std::string_view item : items) {
        const std::string word(trimmed(item));
        if (word.empty()) throw UsageError("a number is missing before a comma in --buffer");
        char* end = nullptr;
        data.numbers.push_back(Scalar::ofReal(ScalarKind::Double, std::strtod(word.c_str(), &end)));
        if (*end != '\0') throw UsageError("'" + word + "' in --buffer is not a number");
    }
    return data;
}

}  // namespace

ExitStatus runCommand(const Invocation& invocation) {
    Job job(invocation);
    const pipeline::Selection selection = job.selectionFor(job.onlyFile());
    interp::Bindings bindings;
    std::map<std::string, interp::Values> numbers;
    std::multimap<std::string, std::string> saves;
    for (const std::string& argument : invocation.saves) saves.insert(nameAndValue(argument, "--save"));
    for (const std::string& argument : invocation.buffers) {
        const auto [name, value] = nameAndValue(argument, "--buffer");
        Given given = bufferFrom(value);
        bindings.buffers[name].bytes = std::move(given.bytes);
        numbers[name] = std::move(given.numbers);
        // A buffer may go back to its own file, as the next step of a simulation does.
        for (const auto& [saved, path] : saves) {
            if (saved != name && value.starts_with('@')) job.refuseToReplace(path, {value.substr(1)});
        }
    }
    const interp::Options options{.doublePrecision = invocation.doublePrecision, .checks = !invocation.skipsChecks};
    interp::Budget budget;
    if (invocation.stepLimit) budget.steps = budget.groupSteps = *invocation.stepLimit;

    std::unique_ptr<ir::Module> module;
    std::optional<interp::Program> program;
    interp::Outcome outcome;
    std::vector<std::string> sources;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        Diagnostics diagnostics;
        module = pipeline::compileToRun(analysis.workspace(), selection, diagnostics);
        if (module != nullptr) program = interp::Program::prepare(*module, module->roots.front(), options, diagnostics);
        if (program) {
            for (const interp::Input& input : program->inputs()) {
                if (!numbers[input.name].empty()) bindings.buffers[input.name].bytes = pack(input, numbers[input.name]);
            }
            outcome = program->dispatch(invocation.groups, bindings, budget, diagnostics);
        }
        job.add(analysis, diagnostics, path);
        sources = filesBehind(analysis, path);
    });
    for (const auto& save : saves) job.refuseToReplace(save.second, sources);
    writeOutput("", outcome.printed);
    if (const ExitStatus status = job.finish(stderr); status != ExitStatus::Success) return status;

    for (const interp::Input& input : program->inputs()) {
        if (!input.isWritable || input.kind == interp::Input::Kind::Texture || saves.contains(input.name)) continue;
        std::string line = input.name + ":";
        for (const Scalar& value : unpack(input, bindings.buffers[input.name].bytes)) line += " " + value.toString();
        writeOutput("", line + '\n');
    }
    // A buffer that the entry point does not use is saved as it was given.
    for (const auto& [name, path] : saves) {
        const auto buffer = bindings.buffers.find(name);
        if (buffer == bindings.buffers.end()) throw UsageError("--save: the entry point has no buffer '" + name + "'");
        const std::vector<uint8_t>& bytes = buffer->second.bytes;
        writeOutput(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return ExitStatus::Success;
}

}  // namespace slanglens::server
