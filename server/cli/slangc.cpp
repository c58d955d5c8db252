// `slanglens slangc`.
#include <algorithm>
#include <array>
#include <set>

#include "base/diagnostics/workspace.h"
#include "base/paths.h"
#include "pipeline/views.h"
#include "sema/check.h"
#include "server/cli/job.h"
#include "server/cli/joined_files.h"
#include "server/cli/slangc_arguments.h"
#include "server/features/diagnostics.h"
#include "server/system/files.h"
#include "server/system/process.h"

namespace slanglens::server {
namespace {

struct Product {
    SlangcOutput output;
    std::string text;
    /// For `dxil`: the one entry point, or none for a library.
    std::string entry;
    std::optional<Stage> stage;
};

std::string viewOf(const std::string& target) {
    if (target == "dxil") return "hlsl";
    return target == "ptx" ? "cuda" : target;
}

void findStage(Analysis& analysis, const pipeline::Selection& selection, Product& product) {
    if (selection.entries.size() > 1) return;
    const std::vector<sema::EntryPoint> entries = sema::entryPointsOf(*analysis.workspace().moduleOf(selection.path));
    if (!selection.entries.empty()) product.entry = selection.entries.front();
    if (!selection.stages.empty()) product.stage = selection.stages.front();
    for (const sema::EntryPoint& entry : entries) {
        if (product.entry.empty() && entries.size() == 1) product.entry = entry.function->name.str();
        if (!product.stage && entry.function->name == product.entry) product.stage = entry.stage;
    }
}

std::vector<std::string> downstreamCommand(const Product& product, const SlangcArguments& arguments,
                                           const std::string& in, const std::string& out) {
    if (product.output.target == "ptx") {
        std::vector<std::string> command{"nvcc", "-ptx", "-std=c++17", "-x", "cu", in, "-o", out};
        // Otherwise nvcc drops a callable, which no kernel calls.
        if (product.text.find("__direct_callable__") != std::string::npos) command.emplace_back("-rdc=true");
        command.insert(command.end(), arguments.nvccFlags.begin(), arguments.nvccFlags.end());
        return command;
    }
    const std::string& model = product.output.shaderModel;
    constexpr std::array prefixes{"cs_", "vs_", "ps_", "gs_", "hs_", "ds_", "ms_", "as_"};
    const size_t stage = product.stage ? static_cast<size_t>(*product.stage) : prefixes.size();
    const std::string profile = (stage < prefixes.size() ? prefixes[stage] : "lib_") + (model.empty() ? "6_6" : model);
    std::vector<std::string> command{arguments.dxc, "-T", profile, "-HV", "2021", in, "-Fo", out};
    if (model != "6_0" && model != "6_1") command.emplace_back("-enable-16bit-types");
    if (stage < prefixes.size()) command.insert(command.end(), {"-E", product.entry});
    command.insert(command.end(), arguments.dxcFlags.begin(), arguments.dxcFlags.end());
    return command;
}

/// Replaces the product's text by what `dxc` or `nvcc` makes of it. Returns whether that went well.
bool compileDownstream(Product& product, const SlangcArguments& arguments) {
    if (!startsPrograms)
        throw UsageError(fmt::format("-target {} needs another compiler, which the WebAssembly build cannot start",
                                     product.output.target));
    const TemporaryFolder folder;
    const std::string in = joinPath(folder.path(), "source");
    const std::string out = joinPath(folder.path(), "result");
    writeFile(in, product.text);
    const std::vector<std::string> command = downstreamCommand(product, arguments, in, out);
    const std::optional<int> status = runProgram(command);
    if (!status)
        throw UsageError(fmt::format("-target {} needs {} on the PATH", product.output.target, command.front()));
    product.text = readFile(out).value_or("");
    return status == 0;
}

std::vector<std::string> includable(const std::vector<std::string>& paths) {
    std::vector<std::string> canonical;
    for (const std::string& path : paths) {
        if (!readFile(path)) throw UsageError("cannot read '" + path + "'");
        if (path.find_first_of("\"\n") != std::string::npos)
            throw UsageError("'" + path + "' can only be compiled alone, since its name has a quote or a line break");
        canonical.push_back(canonicalPath(path));
    }
    return canonical;
}

pipeline::ViewRequest requestFor(const SlangcOutput& output, const SlangcArguments& arguments,
                                 const pipeline::Selection& all) {
    pipeline::ViewRequest request{all, viewOf(output.target), {}, arguments.options};
    // The reflection is of the first target.
    const bool hasTarget = output.target != "reflection" || arguments.outputs.empty();
    const SlangcOutput& targeted = hasTarget ? output : arguments.outputs.front();
    request.target = parseTarget(targeted.target == "spirv-asm" ? "spirv" : viewOf(targeted.target));
    request.selection.targetProfile = targeted.profile;
    request.selection.capabilities = targeted.capabilities;
    const std::string& model = targeted.shaderModel;
    request.output.layout.registerSpaces = model.empty() ? targeted.target == "dxil" : model >= "5_1";
    if (output.entry) {
        request.selection.entries = {all.entries[*output.entry]};
        request.selection.stages = {all.stages[*output.entry]};
    }
    return request;
}

std::string makeRules(const std::vector<SlangcOutput>& outputs, const std::set<std::string>& inputs) {
    const auto escaped = [](const std::string& path) {
        std::string text;
        for (const char c : path) {
            if (c == ' ' || c == '#' || c == '$') text += c == '$' ? '$' : '\\';
            text += c;
        }
        return text;
    };
    std::string rules;
    for (const SlangcOutput& output : outputs) {
        rules += (output.path.empty() ? "-" : escaped(output.path)) + ":";
        for (const std::string& input : inputs) rules += " " + escaped(input);
        rules += '\n';
    }
    return rules;
}

}  // namespace

ExitStatus slangcCommand(const Invocation& invocation) {
    const SlangcArguments arguments = parseSlangcArguments(invocation.paths);
    if (!arguments.information.empty()) {
        writeOutput("", arguments.information);
        return ExitStatus::Success;
    }
    Invocation first = arguments.invocation;
    if (first.paths.empty()) throw UsageError("name a Slang file");
    const std::vector<std::string> combined =
        first.paths.size() > 1 ? includable(first.paths) : std::vector<std::string>();
    first.paths.resize(1);
    first.readsSettingsFiles = false;
    // slangc would not find the playground's modules.
    first.flags.changes.emplace_back([](Settings& settings, const std::string&) {
        settings.setSeverity(std::string(diag::ownPlayground.code), "error");
    });
    Job job(first);
    pipeline::Selection all = job.selectionFor(job.onlyFile());
    all.initializesAll = arguments.initializesAll;
    all.isHeldToProfile = arguments.isHeldToProfile;
    all.allowsExperiments = arguments.allowsExperiments;
    all.stopsAtAnyError = true;
    if (!combined.empty()) all.path += ".all.slang";
    std::vector<Product> products;
    for (const SlangcOutput& output : arguments.outputs) {
        if (!arguments.checksOnly) products.push_back({output});
    }
    if (!arguments.reflection.empty()) products.push_back({{"reflection", arguments.reflection, {}}});

    std::set<std::string> inputs;
    job.forEachFile([&](Analysis& analysis, const std::string&) {
        const std::string& path = all.path;
        if (!combined.empty()) joinFiles(analysis, path, combined);
        for (const std::string& input : filesBehind(analysis, path)) {
            if (combined.empty() || input != path) inputs.insert(input);
        }
        if (products.empty()) {
            for (const std::string& imported : importedModules(analysis, path))
                job.add(analysis, diagnose(analysis, imported), path);
            job.add(analysis, diagnose(analysis, path), path);
        }
        for (Product& product : products) {
            const pipeline::ViewRequest request = requestFor(product.output, arguments, all);
            pipeline::ViewResult result = pipeline::renderView(analysis.workspace(), request);
            if (!job.add(analysis, result.diagnostics, path)) return;
            product.text = std::move(result.text.text);
            findStage(analysis, request.selection, product);
        }
    });
    if (const ExitStatus status = job.finish(stderr); status != ExitStatus::Success) return status;
    const std::vector<std::string> sources(inputs.begin(), inputs.end());
    job.refuseToReplace(arguments.depfile, sources);
    for (Product& product : products) {
        const bool isPlain = arguments.embedding.style == EmbedStyle::None || product.output.target == "reflection";
        job.refuseToReplace(isPlain ? product.output.path : embeddedPath(product.output.path), sources);
        const bool isDownstream = viewOf(product.output.target) != product.output.target;
        if (isDownstream && !compileDownstream(product, arguments)) return ExitStatus::InputErrors;
    }
    for (const auto& [output, text, entry, stage] : products) {
        if (arguments.embedding.style == EmbedStyle::None || output.target == "reflection") {
            writeOutput(output.path, text);
        } else {
            writeOutput(embeddedPath(output.path), embed(text, output.target, arguments.embedding));
        }
    }
    if (!arguments.depfile.empty()) writeOutput(arguments.depfile, makeRules(arguments.outputs, inputs));
    return ExitStatus::Success;
}

}  // namespace slanglens::server
