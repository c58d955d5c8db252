#include "server/cli/slangc_arguments.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "server/system/files.h"
#include "server/system/paths.h"
#include "server/system/text.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

constexpr const char* help = R"(Usage: slanglens slangc FILE [FLAGS]

Compiles with slangc's flags, so that a build script can switch by changing one word.

  -target hlsl|glsl|spirv|spirv-asm|metal|wgsl|cuda|cpp|torch|dxil|ptx   dxil needs dxc, and ptx nvcc
  -entry NAME  -stage STAGE  -profile PROFILE  -o FILE                   each may be repeated
  -I DIR  -D NAME[=VALUE]  -std VERSION  -conformance TYPE:INTERFACE[=ID]
  -matrix-layout-row-major  -matrix-layout-column-major
  -fvk-b-shift N SPACE (also s, t, u)  -fvk-bind-globals N SET  -fvk-invert-y  -fvk-use-entrypoint-name
  -fvk-use-scalar-layout  -fvk-use-dx-layout  -fvk-use-c-layout  -fvk-use-gl-layout
  -reflection-json FILE  -depfile FILE  -E  -no-codegen
  -warnings-as-errors all|ID,...  -warnings-disable ID,...  -Wno-ID
  -g[LEVEL]  -line-directive-mode MODE                                   line information
  -O[LEVEL]  -capability NAME  -fp-mode MODE  -emit-spirv-directly       accepted; they change nothing

Any other flag is refused by name.
)";

using Alias = std::pair<std::string_view, std::string_view>;

/// The names that `-target` takes, and the extensions of files.
constexpr std::array targetAliases{Alias{"spirv-assembly", "spirv-asm"},
                                   Alias{"spv", "spirv"},
                                   Alias{"spv-asm", "spirv-asm"},
                                   Alias{"spvasm", "spirv-asm"},
                                   Alias{"c++", "cpp"},
                                   Alias{"cxx", "cpp"},
                                   Alias{"cu", "cuda"},
                                   Alias{"torch-binding", "torch"},
                                   Alias{"torch-cpp", "torch"},
                                   Alias{"torch-cpp-binding", "torch"},
                                   Alias{"vert", "glsl"},
                                   Alias{"frag", "glsl"},
                                   Alias{"comp", "glsl"}};
constexpr std::array profileStages{Alias{"vs", "vertex"},   Alias{"ps", "fragment"},     Alias{"cs", "compute"},
                                   Alias{"gs", "geometry"}, Alias{"hs", "hull"},         Alias{"ds", "domain"},
                                   Alias{"ms", "mesh"},     Alias{"as", "amplification"}};

bool isAmong(std::string_view word, std::string_view list) {
    const std::vector<std::string_view> words = split(list, ' ');
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// Empty when there is no such target.
std::string targetNamed(std::string_view name) {
    for (const auto& [alias, target] : targetAliases) {
        if (alias == name) return std::string(target);
    }
    return std::string(isAmong(name, "hlsl glsl spirv spirv-asm metal wgsl cuda cpp torch dxil ptx") ? name : "");
}

class Parser {
public:
    explicit Parser(const std::vector<std::string>& words) : words_(words) {}

    SlangcArguments parse() {
        bool takesFlags = true;
        while (next_ < words_.size()) {
            flag_ = words_[next_++];
            if (!takesFlags || !flag_.starts_with('-')) {
                result_.invocation.paths.push_back(flag_);
            } else if (flag_ == "--") {
                takesFlags = false;
            } else if (!parseSelection() && !parseSource() && !parseLayout() && !parseOutput() && !parseIgnored()) {
                throw UsageError("slangc's flag '" + flag_ + "' is not supported; see `slanglens slangc -h`");
            }
        }
        finish();
        return std::move(result_);
    }

private:
    std::string value() {
        if (next_ == words_.size()) throw UsageError("'" + flag_ + "' needs a value");
        return words_[next_++];
    }
    std::string attachedValue() { return flag_.size() > 2 ? flag_.substr(2) : value(); }

    uint32_t number() {
        const std::string text = value();
        uint32_t result = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), result).ptr != text.data() + text.size()) {
            throw UsageError("'" + flag_ + "' needs a number, and got '" + text + "'");
        }
        return result;
    }

    void change(std::function<void(Settings&)> apply) {
        result_.invocation.flags.changes.emplace_back(
            [apply = std::move(apply)](Settings& settings, const std::string&) { apply(settings); });
    }

    void setSeverity(std::string_view codes, const char* level) {
        for (const std::string_view code : split(codes, ',')) {
            change([code = std::string(code), level](Settings& settings) { settings.setSeverity(code, level); });
        }
    }

    void setStage(std::string_view name) {
        const std::optional<Stage> stage = parseStage(name);
        if (!stage) throw UsageError("'" + std::string(name) + "' is not a stage");
        (result_.invocation.stages.empty() ? earlyStage_ : result_.invocation.stages.back()) = stage;
    }

    bool parseSelection() {
        if (flag_ == "-entry") {
            result_.invocation.entries.push_back(value());
            result_.invocation.stages.push_back(std::exchange(earlyStage_, std::nullopt));
        } else if (flag_ == "-stage") {
            setStage(value());
        } else if (flag_ == "-profile") {
            const std::string profile = value();
            for (const auto& [prefix, stage] : profileStages) {
                if (profile.starts_with(std::string(prefix) + '_')) setStage(stage);
            }
            if (const size_t model = profile.find("_6_"); model != std::string::npos) {
                result_.shaderModel = profile.substr(model + 1, profile.find('+') - model - 1);
            }
        } else if (flag_ == "-target") {
            const std::string name = value();
            if (targetNamed(name).empty()) throw UsageError("the target '" + name + "' is not supported");
            targets_.push_back(targetNamed(name));
        } else if (flag_ == "-o") {
            const size_t entries = result_.invocation.entries.size();
            result_.outputs.push_back({targets_.empty() ? "" : targets_.back(), value(),
                                       entries > 0 ? std::optional(entries - 1) : std::nullopt});
        } else {
            return false;
        }
        return true;
    }

    bool parseSource() {
        if (flag_.starts_with("-I")) {
            searchPaths_.push_back(joinPath(currentFolder(), attachedValue()));
        } else if (flag_.starts_with("-D")) {
            change([macro = attachedValue()](Settings& settings) { settings.define(macro); });
        } else if (flag_ == "-std") {
            const std::optional<LanguageVersion> version = parseLanguageVersion(value());
            if (!version) throw UsageError("'" + words_[next_ - 1] + "' is not a language version");
            change([version](Settings& settings) { settings.version = version; });
        } else if (flag_ == "-conformance") {
            change([text = value()](Settings& settings) { settings.conformances.push_back(text); });
        } else if (flag_ == "-warnings-as-errors") {
            const std::string codes = value();
            codes == "all" ? change([](Settings& settings) { settings.warningsAsErrors = true; })
                           : setSeverity(codes, "error");
        } else if (flag_ == "-warnings-disable" || flag_.starts_with("-Wno-")) {
            setSeverity(flag_[1] == 'W' ? flag_.substr(flag_.find('-', 1) + 1) : value(), "off");
        } else {
            return false;
        }
        return true;
    }

    bool parseLayout() {
        layout::Options& options = result_.options.layout;
        if (flag_ == "-matrix-layout-row-major" || flag_ == "-matrix-layout-column-major") {
            const MatrixLayout matrices =
                flag_.ends_with("row-major") ? MatrixLayout::RowMajor : MatrixLayout::ColumnMajor;
            change([matrices](Settings& settings) { settings.matrixLayout = matrices; });
        } else if (isAmong(flag_, "-fvk-b-shift -fvk-s-shift -fvk-t-shift -fvk-u-shift")) {
            layout::RegisterShift& shift = options.shifts.emplace_back(layout::RegisterShift{flag_[5], number(), {}});
            if (value() != "all") {
                --next_;
                shift.space = number();
            }
        } else if (flag_ == "-fvk-bind-globals") {
            options.globals = layout::DescriptorSlot{number(), number()};
        } else if (flag_ == "-fvk-use-scalar-layout" || flag_ == "-force-glsl-scalar-layout") {
            options.buffers = layout::BufferLayout::Scalar;
        } else if (flag_ == "-fvk-use-dx-layout") {
            options.buffers = layout::BufferLayout::Direct3D;
        } else if (flag_ == "-fvk-use-c-layout") {
            options.buffers = layout::BufferLayout::C;
        } else {
            return flag_ == "-fvk-use-gl-layout";
        }
        return true;
    }

    bool parseOutput() {
        if (flag_ == "-fvk-invert-y") {
            result_.options.invertY = true;
        } else if (flag_ == "-fvk-use-entrypoint-name") {
            result_.options.keepEntryPointNames = true;
        } else if (isAmong(flag_, "-g -g0 -g1 -g2 -g3")) {
            result_.options.lineDirectives = flag_ != "-g0";
        } else if (flag_ == "-line-directive-mode") {
            result_.options.lineDirectives = value() != "none";
        } else if (flag_ == "-reflection-json") {
            result_.reflection = value();
        } else if (flag_ == "-depfile") {
            result_.depfile = value();
        } else if (flag_ == "-E" || flag_ == "-output-preprocessor") {
            targets_.emplace_back("preprocessed");
        } else if (flag_ == "-no-codegen" || flag_ == "-skip-codegen") {
            result_.checksOnly = true;
        } else if (isAmong(flag_, "-h -help --help -v -version")) {
            result_.information = flag_[1] == 'v' ? std::string("slanglens ") + version() + '\n' : help;
        } else {
            return false;
        }
        return true;
    }

    /// Those that only tune slangc, or that ask for what is always done here.
    bool parseIgnored() {
        if (flag_ == "-lang" && value() != "slang" && words_[next_ - 1] != "hlsl")
            throw UsageError("-lang takes slang or hlsl");
        if (isAmong(flag_, "-capability -fp-mode -floating-point-mode -module-name -diagnostic-color"))
            return !value().empty();
        return isAmong(
            flag_,
            "-lang -O -O0 -O1 -O2 -O3 -emit-spirv-directly -skip-spirv-validation -Wall -Wextra -verbose-paths "
            "-ignore-capabilities -minimum-slang-optimization -disable-non-essential-validations");
    }

    void finish() {
        if (!result_.information.empty()) return;
        change([paths = searchPaths_](Settings& settings) { settings.addSearchPaths(paths); });
        if (earlyStage_) {
            result_.invocation.entries.emplace_back("main");
            result_.invocation.stages.push_back(earlyStage_);
        }
        std::vector<SlangcOutput>& outputs = result_.outputs;
        for (SlangcOutput& output : outputs) {
            const std::string_view extension = extensionOf(output.path);
            if (output.target.empty())
                output.target =
                    targets_.empty() ? targetNamed(extension.substr(extension.empty() ? 0 : 1)) : targets_.front();
            if (output.target.empty())
                throw UsageError("the name '" + output.path + "' does not tell the target; add -target");
        }
        for (SlangcOutput& output : outputs) {
            const auto isRival = [&](const SlangcOutput& other) { return other.target == output.target; };
            if (std::count_if(outputs.begin(), outputs.end(), isRival) == 1) output.entry.reset();
        }
        for (const std::string& target : targets_) {
            const auto isOf = [&](const SlangcOutput& output) { return output.target == target; };
            if (std::none_of(outputs.begin(), outputs.end(), isOf)) outputs.push_back({target, {}, {}});
        }
    }

    const std::vector<std::string>& words_;
    size_t next_ = 0;
    std::string flag_;
    SlangcArguments result_;
    std::vector<std::string> targets_;
    std::vector<std::string> searchPaths_;
    /// One that comes before any `-entry`.
    std::optional<Stage> earlyStage_;
};

}  // namespace

SlangcArguments parseSlangcArguments(const std::vector<std::string>& words) { return Parser(words).parse(); }

}  // namespace slanglens::server
