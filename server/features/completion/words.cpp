// Completing from fixed lists: directives, attributes and semantics.
#include <array>

#include "server/features/completion/candidates.h"
#include "server/features/support/declarations.h"
#include "server/features/support/directives.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr std::array systemValues{
#define SYSTEM_VALUE(name, ...) "SV_" #name,
#include "legalize/system_values.def"
#undef SYSTEM_VALUE
};

Completions fromList(const Document& document, const Cursor& cursor, std::string_view words) {
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const std::string_view word : split(words, ' ')) candidates.addWord(word, SymbolKind::Keyword, 0);
    return candidates.finish(cursor.word);
}

/// Whether the `[` so far before the cursor opens attributes, and not an index.
bool opensAttributes(const Cursor& cursor, size_t distance) {
    const Token& bracket = cursor.before(distance);
    const Token& previous = cursor.before(distance + 1);
    if (bracket.kind != TokenKind::LeftBracket) return false;
    switch (previous.kind) {
    case TokenKind::Identifier:
    case TokenKind::RightParen:
    case TokenKind::Number:
    case TokenKind::String: return bracket.startsLine || syntax::isModifierWord(previous.word);
    case TokenKind::Greater: return bracket.startsLine;
    case TokenKind::RightBracket:
        for (size_t open = distance + 2; open <= cursor.tokens.size() && !bracket.startsLine; ++open) {
            if (cursor.before(open).kind == TokenKind::LeftBracket) return opensAttributes(cursor, open);
        }
        return true;
    default: return true;
    }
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
    if (directive == "define") return cursor.tokensOnLine == 2 ? std::optional(Completions{cursor.word}) : std::nullopt;
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        candidates.addWord(macro.name.text(), SymbolKind::Macro, macro.name.text().starts_with('_') ? 1 : 0, "macro");
    }
    if (directive == "if" || directive == "elif") candidates.addWord("defined", SymbolKind::Keyword, 0);
    return candidates.finish(cursor.word);
}

std::optional<Completions> completeAttribute(const Document& document, const Cursor& cursor) {
    if (cursor.before(3).text == "shader" && cursor.before().kind == TokenKind::Unterminated) {
        const FileRange typed{document.file, cursor.before().range.begin + 1, cursor.word.end};
        Candidates stages(textOf(document.sources(), typed));
        for (auto stage = Stage::Compute; stage <= Stage::Callable;
             stage = static_cast<Stage>(static_cast<int>(stage) + 1)) {
            stages.addWord(stageName(stage), SymbolKind::Keyword, 0, "stage");
        }
        return stages.finish(typed);
    }
    const bool isQualified = cursor.before().kind == TokenKind::Scope;
    if (!opensAttributes(cursor, isQualified ? 3 : 1)) return std::nullopt;
    const FileRange replaced{document.file, isQualified ? cursor.before(2).range.begin : cursor.word.begin,
                             cursor.word.end};
    Candidates candidates(textOf(document.sources(), replaced));
    sema::forEachVisible(document.module.root, [&](const sema::Found& found) {
        const std::string_view name = found.decl->name.text();
        if (found.decl->kind == DeclKind::Struct && name.ends_with("Attribute") &&
            found.decl->attribute("__AttributeUsage") != nullptr) {
            candidates.addWord(name.substr(0, name.rfind("Attribute")), SymbolKind::Attribute, 0);
        }
    });
    for (Decl* decl : sema::membersOf(document.module.unit.program.core()->root)) {
        if (decl->kind == DeclKind::Attribute)
            candidates.addDeclaration(decl, decl->name.text().starts_with('_') ? 2 : 1);
    }
    return candidates.finish(replaced);
}

std::optional<Completions> completeSemantic(const Document& document, const Cursor& cursor) {
    if (cursor.before().kind != TokenKind::Colon) return std::nullopt;
    const Decl* around = declarationAround(document, cursor.before().range.begin);
    if (bodyRangeOf(around).touches(document.file, cursor.word.begin)) return std::nullopt;
    // It follows `Type name` or a parameter list, where a base or a type follows a keyword and a name, or a name alone.
    const Token& type = cursor.before(3);
    const bool followsName =
        cursor.before(2).kind == TokenKind::Identifier &&
        (type.kind == TokenKind::Greater || (type.kind == TokenKind::Identifier && type.word == syntax::Word::Plain));
    const bool followsBracket =
        cursor.before(2).kind == TokenKind::RightParen || cursor.before(2).kind == TokenKind::RightBracket;
    if (around->kind == DeclKind::Extension || (!followsName && !followsBracket)) return std::nullopt;
    Candidates candidates(textOf(document.sources(), cursor.word));
    for (const char* name : systemValues) candidates.addWord(name, SymbolKind::Keyword, 0, "system value");
    for (const std::string_view name :
         split("SV_Target POSITION NORMAL TANGENT COLOR TEXCOORD register packoffset", ' ')) {
        candidates.addWord(name, SymbolKind::Keyword, 0);
    }
    return candidates.finish(cursor.word);
}

}  // namespace slanglens::server
