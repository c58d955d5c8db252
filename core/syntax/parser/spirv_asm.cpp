// `spirv_asm` blocks. What the operands mean is for the checker and the SPIR-V back end.
#include <optional>

#include "base/diagnostics/syntax.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using Kind = AsmOperand::Kind;

std::optional<Kind> punctuationKind(TokenKind kind) {
    switch (kind) {
    case TokenKind::Assign: return Kind::Equals;
    case TokenKind::Colon: return Kind::Colon;
    case TokenKind::Bar: return Kind::Bar;
    case TokenKind::LeftParen: return Kind::LeftParen;
    case TokenKind::RightParen: return Kind::RightParen;
    case TokenKind::Semicolon: return Kind::Semicolon;
    default: return std::nullopt;
    }
}

/// An operand stops short of any operator, since the next operand may start with one.
const Expr* parseValue(Parser& parser) {
    const Expr* expr = parsePrimary(parser);
    while (expr->kind != ExprKind::Error) {
        if (parser.at(TokenKind::Dot) || parser.at(TokenKind::Scope)) {
            expr = parseMember(parser, expr);
        } else if (parser.at(TokenKind::LeftBracket)) {
            expr = parseIndex(parser, expr);
        } else {
            break;
        }
    }
    return expr;
}

/// `__sampledType(T)` and `builtin(Name:T)` hold a type, and `__imageType(x)` and its kin a value, with no sigil.
std::optional<Kind> impliedKind(const std::vector<AsmOperand>& before) {
    const size_t count = before.size();
    if (count >= 4 && before[count - 1].kind == Kind::Colon && before[count - 4].name == "builtin") return Kind::Type;
    if (count < 2 || before[count - 1].kind != Kind::LeftParen) return std::nullopt;
    const Name function = before[count - 2].name;
    if (function == "__sampledType") return Kind::Type;
    if (function.text().starts_with("__")) return Kind::Value;
    return std::nullopt;
}

std::optional<AsmOperand> parseOperand(Parser& parser, const std::vector<AsmOperand>& before) {
    AsmOperand operand{Kind::Word, {}, {}, 0, nullptr};
    const Token& token = parser.peek();
    const std::optional<Kind> implied = token.kind == TokenKind::Identifier ? impliedKind(before) : std::nullopt;
    if (const std::optional<Kind> kind = punctuationKind(token.kind)) {
        operand.kind = *kind;
        parser.take();
    } else if (implied == Kind::Type || parser.accept(TokenKind::DollarDollar)) {
        operand.kind = Kind::Type;
        operand.expr = parseSimpleType(parser);
    } else if (implied || parser.accept(TokenKind::Dollar) || parser.accept(TokenKind::Ampersand) ||
               parser.accept(TokenKind::Bang)) {
        operand.kind = token.kind == TokenKind::Ampersand ? Kind::Address
                       : token.kind == TokenKind::Bang    ? Kind::Immediate
                                                          : Kind::Value;
        operand.expr = parseValue(parser);
    } else if (parser.accept(TokenKind::Percent)) {
        if (!parser.at(TokenKind::Identifier) && !parser.at(TokenKind::Number)) return std::nullopt;
        operand.kind = Kind::Id;
        operand.name = parser.take().text;
    } else if (token.kind == TokenKind::Identifier) {
        operand.name = parser.take().text;
    } else if (token.kind == TokenKind::String || token.kind == TokenKind::Number) {
        const Expr* literal = parsePrimary(parser);
        operand.kind = token.kind == TokenKind::String ? Kind::String : Kind::Integer;
        operand.name = literal->name;
        operand.value =
            isFloat(literal->value.kind) ? static_cast<int64_t>(literal->value.bits()) : literal->value.payload;
    } else {
        return std::nullopt;
    }
    return operand;
}

}  // namespace

const Expr* parseSpirvAsm(Parser& parser) {
    const SourceRange keyword = parser.here();
    parser.take();
    parser.take();
    const BracketScope scope(parser, false);
    std::vector<AsmOperand> operands;
    bool isBroken = false;
    while (!parser.at(TokenKind::RightBrace) && !parser.at(TokenKind::EndOfFile)) {
        const Mark first = parser.mark();
        std::optional<AsmOperand> operand = parseOperand(parser, operands);
        if (operand) {
            operand->range = parser.since(first);
            operands.push_back(*operand);
        } else {
            parser.fail(diag::unexpectedInAsm);
            isBroken = true;
        }
        if (parser.mark() == first) parser.take();
    }
    if (!operands.empty() && operands.back().kind != Kind::Semicolon) {
        operands.push_back({Kind::Semicolon, parser.here(), {}, 0, nullptr});
    }
    parser.expect(TokenKind::RightBrace);
    Expr* expr = parser.makeExpr(isBroken ? ExprKind::Error : ExprKind::SpirvAsm, keyword.first);
    expr->nameRange = keyword;
    expr->asmOperands = parser.arena.copy(operands);
    return expr;
}

}  // namespace slanglens::syntax
