// Look-ups in the generated table, which is sorted by kind and then by name.
#include "spirv_grammar/grammar.h"

#include <algorithm>
#include <utility>

namespace slanglens::spirv_grammar {
namespace {

// NOLINTNEXTLINE(*-avoid-c-arrays): deducing a std::array from thousands of rows exceeds the compilers' limits.
constexpr GrammarEntry entries[] = {
#include "spirv_grammar.inc"
};

const GrammarEntry* firstFrom(std::string_view kind, std::string_view name) {
    using Key = std::pair<std::string_view, std::string_view>;
    return std::lower_bound(
        std::begin(entries), std::end(entries), Key(kind, name),
        [](const GrammarEntry& entry, const Key& key) { return Key(entry.kind, entry.name) < key; });
}

}  // namespace

std::span<const GrammarEntry> allGrammarEntries() { return entries; }

const GrammarEntry* findEntry(std::string_view kind, std::string_view name) {
    const GrammarEntry* entry = firstFrom(kind, name);
    return entry != std::end(entries) && entry->kind == kind && entry->name == name ? entry : nullptr;
}

const GrammarEntry* findEntry(std::string_view kind, uint32_t value) {
    const GrammarEntry* entry = firstFrom(kind, "");
    for (; entry != std::end(entries); ++entry) {
        if (entry->value == value) return entry->kind == kind ? entry : nullptr;
    }
    return nullptr;
}

std::vector<std::string_view> splitWords(std::string_view list) {
    std::vector<std::string_view> words;
    while (!list.empty()) {
        words.push_back(list.substr(0, list.find(' ')));
        list.remove_prefix(std::min(list.size(), words.back().size() + 1));
    }
    return words;
}

}  // namespace slanglens::spirv_grammar
