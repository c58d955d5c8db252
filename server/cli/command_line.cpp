// The commands' flags and help. Only the command that is asked for gets a parser, which keeps start-up short.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>

#include "base/paths.h"
#include "base/real_text.h"
#include "base/target_info.h"
#include "server/cli/invocation.h"
#include "server/system/files.h"
#include "server/system/pattern.h"
#include "server/system/text.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

constexpr const char* overview =
    R"(slanglens: a compiler and language server for Slang that shows and checks derivatives.

Usage:
  slanglens [serve]               run the language server, on standard input and output
  slanglens check [PATH...]       report errors and lost derivatives in files and folders
  slanglens --emit VIEW FILE      print IR, a derivative or target code
  slanglens run FILE              run a compute entry point, on the processor or on Vulkan
  slanglens render FILE -o OUT    draw a shader or a function, or its derivative, into an image
  slanglens eval FILE EXPRESSION  print an expression's value, and with --grad its gradient
  slanglens test [PATH...]        run the `// example:` comments as tests
  slanglens gradcheck [PATH...]   compare derivatives with finite differences
  slanglens dap                   run the debug adapter, on standard input and output
  slanglens format PATH...        format files in place
  slanglens init [FOLDER]         write a slangdconfig.json from what the project says
  slanglens slangc ARGUMENTS...   compile, with slangc's flags

Examples:
  slanglens check shaders --target spirv
  slanglens --emit bwd brdf.slang --function Lobe.eval
  slanglens --emit spirv train.slang --entry computeMain -o train.spv
  slanglens run train.slang --buffer inputs=1,2,3

`slanglens COMMAND --help` and `slanglens --emit --help` list the flags.
Settings come from the nearest slangdconfig.json above each file.

Exit status: 0 no error, 1 errors in the input, 2 wrong usage or an unusable file, 3 a fault of slanglens.
)";

constexpr const char* viewList = R"(Views:
  preprocessed                  the source after macro expansion
  ir, ir-fwd, ir-bwd, ir-final  IR as lowered; of each derivative; as the target's printer receives it
  fwd, bwd                      a function's derivative, as Slang
  {}
                                the target's source, or a SPIR-V module
  spirv-asm                     that module's disassembly
  reflection                    parameters, bindings and offsets, as JSON)";

template <typename T>
T required(const std::optional<T>& value, const std::string& text, const char* what) {
    if (!value) throw UsageError("'" + text + "' is not " + what);
    return *value;
}

Target targetNamed(const std::string& name) {
    return required(parseTarget(name), name, ("a target: use one of " + targetNames(", ")).c_str());
}

class Parser {
public:
    Parser(const std::string& name, const char* description, Invocation& invocation)
        : app_(description, "slanglens" + (name == "--emit" ? "" : " " + name)), invocation_(invocation) {
        // On Windows, `/shaders` would otherwise be a flag.
        app_.allow_windows_style_options(false);
        app_.get_formatter()->column_width(40);
    }

    void parse(std::vector<std::string> arguments) {
        std::reverse(arguments.begin(), arguments.end());
        try {
            app_.parse(arguments);
        } catch (const CLI::CallForHelp&) {
            std::fputs(app_.help().c_str(), stdout);
            invocation_.command = nullptr;
        } catch (const CLI::ParseError& error) {
            throw UsageError(error.what());
        }
    }

    void serve() {
        app_.add_flag("--stdio")->description("Talk over standard input and output (the default)");
        option("--listen", "PORT", "Wait for one client on 127.0.0.1",
               [&](const std::string& text) { invocation_.listenPort = number<uint16_t>(text, "a port"); });
        option("--socket,--port", "PORT", "Connect to a client that waits on 127.0.0.1",
               [&](const std::string& text) { invocation_.socketPort = number<uint16_t>(text, "a port"); });
        text("--pipe", "NAME", "Connect to a client's pipe or socket file", invocation_.pipe);
        text("--log", "FILE", "Append each message and its timing to a file", invocation_.log);
        option("--clientProcessId", "ID", "", [](const std::string&) {})->group("");
        sourceOptions();
    }

    void check() {
        paths("Files and folders (default: the current folder)");
        format();
        setting("--target", "TARGET", "Also report what this target cannot do", [](const std::string& name) {
            return [target = targetNamed(name)](Settings& settings, const std::string&) {
                settings.targets.push_back(target);
            };
        });
        app_.add_flag("--all-variants,--all-profiles", invocation_.checksAllVariants,
                      "Check with each profile, and each set of macros that the project builds with");
        editorSettings();
        sourceOptions();
    }

    void emit() {
        text("--emit", "VIEW", "What to print", invocation_.view)->required();
        file();
        entries();
        text("--function", "NAME", "A function in Slang syntax: Lobe.eval, 'sum<float, 4>'", invocation_.function);
        option("--target", "TARGET", "The target of ir-final and reflection",
               [&](const std::string& name) { invocation_.target = targetNamed(name); });
        text("-o,--output", "FILE", "Write here, and not to standard output", invocation_.output);
        app_.add_flag("--line-directives", invocation_.lineDirectives, "Add #line directives or SPIR-V debug lines");
        sourceOptions();
        app_.footer(fmt::format(viewList, targetNames(", ")));
    }

    void run() {
        file();
        entries();
        groupOptions();
        text("--function", "NAME", "A CUDA kernel, or its derivative: 'bwd_diff(square)'", invocation_.function);
        runOptions();
    }

    void render() {
        file();
        entries();
        text("--function", "NAME", "A function of a float2, which runs from 0 to 1", invocation_.function);
        text("-o,--output", "FILE", "A .png, .jpg, .hdr, .exr or .npy file", invocation_.output)->required();
        frameOptions();
        option("--frames", "N", "Run this many frames, and keep the last", [&](const std::string& text) {
            invocation_.frames = number<uint32_t>(text, "a number of frames");
            if (invocation_.frames == 0) throw UsageError("--frames takes at least 1");
        });
        text("--derivative", "PARAMETER", "Add the derivative by it, finite differences, and where they disagree",
             invocation_.derivative);
        app_.add_flag("--forward", invocation_.isForward, "Take the forward derivative, and not the backward one");
        option("--step", "H", "The step of the differences", [&](const std::string& text) {
            invocation_.step = real(text, "a step");
            if (invocation_.step <= 0) throw UsageError("--step must be above zero");
        });
        runOptions();
    }

    void gradcheck() {
        paths("Files and folders (default: the current folder)");
        text("--function", "NAME", "Check only this function", invocation_.function);
        text("--at", "ARGUMENTS", "Check at this point, and not at random ones", invocation_.at);
        option("--seed", "N", "The seed of the random points",
               [&](const std::string& text) { invocation_.seed = number<uint64_t>(text, "a seed"); });
        inputOptions();
        format();
        sourceOptions();
    }

    void eval() {
        file();
        app_.add_option("EXPRESSION", invocation_.expression, "In Slang, in the file's scope: 'falloff(2)'")
            ->type_name("")
            ->required();
        app_.add_flag("--grad", invocation_.wantsGradient, "Add the gradient of each of the call's parameters");
        inputOptions();
        maxSteps();
        option("--format", "text|json", "How to print (default: text)", [&](const std::string& name) {
            if (name != "text" && name != "json") throw UsageError("'" + name + "' is not a format: use text or json");
            invocation_.format = name == "json" ? ReportFormat::Json : ReportFormat::Text;
        });
        sourceOptions();
    }

    void test() {
        paths("Files and folders (default: the current folder)");
        maxSteps();
        format();
        sourceOptions();
    }

    void dap() {}

    void launch() {
        app_.set_help_flag();
        stage();
        groupOptions();
        frameOptions();
        editorSettings();
        inputOptions();
        engineOptions();
    }

    void init() { paths("The project's folder (default: the current one)"); }

    void formatFiles() {
        paths("Files and folders; - for standard input")->required();
        app_.add_flag("--check", invocation_.checkOnly, "Change nothing; list the files that would change");
        exclude();
    }

private:
    using Handler = std::function<void(const std::string&)>;

    /// It takes one value each time, and may be repeated.
    CLI::Option* option(const char* names, const char* value, const char* help, Handler handle) {
        return app_
            .add_option(
                names,
                [handle = std::move(handle)](const CLI::results_t& texts) {
                    std::for_each(texts.begin(), texts.end(), handle);
                    return true;
                },
                help)
            ->type_name(value)
            ->take_all();
    }

    CLI::Option* text(const char* names, const char* value, const char* help, std::string& result) {
        return option(names, value, help, [&result](const std::string& text) { result = text; });
    }

    void setting(const char* names, const char* value, const char* help,
                 const std::function<SettingsChange(const std::string&)>& read) {
        option(names, value, help,
               [this, read](const std::string& text) { invocation_.flags.changes.push_back(read(text)); });
    }

    template <typename T>
    static T number(const std::string& text, const char* what) {
        T value = 0;
        const auto [end, error] = slanglens::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size()) throw UsageError("'" + text + "' is not " + what);
        return value;
    }

    static double real(const std::string& text, const char* what) {
        const auto value = number<double>(text, what);
        if (!std::isfinite(value)) throw UsageError("'" + text + "' is not " + what);
        return value;
    }

    static std::array<uint32_t, 3> triple(const std::string& text, const std::string& flag, const char* what) {
        const std::vector<std::string_view> words = split(text, ',');
        if (words.size() > 3) throw UsageError(flag + " takes at most three numbers");
        std::array<uint32_t, 3> counts{1, 1, 1};
        for (size_t axis = 0; axis < words.size(); ++axis)
            counts[axis] = number<uint32_t>(std::string(words[axis]), what);
        return counts;
    }

    void each(const char* name, const char* value, const char* help, std::vector<std::string>& list) {
        option(name, value, help, [&list](const std::string& text) { list.push_back(text); });
    }

    void inputOptions() {
        each("--buffer", "NAME=1,2,3|@FILE|zeros:N", "A buffer or a tensor; a file is .npy, an image or raw bytes",
             invocation_.buffers);
        each("--texture", "NAME=FILE", "A texture, from an image or a .npy file", invocation_.textures);
        each("--set", "NAME=VALUE", "A uniform; a sampler, as in nearest,clamp; a texture, as in 64x64,rgba8",
             invocation_.uniforms);
    }

    void runOptions() {
        inputOptions();
        each("--save", "NAME=FILE", "Write a buffer or a texture, by the file's extension", invocation_.saves);
        engineOptions();
    }

    void engineOptions() {
        option("--random", "SEED", "Fill the uniforms, buffers and textures that are not given with random numbers",
               [&](const std::string& text) { invocation_.fillSeed = number<uint32_t>(text, "a seed"); });
        option("--device", "cpu|vulkan", "Where it runs (default: cpu)", [&](const std::string& name) {
            if (name != "cpu" && name != "vulkan")
                throw UsageError("'" + name + "' is not a device: use cpu or vulkan");
            invocation_.usesVulkan = name == "vulkan";
        });
        app_.add_flag("--no-checks", invocation_.skipsChecks, "Do not look for races and bad accesses, for speed");
        app_.add_flag("--double", invocation_.doublePrecision, "Compute half and float in double precision");
        maxSteps();
        sourceOptions();
    }

    void maxSteps() {
        option("--max-steps", "N", "Stop after this many instructions",
               [&](const std::string& text) { invocation_.stepLimit = number<uint64_t>(text, "a number of steps"); });
    }

    CLI::Option* paths(const char* help) {
        return option("PATH", "", help, [&](const std::string& path) { invocation_.paths.push_back(path); })
            ->expected(1, -1)
            ->allow_extra_args();
    }

    void file() {
        option("FILE", "", "The Slang file", [&](const std::string& path) {
            invocation_.paths.push_back(path);
        })->required();
    }

    void entries() {
        option("--entry", "NAME", "The entry point, where there are several",
               [&](const std::string& name) { invocation_.entries.push_back(name); });
        stage();
    }

    void stage() {
        option("--stage", "STAGE", "Its stage, where it has no [shader] attribute", [&](const std::string& name) {
            invocation_.stages.emplace_back(
                required(parseStage(name), name, "a stage, such as compute, vertex or fragment"));
        });
    }

    void groupOptions() {
        option("--groups", "X,Y,Z", "How many workgroups run (default: 1,1,1)",
               [&](const std::string& text) { invocation_.groups = triple(text, "--groups", "a number of groups"); });
        option("--group-size", "X,Y,Z", "The threads in a group of a CUDA kernel (default: 1,1,1)",
               [&](const std::string& text) {
                   invocation_.groupSize = triple(text, "--group-size", "a number of threads");
                   if (std::ranges::min(invocation_.groupSize) == 0) throw UsageError("--group-size takes at least 1");
               });
    }

    void frameOptions() {
        text("--size", "WxH", "In pixels (default: 512x512)", invocation_.size);
        option("--time", "SECONDS", "For a uniform named time, or marked as it",
               [&](const std::string& text) { invocation_.time = real(text, "a time"); });
    }

    void editorSettings() {
        option("--editor-settings", "JSON", "Settings that count as an editor's: slangdconfig.json goes before them",
               [&](const std::string& json) {
                   invocation_.editorSettings = parseSettings(json, {currentFolder(), currentFolder()});
                   for (const SettingsProblem& problem : invocation_.editorSettings.problems) {
                       if (problem.diagnostic.severity == Severity::Error)
                           throw UsageError("--editor-settings: " + problem.diagnostic.message);
                   }
               });
    }

    void exclude() {
        setting("--exclude", "PATTERN", "Skip the files in folders that match", [](const std::string& text) {
            try {
                return [pattern = PathPattern(text, currentFolder())](Settings& settings, const std::string& path) {
                    settings.isExcluded = pattern.selects(path).value_or(settings.isExcluded);
                };
            } catch (const PatternError& error) {
                throw UsageError(error.what());
            }
        });
    }

    void format() {
        option("--format", "text|json|sarif|github", "How to report (default: text)", [&](const std::string& name) {
            constexpr std::array names{"text", "json", "sarif", "github"};
            const auto found = std::find(names.begin(), names.end(), name) - names.begin();
            if (found == std::ssize(names))
                throw UsageError("'" + name + "' is not a format: use text, json, sarif or github");
            invocation_.format = static_cast<ReportFormat>(found);
        });
        exclude();
        option("-j,--jobs", "N", "How many threads to use (default: one a core)",
               [&](const std::string& text) { invocation_.jobs = number<unsigned>(text, "a number of threads"); });
    }

    void sourceOptions() {
        option("-I", "DIR", "Search this folder for imports and includes", [&](const std::string& folder) {
            // Later changes are searched first, and the first flag must be.
            invocation_.flags.changes.insert(
                invocation_.flags.changes.begin(),
                [path = joinPath(currentFolder(), folder)](Settings& settings, const std::string&) {
                    settings.addSearchPaths({path});
                });
        });
        setting("-D", "NAME[=VALUE]", "Define a macro", [](const std::string& macro) {
            return [macro](Settings& settings, const std::string&) { settings.define(macro); };
        });
        setting("--std", "VERSION", "The language version: 2018, 2025, 2026 or latest", [](const std::string& name) {
            return [version = required(parseLanguageVersion(name), name, "a language version")](
                       Settings& settings, const std::string&) { settings.version = version; };
        });
        setting("--matrix-layout", "row|column", "Matrices in memory (default: column)", [](const std::string& name) {
            if (name != "row" && name != "column") throw UsageError("--matrix-layout takes row or column");
            return [layout = name == "row" ? MatrixLayout::RowMajor : MatrixLayout::ColumnMajor](
                       Settings& settings, const std::string&) { settings.matrixLayout = layout; };
        });
        setting("--target-profile", "PROFILE", "As slangc's -profile: sm_6_6, spirv_1_6", [](const std::string& text) {
            if (const auto unknown = Settings().setTargetProfile(text))
                throw UsageError("'" + *unknown + "' is not a profile or a capability");
            return [text](Settings& settings, const std::string&) { settings.setTargetProfile(text); };
        });
        setting("--capability", "NAME", "As slangc's -capability: vk_mem_model", [](const std::string& text) {
            if (const auto unknown = Settings().addCapabilities(text))
                throw UsageError("'" + *unknown + "' is not a capability");
            return [text](Settings& settings, const std::string&) { settings.addCapabilities(text); };
        });
        setting("--conformance", "TYPE:INTERFACE[=ID]", "A type that the host puts in interface values",
                [](const std::string& text) {
                    return [text](Settings& settings, const std::string&) { settings.conformances.push_back(text); };
                });
        setting("--diagnostic", "CODE=off|note|warning|error", "Switch a diagnostic off, down or up",
                [](const std::string& text) {
                    const std::string code = text.substr(0, text.find('='));
                    const std::string level = text.substr(text.find('=') + 1);
                    if (!Settings().setSeverity(code, level))
                        throw UsageError("--diagnostic takes CODE=off, note, warning or error");
                    return [code, level](Settings& settings, const std::string&) { settings.setSeverity(code, level); };
                });
        app_.add_flag_callback(
            "--warnings-as-errors",
            [&] {
                invocation_.flags.changes.emplace_back(
                    [](Settings& settings, const std::string&) { settings.warningsAsErrors = true; });
            },
            "Report warnings as errors");
        option("--profile", "NAME", "Use this set from slanglens.profiles, or with '' none",
               [&](const std::string& name) { invocation_.profile = name; });
    }

    CLI::App app_;
    Invocation& invocation_;
};

struct Command {
    std::string_view name;
    const char* description;
    void (Parser::*declare)();
    ExitStatus (*run)(const Invocation&);
};

constexpr std::array commands{
    Command{"serve", "Run the language server.", &Parser::serve, serveCommand},
    Command{"check", "Report errors and lost derivatives.", &Parser::check, checkCommand},
    Command{"--emit", "Print a view of a file, an entry point or a function.", &Parser::emit, emitCommand},
    Command{"run", "Run a compute entry point or a kernel, and print its writable buffers.", &Parser::run, runCommand},
    Command{"render", "Draw a fragment shader, a compute shader's texture or a function of a coordinate.",
            &Parser::render, renderCommand},
    Command{"eval", "Evaluate an expression in a file's scope.", &Parser::eval, evalCommand},
    Command{"test", "Run the examples in comments, and check their values and gradients.", &Parser::test, testCommand},
    Command{"gradcheck", "Compare derivatives with finite differences.", &Parser::gradcheck, gradcheckCommand},
    Command{"dap", "Run the debug adapter, on standard input and output.", &Parser::dap, dapCommand},
    Command{"format", "Format files in place, by the nearest .clang-format.", &Parser::formatFiles, formatCommand},
    Command{"init", "Write a slangdconfig.json from the project's build files and host code.", &Parser::init,
            initCommand},
};

/// Takes the command's word out of the arguments.
const Command& findCommand(std::vector<std::string>& arguments) {
    const auto isEmit = [](const std::string& word) { return word == "--emit" || word.starts_with("--emit="); };
    const bool emits = std::any_of(arguments.begin(), arguments.end(), isEmit);
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        // As in `-I test`.
        if (word != arguments.begin() && (word[-1] == "-I" || word[-1] == "-D")) continue;
        for (const Command& command : commands) {
            if (emits ? command.name != "--emit" : command.name != *word) continue;
            if (!emits) arguments.erase(word);
            return command;
        }
    }
    if (!arguments.empty() && !arguments.front().starts_with('-')) {
        throw UsageError(
            "'" + arguments.front() +
            "' is not a command: use check, run, render, eval, test, gradcheck, dap, format, init, slangc or --emit");
    }
    return commands.front();
}

/// An expression such as `-f(2)` is no flag.
void protectExpression(std::vector<std::string>& arguments) {
    const auto found = std::ranges::find_if(arguments, [](const std::string& word) {
        return word.size() > 1 && word[0] == '-' && std::string_view("-IDh").find(word[1]) == std::string_view::npos;
    });
    if (found == arguments.end() || std::ranges::count(arguments, "--") > 0) return;
    std::rotate(found, found + 1, arguments.end());
    arguments.insert(arguments.end() - 1, "--");
}

}  // namespace

Invocation parseLaunchFlags(std::vector<std::string> arguments) {
    Invocation invocation;
    Parser parser("dap", "", invocation);
    parser.launch();
    parser.parse(std::move(arguments));
    return invocation;
}

Invocation parseCommandLine(std::vector<std::string> arguments) {
    Invocation invocation;
    const std::string first = arguments.empty() ? "" : arguments.front();
    if (first == "--help" || first == "-h" || first == "help") {
        std::fputs(overview, stdout);
    } else if (first == "--version" || first == "-V") {
        std::printf(
            "slanglens %s\nSlang 2018, 2025 and 2026; LSP 3.17\n"
            "Targets: %s\n",
            version(), targetNames(" ").c_str());
    } else if (first == "slangc") {
        invocation.command = slangcCommand;
        invocation.paths.assign(arguments.begin() + 1, arguments.end());
    } else {
        const Command& command = findCommand(arguments);
        if (std::find(arguments.begin(), arguments.end(), "--help") != arguments.end()) arguments = {"--help"};
        if (command.run == evalCommand) protectExpression(arguments);
        invocation.command = command.run;
        invocation.words = arguments;
        Parser parser(std::string(command.name), command.description, invocation);
        (parser.*command.declare)();
        parser.parse(std::move(arguments));
    }
    return invocation;
}

}  // namespace slanglens::server
