#include "syntax/effect_files.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

/// The index of the token that closes the one at `open`, or 0.
size_t closerOf(Tokens tokens, size_t open, TokenKind closer) {
    size_t depth = 0;
    for (size_t at = open; at < tokens.size(); ++at) {
        if (tokens[at].kind == tokens[open].kind) ++depth;
        if (tokens[at].kind == closer && --depth == 0) return at;
    }
    return 0;
}

/// Code declares with two names in a row. The other blocks hold only calls and assignments.
bool holdsCode(Tokens tokens) {
    for (size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at].kind == Identifier && (tokens[at - 1].kind == Identifier || tokens[at - 1].kind == Greater))
            return true;
    }
    return false;
}

void appendPlain(Tokens tokens, std::vector<Token>& kept, bool isOutermost) {
    size_t depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        const bool startsDeclaration = at == 0 || tokens[at - 1].kind == Semicolon || tokens[at - 1].kind == RightBrace;
        if (isOutermost && depth == 0 && startsDeclaration && token.kind == Identifier && token.word == Word::Plain &&
            at + 1 < tokens.size() && tokens[at + 1].kind == LeftBrace) {
            if (const size_t end = closerOf(tokens, at + 1, RightBrace)) {
                const Tokens inside = tokens.first(end).subspan(at + 2);
                if (holdsCode(inside)) appendPlain(inside, kept, false);
                at = end;
                continue;
            }
        }
        // Generic arguments never end in `;`.
        if (const size_t end = token.kind == Less && depth == 0 ? closerOf(tokens, at, Greater) : 0;
            end != 0 && tokens[end - 1].kind == Semicolon) {
            at = end;
            continue;
        }
        if (token.kind == LeftBrace) ++depth;
        if (token.kind == RightBrace && depth > 0) --depth;
        kept.push_back(token);
    }
}

}  // namespace

void removeEffectSyntax(std::vector<Token>& tokens) {
    std::vector<Token> kept;
    appendPlain(tokens, kept, true);
    tokens = std::move(kept);
}

}  // namespace slanglens::syntax
