#include "server/features/completion/expectation.h"

#include <algorithm>
#include <utility>

#include "sema/types.h"
#include "server/features/support/directives.h"
#include "server/features/support/example_places.h"
#include "server/features/support/guesses.h"

namespace slanglens::server {
namespace {

using Kind = Expectation::Kind;
using syntax::Word;
using enum TokenKind;

bool introducesName(Word word) {
    return word == Word::Let || word == Word::Var || word == Word::Func || word == Word::Namespace ||
           word == Word::Module || (word >= Word::Struct && word <= Word::Enum) ||
           (word >= Word::TypeAlias && word <= Word::TBuffer);
}

/// Whether the token so far before the cursor is the last of a type.
bool endsType(const Document& document, const Cursor& cursor, size_t distance) {
    const Token& last = cursor.before(distance);
    if (last.kind == Identifier) return last.word == Word::Plain && !macroAt(document, last.range.begin);
    if (last.kind != Greater && last.kind != ShiftRight) return false;
    std::optional<OpenBracket> open = cursor.enclosing(Less, distance);
    if (open && last.kind == ShiftRight) open = cursor.enclosing(Less, open->distance);
    if (!open || cursor.before(open->distance + 1).kind != Identifier) return false;
    const std::optional<Use> generic = guessUse(document, cursor.before(open->distance + 1).range);
    return generic && isTypeDeclaration(generic->decl) && !introducesName(cursor.before(open->distance + 2).word);
}

/// How far before the cursor the first token of the statement or declaration is.
size_t startOfStatement(const Cursor& cursor, size_t distance = 0) {
    while (distance < cursor.tokens.size()) {
        const TokenKind kind = cursor.before(distance + 1).kind;
        if (kind == Semicolon || kind == LeftBrace || kind == RightBrace) break;
        ++distance;
    }
    return distance;
}

/// Whether the declaration that the cursor is directly inside has this keyword before its brace.
bool isDirectlyIn(const Cursor& cursor, Word keyword) {
    const std::optional<OpenBracket> brace = cursor.enclosing(LeftBrace);
    for (size_t at = brace ? startOfStatement(cursor, brace->distance) : 0; brace && at > brace->distance; --at) {
        if (cursor.before(at).word == keyword) return true;
    }
    return false;
}

bool isAtNewName(const Document& document, const Cursor& cursor) {
    const Token& previous = cursor.before();
    if (cursor.before(cursor.tokensOnLine).kind == Pound) return false;
    if (cursor.tokensOnLine > 0 && (introducesName(previous.word) || endsType(document, cursor, 1))) return true;
    if (previous.kind != LeftBrace && previous.kind != Comma && previous.kind != Less) return false;
    const std::optional<OpenBracket> angle = cursor.enclosing(Less);
    if (!angle) return !cursor.enclosing(LeftParen) && isDirectlyIn(cursor, Word::Enum);
    const Word owner = cursor.before(angle->distance + 1).word;
    return owner == Word::Generic || owner == Word::Extension ||
           introducesName(cursor.before(angle->distance + 2).word) ||
           (!isInBody(document, cursor.word.begin) && endsType(document, cursor, angle->distance + 2));
}

Kind kindInBody(const Cursor& cursor) {
    const Token& previous = cursor.before();
    if (previous.word == Word::Const || previous.word == Word::Static || previous.word == Word::Is ||
        previous.word == Word::As)
        return Kind::Type;
    if (previous.kind == LeftParen) return cursor.before(2).word == Word::For ? Kind::Statement : Kind::Value;
    if (previous.kind == LeftBrace && (cursor.before(2).kind == Assign || cursor.before(2).word == Word::Return))
        return Kind::Value;
    const bool endsHead = cursor.tokensOnLine == 0 &&
                          (previous.kind == RightParen || previous.kind == RightBracket || previous.kind == Colon);
    const bool starts =
        startOfStatement(cursor) == 0 || endsHead || previous.word == Word::Else || previous.word == Word::Do;
    return starts ? Kind::Statement : Kind::Value;
}

Kind kindInHeader(const Cursor& cursor) {
    if (cursor.enclosing(LeftBracket) || cursor.before(cursor.tokensOnLine).kind == Pound) return Kind::Value;
    const std::optional<OpenBracket> parenthesis = cursor.enclosing(LeftParen);
    const bool isInAngles = cursor.enclosing(Less).has_value();
    bool hasColon = false;
    bool passedComma = false;
    int depth = 0;
    for (size_t at = 1; at <= startOfStatement(cursor); ++at) {
        const TokenKind kind = cursor.before(at).kind;
        if (kind == RightParen || kind == RightBracket) ++depth;
        if (kind == LeftParen || kind == LeftBracket) {
            passedComma = passedComma && depth > 0;
            depth = std::max(depth - 1, 0);
        }
        if (depth > 0) continue;
        passedComma = passedComma || (kind == Comma && (parenthesis || isInAngles));
        hasColon = hasColon || (kind == Colon && !passedComma && (!parenthesis || at < parenthesis->distance));
        if (kind == Assign && !passedComma)
            return cursor.before(at + 2).word == Word::TypeAlias ? Kind::Type : Kind::Value;
    }
    const TokenKind previous = cursor.before().kind;
    if (hasColon && previous != Less) return Kind::Base;
    if (isInAngles || previous == Arrow || syntax::isDeclarationWord(cursor.before().word)) return Kind::Type;
    if (parenthesis) return Kind::Parameter;
    if (isDirectlyIn(cursor, Word::Property) || isDirectlyIn(cursor, Word::Subscript)) return Kind::Accessor;
    const std::optional<OpenBracket> brace = cursor.enclosing(LeftBrace);
    if (brace && cursor.before(brace->distance + 1).kind == Assign) return Kind::Value;
    return brace && !isDirectlyIn(cursor, Word::Namespace) ? Kind::Member : Kind::Global;
}

void expectType(sema::Type type, Expectation& expectation) {
    if (type == nullptr || type->hasError) return;
    expectation.type = sema::toString(type);
    if (sema::isRefTo(type, DeclKind::Enum) && !isLocal(type->decl)) expectation.enumeration = type->decl;
}

void expectTypeOf(const Document& document, const Token& name, Expectation& expectation) {
    const std::optional<Use> use = name.kind == Identifier ? useAt(document, name.range.begin) : std::nullopt;
    if (use)
        expectType(use->type == nullptr && use->decl != nullptr && use->decl->kind == DeclKind::Variable
                       ? sema::typeOf(use->decl)
                       : use->type,
                   expectation);
}

void expectArgument(const Document& document, const Cursor& cursor, size_t index, Expectation& expectation) {
    bool isAnswered = false;
    sema::Probe probe{document.file, cursor.word.end};
    probe.onCall = [&](const syntax::Expr&, sema::Terms candidates, const sema::Term*) {
        for (const sema::Term* candidate : std::exchange(isAnswered, true) ? sema::Terms() : candidates) {
            const std::vector<sema::SignatureParameter> parameters = sema::signatureOf(candidate).parameters;
            if (index >= parameters.size() ||
                (candidate->decl != nullptr && sema::isInLibrary(candidate->decl) && candidates.size() > 3))
                continue;
            expectType(parameters[index].type, expectation);
            expectation.name = parameters[index].name;
            return;
        }
    };
    runProbe(document, probe);
}

void expectValue(const Document& document, const Cursor& cursor, Expectation& expectation) {
    const Token& previous = cursor.before();
    if (syntax::isAssignment(previous.kind) || previous.kind == EqualEqual || previous.kind == NotEqual) {
        expectTypeOf(document, cursor.before(2), expectation);
    } else if (previous.word == Word::Return) {
        if (Decl* function = functionAround(document, previous.range.begin))
            expectType(sema::signatureOf(sema::selfRef(function)).result, expectation);
    } else if (previous.word == Word::Case) {
        if (const auto brace = cursor.enclosing(LeftBrace))
            expectTypeOf(document, cursor.before(brace->distance + 2), expectation);
    } else if (previous.kind == LeftParen || previous.kind == Comma) {
        if (const auto call = cursor.enclosing(LeftParen)) expectArgument(document, cursor, call->commas, expectation);
    }
}

}  // namespace

Expectation expectationAt(const Document& document, const Cursor& cursor) {
    const bool isInExample = exampleAt(document, cursor.word.begin).has_value();
    if (!isInExample && isAtNewName(document, cursor)) return {Kind::NewName};
    Expectation expectation{isInExample                             ? Kind::Value
                            : isInBody(document, cursor.word.begin) ? kindInBody(cursor)
                                                                    : kindInHeader(cursor)};
    if (expectation.kind == Kind::Value) expectValue(document, cursor, expectation);
    return expectation;
}

}  // namespace slanglens::server
