// Completing from fixed lists: directives, attributes, capabilities and semantics.
#include <utility>

#include "base/system_value.h"
#include "sema/flow/capability_tables.h"
#include "server/features/completion/candidates.h"
#include "server/features/support/declarations.h"
#include "server/features/support/describe.h"
#include "server/features/support/directives.h"
#include "server/features/support/vocabulary.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr std::string_view commonAttributes =
    " Differentiable shader numthreads mutating ForceUnroll MaxIters ForceInline BackwardDerivativeOf "
    "ForwardDerivativeOf unroll vk::binding vk::push_constant vk::location ";

/// The attributes whose string is one of a few.
constexpr std::pair<std::string_view, std::string_view> attributeChoices[] = {
    {"domain", "tri quad isoline"},
    {"partitioning", "integer fractional_even fractional_odd pow2"},
    {"outputtopology", "point line triangle triangle_cw triangle_ccw"},
};

Completions fromList(const Document& document, const Cursor& cursor, std::string_view words) {
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const std::string_view word : split(words, ' ')) candidates.addWord(word, SymbolKind::Keyword, 0);
    return candidates.finish(cursor.word);
}

Completions completeAttributeString(const Document& document, const Cursor& cursor, const std::string& attribute) {
    const FileRange typed{document.file, cursor.before().range.begin + 1, cursor.word.end};
    Candidates candidates(textOf(document.sources(), typed));
    for (int stage = 0; attribute == "shader" && stage <= static_cast<int>(Stage::Callable); ++stage)
        candidates.addWord(stageName(static_cast<Stage>(stage)), SymbolKind::Keyword, stage, "stage");
    for (const auto& [name, choices] : attributeChoices) {
        for (const std::string_view choice : split(name == attribute ? choices : "", ' '))
            candidates.addWord(choice, SymbolKind::Keyword, 0);
    }
    return candidates.finish(typed);
}

}  // namespace

std::optional<Completions> completeDirective(const Document& document, const Cursor& cursor) {
    if (cursor.before(cursor.tokensOnLine).kind != TokenKind::Pound) return std::nullopt;
    if (cursor.tokensOnLine == 1) {
        return fromList(document, cursor,
                        "include define undef if ifdef ifndef elif else endif pragma error warning line language");
    }
    const Name directive = cursor.before(cursor.tokensOnLine - 1).text;
    if (directive == "pragma") return fromList(document, cursor, "once warning");
    if (directive == "error" || directive == "warning") return Completions{cursor.word};
    if (directive == "define") {
        const std::optional<OpenBracket> open = cursor.enclosing(TokenKind::LeftParen);
        const bool isParameter =
            open && open->distance + 3 == cursor.tokensOnLine && !cursor.before(open->distance).hasSpaceBefore;
        return cursor.tokensOnLine == 2 || isParameter ? std::optional(Completions{cursor.word}) : std::nullopt;
    }
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        candidates.addWord(macro.name.text(), SymbolKind::Macro, macro.name.text().starts_with('_') ? 1 : 0, "macro");
    }
    if (directive == "if" || directive == "elif") candidates.addWord("defined", SymbolKind::Keyword, 0);
    return candidates.finish(cursor.word);
}

std::optional<Completions> completeAttribute(const Document& document, const Cursor& cursor) {
    if (cursor.before().kind == TokenKind::Unterminated && cursor.before(2).kind == TokenKind::LeftParen)
        return completeAttributeString(document, cursor, cursor.attributeNameAt(3));
    const bool isQualified = cursor.before().kind == TokenKind::Scope;
    const size_t first = isQualified ? 3 : 1;
    const std::optional<OpenBracket> bracket = cursor.enclosing(TokenKind::LeftBracket, first - 1);
    const std::optional<OpenBracket> call = cursor.enclosing(TokenKind::LeftParen, first - 1);
    if (!bracket || !cursor.opensAttributes(bracket->distance) || (call && call->distance < bracket->distance) ||
        (bracket->distance != first && cursor.before(first).kind != TokenKind::Comma))
        return std::nullopt;
    const FileRange replaced{document.file, isQualified ? cursor.before(2).range.begin : cursor.word.begin,
                             cursor.word.end};
    Candidates candidates(textOf(document.sources(), replaced));
    const auto anyName = [](std::string_view) { return true; };
    sema::forEachVisible(document.module.root, anyName, [&](const sema::Found& found) {
        if (found.decl->kind == DeclKind::Struct && found.decl->has(AttributeKind::AttributeUsage))
            candidates.addDeclaration(found.decl, 0, {}, attributeSpelling(found.decl));
    });
    for (Decl* decl : sema::membersOf(document.module.unit.program.core()->root)) {
        if (decl->kind != DeclKind::Attribute) continue;
        const std::string name = attributeSpelling(decl);
        candidates.addDeclaration(decl, placeIn(commonAttributes, name).value_or(name.starts_with('_') ? 300 : 100), {},
                                  name);
    }
    return candidates.finish(replaced);
}

std::optional<Completions> completeCapability(const Document& document, const Cursor& cursor) {
    if (!isAtCapability(cursor)) return std::nullopt;
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const std::string_view name : sema::flow::capabilityNames())
        candidates.addWord(name, SymbolKind::Constant, parseTarget(name) ? 0 : parseStage(name) ? 1 : 2, "capability");
    return candidates.finish(cursor.word);
}

std::optional<Completions> completeSemantic(const Document& document, const Cursor& cursor) {
    if (!isAtSemantic(document, cursor)) return std::nullopt;
    Candidates candidates(textOf(document.sources(), cursor.word));
    int rank = 0;
    for (const SystemValueInfo& row : systemValues()) {
        if (!row.meaning.empty())
            candidates.addWord(row.name, SymbolKind::Keyword, ++rank, "system value", row.meaning);
    }
    for (const std::string_view name : split("POSITION NORMAL TANGENT COLOR TEXCOORD register packoffset", ' '))
        candidates.addWord(name, SymbolKind::Keyword, 10, {}, meaningOfSemantic(name));
    return candidates.finish(cursor.word);
}

}  // namespace slanglens::server
