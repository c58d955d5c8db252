// Modifiers, attributes and semantics.
#include "base/diagnostics/syntax.h"
#include "syntax/limits.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

/// A name with `::` in it, and the arguments that may follow.
Attribute parseAttribute(Parser& parser) {
    Attribute attribute;
    const Mark first = parser.mark();
    attribute.name = parseAttributeNameRest(parser, parser.take().text);
    attribute.nameRange = parser.since(first);
    if (parser.at(LeftParen)) {
        std::vector<const Expr*> arguments;
        parseArguments(parser, arguments);
        attribute.arguments = parser.arena.copy(arguments);
    }
    attribute.range = parser.since(first);
    return attribute;
}

void takeModifier(Parser& parser, Modifiers& modifiers, std::vector<WrittenModifier>& written) {
    const SourceRange range = parser.here();
    const unsigned index = static_cast<unsigned>(parser.take().word) - 1;
    written.push_back({static_cast<Modifier>(index), range});
    modifiers.bits |= uint64_t{1} << index;
}

}  // namespace

Name parseAttributeNameRest(Parser& parser, Name first) {
    std::string rest;
    for (size_t parts = 1; (parser.at(Scope) || parser.at(Dot)) && parser.peek(1).kind == Identifier; ++parts) {
        if (parts == maxNesting) parser.giveUp("the nesting here", maxNesting);
        parser.take();
        rest += "::" + parser.take().text.str();
    }
    return rest.empty() ? first : Name(first.str() + rest);
}

void parseAttributes(Parser& parser, std::vector<Attribute>& attributes) {
    while (parser.accept(LeftBracket)) {
        const bool isDoubled = parser.accept(LeftBracket);
        do {
            parser.accept(Scope);
            if (!parser.at(Identifier) || startsNewStatement(parser)) {
                parser.expected("an attribute's name");
                break;
            }
            attributes.push_back(parseAttribute(parser));
        } while (parser.accept(Comma) || (parser.at(Identifier) && !parser.isLost()));
        if (parser.expect(RightBracket) && isDoubled) parser.expect(RightBracket);
    }
}

Prefix parsePrefix(Parser& parser, std::vector<Attribute> attributes) {
    Prefix prefix;
    prefix.first = attributes.empty() ? parser.mark() : attributes.front().range.first - 1;
    std::vector<WrittenModifier> written;
    while (true) {
        const Word word = parser.peek().word;
        const TokenKind next = parser.peek(1).kind;
        if (parser.at(LeftBracket)) {
            parseAttributes(parser, attributes);
        } else if (isModifierAt(parser, 0)) {
            takeModifier(parser, prefix.modifiers, written);
        } else if (isAttributeWord(word) && (next == LeftParen || word != Word::Layout)) {
            attributes.push_back(parseAttribute(parser));
        } else if (word == Word::Generic && next == Less) {
            parser.take();
            parseGenericParameters(parser, prefix.generics);
        } else {
            break;
        }
    }
    prefix.modifiers.written = parser.arena.copy(written);
    prefix.modifiers.attributes = parser.arena.copy(attributes);
    return prefix;
}

Modifiers parseTypeModifiers(Parser& parser) {
    Modifiers modifiers;
    std::vector<WrittenModifier> written;
    while (isTypeModifierAt(parser, 0)) takeModifier(parser, modifiers, written);
    modifiers.written = parser.arena.copy(written);
    return modifiers;
}

void parseSemantics(Parser& parser, Decl& decl) {
    if (!parser.at(Colon)) return;
    std::vector<Attribute> semantics(decl.modifiers.semantics.begin(), decl.modifiers.semantics.end());
    while (parser.accept(Colon)) {
        if (parser.at(Identifier) && !startsNewStatement(parser)) {
            const bool needsName = parser.peek().text == "register" || parser.peek().text == "packoffset";
            if (needsName && parser.peek(1).kind == LeftParen && parser.peek(2).kind != Identifier) {
                parser.diagnostics.report(parser.here(), diag::unexpectedToken, "a register such as 't0'",
                                          describe(parser.peek(2)));
            }
            semantics.push_back(parseAttribute(parser));
        } else if (decl.kind == DeclKind::Variable && (parser.at(Number) || parser.at(LeftParen))) {
            decl.bitWidth = parsePrimary(parser);
        } else {
            parser.expected("a semantic");
        }
    }
    decl.modifiers.semantics = parser.arena.copy(semantics);
}

}  // namespace slanglens::syntax
