#include "server/features/support/guesses.h"

#include "server/features/support/directives.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

Use useOf(Decl* decl, FileRange word, sema::Terms outerArguments) {
    const bool hasType =
        decl->kind != DeclKind::Namespace && decl->kind != DeclKind::Module && decl->kind != DeclKind::Attribute;
    return {Role::Read, word, decl, nullptr,
            hasType ? sema::substitute(decl->program(), sema::typeOf(decl), outerArguments) : nullptr};
}

/// What the word means where the macro that holds it is first used in this file.
std::optional<Use> useThrough(const Document& document, const syntax::MacroDefinition& macro, FileRange word) {
    const syntax::PreprocessorRecord& record = recordOf(document);
    for (const syntax::MacroUse& place : record.uses) {
        if (&record.macros[place.macro] != &macro || place.nameRange.file != document.file) continue;
        for (Use use : usesIn(document, place.nameRange)) {
            if (use.decl == nullptr || use.decl->name != textOf(document.sources(), word)) continue;
            use.range = word;
            return use;
        }
    }
    return std::nullopt;
}

}  // namespace

FileRange wordAt(const Document& document, uint32_t offset) {
    const std::string_view text = document.text();
    FileRange word{document.file, offset, offset};
    while (word.begin > 0 && isWordCharacter(text[word.begin - 1])) --word.begin;
    while (word.end < text.size() && isWordCharacter(text[word.end])) ++word.end;
    return isIdentifier(textOf(document.sources(), word)) ? word : FileRange{document.file, offset, offset};
}

std::optional<Use> guessUse(const Document& document, FileRange word) {
    const Name name(textOf(document.sources(), word));
    Decl* site = declarationAround(document, word.begin);
    Decl* decl = nullptr;
    if (const FileRange body = bodyRangeOf(site); contains(body, word)) {
        for (const Use& use : usesIn(document, {word.file, body.begin + 1, word.begin})) {
            if (use.role == Role::Declaration && use.decl != nullptr && use.decl->name == name && use.range != word)
                decl = use.decl;
        }
    }
    if (decl == nullptr) {
        const sema::LookupResult found = sema::lookup(site, name);
        if (found.empty()) return std::nullopt;
        decl = found.front().decl;
    }
    return useOf(decl, word, {});
}

std::optional<Use> guessQualified(const Document& document, const Cursor& cursor, size_t distance) {
    const auto wordOf = [&](size_t at) { return at == 0 ? cursor.word : cursor.before(at).range; };
    size_t first = distance;
    for (; cursor.before(first + 1).kind == TokenKind::Dot || cursor.before(first + 1).kind == TokenKind::Scope;
         first += 2) {
        if (cursor.before(first + 2).kind != TokenKind::Identifier) return std::nullopt;
    }
    Decl* site = declarationAround(document, cursor.word.begin);
    std::optional<Use> use = guessUse(document, wordOf(first));
    for (; use && first > distance; first -= 2) {
        const Name name(textOf(document.sources(), wordOf(first - 2)));
        sema::LookupResult found;
        if (use->decl->kind == DeclKind::Namespace) found = sema::lookupInNamespace(site, use->decl, name);
        if (use->type != nullptr) found = sema::lookupMember(site, use->type, name);
        if (found.empty()) return std::nullopt;
        use = useOf(found.front().decl, wordOf(first - 2), found.front().outerArguments);
    }
    return use;
}

std::optional<Use> likelyUseAt(const Document& document, uint32_t offset) {
    if (const std::optional<Use> use = useAt(document, offset)) return use;
    const FileRange word = wordAt(document, offset);
    if (word.begin == word.end || !isUnseen(document, word)) return std::nullopt;
    const Cursor cursor(document, word.end);
    if (cursor.word != word) return std::nullopt;
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        if (!contains(macro.range, word)) continue;
        if (const std::optional<Use> use = useThrough(document, macro, word)) return use;
    }
    return guessQualified(document, cursor, 0);
}

}  // namespace slanglens::server
