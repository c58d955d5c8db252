// Operators, calls and member access.
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"
#include "syntax/precedence.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

Expr* named(Expr* expr, Name name, SourceRange range) {
    expr->name = name;
    expr->nameRange = range;
    return expr;
}

SourceRange takeOperator(Parser& parser, Operator op) {
    const Mark first = parser.mark();
    for (size_t index = 0; index < op.length; ++index) parser.take();
    return parser.since(first);
}

bool canTakeGenericArguments(const Expr& expr) {
    return expr.kind == ExprKind::Identifier || expr.kind == ExprKind::GlobalName || expr.kind == ExprKind::Member ||
           expr.kind == ExprKind::StaticMember || expr.kind == ExprKind::ArrowMember;
}

const Expr* parseCall(Parser& parser, const Expr* callee) {
    const SourceRange open = parser.here();
    std::vector<const Expr*> operands;
    operands.reserve(4);
    operands.push_back(callee);
    parseArguments(parser, operands);
    return named(parser.makeExpr(ExprKind::Call, callee->range.first, operands), {}, open);
}

const Expr* parsePostfix(Parser& parser) {
    const Mark first = parser.mark();
    const Expr* expr = parsePrimary(parser);
    while (expr->kind != ExprKind::Error && expr->kind != ExprKind::Lambda) {
        const SourceRange range = parser.here();
        switch (parser.peek().kind) {
        case Dot:
        case Scope:
        case Arrow:
            expr = parseMember(parser, expr);
            if (expr->name.empty()) return expr;
            break;
        case LeftParen: expr = parseCall(parser, expr); break;
        case LeftBracket: expr = parseIndex(parser, expr); break;
        case PlusPlus:
        case MinusMinus: {
            const Name op = parser.take().text;
            expr = named(parser.makeExpr(ExprKind::Postfix, first, {expr}), op, range);
            break;
        }
        case Less:
            if (!canTakeGenericArguments(*expr) || !opensGenericArguments(parser)) return expr;
            expr = parseGenericArguments(parser, expr);
            break;
        case Star:
            if (!endsPointerType(parser)) return expr;
            parser.take();
            expr = parser.makeExpr(ExprKind::PointerType, first, {expr});
            break;
        default: return expr;
        }
    }
    return expr;
}

/// Whether the word here is a prefix operator and not a variable of that name.
bool atPrefixWord(const Parser& parser) {
    const Word word = parser.peek().word;
    const Token& next = parser.peek(1);
    if (word == Word::NoDiff || word == Word::Try) return true;
    if (word != Word::New && word != Word::Each && word != Word::Expand) return false;
    return (next.kind == Identifier && next.word != Word::Is && next.word != Word::As) ||
           (word != Word::New && (next.kind == LeftParen || next.kind == Number));
}

const Expr* parsePrefixWord(Parser& parser) {
    const SourceRange range = parser.here();
    const Token& word = parser.take();
    const ExprKind kind = word.word == Word::NoDiff ? ExprKind::NoDiff
                          : word.word == Word::Try  ? ExprKind::Try
                          : word.word == Word::New  ? ExprKind::New
                          : word.word == Word::Each ? ExprKind::Each
                                                    : ExprKind::Expand;
    const Expr* operand = kind == ExprKind::Expand ? parseAssignment(parser) : parseUnary(parser);
    return named(parser.makeExpr(kind, range.first, {operand}), word.text, range);
}

const Expr* parseCast(Parser& parser) {
    const SourceRange open = parser.here();
    parser.take();
    const Expr* type = parseType(parser);
    parser.expect(RightParen);
    const Expr* operand = parseUnary(parser);
    return named(parser.makeExpr(ExprKind::Cast, open.first, {type, operand}), {}, open);
}

const Expr* parseBinary(Parser& parser, int lowest) {
    const Mark first = parser.mark();
    const Expr* left = parseUnary(parser);
    while (true) {
        const Word word = parser.peek().word;
        if ((word == Word::Is || word == Word::As) && lowest <= comparisonPrecedence) {
            const SourceRange range = parser.here();
            // slangc takes the parentheses for a cast, and the word for its operand.
            if (left->kind == ExprKind::Parenthesized || left->kind == ExprKind::Tuple)
                parser.expected("an operator; put the value in a variable to test its type");
            const Name name = parser.take().text;
            const Expr* type = parseSimpleType(parser);
            left = named(parser.makeExpr(word == Word::Is ? ExprKind::Is : ExprKind::As, first, {left, type}), name,
                         range);
            continue;
        }
        const Operator op = peekOperator(parser);
        const int precedence = precedenceOf(op.kind);
        if (precedence < lowest || (parser.isInGenericArguments && parser.at(Greater))) return left;
        const SourceRange range = takeOperator(parser, op);
        const Expr* right = parseBinary(parser, precedence + 1);
        left = named(parser.makeExpr(ExprKind::Binary, first, {left, right}), spelling(op.kind), range);
    }
}

}  // namespace

const Expr* parseMember(Parser& parser, const Expr* base) {
    const SourceRange dot = parser.here();
    const TokenKind access = parser.take().kind;
    const ExprKind kind = access == Dot     ? ExprKind::Member
                          : access == Scope ? ExprKind::StaticMember
                                            : ExprKind::ArrowMember;
    Name name;
    SourceRange range;
    if (!parseNameOrOperator(parser, name, range, "a member's name")) range = dot;
    return named(parser.makeExpr(kind, base->range.first, {base}), name, range);
}

const Expr* parseIndex(Parser& parser, const Expr* base) {
    const SourceRange open = parser.here();
    parser.take();
    const BracketScope scope(parser, false);
    std::vector<const Expr*> operands{base};
    if (!parser.at(RightBracket)) {
        do {
            operands.push_back(parseAssignment(parser));
        } while (parser.accept(Comma));
    }
    parser.expect(RightBracket);
    return named(parser.makeExpr(ExprKind::Index, base->range.first, operands), {}, open);
}

void parseArguments(Parser& parser, std::vector<const Expr*>& arguments) {
    if (!parser.expect(LeftParen) || parser.accept(RightParen)) return;
    const BracketScope scope(parser, false);
    do {
        arguments.push_back(parseAssignment(parser));
    } while (parser.accept(Comma) && !parser.at(RightParen));
    if (!parser.accept(RightParen)) parser.expected("',' or ')'");
}

const Expr* parseUnary(Parser& parser) {
    const Nesting nesting(parser);
    switch (parser.peek().kind) {
    case Plus:
    case Minus:
    case Bang:
    case Tilde:
    case PlusPlus:
    case MinusMinus:
    case Star:
    case Ampersand: {
        const SourceRange range = parser.here();
        const Name op = parser.take().text;
        const Expr* operand = parseUnary(parser);
        return named(parser.makeExpr(ExprKind::Prefix, range.first, {operand}), op, range);
    }
    case LeftParen: return opensCast(parser) ? parseCast(parser) : parsePostfix(parser);
    default: return atPrefixWord(parser) ? parsePrefixWord(parser) : parsePostfix(parser);
    }
}

const Expr* parseConditional(Parser& parser) {
    const Mark first = parser.mark();
    const Expr* test = parseBinary(parser, 1);
    const SourceRange range = parser.here();
    if (!parser.accept(Question)) return test;
    const Nesting nesting(parser);
    const Expr* yes = parser.isInGenericArguments ? parseConditional(parser) : parseFullExpression(parser);
    const Expr* no = parser.expect(Colon) ? parseAssignment(parser) : parser.makeExpr(ExprKind::Error, parser.mark());
    return named(parser.makeExpr(ExprKind::Conditional, first, {test, yes, no}), {}, range);
}

const Expr* parseAssignment(Parser& parser) {
    const Mark first = parser.mark();
    const Expr* left = parseConditional(parser);
    const Operator op = peekOperator(parser);
    if (!isAssignment(op.kind) || parser.isInGenericArguments) return left;
    const Nesting nesting(parser);
    const SourceRange range = takeOperator(parser, op);
    const Expr* right = parseAssignment(parser);
    return named(parser.makeExpr(ExprKind::Assign, first, {left, right}), spelling(op.kind), range);
}

const Expr* parseFullExpression(Parser& parser) {
    const Mark first = parser.mark();
    const Expr* left = parseAssignment(parser);
    while (parser.at(Comma)) {
        const SourceRange range = parser.here();
        parser.take();
        const Expr* right = parseAssignment(parser);
        left = named(parser.makeExpr(ExprKind::Binary, first, {left, right}), spelling(Comma), range);
    }
    return left;
}

}  // namespace slanglens::syntax
