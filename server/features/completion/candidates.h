// Gathering completions, and the sources that they come from.
#pragma once

#include "base/hash.h"
#include "server/features/completion.h"
#include "server/features/support/cursor.h"

namespace slanglens::server {

/// Keeps those that match what was typed, one of each name.
class Candidates {
public:
    explicit Candidates(std::string_view typed) : typed_(typed) {}

    void addWord(std::string_view label, SymbolKind kind, uint32_t rank, std::string detail = {});
    void addDeclaration(sema::Decl* decl, uint32_t rank, sema::Terms outerArguments = {});
    /// Works out the details of the best ones. Call it while the declarations live.
    Completions finish(FileRange replaced);

private:
    struct Entry {
        Completion completion;
        unsigned quality = 0;
        size_t order = 0;
        sema::Decl* decl = nullptr;
        std::vector<const sema::Term*> outerArguments;
        size_t overloads = 0;
    };

    /// Null when it does not match, or a better one has its name.
    Entry* add(std::string_view label, SymbolKind kind, uint32_t rank);

    std::string_view typed_;
    std::vector<Entry> entries_;
    HashMap<std::string, size_t> byLabel_;
};

/// After `x.`, `T.` or `n::`.
Completions completeMember(const Document& document, const Cursor& cursor);
Completions completeInScope(const Document& document, const Cursor& cursor);
/// Each is null unless the cursor is in such a place.
std::optional<Completions> completePath(const Document& document, const Cursor& cursor);
std::optional<Completions> completeDirective(const Document& document, const Cursor& cursor);
std::optional<Completions> completeAttribute(const Document& document, const Cursor& cursor);
std::optional<Completions> completeSemantic(const Document& document, const Cursor& cursor);

}  // namespace slanglens::server
