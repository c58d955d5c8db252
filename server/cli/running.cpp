#include "server/cli/running.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "server/data/number_text.h"
#include "server/features/diagnostics.h"
#include "server/run/buffer_data.h"
#include "server/run/random_inputs.h"

namespace slanglens::server {
namespace {

std::pair<std::string, std::string> nameAndValue(const std::string& argument, const char* flag) {
    const size_t equals = argument.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw UsageError(fmt::format("{} takes NAME=..., and got '{}'", flag, argument));
    return {argument.substr(0, equals), argument.substr(equals + 1)};
}

void warnOfOtherFormat(const std::string& path) {
    if (!looksLikeOtherFormat(path)) return;
    fmt::print(stderr,
               "slanglens: warning: '{}' is taken as raw bytes; the formats are .npy, .png, .jpg, .hdr and .exr\n",
               path);
}

/// Most often the file has another layout, such as `float3`s with no padding.
void warnOfPartialElement(const ShaderInput& input, const interp::Bindings& bindings) {
    const auto given = bindings.buffers.find(input.name);
    if (given == bindings.buffers.end() || input.kind == interp::Input::Kind::Uniform ||
        layout::isByteAddressBuffer(input.type))
        return;
    const uint64_t stride = interp::strideOf(input);
    if (stride == 0 || given->second.bytes.size() % stride == 0) return;
    fmt::print(stderr, "slanglens: warning: the {} bytes for '{}' end inside an element; each '{}' takes {}\n",
               given->second.bytes.size(), input.name, ir::toString(input.element), stride);
}

void print(const ShaderInput& input, const interp::Bindings& bindings) {
    const auto printAll = [](const interp::Values& values) {
        std::string text;
        // Processors differ in the sign that they give a NaN.
        for (const Scalar& value : values) text += std::isnan(value.real()) ? " nan" : " " + value.toString();
        writeOutput("", text);
    };
    const auto texture = bindings.textures.find(input.name);
    const auto buffer = bindings.buffers.find(input.name);
    if (input.kind == interp::Input::Kind::Texture && (texture == bindings.textures.end() || !input.isUsed)) return;
    writeOutput("", input.name + ":");
    if (texture != bindings.textures.end()) {
        NumberArray numbers = numbersOf(input, *texture->second, true);
        const ir::Type number{.kind = ir::TypeKind::Scalar, .scalar = numbers.kind};
        forEachPiece({.kind = interp::Input::Kind::Buffer, .type = &number, .element = &number},
                     numbers.take(numbers.count()), printAll);
    } else if (buffer != bindings.buffers.end()) {
        forEachPiece(input, buffer->second.bytes, printAll);
    }
    writeOutput("", "\n");
}

}  // namespace

std::vector<Argument> argumentsOf(const Invocation& invocation) {
    std::vector<Argument> arguments;
    const auto add = [&](const std::vector<std::string>& texts, Argument::Flag flag, const char* spelling) {
        for (const std::string& text : texts) {
            const auto [name, value] = nameAndValue(text, spelling);
            arguments.push_back({flag, name, value});
        }
    };
    add(invocation.buffers, Argument::Flag::Buffer, "--buffer");
    add(invocation.textures, Argument::Flag::Texture, "--texture");
    add(invocation.uniforms, Argument::Flag::Set, "--set");
    for (const Argument& argument : arguments) {
        const std::optional<std::string> path = argument.file();
        if (!path) continue;
        if (!readFile(*path, 0)) throw UsageError("cannot read '" + *path + "'");
        warnOfOtherFormat(*path);
    }
    return arguments;
}

Frame frameOf(const Invocation& invocation) {
    Frame frame{.time = invocation.time};
    frame.number = static_cast<uint32_t>(std::clamp(std::round(frame.time * framesInSecond), 0.0, 1e9));
    if (invocation.size.empty()) return frame;
    const Shape size = parseShape(invocation.size);
    if (size.size() != 2 || !isDrawableSize(size[0], size[1]))
        throw UsageError(fmt::format("--size takes WIDTHxHEIGHT, each from 1 to {}", mostPictureSide));
    frame.width = static_cast<uint32_t>(size[0]);
    frame.height = static_cast<uint32_t>(size[1]);
    return frame;
}

RunOptions runOptionsOf(const Invocation& invocation) {
    return {invocation.doublePrecision, !invocation.skipsChecks, invocation.stepLimit, invocation.groupSize};
}

Running::Running(const Invocation& invocation)
    : job(invocation), selection(job.selectionFor(job.onlyFile())), invocation_(invocation) {
    options = runOptionsOf(invocation);
    if (invocation.usesVulkan && (invocation.doublePrecision || invocation.stepLimit))
        throw UsageError("--double and --max-steps need --device cpu");
    if (invocation.usesVulkan) options.device = vulkanDevice();
    arguments_ = argumentsOf(invocation);
    for (const std::string& text : invocation.saves) saves_.push_back(nameAndValue(text, "--save"));
    std::map<std::filesystem::path, std::string> owners;
    const auto addOutput = [&](const std::string& name, const std::string& path) {
        warnOfOtherFormat(path);
        for (const Argument& argument : arguments_) {
            // A buffer may go back to its own file, as the next step of a simulation does.
            const std::optional<std::string> input = argument.file();
            if (input && argument.name != name) job.refuseToReplace(path, {*input});
        }
        std::error_code error;
        // A device or a pipe can take several.
        if (path.empty() || path == "-" || std::filesystem::is_other(path, error)) return;
        const std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
        if (!error && owners.try_emplace(place, name).first->second != name)
            throw UsageError("two results would be written to '" + path + "'");
    };
    addOutput("", invocation.output);
    for (const auto& [name, path] : saves_) addOutput(name, path);
}

void Running::bind(const ShaderInputs& inputs) {
    binder.bind(inputs, arguments_, bindings);
    for (const ShaderInput& input : inputs) warnOfPartialElement(input, bindings);
    if (invocation_.fillSeed) addRandomInputs(inputs, *invocation_.fillSeed, binder, bindings);
}

ExitStatus Running::perform(const std::function<void(workspace::Workspace&, Transcript&)>& work) {
    Transcript transcript;
    std::vector<std::string> sources;
    std::exception_ptr failure;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        try {
            work(analysis.workspace(), transcript);
        } catch (const FileError&) {
            failure = std::current_exception();
        }
        job.add(analysis, transcript.diagnostics, path);
        sources = filesBehind(analysis, path);
    });
    if (failure) std::rethrow_exception(failure);
    job.refuseToReplace(invocation_.output, sources);
    for (const auto& save : saves_) job.refuseToReplace(save.second, sources);
    writeOutput("", transcript.printed);
    const ExitStatus status = job.finish(stderr);
    if (invocation_.command == runCommand || invocation_.command == renderCommand)
        suggestLaunches(invocation_, transcript.diagnostics);
    return status;
}

void Running::writeResults(const ShaderInputs& inputs, bool prints) {
    std::set<const ShaderInput*> saved;
    std::vector<Bytes> files;
    for (auto save = saves_.begin(); save != saves_.end(); ++save) {
        const auto& [name, path] = *save;
        const ShaderInput* input = findInput(inputs, name);
        saved.insert(input);
        if (input != nullptr) {
            const auto isSame = [&](const auto& later) { return findInput(inputs, later.first) == input; };
            std::optional<interp::Bindings> copy;
            if (std::any_of(save + 1, saves_.end(), isSame)) copy = bindings;
            files.push_back(binder.takeFile(*input, copy ? *copy : bindings, fileKindOf(path)));
        } else if (bindings.buffers.contains(name) && fileKindOf(path) == FileKind::Raw) {
            // A buffer that the entry point does not use is saved as it was given.
            files.push_back(bindings.buffers[name].bytes);
        } else {
            throw UsageError("--save: the entry point has no buffer or texture '" + name + "'");
        }
    }
    for (const ShaderInput& input : inputs) {
        if (prints && input.isWritable && !saved.contains(&input)) print(input, bindings);
    }
    for (size_t index = 0; index < files.size(); ++index)
        writeOutput(saves_[index].second, {reinterpret_cast<const char*>(files[index].data()), files[index].size()});
}

}  // namespace slanglens::server
