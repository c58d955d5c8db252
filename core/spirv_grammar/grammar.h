// SPIR-V's opcodes and enumerants, from the grammar that was installed at build time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace slanglens::spirv_grammar {

/// An opcode (of the kind `Op`), an instruction of GLSL.std.450 (`GLSL450`), or an enumerant.
struct GrammarEntry {
    const char* kind;
    const char* name;
    uint32_t value;
    /// These three are words between spaces. An operand's kind may end in `?` or `*`.
    const char* operands;
    /// Any one of each list is enough, and the first is preferred.
    const char* capabilities;
    const char* extensions;
    /// From SPIR-V 1.`coreSince` on it needs none of the extensions. It is 255 when it is in no version's core.
    uint32_t coreSince;
};

std::span<const GrammarEntry> allGrammarEntries();
const GrammarEntry* findEntry(std::string_view kind, std::string_view name);
const GrammarEntry* findEntry(std::string_view kind, uint32_t value);
std::vector<std::string_view> splitWords(std::string_view list);

}  // namespace slanglens::spirv_grammar
