#include "workspace/guessed_branches.h"

#include <algorithm>

#include "base/diagnostics/projects.h"
#include "syntax/declared_names.h"
#include "syntax/lexer.h"

namespace slanglens::workspace {
namespace {

using syntax::HostUse;
using syntax::Token;
using syntax::TokenKind;

bool encloses(FileRange outer, FileRange inner) {
    return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool readsFile(const Token& token) {
    return token.text == "include" || token.word == syntax::Word::Import || token.word == syntax::Word::Include;
}

/// Whether a branch ends in the middle of a declaration, as one that holds only an attribute does.
bool runsOn(syntax::Tokens tokens) {
    bool isInDirective = true;
    bool isOpen = false;
    for (const Token& token : tokens.subspan(1)) {
        if (token.startsLine) isInDirective = token.kind == TokenKind::Pound;
        if (isInDirective && isOpen) return true;
        if (!isInDirective) isOpen = token.kind != TokenKind::Semicolon && token.kind != TokenKind::RightBrace;
    }
    return false;
}

/// The names that are declared outside all braces and parentheses, and those in attributes, which may be a rule's.
std::vector<Name> outerNames(syntax::Tokens tokens) {
    std::vector<Token> outer;
    std::vector<Name> names;
    int depth = 0;
    bool isInAttribute = false;
    for (const Token& token : tokens) {
        if (token.kind == TokenKind::RightBrace || token.kind == TokenKind::RightParen) --depth;
        if (depth <= 0) outer.push_back(token);
        if (token.kind == TokenKind::LeftBrace || token.kind == TokenKind::LeftParen) ++depth;
        if (token.kind == TokenKind::LeftBracket || token.kind == TokenKind::RightBracket)
            isInAttribute = token.kind == TokenKind::LeftBracket && depth <= 0;
        if (isInAttribute && token.kind == TokenKind::Identifier) names.push_back(token.text);
    }
    // The members of these join those of other blocks.
    const auto joins = [](const Token& token) { return token.text == "namespace" || token.text == "extension"; };
    for (const Name name : syntax::declaredNames(std::ranges::any_of(outer, joins) ? tokens : outer))
        names.push_back(name);
    return names;
}

}  // namespace

std::vector<Token> tokensIn(const SourceManager& sources, FileRange range) {
    const std::string text = sources.file(range.file).text().substr(range.begin, range.end - range.begin);
    std::vector<Token> tokens;
    syntax::Lexer lexer(range.file, text);
    for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; token = lexer.next()) {
        token.range.begin += range.begin;
        token.range.end += range.begin;
        tokens.push_back(token);
    }
    return tokens;
}

void SkippedCode::add(const SourceManager& sources, const LoadedModule& loaded) {
    for (const auto& file : loaded.files) {
        const syntax::PreprocessorRecord& record = file->tokens->record;
        for (const FileRange skipped : record.inactive) {
            const auto use = std::ranges::find_if(record.hostUses, [&](const HostUse& each) {
                return (each.kind != HostUse::Kind::Value || countsVariants) && encloses(each.extent, skipped);
            });
            if (use == record.hostUses.end()) continue;
            const std::vector<Token> tokens = tokensIn(sources, skipped);
            for (const Name name : syntax::declaredNames(tokens)) declarations.try_emplace(name, &*use);
            if (readsFiles == nullptr && std::ranges::any_of(tokens, readsFile)) readsFiles = &*use;
        }
    }
}

void appendGuessedBranches(const SourceManager& sources, const LoadedModule& loaded, std::vector<Obstacle>& obstacles) {
    for (const auto& file : loaded.files) {
        const syntax::FileTokens& all = *file->tokens;
        for (const HostUse& use : all.record.hostUses) {
            if (use.kind != HostUse::Kind::Unknown) continue;
            Obstacle obstacle{Diagnostics().report(sources.bytes(use.range), diag::needsUnknownValue, use.name),
                              Obstacle::Scope::Over,
                              use.extent,
                              {}};
            const std::vector<Token> tokens = tokensIn(sources, use.extent);
            const auto reachesOut = [](const Token& token) {
                return readsFile(token) || token.text == "define" || token.text == "undef" || token.text == "using";
            };
            const auto holdsIt = [&](const syntax::BodyTokens& body) {
                const FileRange open = all.all[body.begin].range;
                return encloses({open.file, open.begin, all.all[body.end - 1].range.end}, use.extent);
            };
            if (std::ranges::any_of(tokens, reachesOut)) {
                obstacle.scope = Obstacle::Scope::Module;
            } else if (std::ranges::none_of(all.bodies, holdsIt)) {
                obstacle.names = outerNames(tokens);
                const auto next = std::ranges::find_if(all.all, [&](const Token& token) {
                    return token.range.file == use.extent.file && token.range.begin >= use.extent.end;
                });
                if (next != all.all.end() && runsOn(tokens)) obstacle.extent.end = next->range.end;
            }
            obstacles.push_back(std::move(obstacle));
        }
    }
}

}  // namespace slanglens::workspace
