#include "base/attribute.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/hash.h"
#include "base/words.h"

namespace slanglens {
namespace {

using enum AttributeInfo::Place;
using enum AttributeInfo::Trait;

constexpr AttributeInfo attributes[] = {
    {AttributeKind::Custom, "user-attribute", onDeclaration, plain, "", ""},
#define ATTRIBUTE(kind, spellings, places, traits, parameters, documentation) \
    {AttributeKind::kind, spellings, places, traits, parameters, documentation},
#include "base/attributes.def"
#undef ATTRIBUTE
};

constexpr std::array<std::string_view, 5> semantics{"semantic", "register", "packoffset", "read", "write"};

}  // namespace

std::span<const AttributeInfo> builtinAttributes() { return std::span(attributes).subspan(1); }

const AttributeInfo& infoOf(AttributeKind kind) { return attributes[static_cast<size_t>(kind)]; }

std::string_view spelling(AttributeKind kind) {
    const std::string_view all = infoOf(kind).spellings;
    return all.substr(0, all.find(' '));
}

std::string flatSpelling(std::string_view name) {
    std::string flat(name);
    for (size_t colons = flat.find("::"); colons != std::string::npos; colons = flat.find("::"))
        flat.replace(colons, 2, "_");
    return flat;
}

AttributeKind findAttribute(std::string_view name) {
    // Never destroyed, since other threads may still parse while the process exits.
    static const auto* const kinds = [] {
        auto* table = new HashMap<std::string, AttributeKind>(2 * std::size(attributes));
        for (const AttributeInfo& row : builtinAttributes())
            forEachWord(row.spellings, [&](std::string_view word) { table->emplace(flatSpelling(word), row.kind); });
        return table;
    }();
    const auto found = kinds->find(flatSpelling(name));
    return found != kinds->end() ? found->second : AttributeKind::Custom;
}

std::string_view spelling(SemanticKind kind) { return semantics[static_cast<size_t>(kind)]; }

SemanticKind findSemantic(std::string_view name) {
    const auto found = std::ranges::find(semantics, name);
    return found != semantics.end() ? static_cast<SemanticKind>(found - semantics.begin()) : SemanticKind::Named;
}

}  // namespace slanglens
