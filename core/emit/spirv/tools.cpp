// The only file that knows SPIRV-Tools.
#include "emit/spirv/tools.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <array>
#include <future>
#include <memory>
#include <optional>
#include <regex>
#include <thread>

#ifdef __linux__
#include <dlfcn.h>
#endif

#include "base/cancellation.h"
#include "base/diagnostics/hosts.h"
#include "base/diagnostics/legalize.h"
#include "base/hash.h"
#include "emit/spirv/spirv.h"

namespace slanglens::emit::spirv {
namespace {

#define TOOL_FUNCTIONS(EACH)                      \
    EACH(spvContextCreate)                        \
    EACH(spvContextDestroy)                       \
    EACH(spvValidatorOptionsCreate)               \
    EACH(spvValidatorOptionsDestroy)              \
    EACH(spvValidatorOptionsSetScalarBlockLayout) \
    EACH(spvValidatorOptionsSetFriendlyNames)     \
    EACH(spvValidateWithOptions) EACH(spvBinaryToText) EACH(spvTextDestroy) EACH(spvDiagnosticDestroy)

/// The functions of the newer library that comes with the executable, or else those of the one that is linked in.
struct Tools {
#define DECLARE(name) decltype(&::name) name = &::name;
    TOOL_FUNCTIONS(DECLARE)
#undef DECLARE
    bool isNewer = false;

    Tools() {
#ifdef __linux__
        // Beside a build, and in an installation.
        void* library = dlopen("$ORIGIN/lib/libSPIRV-Tools-shared.so", RTLD_LAZY);
        if (library == nullptr) library = dlopen("$ORIGIN/../lib/slanglens/libSPIRV-Tools-shared.so", RTLD_LAZY);
        if (library == nullptr) return;
#define LOAD(name) name = reinterpret_cast<decltype(name)>(dlsym(library, #name));
        TOOL_FUNCTIONS(LOAD)
#undef LOAD
        isNewer = true;
#endif
    }
};

/// The first call says when they are loaded.
const std::shared_future<Tools>& loading(std::launch policy) {
    static const std::shared_future<Tools> loaded = std::async(policy, [] { return Tools(); });
    return loaded;
}

const Tools& tools() { return loading(std::launch::deferred).get(); }

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*destroy)(T*)) {
    return {object, destroy};
}

struct Problem {
    std::string text;
    size_t instruction = 0;

    /// An opcode or an enumerant that the tools have never heard of is their age. Anything else is the module's fault.
    bool isUnknownWord() const {
        return text.starts_with("Invalid opcode") ||
               (text.starts_with("Invalid ") && text.find(" operand: ") != std::string::npos);
    }

    /// Older tools do not see that a mesh shader has one of these for each primitive, and refuse the array.
    bool isMisjudged() const {
        constexpr std::array rules{"CullPrimitiveEXT-07036", "PrimitiveShadingRateKHR-04486"};
        return !tools().isNewer &&
               std::ranges::any_of(rules, [&](const char* rule) { return text.find(rule) != std::string::npos; });
    }
};

Problem problemOf(spv_diagnostic diagnostic) {
    if (diagnostic == nullptr) return {"SPIRV-Tools gave no reason"};
    Problem problem{diagnostic->error, diagnostic->position.index};
    tools().spvDiagnosticDestroy(diagnostic);
    std::ranges::replace(problem.text, '\n', ' ');
    problem.text.erase(problem.text.find_last_not_of(' ') + 1);
    return problem;
}

std::optional<Problem> validate(const Code& code, bool isLibrary) {
    const Tools& api = tools();
    const auto context =
        owned(api.spvContextCreate(isLibrary ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_3), api.spvContextDestroy);
    const auto options = owned(api.spvValidatorOptionsCreate(), api.spvValidatorOptionsDestroy);
    api.spvValidatorOptionsSetScalarBlockLayout(options.get(), true);
    // Making up a name for each id takes much of the time, and the error has its source line anyway.
    api.spvValidatorOptionsSetFriendlyNames(options.get(), false);
    spv_const_binary_t binary{code.words.data(), code.words.size()};
    spv_diagnostic diagnostic = nullptr;
    if (api.spvValidateWithOptions(context.get(), options.get(), &binary, &diagnostic) != SPV_SUCCESS)
        return problemOf(diagnostic);
    api.spvDiagnosticDestroy(diagnostic);
    return std::nullopt;
}

/// An instruction starts a line, with its result or its opcode. A string in it may go on over more lines.
size_t endOfInstruction(std::string_view text) {
    bool isInString = false;
    for (size_t index = 0; index < text.size(); ++index) {
        if (text[index] == '\\') {
            ++index;
        } else if (text[index] == '"') {
            isInString = !isInString;
        } else if (text[index] == '\n' && !isInString) {
            return index;
        }
    }
    return text.size();
}

/// The source nearest before the instruction, since declarations have none of their own.
SourceRange sourceNear(const Code& code, size_t instruction) {
    for (size_t index = std::min(instruction, code.instructionSources.size()); index-- > 0;) {
        if (code.instructionSources[index].valid()) return code.instructionSources[index];
    }
    const auto first = std::find_if(code.instructionSources.begin(), code.instructionSources.end(),
                                    [](SourceRange range) { return range.valid(); });
    return first != code.instructionSources.end() ? *first : SourceRange();
}

/// The disassembler tries `x_0`, `x_1` and so on for each further `x`, which is quadratic. It goes by an id's first
/// name, so this puts those that it would arrive at before all others. Returns how many.
size_t prependDistinctNames(std::vector<uint32_t>& words) {
    constexpr size_t headerSize = 5;
    constexpr uint32_t opName = 5;
    HashMap<std::string_view, size_t> counts;
    std::vector<uint32_t> added;
    size_t addedCount = 0;
    for (size_t at = headerSize; at < words.size(); at += words[at] >> 16) {
        if ((words[at] & 0xffff) != opName) continue;
        const std::string_view name = reinterpret_cast<const char*>(&words[at + 2]);
        const size_t earlier = counts[name]++;
        if (earlier == 0) continue;
        const std::string distinct = fmt::format("{}_{}", name, earlier - 1);
        const size_t length = distinct.size() / 4 + 1;
        added.insert(added.end(), {static_cast<uint32_t>(length + 2) << 16 | opName, words[at + 1]});
        added.resize(added.size() + length);
        distinct.copy(reinterpret_cast<char*>(&added[added.size() - length]), distinct.size());
        ++addedCount;
    }
    words.insert(words.begin() + headerSize, added.begin(), added.end());
    return addedCount;
}

std::optional<Problem> disassemble(const Code& code, MappedText& mapped) {
    const Tools& api = tools();
    const auto context = owned(api.spvContextCreate(SPV_ENV_UNIVERSAL_1_6), api.spvContextDestroy);
    spv_text made = nullptr;
    spv_diagnostic diagnostic = nullptr;
    constexpr uint32_t style = SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                               SPV_BINARY_TO_TEXT_OPTION_INDENT;
    std::vector<uint32_t> words = code.words;
    const size_t addedLines = prependDistinctNames(words);
    if (api.spvBinaryToText(context.get(), words.data(), words.size(), style, &made, &diagnostic) != SPV_SUCCESS)
        return problemOf(diagnostic);
    const auto text = owned(made, api.spvTextDestroy);
    mapped.addLine(fmt::format("; SPIR-V 1.{}", code.words[1] >> 8 & 0xff));
    std::string_view rest(text->str, text->length);
    for (size_t line = 0; line < addedLines; ++line) rest.remove_prefix(endOfInstruction(rest) + 1);
    for (size_t index = 0; !rest.empty(); ++index) {
        const size_t end = endOfInstruction(rest);
        mapped.addLine(rest.substr(0, end),
                       index < code.instructionSources.size() ? code.instructionSources[index] : SourceRange());
        rest.remove_prefix(std::min(rest.size(), end + 1));
    }
    return std::nullopt;
}

/// Older tools know the same instructions under NVIDIA's names, but for a miss, which has one more operand.
bool disassembleAsPortable(const Code& vendors, MappedText& mapped) {
    MappedText listing;
    if (disassemble(vendors, listing) || listing.text.find("OpHitObjectRecordMiss") != std::string::npos) return false;
    const std::regex twins("(Op\\w*(?:HitObject|ReorderThread)\\w*|HitObjectAttribute|ShaderInvocationReorder)NV");
    listing.text = std::regex_replace(listing.text, twins, "$1EXT");
    listing.text = std::regex_replace(listing.text, std::regex("NV(_shader_invocation_reorder)"), "EXT$1");
    listing.text = std::regex_replace(listing.text, std::regex("NV(_compute_shader_derivatives)"), "KHR$1");
    mapped = std::move(listing);
    return true;
}

Code inspectedHere(Code code, const Code& vendors, bool isLibrary, const Options& options, Diagnostics& diagnostics) {
    const bool hasTwin = !vendors.words.empty();
    std::optional<Problem> problem;
    if (options.validate) problem = validate(code, isLibrary);
    // Older tools may also take a portable extension for a missing one, so there the twin has the last word.
    if (problem && hasTwin && !tools().isNewer) problem = validate(vendors, isLibrary);
    if (problem && !problem->isUnknownWord() && !problem->isMisjudged()) {
        diagnostics.report(sourceNear(code, problem->instruction), diag::invalidSpirv, problem->text);
        return {};
    }
    if (options.disassemble) {
        const std::optional<Problem> unreadable = disassemble(code, code.text);
        if (unreadable && !(hasTwin && disassembleAsPortable(vendors, code.text))) {
            diagnostics.report(sourceNear(code, 0), diag::spirvToolsCannotList, unreadable->text);
            return {};
        }
    }
    if (problem) diagnostics.report(sourceNear(code, 0), diag::spirvToolsTooOld, problem->text);
    return code;
}

}  // namespace

void prepareValidator() { loading(std::launch::async | std::launch::deferred); }

Code inspected(Code code, const Code& vendors, bool isLibrary, const Options& options, Diagnostics& diagnostics) {
    // About 10 ms of work for the tools.
    constexpr size_t fewWords = 20'000;
    if (code.words.size() < fewWords) return inspectedHere(std::move(code), vendors, isLibrary, options, diagnostics);
    // They cannot be stopped, so they get a thread and inputs of their own, which a cancellation leaves behind.
    std::packaged_task<std::pair<Code, Diagnostics>()> task([=, code = std::move(code)]() mutable {
        Diagnostics found;
        Code done = inspectedHere(std::move(code), vendors, isLibrary, options, found);
        return std::pair(std::move(done), std::move(found));
    });
    std::future<std::pair<Code, Diagnostics>> result = task.get_future();
    std::thread(std::move(task)).detach();
    while (result.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) checkCancelled();
    auto [done, found] = result.get();
    diagnostics.append(found);
    return std::move(done);
}

}  // namespace slanglens::emit::spirv
