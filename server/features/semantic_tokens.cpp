#include "server/features/semantic_tokens.h"

#include <algorithm>
#include <tuple>

#include "sema/activity.h"
#include "server/features/support/directives.h"
#include "server/features/support/example_places.h"
#include "server/features/support/uses.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

bool isReadOnly(const Decl* decl) {
    const bool isLet = decl->syntax != nullptr && decl->syntax->keyword == "let";
    return isLet || decl->has(syntax::Modifier::Const) || decl->kind == DeclKind::ValueParameter ||
           decl->kind == DeclKind::EnumCase || (decl->kind == DeclKind::Variable && sema::isShaderParameter(decl));
}

std::optional<SemanticToken> tokenOf(const Use& use, std::string_view text) {
    SemanticToken token{use.range};
    token.isWritten = use.role == Role::Write;
    if (use.role == Role::Derivative || text == "this" || text == "This" || !isIdentifier(text)) return std::nullopt;
    if (use.decl == nullptr) {
        token.kind = SymbolKind::Field;
        return token;
    }
    const Decl* decl = use.decl;
    const bool isKeyword =
        decl->kind == DeclKind::Constructor || decl->kind == DeclKind::Accessor || decl->kind == DeclKind::Subscript;
    if (isKeyword || (decl->name != text && decl->kind != DeclKind::Attribute)) return std::nullopt;
    token.kind = kindOf(decl);
    token.isDeclaration = use.role == Role::Declaration;
    token.isReadOnly = isReadOnly(decl);
    token.isStatic = decl->has(syntax::Modifier::Static);
    token.isBuiltin = sema::isInLibrary(decl);
    return token;
}

}  // namespace

std::vector<SemanticToken> semanticTokens(const Document& document, FileRange range) {
    std::vector<SemanticToken> tokens;
    const syntax::PreprocessorRecord& record = recordOf(document);
    for (const syntax::MacroDefinition& macro : record.macros) {
        if (overlaps(macro.nameRange, range)) tokens.push_back({macro.nameRange, SymbolKind::Macro, true});
    }
    for (const syntax::MacroUse& use : record.uses) {
        if (overlaps(use.nameRange, range)) tokens.push_back({use.nameRange, SymbolKind::Macro});
    }
    for (const syntax::MacroUse& use : macroUsesInExamples(document, range))
        tokens.push_back({use.nameRange, SymbolKind::Macro});
    for (const Use& use : usesIn(document, range)) {
        if (const auto token = tokenOf(use, textOf(document.sources(), use.range))) tokens.push_back(*token);
    }
    const auto orderOf = [](const SemanticToken& token) {
        return std::tuple(token.range.begin, token.kind != SymbolKind::Macro, !token.isDeclaration, !token.isWritten,
                          token.kind);
    };
    std::sort(tokens.begin(), tokens.end(), [&](const auto& a, const auto& b) { return orderOf(a) < orderOf(b); });
    const auto collides = [](const SemanticToken& a, const SemanticToken& b) { return b.range.begin < a.range.end; };
    tokens.erase(std::unique(tokens.begin(), tokens.end(), collides), tokens.end());
    forEachDeclIn(document, range, [&](Decl* decl) {
        if (!bodyRangeOf(decl).valid()) return;
        for (const sema::VariableActivity& activity : sema::activityOf(decl)) {
            const FileRange place = document.sources().resolve(activity.range);
            const auto token = std::partition_point(tokens.begin(), tokens.end(), [&](const SemanticToken& other) {
                return other.range.begin < place.begin;
            });
            if (activity.isActive && token != tokens.end() && token->range == place) token->isActive = true;
        }
    });
    return tokens;
}

}  // namespace slanglens::server
