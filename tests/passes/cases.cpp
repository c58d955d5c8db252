// A case is the file NAME.ir: a comment, `// before: TARGET [SETTING...]`, IR, `// after:`, and what the pass NAME
// makes of that IR.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>

#include "autodiff/differentiate.h"
#include "base/target_info.h"
#include "emit/back_end.h"
#include "ir/parser.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "legalize/overlay_members.h"
#include "legalize/target_rules.h"
#include "opt/passes.h"
#include "opt/steps.h"
#include "pipeline/host_interface.h"
#include "tests/passes/passes.h"

namespace slanglens::test {
namespace {

using emit::Job;
using ir::Function;

constexpr std::string_view beforeMark = "// before:";
constexpr std::string_view afterMark = "// after:\n";

void differentiate(const Job& job) { autodiff::differentiate(job.module, job.diagnostics); }

/// Makes a pass of a step that works on one function.
template <void (*step)(const Job& job, Function* function, const std::vector<ir::Inst*>& insts)>
void inEachFunction(const Job& job) {
    for (Function* function : ir::reachableFunctions(job.module.roots))
        step(job, function, ir::allInsts(function->body));
}

using Insts = const std::vector<ir::Inst*>&;

void tidyControl(const Job& /*job*/, Function* function, Insts insts) { opt::tidyControl(function, insts); }

void propagate(const Job& job, Function* function, Insts insts) {
    opt::Effects effects;
    opt::propagateValues(job.module, function, insts, opt::escapingLocals(insts), effects);
}

void removeDeadStores(const Job& /*job*/, Function* function, Insts insts) {
    opt::removeDeadStores(function, insts, opt::escapingLocals(insts));
}

void removeDeadCode(const Job& job) { opt::removeDeadCode(job.module); }

void splitAggregates(const Job& job, Function* /*function*/, Insts insts) {
    opt::splitAggregates(job.module, insts, opt::escapingLocals(insts));
}

void inlineCalls(const Job& job, Function* function, Insts /*insts*/) {
    opt::inlineCalls(job.module, function, [](const ir::Inst*) { return true; });
}

void unroll(const Job& job, Function* function, Insts /*insts*/) {
    opt::unrollLoops(job.module, function, job.diagnostics);
}

/// What `optimize` is made of.
constexpr emit::Pass optimizerSteps[] = {
    {"tidy-control", inEachFunction<tidyControl>},
    {"propagate", inEachFunction<propagate>},
    {"dead-stores", inEachFunction<removeDeadStores>},
    {"dead-code", removeDeadCode},
    {"split-aggregates", inEachFunction<splitAggregates>},
    {"inline", inEachFunction<inlineCalls>},
    {"unroll", inEachFunction<unroll>},
    {"overlay-members", emit::plainly<legalize::overlayMembers>},
};

std::vector<emit::Pass> passesOf(Target target) {
    std::vector<emit::Pass> passes(std::begin(optimizerSteps), std::end(optimizerSteps));
    for (const emit::Step& step : stepsOf(target)) passes.push_back(step.pass);
    return passes;
}

std::string resultOf(std::string_view name, const std::string& before) {
    const size_t mark = before.find(beforeMark);
    if (mark == std::string::npos) throw std::runtime_error(fmt::format("it has no '{}'", beforeMark));
    std::istringstream header(
        before.substr(mark + beforeMark.size(), before.find('\n', mark) - mark - beforeMark.size()));
    const std::vector<std::string> words(std::istream_iterator<std::string>(header), {});
    const std::optional<Target> target = words.empty() ? std::nullopt : parseTarget(words[0]);
    if (!target) throw std::runtime_error("it names no target");
    const std::vector<emit::Pass> passes = passesOf(*target);
    const auto pass = std::ranges::find(passes, name, &emit::Pass::name);
    if (pass == passes.end()) throw std::runtime_error("its target has no pass of that name");

    ir::Module module;
    module.target = *target;
    module.awaitsDifferentiation = name == "differentiate";
    ir::parse(before, module);
    ir::verify(module, "parsing");
    const std::string given = ir::printExactly(module);
    Diagnostics diagnostics;
    pass->run({module, optionsNamed(std::span(words).subspan(1)), diagnostics});
    if (diagnostics.hasErrors()) throw std::runtime_error(diagnostics.items().front().message);
    ir::verify(module, name);
    std::string result = ir::printExactly(module);
    if (result == given) throw std::runtime_error("the pass changes nothing, so the case tests nothing");
    return result;
}

void runCase(const std::filesystem::path& path) {
    const std::string text = readFile(path);
    const size_t mark = text.find(afterMark);
    if (mark == std::string::npos) throw std::runtime_error("it has no '// after:'");
    const std::string before = text.substr(0, mark + afterMark.size());
    const std::string result = resultOf(path.stem().string(), before);
    if (text == before + result) return;
    if (std::getenv("SLANGLENS_UPDATE") == nullptr)
        throw std::runtime_error("the result differs; './dev test --update' would write this:\n" + result);
    std::ofstream(path, std::ios::binary) << before << result;
}

}  // namespace

emit::Steps stepsOf(Target target) {
    emit::Steps steps{{{"differentiate", differentiate}, {}},
                      {{"optimize", emit::plainly<legalize::optimizeForTarget>}, {}},
                      {{"push-constants", emit::plainly<pipeline::bufferPushConstants>}, {}}};
    std::ranges::copy(emit::backEndOf(target).steps, std::back_inserter(steps));
    return steps;
}

emit::Options optionsNamed(std::span<const std::string> names) {
    emit::Options options;
    for (const std::string& name : names) {
        if (name == "unknown-formats")
            options.unknownFormats = true;
        else if (name == "descriptor-heaps")
            options.device.descriptorHeaps = true;
        else if (name == "spirv-1.3")
            options.device.spirvVersion = 3;
        else
            throw std::runtime_error(fmt::format("there is no setting '{}'", name));
    }
    return options;
}

std::string readFile(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    return {std::istreambuf_iterator<char>(file), {}};
}

bool runCases(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const TargetInfo* target : allTargets()) {
        if (target->isInterpreted()) continue;
        for (const emit::Pass& pass : passesOf(target->target)) names.emplace(pass.name);
    }
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".ir") names.insert(entry.path().stem().string());
    }
    size_t failures = 0;
    for (const std::string& name : names) {
        try {
            runCase(folder / (name + ".ir"));
        } catch (const std::exception& error) {
            std::cout << "FAIL " << name << ".ir: " << error.what() << '\n';
            ++failures;
        }
    }
    std::cout << names.size() - failures << " of " << names.size() << " passes do what their cases say\n";
    return failures == 0;
}

}  // namespace slanglens::test
