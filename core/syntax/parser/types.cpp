// Types, where only a type can stand.
#include "base/diagnostics/syntax.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

const Expr* missingType(Parser& parser) {
    parser.expected("a type");
    return parser.makeExpr(ExprKind::Error, parser.mark());
}

const Expr* takeName(Parser& parser, ExprKind kind, Mark first) {
    if (!parser.at(Identifier)) return missingType(parser);
    const SourceRange range = parser.here();
    const Name name = parser.take().text;
    Expr* expr = parser.makeExpr(kind, first);
    expr->name = name;
    expr->nameRange = range;
    return expr;
}

/// The parameters of a `functype`, which may have directions.
void parseTypeList(Parser& parser, std::vector<const Expr*>& types) {
    if (!parser.expect(LeftParen) || parser.accept(RightParen)) return;
    do {
        if (isModifierAt(parser, 0)) {
            const Mark first = parser.mark();
            const auto* modifiers = parser.arena.make<Modifiers>(parsePrefix(parser).modifiers);
            const Expr* type = parseType(parser);
            Expr* modified = parser.makeExpr(ExprKind::ModifiedType, first, {type});
            modified->modifiers = modifiers;
            types.push_back(modified);
        } else {
            types.push_back(parseType(parser));
        }
    } while (parser.accept(Comma));
    parser.expect(RightParen);
}

const Expr* parseTypeHead(Parser& parser) {
    const Mark first = parser.mark();
    if (atTypeDeclaration(parser)) return parseMisplacedType(parser);
    if (parser.accept(Scope)) return takeName(parser, ExprKind::GlobalName, first);

    const Word word = parser.peek().word;
    if ((isCallLikeWord(word) || word == Word::FuncType) && parser.peek(1).kind == LeftParen)
        return parsePrimary(parser);
    return takeName(parser, ExprKind::Identifier, first);
}

const Expr* parseTypeSuffixes(Parser& parser, const Expr* type) {
    while (type->kind != ExprKind::Error) {
        const TokenKind kind = parser.peek().kind;
        if (kind == Less && parser.previous().kind == Identifier) {
            type = parseGenericArguments(parser, type);
        } else if (kind == Dot || kind == Scope) {
            type = parseMember(parser, type);
            if (type->name.empty()) break;
        } else if (kind == LeftBracket && !parser.peek().startsLine) {
            type = parseIndex(parser, type);
        } else if (parser.accept(Star)) {
            type = parser.makeExpr(ExprKind::PointerType, type->range.first, {type});
        } else {
            break;
        }
    }
    return type;
}

}  // namespace

const Expr* parseSimpleType(Parser& parser) {
    const Nesting nesting(parser);
    const Mark first = parser.mark();
    if (isTypeModifierAt(parser, 0)) {
        const auto* modifiers = parser.arena.make<Modifiers>(parseTypeModifiers(parser));
        const Expr* type = parseSimpleType(parser);
        Expr* modified = parser.makeExpr(ExprKind::ModifiedType, first, {type});
        modified->modifiers = modifiers;
        return modified;
    }
    const Word word = parser.peek().word;
    const TokenKind next = parser.peek(1).kind;
    if ((word == Word::Expand || word == Word::Each) && (next == Identifier || next == LeftParen)) {
        const SourceRange keyword = parser.here();
        parser.take();
        const Expr* operand = next == LeftParen      ? parsePrimary(parser)
                              : word == Word::Expand ? parseSimpleType(parser)
                                                     : parseTypeSuffixes(parser, parseTypeHead(parser));
        Expr* expr = parser.makeExpr(word == Word::Expand ? ExprKind::Expand : ExprKind::Each, first, {operand});
        expr->nameRange = keyword;
        return expr;
    }
    return parseTypeSuffixes(parser, parseTypeHead(parser));
}

const Expr* parseType(Parser& parser) {
    const Mark first = parser.mark();
    const Expr* type = parseSimpleType(parser);
    while (parser.at(Ampersand)) {
        const SourceRange range = parser.here();
        parser.take();
        const Expr* right = parseSimpleType(parser);
        Expr* both = parser.makeExpr(ExprKind::Binary, first, {type, right});
        both->name = spelling(Ampersand);
        both->nameRange = range;
        type = both;
    }
    return type;
}

const Expr* parseTrailingType(Parser& parser) {
    return startsNewStatement(parser) ? missingType(parser) : parseType(parser);
}

const Expr* parseGenericArgument(Parser& parser) {
    const BracketScope scope(parser, true);
    return isTypeModifierAt(parser, 0) ? parseType(parser) : parseConditional(parser);
}

const Expr* parseGenericArguments(Parser& parser, const Expr* base) {
    const SourceRange open = parser.here();
    parser.take();
    std::vector<const Expr*> operands;
    operands.reserve(4);
    operands.push_back(base);
    if (!parser.at(Greater)) {
        do {
            operands.push_back(parseGenericArgument(parser));
        } while (parser.accept(Comma) && !parser.at(Greater));
    }
    if (!parser.accept(Greater)) parser.fail(diag::unclosedArguments);
    Expr* expr = parser.makeExpr(ExprKind::Generic, base->range.first, operands);
    expr->nameRange = open;
    return expr;
}

const Expr* parseFunctionType(Parser& parser) {
    const Mark first = parser.mark();
    parser.take();
    std::vector<const Expr*> operands{nullptr};
    parseTypeList(parser, operands);
    operands[0] = parser.expect(Arrow) ? parseSimpleType(parser) : missingType(parser);
    return parser.makeExpr(ExprKind::FunctionType, first, operands);
}

const Expr* parseArraySuffixes(Parser& parser, const Expr* element) {
    if (!parser.at(LeftBracket)) return element;
    const Nesting nesting(parser);
    const Expr* outer = parseIndex(parser, element);
    if (!parser.at(LeftBracket) || outer->kind != ExprKind::Index) return outer;
    // The first length is that of the outermost array.
    std::vector<const Expr*> operands(outer->operands.begin(), outer->operands.end());
    operands[0] = parseArraySuffixes(parser, element);
    Expr* array = parser.makeExpr(ExprKind::Index, element->range.first, operands);
    array->nameRange = outer->nameRange;
    return array;
}

}  // namespace slanglens::syntax
