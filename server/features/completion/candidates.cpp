#include "server/features/completion/candidates.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "server/features/support/describe.h"
#include "server/features/support/documentation.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

/// Describing a declaration resolves it, so only those that can be seen without scrolling far get it.
constexpr size_t detailLimit = 80;
/// The same for one that only has the typed letters somewhere. Few of those are meant, and there are many.
constexpr size_t looseDetailLimit = 16;
constexpr size_t itemLimit = 2000;
/// By `Match`.
constexpr std::array penalties{-40, 0, 200, 450, 800, 1100};

std::string detailOf(Decl* decl, sema::Terms outerArguments) {
    if (decl->kind == DeclKind::Variable || decl->kind == DeclKind::Parameter || decl->kind == DeclKind::Property)
        return sema::toString(sema::substitute(decl->program(), sema::typeOf(decl), outerArguments));
    if (decl->kind != DeclKind::Function) return describe(decl);
    const sema::Terms own = sema::selfRef(decl)->arguments;
    std::vector<const sema::Term*> arguments(own.begin(), own.end());
    std::copy_n(outerArguments.begin(), std::min(outerArguments.size(), own.size()), arguments.begin());
    return describeCallable(sema::intern(decl->program(), sema::TermKind::Ref, decl, arguments)).text;
}

}  // namespace

Candidates::Entry* Candidates::add(std::string_view label, SymbolKind kind, int rank) {
    const std::optional<Match> match = matchName(typed_, label);
    if (!match || label.empty()) return nullptr;
    const int score = rank + penalties[static_cast<size_t>(*match)];
    const bool isLoose = *match == Match::Letters;
    const auto [known, isNew] = byLabel_.try_emplace(std::string(label), entries_.size());
    if (isNew) return &entries_.emplace_back(Entry{{std::string(label), kind}, score, entries_.size(), isLoose});
    Entry& entry = entries_[known->second];
    const bool isOverload =
        kind == entry.completion.kind && (kind == SymbolKind::Function || kind == SymbolKind::Method);
    if (isOverload && score == entry.score) ++entry.overloads;
    if (score >= entry.score) return nullptr;
    entry = {{std::string(label), kind}, score, entry.order, isLoose};
    return &entry;
}

void Candidates::addWord(std::string_view label, SymbolKind kind, int rank, std::string detail,
                         std::string_view documentation) {
    if (Entry* entry = add(label, kind, rank)) {
        entry->completion.detail = std::move(detail);
        entry->completion.documentation = documentation;
    }
}

void Candidates::addDeclaration(Decl* decl, int rank, sema::Terms outerArguments, std::string_view label) {
    const bool isDeprecated = decl->has(AttributeKind::Deprecated);
    if (isDeprecated) rank += 300;
    // Libraries mark what is not meant for their users with underscores.
    if (decl->name.text().starts_with('_') && !typed_.starts_with('_') && !isLocal(decl))
        rank += decl->name.text().starts_with("__") ? 200 : 150;
    if (Entry* entry = add(label.empty() ? decl->name.text() : label, kindOf(decl), rank)) {
        entry->decl = decl;
        entry->outerArguments.assign(outerArguments.begin(), outerArguments.end());
        entry->completion.isDeprecated = isDeprecated;
    }
}

Completions Candidates::finish(FileRange replaced) {
    // Fields keep the order in which they are declared.
    const auto orderOf = [](const Entry& entry) {
        const bool isField =
            entry.completion.kind == SymbolKind::Field || entry.completion.kind == SymbolKind::EnumCase;
        const size_t place = !isField ? 0 : entry.decl != nullptr ? entry.decl->index : entry.order;
        return std::tuple(entry.score, !isField, place, std::string_view(entry.completion.label));
    };
    std::vector<std::pair<decltype(orderOf(entries_[0])), Entry*>> sorted;
    sorted.reserve(entries_.size());
    for (Entry& entry : entries_) sorted.emplace_back(orderOf(entry), &entry);
    std::ranges::sort(sorted);
    sorted.resize(std::min(sorted.size(), itemLimit));
    Completions result{replaced, {}, entries_.size() > detailLimit};
    result.items.reserve(sorted.size());
    for (const auto& item : sorted) {
        Entry& entry = *item.second;
        if (entry.decl != nullptr && result.items.size() >= (entry.isLoose ? looseDetailLimit : detailLimit)) {
            result.isIncomplete = true;
        } else if (entry.decl != nullptr) {
            entry.completion.detail = detailOf(entry.decl, entry.outerArguments);
            if (entry.overloads > 0) entry.completion.detail += fmt::format(" (+{} more)", entry.overloads);
            entry.completion.documentation = documentationOf(entry.decl);
        }
        result.items.push_back(std::move(entry.completion));
    }
    return result;
}

bool isOffered(const sema::Found& found, std::string_view typed) {
    const std::string_view name = found.decl->name.text();
    if (!found.isAccessible || !isIdentifier(name) || found.decl->kind == DeclKind::Attribute) return false;
    if (found.decl->kind == DeclKind::Constructor || found.decl->kind == DeclKind::Subscript) return false;
    return !name.starts_with('_') || typed.starts_with('_') ||
           !(sema::isInLibrary(found.decl) || name.starts_with("__anonymous"));
}

std::optional<int> placeIn(std::string_view list, std::string_view word) {
    for (size_t at = list.find(word); at != std::string_view::npos && !word.empty(); at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ')
            return static_cast<int>(std::count(list.begin(), list.begin() + at, ' '));
    }
    return std::nullopt;
}

}  // namespace slanglens::server
