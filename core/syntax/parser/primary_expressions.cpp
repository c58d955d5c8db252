// Literals, names, lambdas, and expressions in brackets.
#include "base/diagnostics/syntax.h"
#include "syntax/literal.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"
#include "syntax/precedence.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

Expr* takeAs(Parser& parser, ExprKind kind) {
    const Mark first = parser.mark();
    parser.take();
    Expr* expr = parser.makeExpr(kind, first);
    expr->nameRange = expr->range;
    if (kind == ExprKind::None || kind == ExprKind::Null) expr->name = parser.previous().text;
    return expr;
}

const Expr* parseNumber(Parser& parser) {
    const bool isNegated = parser.previous().kind == Minus;
    const NumberValue number = readNumber(parser.peek().text.text(), isNegated, parser.here(), parser.diagnostics);
    Expr* expr = takeAs(parser, ExprKind::Literal);
    expr->value = number.value;
    expr->hasSuffix = number.hasSuffix;
    expr->isBitPattern = !number.isDecimal;
    return expr;
}

const Expr* parseStrings(Parser& parser) {
    const Mark first = parser.mark();
    std::string text;
    for (; parser.at(String); parser.take())
        text += readString(parser.peek().text.text(), parser.here(), parser.diagnostics);
    Expr* expr = parser.makeExpr(ExprKind::String, first);
    expr->name = Name(text);
    return expr;
}

const Expr* parseName(Parser& parser, ExprKind kind, Mark first) {
    Name name;
    SourceRange range;
    const bool isThere = parseNameOrOperator(parser, name, range, "a name");
    Expr* expr = parser.makeExpr(isThere ? kind : ExprKind::Error, first);
    expr->name = name;
    expr->nameRange = range;
    return expr;
}

const Expr* parseCallLike(Parser& parser) {
    const SourceRange keyword = parser.here();
    const Name name = spelling(parser.take().word);
    std::vector<const Expr*> operands;
    parseArguments(parser, operands);
    if (name == "__dispatch_kernel" && operands.size() != 3) {
        parser.diagnostics.report(keyword, diag::unexpectedToken, "a kernel, a number of groups and a group's size",
                                  "something else");
        return parser.makeExpr(ExprKind::Error, keyword.first);
    }
    if (operands.empty()) {
        parser.diagnostics.report(parser.since(parser.mark() - 1), diag::expectedExpression, "')'");
        return parser.makeExpr(ExprKind::Error, keyword.first);
    }
    Expr* expr = parser.makeExpr(ExprKind::Keyword, keyword.first, operands);
    expr->name = name;
    expr->nameRange = keyword;
    return expr;
}

const Expr* parseWord(Parser& parser) {
    const Word word = parser.peek().word;
    const TokenKind next = parser.peek(1).kind;
    if (word == Word::True || word == Word::False) {
        Expr* expr = takeAs(parser, ExprKind::Literal);
        expr->value = Scalar::ofBool(word == Word::True);
        return expr;
    }
    if (atTypeDeclaration(parser)) return parseMisplacedType(parser);
    if (word == Word::This) return takeAs(parser, ExprKind::This);
    if (word == Word::NullPointer) return takeAs(parser, ExprKind::Null);
    if (word == Word::NoneLiteral) return takeAs(parser, ExprKind::None);
    if (word == Word::SpirvAsm && next == LeftBrace) return parseSpirvAsm(parser);
    if (word == Word::FuncType && next == LeftParen) return parseFunctionType(parser);
    if (isCallLikeWord(word) && next == LeftParen) return parseCallLike(parser);
    return parseName(parser, ExprKind::Identifier, parser.mark());
}

const Stmt* parseReturnedExpression(Parser& parser) {
    Stmt* result = parser.arena.make<Stmt>();
    result->kind = StmtKind::Return;
    result->expr = parseAssignment(parser);
    result->range = result->expr->range;
    Stmt* block = parser.arena.make<Stmt>();
    block->range = result->range;
    block->kind = StmtKind::Block;
    block->statements = parser.arena.copy(std::vector<const Stmt*>{result});
    return block;
}

const Expr* parseLambda(Parser& parser) {
    const Prefix prefix{parser.mark(), {}, {}};
    Decl* function = makeDecl(parser, DeclKind::Function, prefix);
    function->parameters = parseParameters(parser, ParameterStyle::Traditional);
    function->nameRange = parser.here();
    parser.expect(FatArrow);
    Body* body = parser.arena.make<Body>();
    body->block = parser.at(LeftBrace) ? parseBlock(parser) : parseReturnedExpression(parser);
    function->body = body;
    Expr* expr = parser.makeExpr(ExprKind::Lambda, prefix.first);
    expr->decl = finishDecl(parser, function, prefix);
    expr->nameRange = function->nameRange;
    return expr;
}

/// To slangc a `>` ends generic arguments even inside parentheses.
void refuseGreater(Parser& parser, const Expr& expr) {
    if (expr.kind != ExprKind::Binary && expr.kind != ExprKind::Conditional) return;
    if (expr.name.text().starts_with('>')) {
        parser.diagnostics.report(expr.nameRange, diag::unexpectedToken, "an operator without '>' in generic arguments",
                                  fmt::format("'{}'", expr.name.text()));
    }
    for (const Expr* operand : expr.operands) refuseGreater(parser, *operand);
}

const Expr* parseParenthesized(Parser& parser) {
    const SourceRange open = parser.here();
    std::vector<const Expr*> operands;
    parseArguments(parser, operands);
    if (parser.isInGenericArguments && operands.size() == 1) refuseGreater(parser, *operands[0]);
    const bool endsInComma = !parser.isLost() && !operands.empty() && operands.back()->range.last + 2 < parser.mark();
    if (endsInComma && parser.version < LanguageVersion::V2026)
        parser.diagnostics.report(parser.since(parser.mark() - 1), diag::unexpectedToken, "an expression", "')'");
    if (operands.empty() && parser.version < LanguageVersion::V2026) {
        parser.diagnostics.report(open, diag::emptyParentheses);
        return parser.makeExpr(ExprKind::Error, open.first);
    }
    Expr* expr =
        parser.makeExpr(operands.size() == 1 ? ExprKind::Parenthesized : ExprKind::Tuple, open.first, operands);
    expr->nameRange = open;
    return expr;
}

const Expr* parseInitializerList(Parser& parser) {
    const Mark first = parser.mark();
    parser.take();
    const BracketScope scope(parser, false);
    std::vector<const Expr*> operands;
    while (!parser.at(RightBrace)) {
        operands.push_back(parseAssignment(parser));
        if (!parser.accept(Comma)) break;
    }
    if (!parser.accept(RightBrace)) parser.expected("',' or '}'");
    return parser.makeExpr(ExprKind::InitializerList, first, operands);
}

/// Takes the symbol after `operator`, and returns its text. Empty when there is none.
std::string takeOperatorSymbol(Parser& parser) {
    const Operator op = peekOperator(parser);
    const TokenKind next = parser.peek(1).kind;
    const bool isPair = (op.kind == LeftParen && next == RightParen) ||
                        (op.kind == LeftBracket && next == RightBracket) || (op.kind == Question && next == Colon);
    const bool isAlsoPunctuation = op.kind == Comma || op.kind == Assign;
    const bool isSingle = precedenceOf(op.kind) != 0 || isAssignment(op.kind) || op.kind == Bang || op.kind == Tilde ||
                          op.kind == PlusPlus || op.kind == MinusMinus || op.kind == Comma;
    if (!isPair && (!isSingle || (isAlsoPunctuation && next != LeftParen && next != Less))) return {};
    std::string symbol;
    for (size_t index = 0; index < (isPair ? 2 : op.length); ++index) symbol += parser.take().text.text();
    return symbol;
}

}  // namespace

Operator peekOperator(const Parser& parser) {
    const Token& token = parser.peek();
    if (!token.joinsNext) return {token.kind, 1};
    if (parser.peek(1).kind == Assign) return {GreaterEqual, 2};
    return parser.peek(1).joinsNext ? Operator{ShiftRightAssign, 3} : Operator{ShiftRight, 2};
}

bool parseNameOrOperator(Parser& parser, Name& name, SourceRange& range, std::string_view what) {
    if (!parser.expectName(name, range, what)) return false;
    if (parser.previous().word != Word::Operator) return true;
    const std::string symbol = takeOperatorSymbol(parser);
    if (symbol.empty()) parser.fail(diag::badOperatorName);
    if (symbol == "[]") parser.diagnostics.report(range, diag::subscriptOperator);
    name = Name("operator" + symbol);
    range = parser.since(range.first);
    return true;
}

const Expr* parsePrimary(Parser& parser) {
    const Mark first = parser.mark();
    switch (parser.peek().kind) {
    case Identifier:
        if (startsNewStatement(parser)) break;
        return parseWord(parser);
    case Number: return parseNumber(parser);
    case String: return parseStrings(parser);
    case Character: {
        const uint32_t value = readCharacter(parser.peek().text.text(), parser.here(), parser.diagnostics);
        Expr* expr = takeAs(parser, ExprKind::Literal);
        expr->value = Scalar::ofInteger(ScalarKind::UInt32, value);
        return expr;
    }
    case Unterminated: parser.loseFooting(); return takeAs(parser, ExprKind::Error);
    case Scope: parser.take(); return parseName(parser, ExprKind::GlobalName, first);
    case LeftParen: return opensLambda(parser) ? parseLambda(parser) : parseParenthesized(parser);
    case LeftBrace: return parseInitializerList(parser);
    default: break;
    }
    parser.fail(diag::expectedExpression);
    return parser.makeExpr(ExprKind::Error, first);
}

}  // namespace slanglens::syntax
