#include "spirv_grammar/enumerants.h"

namespace slanglens::spirv_grammar {

const GrammarEntry* findAnyEnumerant(std::string_view word) {
    const GrammarEntry* unprefixed = nullptr;
    for (const GrammarEntry& entry : allGrammarEntries()) {
        const std::string_view kind = entry.kind;
        if (word.starts_with(kind) && word.substr(kind.size()) == entry.name) return &entry;
        if (word == entry.name && (unprefixed == nullptr || kind == "Scope")) unprefixed = &entry;
    }
    return unprefixed;
}

}  // namespace slanglens::spirv_grammar
