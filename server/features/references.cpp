#include "server/features/references.h"

#include "server/features/support/directives.h"
#include "server/features/support/guesses.h"
#include "server/features/support/namesakes.h"
#include "server/features/support/relations.h"
#include "server/features/support/words.h"

namespace slanglens::server {
namespace {

std::vector<Occurrence> macroOccurrences(const Document& document, Name name, bool isWorkspaceWide) {
    const auto plain = plainTokens({document}, name);
    std::vector<Occurrence> found;
    for (const WrittenWord& word : isWorkspaceWide ? MacroReach(FileGraph(document), document, name).words
                                                   : writtenWords(document.source().text(), document.file, name)) {
        if (word.place != WrittenWord::Place::Parameter && !plain.contains({word.range.file, word.range.begin}))
            found.push_back({word.range, word.place == WrittenWord::Place::Definition});
    }
    for (const WrittenWord& word : isWorkspaceWide ? std::vector<WrittenWord>() : macroWordsInExamples(document, name))
        found.push_back({word.range});
    return found;
}

std::vector<Use> familyUses(const Document& document, Decl* decl) {
    const Namesakes namesakes(FileGraph(document), decl);
    const std::vector<Decl*> family = namesakes.familyOf(decl, false);
    return usesAmong(namesakes.uses, Identities(family.begin(), family.end()));
}

std::vector<Occurrence> occurrences(const Document& document, uint32_t offset, bool isWorkspaceWide) {
    std::vector<Use> uses = usesAt(document, offset);
    // Most words are plain names, which need no look at the directives.
    if (uses.empty() || macroAt(document, offset)) {
        if (const std::optional<WrittenWord> macro = macroWordAt(document, offset))
            return macroOccurrences(document, Name(textOf(document.sources(), macro->range)), isWorkspaceWide);
    }
    if (uses.empty()) {
        const std::optional<Use> guess = likelyUseAt(document, offset);
        if (!guess) return {};
        uses = {*guess};
    }
    // On `S(1)`, the word is the type's name.
    Decl* decl = uses.front().role == Role::Call && uses.back().decl != nullptr && isTypeDeclaration(uses.back().decl)
                     ? uses.back().decl
                     : uses.front().decl;
    if (decl == nullptr) return {};
    std::vector<Occurrence> found;
    for (const Use& use :
         isWorkspaceWide && !isLocal(decl) ? familyUses(document, decl) : usesOf(document, {decl}, false)) {
        found.push_back({use.range, use.role == Role::Declaration, use.role == Role::Write});
    }
    return found;
}

}  // namespace

std::vector<Occurrence> highlights(const Document& document, uint32_t offset) {
    return occurrences(document, offset, false);
}

std::vector<Occurrence> references(const Document& document, uint32_t offset) {
    return occurrences(document, offset, true);
}

}  // namespace slanglens::server
