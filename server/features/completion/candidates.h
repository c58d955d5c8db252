// Gathering completions, and the sources that they come from.
#pragma once

#include "base/hash.h"
#include "server/features/completion.h"
#include "server/features/support/cursor.h"
#include "server/features/support/matching.h"

namespace slanglens::server {

/// Keeps those that match what was typed, one of each name. A lower rank is likelier: a local has less than 50, and
/// a rare name of the library 400.
class Candidates {
public:
    explicit Candidates(std::string_view typed) : typed_(typed) {}

    bool matches(std::string_view label) const { return hasLettersOf(typed_, label); }
    void addWord(std::string_view label, SymbolKind kind, int rank, std::string detail = {},
                 std::string_view documentation = {});
    /// `label` stands in for its name.
    void addDeclaration(sema::Decl* decl, int rank, sema::Terms outerArguments = {}, std::string_view label = {});
    /// Works out the details of the best ones. Call it while the declarations live.
    Completions finish(FileRange replaced);

private:
    struct Entry {
        Completion completion;
        /// The rank, worsened by how loosely the label matches.
        int score = 0;
        size_t order = 0;
        /// The label only has the typed letters somewhere.
        bool isLoose = false;
        sema::Decl* decl = nullptr;
        std::vector<const sema::Term*> outerArguments;
        size_t overloads = 0;
    };

    /// Null when it does not match, or a better one has its name.
    Entry* add(std::string_view label, SymbolKind kind, int rank);

    std::string_view typed_;
    std::vector<Entry> entries_;
    HashMap<std::string, size_t> byLabel_;
};

/// Whether a user would write its name.
bool isOffered(const sema::Found& found, std::string_view typed);
/// Its place in a list of words that has a space on both sides of each.
std::optional<int> placeIn(std::string_view list, std::string_view word);

/// After `x.`, `T.` or `n::`.
Completions completeMember(const Document& document, const Cursor& cursor);
Completions completeInScope(const Document& document, const Cursor& cursor);
/// Each is null unless the cursor is in such a place.
std::optional<Completions> completePath(const Document& document, const Cursor& cursor);
std::optional<Completions> completeDirective(const Document& document, const Cursor& cursor);
std::optional<Completions> completeAttribute(const Document& document, const Cursor& cursor);
std::optional<Completions> completeCapability(const Document& document, const Cursor& cursor);
std::optional<Completions> completeSemantic(const Document& document, const Cursor& cursor);

}  // namespace slanglens::server
