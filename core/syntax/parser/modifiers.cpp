// Modifiers, attributes and semantics.
#include <algorithm>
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
    attribute.kind = findAttribute(attribute.name.text());
    if (parser.at(LeftParen)) {
        std::vector<const Expr*> arguments;
        parseArguments(parser, arguments);
        attribute.arguments = parser.arena.copy(arguments);
    }
    attribute.range = parser.since(first);
    return attribute;
}

/// An effect file's `< int hint = 3; >` after a semantic means nothing to a shader.
void skipAnnotations(Parser& parser) {
    if (!parser.accept(Less)) return;
    while (!parser.at(Greater) && !parser.at(EndOfFile)) parser.take();
    parser.expect(Greater);
}

/// GLSL's hints, which change nothing.
bool isPrecision(Name word) {
    return word.text().ends_with('p') && (word == "highp" || word == "mediump" || word == "lowp");
}

/// A name. `register`, `packoffset` and a payload's `read` and `write` have more names in parentheses.
Semantic parseSemantic(Parser& parser) {
    const Name name = parser.peek().text;
    const SemanticKind kind = findSemantic(name.text());
    const size_t most = kind == SemanticKind::Register ? 2 : kind == SemanticKind::PackOffset ? 1 : 0;
    const bool isAccess =
        (kind == SemanticKind::Read || kind == SemanticKind::Write) && parser.peek(1).kind == LeftParen;
    if (most == 0 && !isAccess) {
        const SourceRange range = parser.here();
        parser.take();
        return {name, range, range, {}, kind};
    }
    const Attribute semantic = parseAttribute(parser);
    const auto isName = [](const Expr* argument) {
        return (argument->kind == ExprKind::Member ? argument->operands[0] : argument)->kind == ExprKind::Identifier;
    };
    const Exprs arguments = semantic.arguments;
    if (!isAccess && !parser.isLost() &&
        (arguments.empty() || arguments.size() > most || !std::ranges::all_of(arguments, isName))) {
        parser.diagnostics.report(
            semantic.range, diag::unexpectedToken,
            most == 2 ? "a register, as in 'register(t0, space1)'" : "a register, as in 'packoffset(c0.y)'",
            "something else");
    }
    return {semantic.name, semantic.range, semantic.nameRange, arguments, kind};
}

void takeModifier(Parser& parser, Modifiers& modifiers, std::vector<WrittenModifier>& written) {
    const SourceRange range = parser.here();
    if (parser.at(Word::Some))
        parser.diagnostics.report(range, diag::unexpectedToken, "a type", "'some', which Slang lacks");
    const unsigned index = static_cast<unsigned>(parser.take().word) - 1;
    written.push_back({static_cast<Modifier>(index), range});
    modifiers.bits |= uint64_t{1} << index;
}

}  // namespace

Name parseAttributeNameRest(Parser& parser, Name first) {
    std::string rest;
    for (size_t parts = 1; parser.at(Scope) && parser.peek(1).kind == Identifier; ++parts) {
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
            // A user may declare an attribute `[layout]`.
            if (word == Word::Layout) {
                attributes.back().kind = AttributeKind::Layout;
                attributes.back().name = Name(slanglens::spelling(AttributeKind::Layout));
            }
        } else if (next == Identifier && isPrecision(parser.peek().text)) {
            parser.take();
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
    std::vector<Semantic> semantics(decl.modifiers.semantics.begin(), decl.modifiers.semantics.end());
    while (parser.accept(Colon)) {
        if (parser.at(Identifier) && !startsNewStatement(parser)) {
            semantics.push_back(parseSemantic(parser));
            skipAnnotations(parser);
        } else if (decl.kind == DeclKind::Variable && parser.at(Number)) {
            const Expr* width = parsePrimary(parser);
            if (isFloat(width->value.kind)) {
                parser.diagnostics.report(width->range, diag::unexpectedToken, "a semantic or a width in bits",
                                          describe(parser.previous()));
            } else {
                decl.bitWidth = width;
            }
        } else {
            parser.expected("a semantic");
        }
    }
    decl.modifiers.semantics = parser.arena.copy(semantics);
}

}  // namespace slanglens::syntax
