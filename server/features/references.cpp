#include "server/features/references.h"

#include <algorithm>

#include "server/features/support/directives.h"
#include "server/features/support/guesses.h"
#include "server/features/support/relations.h"

namespace slanglens::server {
namespace {

std::vector<Occurrence> macroOccurrences(const Document& document, const syntax::MacroDefinition& macro,
                                         bool isWorkspaceWide) {
    const Name name = macro.name;
    const FileRange definition = macro.nameRange;
    std::vector<Occurrence> found;
    if (definition.valid() && (isWorkspaceWide || definition.file == document.file))
        found.push_back({definition, true});
    for (const Document& other :
         isWorkspaceWide ? documentsWith(document.analysis, name.text()) : std::vector{document}) {
        const syntax::PreprocessorRecord& record = recordOf(other);
        for (const syntax::MacroUse& use : record.uses) {
            const syntax::MacroDefinition& used = record.macros[use.macro];
            if (use.nameRange.file == other.file && used.name == name && used.nameRange == definition)
                found.push_back({use.nameRange});
        }
    }
    std::sort(found.begin(), found.end(),
              [](const Occurrence& a, const Occurrence& b) { return precedes(a.range, b.range); });
    const auto isSame = [](const Occurrence& a, const Occurrence& b) { return a.range == b.range; };
    found.erase(std::unique(found.begin(), found.end(), isSame), found.end());
    return found;
}

std::vector<Occurrence> occurrences(const Document& document, uint32_t offset, bool isWorkspaceWide) {
    if (const std::optional<MacroAt> macro = macroAt(document, offset))
        return macroOccurrences(document, *macro->definition, isWorkspaceWide);
    std::vector<Use> uses = usesAt(document, offset);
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
         usesOf(document, isWorkspaceWide ? familyOf(document.analysis, decl) : std::vector{decl}, isWorkspaceWide)) {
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
