// `slanglens run`.
#include "pipeline/run.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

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

interp::BufferData bufferFrom(const std::string& value) {
    interp::BufferData data;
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
        data.numbers.push_back(std::strtod(word.c_str(), &end));
        if (*end != '\0') throw UsageError("'" + word + "' in --buffer is not a number");
    }
    return data;
}

}  // namespace

ExitStatus runCommand(const Invocation& invocation) {
    Job job(invocation);
    const pipeline::Selection selection = job.selectionFor(job.onlyFile());
    interp::Dispatch input;
    input.groups = invocation.groups;
    std::multimap<std::string, std::string> saves;
    for (const std::string& argument : invocation.saves) saves.insert(nameAndValue(argument, "--save"));
    for (const std::string& argument : invocation.buffers) {
        const auto [name, value] = nameAndValue(argument, "--buffer");
        input.buffers[name] = bufferFrom(value);
        // A buffer may go back to its own file, as the next step of a simulation does.
        for (const auto& [saved, path] : saves) {
            if (saved != name && value.starts_with('@')) job.refuseToReplace(path, {value.substr(1)});
        }
    }
    interp::Options options;
    options.doublePrecision = invocation.doublePrecision;
    if (invocation.stepLimit) options.stepLimit = options.groupStepLimit = *invocation.stepLimit;

    interp::DispatchResult result;
    std::vector<std::string> sources;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        Diagnostics diagnostics;
        result = pipeline::run(analysis.workspace(), selection, input, options, diagnostics);
        job.add(analysis, diagnostics, path);
        sources = filesBehind(analysis, path);
    });
    for (const auto& save : saves) job.refuseToReplace(save.second, sources);
    writeOutput("", result.printed);
    if (const ExitStatus status = job.finish(stderr); status != ExitStatus::Success) return status;

    for (const interp::BufferResult& buffer : result.buffers) {
        input.buffers[buffer.name].bytes = buffer.bytes;
        if (!buffer.isWritable || saves.contains(buffer.name)) continue;
        std::string line = buffer.name + ":";
        for (const Scalar& value : buffer.values) line += " " + value.toString();
        writeOutput("", line + '\n');
    }
    // A buffer that the entry point does not use is saved as it was given.
    for (const auto& [name, path] : saves) {
        const auto buffer = input.buffers.find(name);
        if (buffer == input.buffers.end()) throw UsageError("--save: the entry point has no buffer '" + name + "'");
        writeOutput(path, std::string(buffer->second.bytes.begin(), buffer->second.bytes.end()));
    }
    return ExitStatus::Success;
}

}  // namespace slanglens::server
