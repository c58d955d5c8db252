// The IR of Slang files, for new cases and for testing the IR's text itself.
#include <algorithm>
#include <iostream>

#include "emit/back_end.h"
#include "ir/parser.h"
#include "ir/printer.h"
#include "pipeline/compile.h"
#include "tests/passes/passes.h"
#include "tests/support/memory_host.h"

namespace slanglens::test {
namespace {

/// A file on its own, lowered.
struct Lowered {
    Lowered(const std::string& path, Target target) {
        pipeline::Selection selection;
        selection.path = "/source.slang";
        host.files[selection.path] = readFile(path);
        module = pipeline::lowerSelection(workspace, selection, {target}, diagnostics);
    }

    MemoryHost host;
    workspace::Workspace workspace{host};
    Diagnostics diagnostics;
    std::unique_ptr<ir::Module> module;
};

/// False when the file is not for this target.
bool compare(const std::string& path, Target target) {
    Lowered source(path, target);
    if (source.module == nullptr) return false;
    const emit::Options options{.validate = false};
    const emit::Steps steps = stepsOf(target);
    const auto common = std::span(steps).first(steps.size() - emit::backEndOf(target).steps.size());
    if (!emit::runPasses(common, {*source.module, options, source.diagnostics})) return false;

    const std::string text = ir::printExactly(*source.module);
    ir::Module parsed;
    parsed.target = target;
    parsed.awaitsDifferentiation = false;
    ir::parse(text, parsed);
    if (ir::printExactly(parsed) != text)
        throw std::runtime_error("the text changes:\n" + text + "\nbecomes\n" + ir::printExactly(parsed));
    Diagnostics diagnostics;
    const emit::Code expected = emit::emit(*source.module, options, source.diagnostics);
    const emit::Code actual = emit::emit(parsed, options, diagnostics);
    if (source.diagnostics.hasErrors()) return false;
    if (actual.words != expected.words || actual.text.text != expected.text.text)
        throw std::runtime_error(fmt::format("the parsed IR gives other {} code", targetName(target)));
    return true;
}

}  // namespace

std::string irBefore(const std::string& path, Target target, std::string_view pass, const emit::Options& options) {
    Lowered source(path, target);
    emit::Steps steps = stepsOf(target);
    const auto found = std::ranges::find(steps, pass, [](const emit::Step& step) { return step.pass.name; });
    // A step of the optimizer gets the code as it is lowered.
    steps.erase(found != steps.end() ? found : steps.begin(), steps.end());
    if (source.module == nullptr || !emit::runPasses(steps, {*source.module, options, source.diagnostics}))
        throw std::runtime_error(
            std::ranges::find(source.diagnostics.items(), Severity::Error, &Diagnostic::severity)->message);
    return ir::printExactly(*source.module);
}

bool surviveText(std::span<const std::string> paths) {
    size_t compared = 0;
    bool allSurvive = true;
    for (const std::string& path : paths) {
        try {
            for (const Target target : {Target::Spirv, Target::Hlsl}) compared += compare(path, target) ? 1 : 0;
        } catch (const std::exception& error) {
            std::cout << "FAIL " << path << ": " << error.what() << '\n';
            allSurvive = false;
        }
    }
    std::cout << compared << " modules of " << paths.size() << " files give the same code after parsing\n";
    // Most files are for both targets, so fewer than one each means that something kept them from compiling.
    return allSurvive && compared >= paths.size();
}

}  // namespace slanglens::test
