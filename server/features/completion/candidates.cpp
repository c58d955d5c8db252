#include "server/features/completion/candidates.h"

#include <algorithm>
#include <tuple>

#include "server/features/support/describe.h"
#include "server/features/support/documentation.h"
#include "server/features/support/matching.h"

namespace slanglens::server {
namespace {

/// Describing a declaration resolves it, so only those that can be seen without scrolling far get it.
constexpr size_t detailLimit = 80;
constexpr size_t itemLimit = 2000;

}  // namespace

Candidates::Entry* Candidates::add(std::string_view label, SymbolKind kind, uint32_t rank) {
    const std::optional<unsigned> quality = matchQuality(typed_, label);
    if (!quality || label.empty()) return nullptr;
    const auto [known, isNew] = byLabel_.try_emplace(std::string(label), entries_.size());
    if (isNew)
        return &entries_.emplace_back(Entry{{std::string(label), kind, {}, {}, rank}, *quality, entries_.size()});
    Entry& entry = entries_[known->second];
    if (kind == entry.completion.kind && (kind == SymbolKind::Function || kind == SymbolKind::Method) &&
        rank == entry.completion.rank)
        ++entry.overloads;
    if (rank >= entry.completion.rank) return nullptr;
    entry = {{std::string(label), kind, {}, {}, rank}, *quality, entry.order};
    return &entry;
}

void Candidates::addWord(std::string_view label, SymbolKind kind, uint32_t rank, std::string detail) {
    if (Entry* entry = add(label, kind, rank)) entry->completion.detail = std::move(detail);
}

void Candidates::addDeclaration(Decl* decl, uint32_t rank, sema::Terms outerArguments) {
    if (Entry* entry = add(decl->name.text(), kindOf(decl), rank)) {
        entry->decl = decl;
        entry->outerArguments.assign(outerArguments.begin(), outerArguments.end());
    }
}

Completions Candidates::finish(FileRange replaced) {
    // Fields keep the order in which they are declared.
    const auto orderOf = [](const Entry& entry) {
        const bool isField =
            entry.completion.kind == SymbolKind::Field || entry.completion.kind == SymbolKind::EnumCase;
        return std::tuple(std::max(entry.quality, 2U) * (entry.quality != 0 ? 1 : 0), entry.completion.rank, !isField,
                          isField && entry.decl != nullptr ? entry.decl->index : entry.order * (isField ? 1 : 0),
                          std::string_view(entry.completion.label));
    };
    std::sort(entries_.begin(), entries_.end(),
              [&](const Entry& a, const Entry& b) { return orderOf(a) < orderOf(b); });
    Completions result{replaced, {}, entries_.size() > detailLimit};
    for (Entry& entry : entries_) {
        if (result.items.size() == itemLimit) break;
        if (entry.decl != nullptr && result.items.size() < detailLimit) {
            Decl* decl = entry.decl;
            const bool isValue = decl->kind == DeclKind::Variable || decl->kind == DeclKind::Parameter ||
                                 decl->kind == DeclKind::Property;
            if (isValue) {
                entry.completion.detail =
                    sema::toString(sema::substitute(decl->program(), sema::typeOf(decl), entry.outerArguments));
            } else {
                entry.completion.detail =
                    describe(decl) + (entry.overloads > 0 ? fmt::format(" (+{} more)", entry.overloads) : "");
            }
            entry.completion.documentation = documentationOf(decl);
        }
        result.items.push_back(std::move(entry.completion));
    }
    return result;
}

}  // namespace slanglens::server
