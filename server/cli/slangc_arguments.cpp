#include "server/cli/slangc_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "base/paths.h"
#include "base/target_info.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

constexpr const char* help = R"(Usage: slanglens slangc FILE... [FLAGS]

Compiles with slangc's flags, so that a build script can switch by changing one word.
Several files make one module. No settings file is read.

  -target {}|spirv-asm|dxil|ptx   dxil needs dxc, and ptx nvcc
  -entry NAME  -stage STAGE  -profile PROFILE  -o FILE                   each may be repeated
  -I DIR  -D NAME[=VALUE]  -std VERSION  -conformance TYPE:INTERFACE[=ID]
  -matrix-layout-row-major  -matrix-layout-column-major
  -fvk-b-shift N SPACE (also s, t, u)  -fvk-bind-globals N SET  -fvk-invert-y  -fvk-use-entrypoint-name
  -fvk-use-scalar-layout  -fvk-use-dx-layout  -fvk-use-c-layout  -fvk-use-gl-layout
  -reflection-json FILE  -depfile FILE  -E  -no-codegen
  -warnings-as-errors all|ID,...  -warnings-disable ID,...  -Wno-ID
  -g[LEVEL]  -line-directive-mode MODE                                   debug information
  -capability NAME[+NAME]...  -restrictive-capability-check  -ignore-capabilities
  -fp-mode precise|fast|default  -zero-initialize  -specialize TYPE  -fspv-reflect
  -preserve-params  -default-image-format-unknown  -bindless-space-index N  -fvk-use-dx-position-w
  -unscoped-enum  -experimental-feature  -skip-spirv-validation
  -denorm-mode-fp16 any|preserve|ftz (also fp32, fp64)
  -spirv-resource-heap-stride N  -spirv-sampler-heap-stride N  -spirv-unified-descriptor-heap-stride
  -source-embed-style STYLE  -source-embed-name NAME  -source-embed-language c|cpp
  -O[LEVEL]  -Xdxc FLAG  -Xnvrtc FLAG  -dxc-path DIR                     for dxc and nvcc only
  -emit-spirv-directly  -whole-program  -no-mangle  -Wall                always so here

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
                                   Alias{"fx", "hlsl"},
                                   Alias{"geom", "glsl"},
                                   Alias{"tesc", "glsl"},
                                   Alias{"tese", "glsl"},
                                   Alias{"mesh", "glsl"},
                                   Alias{"task", "glsl"},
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
    return std::string(isAmong(name, targetNames(" ") + " spirv-asm dxil ptx") ? name : "");
}

/// The number of a level that `-O` or `-g` gives by number or by one of these names.
std::optional<size_t> levelOf(std::string_view text, std::string_view names) {
    const std::vector<std::string_view> words = split(names, ' ');
    for (size_t level = 0; level < words.size(); ++level) {
        if (text == words[level] || text == std::to_string(level)) return level;
    }
    return std::nullopt;
}

std::string_view familyOf(std::string_view profile) { return profile.substr(0, profile.find('_')); }

/// Empty for a profile that is not Direct3D's.
std::string shaderModelOf(std::string_view profile) {
    const std::string_view family = familyOf(profile);
    const bool isModel = std::ranges::count(profileStages, family, &Alias::first) != 0 || isAmong(family, "sm lib");
    return std::string(isModel ? profile.substr(family.size() + 1) : "");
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
            } else if (!parseSelection() && !parseSource() && !parseLayout() && !parseHeaps() && !parseOutput() &&
                       !parseEmbedding() && !parseDownstream() && !parseIgnored()) {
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
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result);
        if (error != std::errc() || end != text.data() + text.size()) {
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
            if (code.empty() || code.find_first_not_of("EL0123456789") != std::string_view::npos)
                throw UsageError("'" + flag_ + "' takes warnings by number here, and got '" + std::string(code) + "'");
            change([code = std::string(code), level](Settings& settings) { settings.setSeverity(code, level); });
        }
    }

    void setStage(std::string_view name) {
        const std::optional<Stage> stage = parseStage(name);
        if (!stage) throw UsageError("'" + std::string(name) + "' is not a stage");
        (result_.invocation.stages.empty() ? earlyStage_ : result_.invocation.stages.back()) = stage;
    }

    /// A profile or a capability belongs to the `-target` before it, or with none to every target.
    Settings& named() { return named_.back(); }

    void addTarget(const std::string& target) {
        targets_.push_back(target);
        named_.push_back(named_.front());
    }

    void addCapabilities(const std::string& names) {
        if (const auto unknown = named().addCapabilities(names))
            throw UsageError("'" + *unknown + "' is not a capability");
    }

    void setProfile(std::string text) {
        // GLSL's profiles may name a stage too, as in `glsl_vertex` and `glsl_fragment_450`.
        if (const std::string_view glsl = "glsl_"; text.starts_with(glsl)) {
            const size_t end = std::min(text.find_first_of("_+", glsl.size()), text.size());
            const std::string stage = text.substr(glsl.size(), end - glsl.size());
            if (parseStage(stage)) {
                setStage(stage);
                text.replace(0, end, text[end] == '_' ? "glsl" : "glsl_450");
            }
        }
        if (const auto unknown = named().setTargetProfile(text))
            throw UsageError("'" + *unknown + "' is not a profile or a capability");
        const auto staged = std::ranges::find(profileStages, familyOf(named().targetProfile), &Alias::first);
        if (staged != profileStages.end()) setStage(staged->second);
    }

    /// `-specialize` gives the last entry point its next generic argument.
    void specialize(const std::string& argument) {
        if (result_.invocation.entries.empty()) throw UsageError("-specialize needs an -entry before it");
        std::string& entry = result_.invocation.entries.back();
        if (entry.ends_with('>')) {
            entry.insert(entry.size() - 1, ", " + argument + ' ');
        } else {
            entry += '<' + argument + " >";
        }
    }

    bool parseSelection() {
        if (flag_ == "-entry") {
            result_.invocation.entries.push_back(value());
            result_.invocation.stages.push_back(std::exchange(earlyStage_, std::nullopt));
        } else if (flag_ == "-stage") {
            setStage(value());
        } else if (flag_ == "-profile") {
            setProfile(value());
        } else if (flag_ == "-capability") {
            addCapabilities(value());
        } else if (flag_ == "-restrictive-capability-check") {
            result_.isHeldToProfile = true;
        } else if (flag_ == "-specialize") {
            specialize(value());
        } else if (flag_ == "-target") {
            const std::string name = value();
            if (targetNamed(name).empty()) throw UsageError("the target '" + name + "' is not supported");
            addTarget(targetNamed(name));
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
            // With no value it is empty.
            std::string macro = attachedValue();
            if (macro.find('=') == std::string::npos) macro += '=';
            change([macro](Settings& settings) { settings.define(macro); });
        } else if (flag_ == "-std") {
            const std::optional<LanguageVersion> version = parseLanguageVersion(value());
            if (!version) throw UsageError("'" + words_[next_ - 1] + "' is not a language version");
            change([version](Settings& settings) { settings.version = version; });
        } else if (flag_ == "-unscoped-enum") {
            change([](Settings& settings) { settings.unscopedEnums = true; });
        } else if (flag_ == "-experimental-feature") {
            result_.allowsExperiments = true;
        } else if (flag_ == "-conformance") {
            change([text = value()](Settings& settings) { settings.conformances.push_back(text); });
        } else if (flag_ == "-warnings-as-errors") {
            const std::string codes = value();
            codes == "all" ? change([](Settings& settings) { settings.warningsAsErrors = true; })
                           : setSeverity(codes, "error");
        } else if (flag_ == "-zero-initialize") {
            result_.initializesAll = true;
            // Reading a variable that was never written is then what is meant.
            setSeverity("E41016,E41017,E41035,E41020", "off");
        } else if (flag_ == "-ignore-capabilities") {
            setSeverity(std::string(capabilitiesCode), "off");
        } else if (flag_ == "-warnings-disable" || flag_.starts_with("-Wno-")) {
            setSeverity(flag_[1] == 'W' ? flag_.substr(flag_.find('-', 1) + 1) : value(), "off");
        } else if (flag_.starts_with("-W") && flag_.find_first_not_of("0123456789", 2) == std::string::npos) {
            setSeverity(flag_.substr(2), "warning");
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
        } else if (flag_ == "-bindless-space-index") {
            options.bindlessSpace = number();
        } else if (flag_ == "-preserve-params") {
            options.keepsUnused = true;
        } else if (flag_ == "-fvk-use-c-layout") {
            options.buffers = layout::BufferLayout::C;
        } else if (flag_ == "-fvk-use-gl-layout") {
            result_.options.byteRules = layout::Rules::Std430;
        } else {
            return false;
        }
        return true;
    }

    bool parseHeaps() {
        emit::HeapStrides& strides = result_.options.heapStrides;
        if (flag_ == "-spirv-resource-heap-stride") {
            strides.resources = number();
        } else if (flag_ == "-spirv-sampler-heap-stride") {
            strides.samplers = number();
        } else if (flag_ == "-spirv-unified-descriptor-heap-stride") {
            strides.isUnified = true;
        } else {
            return false;
        }
        if (strides.isUnified && strides.resources != 0)
            throw UsageError(
                "-spirv-unified-descriptor-heap-stride and -spirv-resource-heap-stride exclude each other");
        return true;
    }

    void setDenormals(size_t width) {
        const std::string mode = value();
        if (!isAmong(mode, "any preserve ftz"))
            throw UsageError("'" + flag_ + "' takes any, preserve or ftz, and got '" + mode + "'");
        using enum emit::Denormals;
        result_.options.denormals.at(width) = mode == "ftz" ? FlushToZero : mode == "preserve" ? Preserve : Any;
        if (flag_.ends_with("32")) result_.dxcFlags.insert(result_.dxcFlags.end(), {"-denorm", mode});
    }

    bool parseOutput() {
        if (flag_ == "-fvk-invert-y") {
            result_.options.invertY = true;
        } else if (flag_ == "-fvk-use-dx-position-w") {
            result_.options.reciprocalW = true;
        } else if (flag_ == "-default-image-format-unknown") {
            result_.options.unknownFormats = true;
        } else if (isAmong(flag_, "-denorm-mode-fp16 -denorm-mode-fp32 -denorm-mode-fp64")) {
            setDenormals(flag_.ends_with("16") ? 0 : flag_.ends_with("32") ? 1 : 2);
        } else if (flag_ == "-skip-spirv-validation") {
            result_.options.validate = false;
        } else if (flag_ == "-fspv-reflect") {
            result_.options.reflects = true;
        } else if (flag_ == "-fvk-use-entrypoint-name") {
            result_.options.keepEntryPointNames = true;
        } else if (flag_.starts_with("-g") &&
                   (flag_ == "-g" || levelOf(flag_.substr(2), "none minimal standard maximal"))) {
            isDebug_ = !isAmong(flag_, "-g0 -gnone");
            result_.options.debugInformation = isDebug_ && !isAmong(flag_, "-g1 -gminimal");
        } else if (flag_ == "-line-directive-mode") {
            const std::string mode = value();
            if (!isAmong(mode, "none default standard glsl"))
                throw UsageError("-line-directive-mode takes none, default, standard or glsl");
            hasLines_ = mode != "none";
        } else if (flag_ == "-reflection-json") {
            result_.reflection = value();
        } else if (flag_ == "-depfile") {
            result_.depfile = value();
        } else if (flag_ == "-E" || flag_ == "-output-preprocessor") {
            addTarget("preprocessed");
        } else if (flag_ == "-no-codegen" || flag_ == "-skip-codegen") {
            result_.checksOnly = true;
        } else if (isAmong(flag_, "-h -help --help -v -version")) {
            result_.information =
                flag_[1] == 'v' ? std::string("slanglens ") + version() + '\n' : fmt::format(help, targetNames("|"));
        } else {
            return false;
        }
        return true;
    }

    bool parseEmbedding() {
        if (flag_ == "-source-embed-style") {
            const std::string name = value();
            const std::optional<EmbedStyle> style = parseEmbedStyle(name);
            if (!style) throw UsageError("'" + name + "' is not a style of embedding");
            result_.embedding.style = *style;
        } else if (flag_ == "-source-embed-name") {
            const std::string& name = result_.embedding.name = value();
            const auto isWordPart = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
            if (name.empty() || name.find_first_of("0123456789") == 0 || !std::ranges::all_of(name, isWordPart))
                throw UsageError("'" + name + "' is not a name in C");
        } else if (flag_ == "-source-embed-language") {
            if (const std::string name = value(); !isAmong(name, "c C cpp c++ C++ cxx"))
                throw UsageError("-source-embed-language takes c or cpp, and got '" + name + "'");
        } else {
            return false;
        }
        return true;
    }

    bool parseDownstream() {
        const std::optional<size_t> level =
            flag_.starts_with("-O") ? levelOf(flag_.substr(2), "none default high maximal") : std::nullopt;
        if (level) {
            result_.dxcFlags.push_back(*level == 0 ? "-Od" : "-O" + std::to_string(*level));
        } else if (flag_ == "-fp-mode" || flag_ == "-floating-point-mode") {
            floatMode_ = value();
            if (!isAmong(floatMode_, "precise fast default"))
                throw UsageError("-fp-mode takes precise, fast or default, and got '" + floatMode_ + "'");
        } else if (flag_ == "-dxc-path") {
            result_.dxc = joinPath(joinPath(currentFolder(), value()), "dxc");
        } else if (isAmong(flag_, "-Xdxc -Xnvrtc -Xdxc... -Xnvrtc...")) {
            std::vector<std::string>& flags = flag_[2] == 'd' ? result_.dxcFlags : result_.nvccFlags;
            if (!flag_.ends_with('.')) flags.push_back(value());
            for (std::string word; flag_.ends_with('.') && (word = value()) != "-X.";) flags.push_back(word);
        } else {
            return false;
        }
        return true;
    }

    /// Those that only tune slangc, or that ask for what is always done here.
    bool parseIgnored() {
        if (flag_ == "-lang" && value() != "slang" && words_[next_ - 1] != "hlsl")
            throw UsageError("-lang takes slang or hlsl");
        if (flag_ == "-diagnostic-color" && !isAmong(value(), "always never auto"))
            throw UsageError("-diagnostic-color takes always, never or auto");
        if (flag_ == "-module-name") return !value().empty();
        return isAmong(
            flag_,
            "-lang -diagnostic-color -O -emit-spirv-directly -emit-spirv-via-glsl -Wall -Wextra -Wpedantic "
            "-verbose-paths -whole-program -no-mangle -disable-source-map -parameter-blocks-use-register-spaces "
            "-gdefault-format -gc7 -gpdb -gstabs -gcoff -gdwarf "
            "-minimum-slang-optimization -disable-non-essential-validations");
    }

    void finish() {
        if (!result_.information.empty()) return;
        change([paths = searchPaths_](Settings& settings) { settings.addSearchPaths(paths); });
        if (earlyStage_) {
            result_.invocation.entries.emplace_back("main");
            result_.invocation.stages.push_back(earlyStage_);
        }
        matchOutputs();
        result_.options.lineDirectives = hasLines_.value_or(isDebug_);
        passOnCapabilities();
        passOnFloatMode();
        if (isDebug_) result_.dxcFlags.insert(result_.dxcFlags.end(), {"-Zi", "-Qembed_debug"});
        if (isDebug_) result_.nvccFlags.emplace_back("-lineinfo");
        for (const std::string& path : searchPaths_) result_.nvccFlags.push_back("-I" + path);
    }

    void passOnCapabilities() {
        for (SlangcOutput& output : result_.outputs) {
            const auto target = std::ranges::find(targets_, output.target);
            const Settings& named = named_[target != targets_.end() ? target - targets_.begin() + 1 : 0];
            output.profile = named.targetProfile;
            output.capabilities = named.capabilities;
            output.shaderModel = shaderModelOf(output.profile);
            for (const std::string& name : named.capabilities) {
                // Every nvcc's default is at least the 7.0 that is the last of the older ones.
                if (output.target == "ptx" && name.starts_with("cuda_sm_") && name.size() == 11 && name[8] > '7')
                    result_.nvccFlags.insert(result_.nvccFlags.begin(),
                                             std::string("-arch=compute_") + name[8] + name[10]);
            }
        }
    }

    void passOnFloatMode() {
        if (floatMode_ == "fast") result_.nvccFlags.emplace_back("--use_fast_math");
        if (floatMode_ != "precise") return;
        result_.options.precise = true;
        result_.dxcFlags.emplace_back("-Gis");
        result_.nvccFlags.emplace_back("--fmad=false");
    }

    /// Gives each `-o` its target, and each target an output.
    void matchOutputs() {
        std::vector<SlangcOutput>& outputs = result_.outputs;
        for (SlangcOutput& output : outputs) {
            const std::string_view extension = extensionOf(output.path);
            const std::string implied = targetNamed(extension.substr(extension.empty() ? 0 : 1));
            if (targets_.empty() || std::ranges::count(targets_, implied) != 0) output.target = implied;
            if (output.target.empty() && !targets_.empty()) output.target = targets_.front();
            if (output.target.empty())
                throw UsageError("the name '" + output.path + "' does not tell the target; add -target");
        }
        const auto countOf = [&](const std::string& target) {
            return std::ranges::count(outputs, target, &SlangcOutput::target);
        };
        for (SlangcOutput& output : outputs) {
            if (countOf(output.target) == 1) output.entry.reset();
        }
        const size_t entries = result_.invocation.entries.size();
        for (const std::string& target : targets_) {
            if (countOf(target) != 0) continue;
            // A GLSL file holds one entry point, so several are printed one after another.
            if (target != "glsl" || entries < 2) outputs.push_back({target, {}, {}});
            for (size_t entry = 0; target == "glsl" && entries > 1 && entry < entries; ++entry)
                outputs.push_back({target, {}, entry});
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
    /// They hold the profile and the capabilities: those before any target, then each target's.
    std::vector<Settings> named_{1};
    std::string floatMode_;
    bool isDebug_ = false;
    std::optional<bool> hasLines_;
};

}  // namespace

SlangcArguments parseSlangcArguments(const std::vector<std::string>& words) { return Parser(words).parse(); }

}  // namespace slanglens::server
