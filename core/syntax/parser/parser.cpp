#include "syntax/parser/parser.h"

#include <algorithm>

#include "base/diagnostic_limit.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/syntax.h"
#include "syntax/limits.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {

using enum TokenKind;

Parser::Parser(Tokens tokens, const Token& after, SegmentId segment, Arena& memory, Diagnostics& sink)
    : arena(memory),
      diagnostics(sink),
      begin_(tokens.data()),
      at_(begin_),
      end_(begin_ + tokens.size()),
      after_(after),
      segment_(segment) {
    after_.kind = EndOfFile;
    after_.word = Word::Plain;
}

bool Parser::expect(TokenKind kind) {
    if (!accept(kind)) {
        // The error is where slangc has it, which may be many lines below the statement that lacks its end.
        if (kind == Semicolon && !isLost_ && peek().startsLine && mark() > 0) {
            diagnostics.report(here(), diag::unexpectedToken, "';'", describe(peek()))
                .note(since(mark() - 1), "put the ';' after this");
            loseFooting();
        }
        expected(fmt::format("'{}'", spelling(kind)));
        return false;
    }
    if (kind == Semicolon || kind == LeftBrace || kind == RightBrace) regainFooting();
    return true;
}

bool Parser::expectName(Name& name, SourceRange& range, std::string_view what) {
    range = here();
    if (!at(Identifier) || startsNewStatement(*this)) {
        expected(what);
        return false;
    }
    name = take().text;
    return true;
}

void Parser::expected(std::string_view what) {
    if (!isLost_) diagnostics.report(here(), diag::unexpectedToken, what, describe(peek()));
    isLost_ = true;
    if (diagnostics.size() > errorLimit) giveUp("the number of errors", errorLimit);
}

void Parser::fail(const DiagnosticKind& kind) {
    if (!isLost_) diagnostics.report(here(), kind, describe(peek()));
    isLost_ = true;
    if (diagnostics.size() > errorLimit) giveUp("the number of errors", errorLimit);
}

void Parser::giveUp(std::string_view what, size_t limit) {
    if (!hasGivenUp_) diagnostics.report(here(), diag::limitExceeded, what, limit);
    hasGivenUp_ = isLost_ = true;
    at_ = end_;
}

Expr* Parser::makeExpr(ExprKind kind, Mark first, std::initializer_list<const Expr*> operands) {
    return makeExpr(kind, first, Exprs(operands.begin(), operands.size()));
}

Expr* Parser::makeExpr(ExprKind kind, Mark first, Exprs operands) {
    Expr* expr = arena.make<Expr>();
    expr->range = since(first);
    for (const Expr* operand : operands) {
        if (operand->height >= expr->height) expr->height = static_cast<uint16_t>(operand->height + 1);
    }
    if (expr->height > maxExpressionHeight) {
        giveUp("the depth of this expression", maxExpressionHeight);
        expr->height = 1;
        return expr;
    }
    expr->kind = kind;
    expr->operands = arena.copy(operands);
    return expr;
}

Name Parser::anonymousName() const {
    return Name(fmt::format("__anonymous_{}_{}", static_cast<uint32_t>(after_.range.file), mark()));
}

namespace {

bool closesAt(const Token& token, uint8_t indent) {
    return token.kind == RightBrace && token.startsLine && token.indent == indent;
}

/// Whether the `}` that the count gives a body also stands where that of a declaration with this indentation would.
bool looksClosed(Tokens body, uint8_t indent) {
    const auto firstLine = std::ranges::find_if(body.subspan(1), [](const Token& token) { return token.startsLine; });
    const auto isOwnBrace = [indent](const Token& token) { return closesAt(token, indent); };
    // In code that is not indented at all, every brace stands there.
    return isOwnBrace(body.back()) && (firstLine->indent <= indent || std::ranges::count_if(body, isOwnBrace) == 1);
}

}  // namespace

void Parser::skipBodiesInto(std::vector<BodyTokens>& bodies) {
    bodies_ = &bodies;
    for (const Token* token = begin_; token != end_; ++token) {
        if (token->kind == LeftBrace) ++unclosedBraces_;
        if (token->kind == RightBrace) --unclosedBraces_;
    }
}

/// While a brace is missing somewhere, the indentation says better than the count where a body ends.
const Token* Parser::endOfUnclosedBody(const Token* close, uint8_t indent) {
    ptrdiff_t depth = 1;
    for (const Token* token = at_ + 1; token != close; ++token) {
        if (token->startsLine && token->indent <= indent && token->kind != LeftBrace) {
            const bool isOwnBrace = closesAt(*token, indent);
            unclosedBraces_ -= isOwnBrace ? depth - 1 : depth;
            return isOwnBrace ? token + 1 : token;
        }
        if (token->kind == LeftBrace) ++depth;
        if (token->kind == RightBrace) --depth;
    }
    return close;
}

/// Likewise while there is a `}` too many. One that is indented more than the function does not end it.
const Token* Parser::endOfOverclosedBody(const Token* close, uint8_t indent) {
    if (!close[-1].startsLine || close[-1].indent <= indent) return close;
    ptrdiff_t depth = 0;
    for (const Token* token = close; token != end_; ++token) {
        if (token->kind == LeftBrace) ++depth;
        if (token->kind == RightBrace) --depth;
        if (!token->startsLine || token->indent > indent) continue;
        if (!closesAt(*token, indent) || depth >= 0) break;
        unclosedBraces_ -= depth;
        return token + 1;
    }
    return close;
}

uint32_t Parser::skipBody(uint8_t indent) {
    const Token* close = at_ + 1;
    size_t depth = 1;
    for (; depth != 0 && close != end_; ++close) {
        if (close->kind == LeftBrace) ++depth;
        if (close->kind == RightBrace) --depth;
    }
    if (unclosedBraces_ > 0 && (depth != 0 || !looksClosed({at_, close}, indent)))
        close = endOfUnclosedBody(close, indent);
    if (unclosedBraces_ < 0 && depth == 0) close = endOfOverclosedBody(close, indent);
    bodies_->push_back({static_cast<uint32_t>(at_ - begin_), static_cast<uint32_t>(close - begin_), SegmentId::None});
    skipped_ += static_cast<uint32_t>(std::max<ptrdiff_t>(close - at_ - 2, 0));
    at_ = close;
    regainFooting();
    return static_cast<uint32_t>(bodies_->size() - 1);
}

Nesting::Nesting(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > maxNesting) parser.giveUp("the nesting here", maxNesting);
}

}  // namespace slanglens::syntax
