// Functions, constructors, subscripts and properties, with their parameters and accessors.
#include "base/diagnostics/common.h"
#include "base/diagnostics/syntax.h"
#include "syntax/limits.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

void parseBodyOrSemicolon(Parser& parser, Decl& function, uint8_t indent) {
    if (parser.at(Semicolon) && parser.peek(1).kind == LeftBrace && parser.statementDepth == 0) {
        parser.diagnostics.report(parser.here(), diag::bodyAfterSemicolon);
        parser.take();
    }
    if (!parser.at(LeftBrace)) {
        if (!parser.at(Semicolon)) parser.expected("'{' or ';'");
        // A slip in the signature should not lose the body.
        while (!parser.peek().startsLine && !parser.at(LeftBrace) && !parser.at(RightBrace) && !parser.at(Semicolon) &&
               !parser.at(EndOfFile)) {
            parser.take();
        }
        if (parser.at(Semicolon)) parser.expect(Semicolon);
        if (parser.previous().kind == Semicolon || !parser.at(LeftBrace)) return;
    }
    Body* body = parser.arena.make<Body>();
    if (parser.skipsBodies()) {
        body->index = parser.skipBody(indent);
    } else {
        body->block = parseBlock(parser);
    }
    function.body = body;
}

/// It starts with `func` or the like, and not with its result's type.
bool isModern(const Decl& function) { return function.kind == DeclKind::Function && !function.keyword.empty(); }

void parseSignatureTail(Parser& parser, Decl& function, Generics& generics) {
    if (function.kind == DeclKind::Function && parser.accept(Word::Throws))
        function.errorType = parseTrailingType(parser);
    if (isModern(function) || function.kind == DeclKind::Subscript) {
        if (parser.accept(Arrow)) function.type = parseTrailingType(parser);
    } else if (function.kind == DeclKind::Function) {
        parseSemantics(parser, function);
    }
    parseWhereClauses(parser, generics);
}

const Decl* parseAccessor(Parser& parser) {
    Prefix prefix = parsePrefix(parser);
    const Token& name = parser.peek();
    if (!(name.text == "get") && !(name.text == "set") && !(name.text == "ref")) {
        parser.fail(diag::expectedAccessor);
        return nullptr;
    }
    Decl* accessor = makeDecl(parser, DeclKind::Accessor, prefix);
    accessor->name = parser.take().text;
    if (parser.at(LeftParen)) accessor->parameters = parseParameters(parser, ParameterStyle::Modern);
    parseBodyOrSemicolon(parser, *accessor, name.indent);
    return finishDecl(parser, accessor, prefix);
}

void parseAccessors(Parser& parser, Decl& storage) {
    if (parser.at(Semicolon) || !parser.expect(LeftBrace)) {
        parser.expect(Semicolon);
        return;
    }
    storage.hasMembers = true;
    std::vector<const Decl*> accessors;
    while (!parser.at(RightBrace) && !parser.at(EndOfFile) && !startsNewStatement(parser)) {
        const Mark start = parser.mark();

        if (const Decl* accessor = parseAccessor(parser)) accessors.push_back(accessor);
        if (parser.isLost()) skipToNextItem(parser, start);
    }
    storage.members = parser.arena.copy(accessors);
    parser.expect(RightBrace);
}

bool parsePropertyHead(Parser& parser, Decl& property) {
    if (parser.peek(1).kind != Colon) {
        property.type = parseType(parser);
        if (!parser.expectName(property.name, property.nameRange, "the property's name")) return false;
        property.type = parseArraySuffixes(parser, property.type);
        return true;
    }
    if (!parser.expectName(property.name, property.nameRange, "the property's name")) return false;
    parser.take();
    property.type = parseTrailingType(parser);
    return true;
}

}  // namespace

const Decl* parseParameter(Parser& parser, ParameterStyle style) {
    const Prefix prefix = parsePrefix(parser);
    Decl* parameter = makeDecl(parser, DeclKind::Parameter, prefix);
    const TokenKind next = parser.peek(1).kind;
    if (style == ParameterStyle::Modern && parser.at(Identifier) &&
        (next == Colon || next == Comma || next == RightParen)) {
        parameter->name = parser.take().text;
        if (parser.accept(Colon)) parameter->type = parseTrailingType(parser);
        if (!prefix.modifiers.has(Modifier::Out) && !prefix.modifiers.has(Modifier::InOut))
            parameter->keyword = spelling(Word::Let);
    } else {
        if (isModifierWord(parser.peek().word) && next == Identifier)
            parser.diagnostics.report(parser.here(), diag::modifierAsType, parser.peek().text);
        parameter->type = parseType(parser);
        if (parser.at(Identifier)) {
            parseNameOrOperator(parser, parameter->name, parameter->nameRange, "a parameter's name");
            rejectOperatorName(parser, *parameter);
        }
        parameter->type = parseArraySuffixes(parser, parameter->type);
        rejectConstPointer(parser, *parameter);
    }
    parseSemantics(parser, *parameter);
    if (parser.accept(Assign)) parameter->initializer = parseAssignment(parser);
    return finishDecl(parser, parameter, prefix);
}

Decls parseParameters(Parser& parser, ParameterStyle style) {
    if (!parser.expect(LeftParen)) return {};
    if (style == ParameterStyle::Traditional && parser.peek().text == "void" && parser.peek(1).kind == RightParen)
        parser.take();
    if (parser.accept(RightParen)) return {};
    const BracketScope scope(parser, false);
    std::vector<const Decl*> parameters;
    parameters.reserve(4);
    do {
        if (startsNewDeclaration(parser) || (!parser.at(Identifier) && !parser.at(LeftBracket) && !parser.at(Scope))) {
            parser.expected("a parameter");
            break;
        }
        if (parameters.size() == maxParameters) {
            parser.giveUp("the number of parameters", maxParameters);
            break;
        }
        parameters.push_back(parseParameter(parser, style));
    } while (parser.accept(Comma) && !parser.at(RightParen));
    if (!parser.accept(RightParen)) parser.expected("',' or ')'");
    return parser.arena.copy(parameters);
}

void parseFunctionRest(Parser& parser, Decl& function, Prefix& prefix, uint8_t indent) {
    parseGenericParameters(parser, prefix.generics);
    function.parameters =
        parseParameters(parser, isModern(function) ? ParameterStyle::Modern : ParameterStyle::Traditional);
    parseSignatureTail(parser, function, prefix.generics);
    if (function.kind != DeclKind::Subscript) return parseBodyOrSemicolon(parser, function, indent);

    parseAccessors(parser, function);
}

bool atFunctionExtension(const Parser& parser) { return parser.peek().text == "__func_extension"; }

const Decl* parseFunctionExtension(Parser& parser, Prefix& prefix) {
    Decl* rule = makeDecl(parser, DeclKind::Function, prefix);
    const Token& keyword = parser.take();
    rule->keyword = keyword.text;
    rule->isAnonymous = true;
    parseGenericParameters(parser, prefix.generics);
    const bool isForward = parser.at(Word::FwdDiff);
    if (parser.peek().text == "__apply") {
        parser.diagnostics.report(parser.here(), diag::unsupported, "'__apply'");
        parser.loseFooting();
    }
    if ((!isForward && !parser.at(Word::BwdDiff)) || parser.peek(1).kind != LeftParen) {
        parser.expected("'fwd_diff(function)' or 'bwd_diff(function)'");
        return nullptr;
    }
    const Mark first = parser.mark();
    std::string name;
    for (size_t ahead = 0; parser.peek(ahead).kind != RightParen && ahead < maxNesting; ++ahead)
        name += parser.peek(ahead).text.text();
    rule->name = Name(name + ")");
    const Exprs primal = parsePrimary(parser)->operands;
    rule->nameRange = parser.since(first);
    std::vector<Attribute> attributes(rule->modifiers.attributes.begin(), rule->modifiers.attributes.end());
    const AttributeKind kind = isForward ? AttributeKind::ForwardDerivativeOf : AttributeKind::BackwardDerivativeOf;
    attributes.push_back({Name(slanglens::spelling(kind)), rule->nameRange, {}, primal, kind});
    rule->modifiers.attributes = parser.arena.copy(attributes);
    parseFunctionRest(parser, *rule, prefix, keyword.indent);
    return finishDecl(parser, rule, prefix);
}

const Decl* parseKeywordFunction(Parser& parser, Prefix& prefix) {
    const Token& keyword = parser.peek();
    const DeclKind kind = keyword.word == Word::Func        ? DeclKind::Function
                          : keyword.word == Word::Init      ? DeclKind::Constructor
                          : keyword.word == Word::Subscript ? DeclKind::Subscript
                                                            : DeclKind::Property;
    Decl* decl = makeDecl(parser, kind, prefix);
    decl->name = decl->keyword = parser.take().text;
    if (kind == DeclKind::Property) {
        if (!parsePropertyHead(parser, *decl)) return nullptr;
        parseAccessors(parser, *decl);
        return finishDecl(parser, decl, prefix);
    }
    if (kind == DeclKind::Function && !parseNameOrOperator(parser, decl->name, decl->nameRange, "the function's name"))
        return nullptr;
    parseFunctionRest(parser, *decl, prefix, keyword.indent);
    return finishDecl(parser, decl, prefix);
}

}  // namespace slanglens::syntax
