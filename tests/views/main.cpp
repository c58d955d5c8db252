// Compiles the `bwd` and `fwd` views of each differentiable function by themselves, and runs them beside the
// compiler's own derivatives. It prints a line for each: the view, a verdict, the function and a reason.
//
//   compare_views [-IFOLDER] [-DMACRO] [--std=VERSION] [--conformance=TYPE:INTERFACE] [--save=FOLDER] FILE...
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "gradcheck/equivalence.h"
#include "gradcheck/functions.h"
#include "pipeline/compile.h"
#include "sema/differentiation.h"
#include "sema/header.h"
#include "tests/support/memory_host.h"

namespace slanglens {
namespace {

class DiskHost : public test::MemoryHost {
public:
    workspace::FileOptions options;

    std::string canonical(const std::string& path) override {
        return std::filesystem::path(path).lexically_normal().generic_string();
    }
    bool exists(const std::string& path) override {
        return files.contains(path) || std::filesystem::is_regular_file(path);
    }
    std::optional<std::string> read(const std::string& path) override {
        if (files.contains(path)) return files.at(path);
        if (!exists(path)) return std::nullopt;
        return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    }
    workspace::FileOptions optionsFor(const std::string& path) override {
        return files.contains(path) ? workspace::FileOptions() : options;
    }
};

std::string firstError(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        if (diagnostic.severity == Severity::Error) return diagnostic.message;
    }
    return {};
}

class Comparison {
public:
    DiskHost host;
    std::vector<std::string> conformances;
    std::string saveFolder;
    bool allAreSame = true;

    void compareFile(const std::string& path) {
        Diagnostics diagnostics;
        const std::vector<sema::Module*> modules = pipeline::checkedModules(workspace_, path, diagnostics);
        if (modules.empty()) return report("file", {"error", firstError(diagnostics)}, path);
        for (sema::Decl* function : gradcheck::functionsOf(workspace_, modules.front(), path)) {
            const pipeline::Selection selection{.path = path, .declaration = function, .conformances = conformances};
            const std::string name = sema::toString(sema::selfRef(function));
            if (sema::differentiabilityOf(modules.front()->root, sema::selfRef(function)) ==
                sema::Differentiability::Backward)
                report("bwd", guarded(selection, "bwd"), name);
            report("fwd", guarded(selection, "fwd"), name);
        }
    }

private:
    struct Verdict {
        std::string word;
        std::string reason;
    };

    void report(const char* view, const Verdict& verdict, const std::string& name) {
        fmt::print("{}\t{}\t{}\t{}\n", view, verdict.word, name, verdict.reason);
        allAreSame &= verdict.word == "same";
    }

    Verdict guarded(const pipeline::Selection& selection, const std::string& view) {
        try {
            return compare(selection, view);
        } catch (const InternalError& error) {
            return {"fault", error.what()};
        }
    }

    std::unique_ptr<ir::Module> compile(const pipeline::Selection& selection, ir::Derivation mode,
                                        Diagnostics& diagnostics) {
        std::unique_ptr<ir::Module> module =
            pipeline::lowerSelection(workspace_, selection, {.derivation = mode}, diagnostics);
        return module != nullptr && pipeline::finish(*module, diagnostics) ? std::move(module) : nullptr;
    }

    Verdict compare(const pipeline::Selection& selection, const std::string& view) {
        Diagnostics diagnostics;
        const auto original =
            compile(selection, view == "bwd" ? ir::Derivation::Backward : ir::Derivation::Forward, diagnostics);
        if (original == nullptr) return {"no derivative", firstError(diagnostics)};
        const pipeline::ViewResult shown = pipeline::renderView(workspace_, {selection, view});
        if (shown.diagnostics.hasErrors()) return {"no view", firstError(shown.diagnostics)};
        const std::string path = fmt::format("/{}{}.slang", view, ++count_);
        host.files[path] = shown.text.text;
        if (!saveFolder.empty())
            std::ofstream(saveFolder + "/" + std::filesystem::path(selection.path).stem().string() + "." +
                          path.substr(1))
                << shown.text.text;

        const std::vector<sema::Module*> modules = pipeline::checkedModules(workspace_, path, diagnostics);
        if (modules.empty()) return {"does not compile", path + ": " + firstError(diagnostics)};
        // Callees come first.
        const pipeline::Selection last{.path = path, .declaration = sema::membersOf(modules.front()->root).back()};
        const auto copy = compile(last, ir::Derivation::None, diagnostics);
        if (copy == nullptr) return {"does not compile", path + ": " + firstError(diagnostics)};
        const gradcheck::Equivalence found = gradcheck::compareRoots(*original, *copy);
        if (found.points > 0 && !found.differs) return {"same", ""};
        return {found.differs ? "differs" : "cannot run", path + ": " + found.problem};
    }

    workspace::Workspace workspace_{host};
    int count_ = 0;
};

}  // namespace
}  // namespace slanglens

int main(int count, char** arguments) {
    slanglens::Comparison comparison;
    for (int index = 1; index < count; ++index) {
        const std::string argument = arguments[index];
        const std::string value = argument.substr(argument.find('=') + 1);
        if (argument.starts_with("-I"))
            comparison.host.options.searchPaths.push_back(
                std::filesystem::absolute(argument.substr(2)).generic_string());
        else if (argument.starts_with("-D"))
            comparison.host.options.macros.push_back(argument.substr(2));
        else if (argument.starts_with("--std="))
            comparison.host.options.version = slanglens::parseLanguageVersion(value);
        else if (argument.starts_with("--conformance="))
            comparison.conformances.push_back(value);
        else if (argument.starts_with("--save="))
            comparison.saveFolder = value;
        else
            comparison.compareFile(comparison.host.canonical(std::filesystem::absolute(argument).generic_string()));
    }
    return comparison.allAreSame ? 0 : 1;
}
