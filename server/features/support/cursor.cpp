#include "server/features/support/cursor.h"

#include <algorithm>

#include "server/features/support/declarations.h"
#include "server/features/support/example_places.h"
#include "server/system/text.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

void appendExpressions(const syntax::Decl& decl, std::vector<const syntax::Expr*>& all) {
    all.insert(all.end(), {decl.type, decl.errorType, decl.initializer, decl.bitWidth});
    all.insert(all.end(), decl.bases.begin(), decl.bases.end());
    for (const syntax::Constraint& constraint : decl.constraints)
        all.insert(all.end(), {constraint.subject, constraint.bound});
    for (const syntax::Attribute& attribute : decl.modifiers.attributes) {
        all.insert(all.end(), attribute.arguments.begin(), attribute.arguments.end());
    }
    for (const syntax::Decls parameters : {decl.genericParameters, decl.parameters}) {
        for (const syntax::Decl* parameter : parameters) appendExpressions(*parameter, all);
    }
}

}  // namespace

Cursor::Cursor(const Document& document, uint32_t offset) : word{document.file, offset, offset} {
    // The declaration around the cursor starts at a token, so lexing can start there.
    const Decl* around = declarationAround(document, offset);
    // Outside a body, it also matters what kind of declaration holds that one.
    const bool isNested = around->parent != nullptr && around->parent->syntax != nullptr &&
                          extentOf(around->parent).file == document.file;
    if (isNested && around->parent != document.module.root && !isInBody(document, offset)) around = around->parent;
    const std::optional<eval::Example> example = exampleAt(document, offset);
    const uint32_t start = example                          ? example->pieces.front().begin
                           : around != document.module.root ? std::min(extentOf(around).begin, offset)
                                                            : 0;
    std::string text(document.text().substr(start, offset - start));
    // The slashes of the lines that continue an example are no part of it.
    for (size_t at = 1; example && at < example->pieces.size() && example->pieces[at].begin <= offset; ++at)
        std::ranges::replace(
            std::span(text).first(example->pieces[at].begin - start).subspan(example->pieces[at - 1].end - start), '/',
            ' ');
    for (Token token : syntax::lexWithComments(document.file, text)) {
        const std::string_view spelled =
            std::string_view(text).substr(token.range.begin, token.range.end - token.range.begin);
        token.range.begin += start;
        token.range.end += start;
        const bool isAtCursor = token.range.end == offset;
        if (token.kind == TokenKind::LineComment || token.kind == TokenKind::BlockComment) {
            isInComment = isAtCursor && (token.kind == TokenKind::LineComment || !spelled.ends_with("*/"));
        } else if (isAtCursor && token.kind == TokenKind::Identifier) {
            word = token.range;
        } else {
            isInLiteral = isAtCursor && (token.kind == TokenKind::Number || token.kind == TokenKind::Unterminated);
            tokens.push_back(token);
        }
    }
    const uint32_t lineStart = document.source().lineStart(document.source().lineColumn(offset).line);
    tokensOnLine =
        std::count_if(tokens.begin(), tokens.end(), [&](const Token& token) { return token.range.begin >= lineStart; });
}

const Token& Cursor::before(size_t distance) const {
    static const Token none;
    return distance >= 1 && distance <= tokens.size() ? tokens[tokens.size() - distance] : none;
}

std::optional<OpenBracket> Cursor::enclosing(TokenKind kind, size_t distance) const {
    OpenBracket open;
    int depth = 0;
    for (open.distance = distance + 1; open.distance <= tokens.size(); ++open.distance) {
        const TokenKind here = before(open.distance).kind;
        const bool isAngle = kind == TokenKind::Less;
        if (here == TokenKind::RightParen || here == TokenKind::RightBracket || here == TokenKind::RightBrace) ++depth;
        if (isAngle) depth += here == TokenKind::Greater ? 1 : here == TokenKind::ShiftRight ? 2 : 0;
        if (here == TokenKind::Comma && depth == 0) ++open.commas;
        if (here == TokenKind::Semicolon && kind != TokenKind::LeftBrace) break;
        if (here != TokenKind::LeftParen && here != TokenKind::LeftBracket && here != TokenKind::LeftBrace &&
            here != kind)
            continue;
        if (depth == 0 && here == kind) return open;
        if (depth == 0 && isAngle) break;
        if (depth == 0) open.commas = 0;
        depth = std::max(depth - 1, 0);
    }
    return std::nullopt;
}

bool Cursor::opensAttributes(size_t distance) const {
    const Token& bracket = before(distance);
    const Token& previous = before(distance + 1);
    if (bracket.kind != TokenKind::LeftBracket) return false;
    switch (previous.kind) {
    case TokenKind::Identifier:
    case TokenKind::RightParen:
    case TokenKind::Number:
    case TokenKind::String: return bracket.startsLine || syntax::isModifierWord(previous.word);
    case TokenKind::Greater: return bracket.startsLine;
    case TokenKind::RightBracket:
        for (size_t open = distance + 2; open <= tokens.size() && !bracket.startsLine; ++open) {
            if (before(open).kind == TokenKind::LeftBracket) return opensAttributes(open);
        }
        return true;
    default: return true;
    }
}

std::string Cursor::attributeNameAt(size_t distance) const {
    if (before(distance).kind != TokenKind::Identifier) return {};
    std::string name = before(distance).text.str();
    for (; before(distance + 1).kind == TokenKind::Scope; distance += 2)
        name.insert(0, before(distance + 2).text.str() + "::");
    const std::optional<OpenBracket> open = enclosing(TokenKind::LeftBracket, distance);
    const bool startsItem = open && (open->distance == distance + 1 || before(distance + 1).kind == TokenKind::Comma);
    const std::optional<OpenBracket> call = enclosing(TokenKind::LeftParen, distance);
    return startsItem && opensAttributes(open->distance) && (!call || call->distance > open->distance) ? name : "";
}

bool isInBody(const Document& document, uint32_t offset) {
    const Decl* function = functionAround(document, offset);
    return (function != nullptr && bodyRangeOf(function).valid() && bodyRangeOf(function).begin < offset) ||
           exampleAt(document, offset);
}

void runProbe(const Document& document, const sema::Probe& probe) {
    if (const std::optional<eval::Example> example = exampleAt(document, probe.offset))
        return eval::probe(*example, probe);
    // A half-typed declaration ends at its last token, and the cursor may be in the space behind that.
    const auto lastToken =
        static_cast<uint32_t>(trimmed(document.text().substr(0, probe.offset)).empty()
                                  ? 0
                                  : document.text().find_last_not_of(" \t\r\n", probe.offset - 1) + 1);
    Decl* decl = declarationAround(document, lastToken);
    if (Decl* exact = declarationAround(document, probe.offset); exact->parent == decl || decl == document.module.root)
        decl = exact;
    if (decl->syntax == nullptr || decl == document.module.root) return;
    if (const FileRange body = bodyRangeOf(decl); body.valid() && body.begin < probe.offset) {
        sema::probeBody(decl, probe);
        return;
    }
    std::vector<const syntax::Expr*> expressions;
    appendExpressions(*decl->syntax, expressions);
    for (const syntax::Expr* expr : expressions) {
        if (expr == nullptr ||
            !overlaps(document.sources().resolve(expr->range), {document.file, lastToken, probe.offset}))
            continue;
        sema::probeExpr(decl, expr, probe);
        return;
    }
}

}  // namespace slanglens::server
