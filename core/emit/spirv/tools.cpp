// The only file that knows SPIRV-Tools.
#include "emit/spirv/tools.h"

#include <algorithm>
#include <regex>
#include <spirv-tools/libspirv.hpp>

#include "base/diagnostics/legalize.h"

namespace slanglens::emit::spirv {
namespace {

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

}  // namespace

bool toolsCanRead(const Code& code, Diagnostics& diagnostics) {
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    std::string problem;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { problem = message; });
    std::string text;
    if (tools.Disassemble(code.words, &text, SPV_BINARY_TO_TEXT_OPTION_NONE)) return true;
    // An opcode or an enumerant that it has never heard of is the library's age. Anything else is the module's fault.
    const bool isUnknown = problem.starts_with("Invalid opcode") || problem.find(" operand: ") != std::string::npos;
    diagnostics.report(sourceNear(code, 0), isUnknown ? diag::spirvToolsTooOld : diag::invalidSpirv, problem);
    return false;
}

void validate(const Code& code, bool isLibrary, Diagnostics& diagnostics) {
    spvtools::SpirvTools tools(isLibrary ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](spv_message_level_t level, const char*, const spv_position_t& position, const char* message) {
            if (level > SPV_MSG_ERROR) return;
            std::string text = message;
            std::replace(text.begin(), text.end(), '\n', ' ');
            diagnostics.report(sourceNear(code, position.index), diag::invalidSpirv,
                               text.substr(0, text.find_last_not_of(' ') + 1));
        });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    tools.Validate(code.words.data(), code.words.size(), options);
}

MappedText disassemble(const Code& code) {
    const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    std::string text;
    tools.Disassemble(code.words, &text,
                      SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                          SPV_BINARY_TO_TEXT_OPTION_INDENT);
    MappedText mapped;
    mapped.addLine(fmt::format("; SPIR-V 1.{}", code.words[1] >> 8 & 0xff));
    std::string_view rest = text;
    for (size_t index = 0; !rest.empty(); ++index) {
        const size_t end = endOfInstruction(rest);
        mapped.addLine(rest.substr(0, end),
                       index < code.instructionSources.size() ? code.instructionSources[index] : SourceRange());
        rest.remove_prefix(std::min(rest.size(), end + 1));
    }
    return mapped;
}

MappedText disassemblePortable(const Code& portable, const Code& vendors, Diagnostics& diagnostics) {
    Diagnostics problems;
    if (toolsCanRead(portable, problems)) return disassemble(portable);
    // Older tools know the same instructions under NVIDIA's names, but for a miss, which has one more operand.
    MappedText listing = disassemble(vendors);
    if (listing.text.find("OpHitObjectRecordMiss") != std::string::npos) {
        diagnostics.add(problems.items().front());
        return {};
    }
    const std::regex twins("(Op\\w*(?:HitObject|ReorderThread)\\w*|HitObjectAttribute|ShaderInvocationReorder)NV");
    listing.text = std::regex_replace(listing.text, twins, "$1EXT");
    listing.text = std::regex_replace(listing.text, std::regex("NV(_shader_invocation_reorder)"), "EXT$1");
    listing.text = std::regex_replace(listing.text, std::regex("NV(_compute_shader_derivatives)"), "KHR$1");
    return listing;
}

}  // namespace slanglens::emit::spirv
