#include "syntax/parser/lookahead.h"

#include <algorithm>
#include <optional>
#include <string_view>

namespace slanglens::syntax {
namespace {

using enum TokenKind;

/// Keeps a long run of unmatched brackets from taking quadratic time.
constexpr size_t farthest = 2048;

struct Angles {
    /// After the `>`, or 0 when there is none.
    size_t end = 0;
    bool hasLogic = false;
    bool hasComma = false;
};

/// The position after the bracket that closes the `(` or `[` at `open`, or 0.
size_t skipBrackets(const Parser& parser, size_t open) {
    size_t depth = 0;
    for (size_t at = open; at < farthest; ++at) {
        const TokenKind kind = parser.peek(at).kind;
        if (kind == EndOfFile || kind == Semicolon) return 0;
        if (kind == LeftParen || kind == LeftBracket) ++depth;
        if ((kind == RightParen || kind == RightBracket) && --depth == 0) return at + 1;
    }
    return 0;
}

Angles scanAngles(const Parser& parser, size_t open) {
    Angles angles;
    size_t depth = 0;
    for (size_t at = open; at < farthest; ++at) {
        const TokenKind kind = parser.peek(at).kind;
        switch (kind) {
        case Less: ++depth; break;
        case Greater:
            if (--depth != 0) break;
            angles.end = at + 1;
            return angles;
        case LeftParen:
        case LeftBracket:
            at = skipBrackets(parser, at);
            if (at-- == 0) return {};
            break;
        case AndAnd:
        case OrOr:
        case Question: angles.hasLogic = angles.hasLogic || depth == 1; break;
        case Comma: angles.hasComma = angles.hasComma || depth == 1; break;
        case EndOfFile:
        case Semicolon:
        case LeftBrace:
        case RightBrace:
        case RightParen:
        case RightBracket: return {};
        default:
            if (isAssignment(kind)) return {};
        }
    }
    return {};
}

/// An identifier that can be the name that a declaration declares.
bool isNameAt(const Parser& parser, size_t position) {
    const Token& token = parser.peek(position);
    if (token.kind != Identifier) return false;
    if (token.word != Word::Is && token.word != Word::As) return true;
    const TokenKind next = parser.peek(position + 1).kind;
    return next != Identifier && next != LeftParen && next != Scope;
}

bool isPrefixWord(Word word) {
    return word == Word::NoDiff || word == Word::Try || word == Word::New || word == Word::Each || word == Word::Expand;
}

/// Whether the current word is a keyword that starts a statement, and not a variable of that name.
bool atStatementKeyword(const Parser& parser) {
    const Word word = parser.peek().word;
    const TokenKind next = parser.peek(1).kind;
    if (word == Word::If || word == Word::For || word == Word::While || word == Word::Switch) return next == LeftParen;
    if (word == Word::Do) return next == LeftBrace;
    return word == Word::Return || word == Word::Break || word == Word::Continue || word == Word::Discard ||
           word == Word::Case;
}

bool atDeclarationKeyword(const Parser& parser) {
    const Word word = parser.peek().word;
    if (!isDeclarationWord(word)) return false;
    const TokenKind next = parser.peek(1).kind;
    switch (word) {
    case Word::Init:
    case Word::Subscript: return parser.statementDepth == 0 && (next == LeftParen || next == Less);
    case Word::Struct:
    case Word::Enum: return next == Identifier || next == LeftBrace || next == Colon || next == LeftBracket;
    case Word::Extension: return isNameAt(parser, 1) || (next == Less && parser.statementDepth == 0);
    case Word::Typedef: return next == Identifier || next == LeftParen;
    default: return isNameAt(parser, 1) || next == String;
    }
}

/// The hints are in the order of their tokens.
std::optional<bool> hintFor(const Parser& parser) {
    const auto hint = std::ranges::lower_bound(parser.hints, parser.mark(), {}, &ParseHint::token);
    return hint != parser.hints.end() && hint->token == parser.mark() ? std::optional(hint->isType) : std::nullopt;
}

/// `float`, `uint8_t`, `half3x4` and so on.
bool isNumericTypeName(std::string_view name) {
    if (name.empty()) return false;
    for (const std::string_view stem : {"float", "half", "double", "int", "uint", "bool"}) {
        if (name.starts_with(stem) && name.find_first_not_of("0123456789x_t", stem.size()) == std::string_view::npos) {
            return name.size() == stem.size() || (name[stem.size()] >= '1' && name[stem.size()] <= '9');
        }
    }
    return false;
}

}  // namespace

size_t skipType(const Parser& parser, size_t from) {
    size_t at = from;
    while (at < farthest && (isTypeModifierAt(parser, at) ||
                             ((parser.peek(at).word == Word::Expand || parser.peek(at).word == Word::Each) &&
                              isNameAt(parser, at + 1)))) {
        ++at;
    }
    if (parser.peek(at).kind == Scope) ++at;
    if (parser.peek(at).kind != Identifier) return 0;
    const Word word = parser.peek(at++).word;
    if ((isCallLikeWord(word) || word == Word::FuncType) && parser.peek(at).kind == LeftParen) {
        at = skipBrackets(parser, at);
        if (at != 0 && word == Word::FuncType && parser.peek(at).kind == Arrow) return skipType(parser, at + 1);
    }
    while (at != 0 && at < farthest) {
        const TokenKind kind = parser.peek(at).kind;
        if (kind == Less && parser.peek(at - 1).kind == Identifier) {
            at = scanAngles(parser, at).end;
        } else if ((kind == Dot || kind == Scope) && parser.peek(at + 1).kind == Identifier) {
            at += 2;
        } else if (kind == LeftBracket) {
            at = skipBrackets(parser, at);
        } else if (kind == Star) {
            ++at;
        } else {
            return at;
        }
    }
    return 0;
}

bool isModifierAt(const Parser& parser, size_t position) {
    const Word word = parser.peek(position).word;
    if (!isModifierWord(word)) return false;
    const TokenKind next = parser.peek(position + 1).kind;
    if (next == LeftBracket) {
        const size_t end = skipBrackets(parser, position + 1);
        const TokenKind after = parser.peek(end).kind;
        // `triangle[3] t;` is an array of a type with that name.
        const TokenKind afterName = parser.peek(end + 1).kind;
        const bool endsDeclaration = afterName == Semicolon || afterName == Assign || afterName == Comma ||
                                     afterName == RightParen || afterName == LeftParen;
        return parser.statementDepth == 0 && end != 0 &&
               (after == LeftBracket || (after == Identifier && (word < Word::NoInterpolation || !endsDeclaration)));
    }
    if (!isNameAt(parser, position + 1)) return next == Scope && word < Word::NoInterpolation;
    if (word < Word::NoInterpolation) return true;
    // `triangle t;` declares a variable of a type with that name.
    const TokenKind after = parser.peek(position + 2).kind;
    return after != Semicolon && after != Assign && after != Comma && after != RightParen &&
           (after != LeftParen || parser.peek(position + 1).word != Word::Plain);
}

bool isTypeModifierAt(const Parser& parser, size_t position) {
    switch (parser.peek(position).word) {
    case Word::NoDiff:
    case Word::Unorm:
    case Word::Snorm:
    case Word::Some:
    case Word::Dyn:
    case Word::Const:
    case Word::Volatile:
    case Word::RowMajor:
    case Word::ColumnMajor: return isNameAt(parser, position + 1);
    default: return false;
    }
}

bool atTypeDeclaration(const Parser& parser) {
    if (!parser.at(Word::Struct) && !parser.at(Word::Class) && !parser.at(Word::Enum)) return false;
    return parser.peek(parser.peek(1).kind == Identifier ? 2 : 1).kind == LeftBrace;
}

bool startsDeclaration(const Parser& parser) {
    if (atDeclarationKeyword(parser)) return true;
    const Word word = parser.peek().word;
    if (word == Word::Generic || (isAttributeWord(word) && parser.peek(1).kind == LeftParen)) {
        return word == Word::Generic || parser.peek(skipBrackets(parser, 1)).kind == Identifier;
    }
    if (word == Word::Try || word == Word::New) return false;
    const size_t from = word == Word::NoDiff ? 1 : 0;
    if (isModifierAt(parser, from)) return true;
    size_t end = skipType(parser, from);
    while (end != 0 && parser.peek(end).kind == Ampersand) end = skipType(parser, end + 1);
    if (end == 0 || !isNameAt(parser, end)) return false;

    const Token& name = parser.peek(end);
    const TokenKind next = parser.peek(end + 1).kind;
    // Like slangc, this reads any statement that starts with `a * b` as declaring a pointer.
    if (parser.peek(end - 1).kind == Star) return true;
    // A half-typed `x` or `x.` is followed by the next statement.
    if (name.startsLine && (isStatementWord(name.word) || next == Identifier || next == Dot || next == LeftParen))
        return false;
    const bool splitsAfterDot = end >= 2 && parser.peek(end - 1).startsLine && parser.peek(end - 2).kind == Dot;
    return !splitsAfterDot;
}

bool startsUnclosedGeneric(const Parser& parser) {
    size_t at = 0;
    while (parser.peek(at).kind == Identifier && (parser.peek(at + 1).kind == Dot || parser.peek(at + 1).kind == Scope))
        at += 2;
    return parser.peek(at).kind == Identifier && parser.peek(at + 1).kind == Less &&
           scanAngles(parser, at + 1).end == 0;
}

size_t brokenConjunctionAt(const Parser& parser) {
    for (size_t end = skipType(parser, 0); end != 0 && parser.peek(end).kind == Ampersand;
         end = skipType(parser, end + 1)) {
        const TokenKind next = parser.peek(end + 1).kind;
        if (next != Identifier && next != Scope) return end + 1;
    }
    return 0;
}

bool startsNewDeclaration(const Parser& parser) {
    const Token& first = parser.peek();
    if (!first.startsLine || first.kind != Identifier) return false;
    if (atDeclarationKeyword(parser)) return first.word != Word::Let && first.word != Word::Var;
    if (first.word == Word::Public || first.word == Word::Private || first.word == Word::Internal)
        return isNameAt(parser, 1);
    const size_t end = skipType(parser, 0);
    return end != 0 && !isModifierWord(first.word) && !isPrefixWord(first.word) &&
           parser.peek(end).kind == Identifier && parser.peek(end).word == Word::Plain &&
           parser.peek(end + 1).kind == LeftParen;
}

bool startsNewStatement(const Parser& parser) {
    const Token& first = parser.peek();
    if (!first.startsLine || first.kind != Identifier || isPrefixWord(first.word)) return false;
    if (atStatementKeyword(parser)) return parser.statementDepth != 0;
    const Token& second = parser.peek(1);
    const bool continues = second.word == Word::Where || second.word == Word::Throws || second.word == Word::Implicit;
    if (isNameAt(parser, 1)) return !continues && !isTypeModifierAt(parser, 0) && !second.startsLine;
    // Without the `=` this could be `a < b, c > d`.
    const size_t end = second.kind == Less ? skipType(parser, 0) : 0;
    return end != 0 && isNameAt(parser, end) && parser.peek(end + 1).kind == Assign;
}

bool opensGenericArguments(const Parser& parser) {
    if (const std::optional<bool> hint = hintFor(parser)) return *hint;
    const Angles angles = scanAngles(parser, 0);
    if (angles.end == 0) return false;
    const Token& next = parser.peek(angles.end);
    if (parser.peek(angles.end - 1).joinsNext && !parser.isInGenericArguments) return false;
    switch (next.kind) {
    case Identifier: return next.startsLine ? !angles.hasLogic : !isNameAt(parser, angles.end);
    case Number:
    case String:
    case Character:
    case Bang:
    case Tilde: return false;
    case LeftParen: return !angles.hasLogic || parser.peek(angles.end + 1).kind == RightParen;
    case Plus:
    case Minus:
    case PlusPlus:
    case MinusMinus: return parser.isInGenericArguments || (!angles.hasLogic && !angles.hasComma);
    case Star:
    case Ampersand: return parser.isInGenericArguments || !angles.hasLogic;
    default: return true;
    }
}

bool opensCast(const Parser& parser) {
    if (const std::optional<bool> hint = hintFor(parser)) return *hint;
    const size_t end = skipType(parser, 1);
    if (end == 0 || parser.peek(end).kind != RightParen) return false;
    const Token& last = parser.peek(end - 1);
    const Token& next = parser.peek(end + 1);
    const bool isSurelyType = last.kind == Star || last.kind == Greater || isNumericTypeName(last.text.text()) ||
                              parser.typeNames.contains(last.text);
    switch (next.kind) {
    case Identifier:
        return isNameAt(parser, end + 1) && (isSurelyType || !next.startsLine || !isStatementWord(next.word));
    case Number:
    case String:
    case Character:
    case Bang:
    case Tilde:
    case LeftBrace: return true;
    case LeftParen: return parser.peek(end + 2).kind != RightParen && last.kind != RightParen;
    case PlusPlus:
    case MinusMinus: return parser.peek(end + 2).kind == Identifier || parser.peek(end + 2).kind == LeftParen;
    case Plus:
    case Minus:
    case Star:
    case Ampersand:
    case Scope: return isSurelyType;
    default: return false;
    }
}

bool opensLambda(const Parser& parser) {
    if (parser.peek(1).kind != Identifier && parser.peek(1).kind != RightParen) return false;
    const size_t end = skipBrackets(parser, 0);
    return end != 0 && parser.peek(end).kind == FatArrow;
}

bool endsPointerType(const Parser& parser) {
    size_t at = 1;
    while (at < farthest && parser.peek(at).kind == Star) ++at;
    const TokenKind next = parser.peek(at).kind;
    return next == RightParen || next == Comma || next == Greater || next == LeftBracket;
}

}  // namespace slanglens::syntax
