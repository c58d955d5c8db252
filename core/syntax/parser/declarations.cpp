// Modules, namespaces and types, and the choice among all kinds of declaration.
#include "base/diagnostics/common.h"
#include "base/diagnostics/syntax.h"
#include "base/hash.h"
#include "syntax/limits.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

void skipBraces(Parser& parser) {
    size_t depth = 0;
    do {
        const TokenKind kind = parser.take().kind;
        if (kind == LeftBrace) ++depth;
        if (kind == RightBrace) --depth;
    } while (depth != 0 && !parser.at(EndOfFile));
}

/// What speaks of a file or of a scope of names cannot stand in a type.
void rejectDirectives(Parser& parser, const Decl& container) {
    const bool isNamespace = container.kind == DeclKind::Namespace;
    for (const Decl* member : container.members) {
        const bool isAboutFile = member->kind == DeclKind::Module || member->kind == DeclKind::Implementing;
        const bool isAboutNames =
            member->kind == DeclKind::Import || member->kind == DeclKind::Include || member->kind == DeclKind::Using;
        if (isAboutFile || (isAboutNames && !isNamespace)) {
            parser.diagnostics.report(member->range, diag::misplacedDirective, member->keyword,
                                      isNamespace ? "in a namespace" : "in a type");
        }
    }
}

/// Each use of a name costs a visit to all that declare it, and to all namespaces in use.
void cutOffCrowds(Parser& parser, std::vector<const Decl*>& decls) {
    if (decls.size() <= maxUsings) return;
    HashMap<Name, size_t> namesakes;
    HashMap<Name, size_t> extensions;
    size_t usings = 0;
    std::erase_if(decls, [&](const Decl* decl) {
        const auto isPast = [&](size_t& count, size_t limit, std::string_view what) {
            if (count++ == limit) parser.diagnostics.report(decl->range, diag::limitExceeded, what, limit);
            return count > limit;
        };
        if (decl->kind == DeclKind::Using) return isPast(usings, maxUsings, "the number of 'using' declarations here");
        if (decl->kind == DeclKind::Extension && decl->type != nullptr) {
            const Expr* target = decl->type->kind == ExprKind::Generic ? decl->type->operands[0] : decl->type;
            return isPast(extensions[target->name], maxNamesakes, "the number of extensions of this type");
        }
        return !decl->name.empty() &&
               isPast(namesakes[decl->name], maxNamesakes, "the number of declarations of this name");
    });
}

void parseMembers(Parser& parser, Decl& decl);

/// `semantic Name { get : int; }`. Only system values are checked, and so it changes nothing.
bool atSemanticDeclaration(const Parser& parser) {
    return parser.peek(2).kind == LeftBrace && parser.peek(1).kind == Identifier && parser.peek().text == "semantic";
}

/// The blocks to which engines map syntax of their own by macros. False when none starts here.
bool parseScopingBlock(Parser& parser, const Prefix& prefix, std::vector<const Decl*>& decls) {
    if (parser.peek(1).kind != LeftBrace) return false;
    const Name word = parser.peek().text;
    if (word == "__ignored_block") {
        parser.take();
        skipBraces(parser);
        return true;
    }
    if (word != "__file_decl" && word != "__transparent_block") return false;
    const Nesting nesting(parser);
    Decl* block = makeDecl(parser, DeclKind::Namespace, prefix);
    block->isAnonymous = true;
    block->name = parser.anonymousName();
    block->keyword = parser.take().text;
    parseMembers(parser, *block);
    if (word == "__file_decl") {
        decls.push_back(finishDecl(parser, block, prefix));
    } else {
        decls.insert(decls.end(), block->members.begin(), block->members.end());
    }
    return true;
}

Decls parseDeclarations(Parser& parser, bool isInBraces) {
    std::vector<const Decl*> decls;
    while (!parser.at(EndOfFile) && !(isInBraces && parser.at(RightBrace))) {
        const Mark start = parser.mark();
        Prefix prefix = parsePrefix(parser);
        if (atFunctionExtension(parser)) {
            if (const Decl* rule = parseFunctionExtension(parser, prefix)) decls.push_back(rule);
        } else if (atSemanticDeclaration(parser)) {
            parser.take();
            parser.take();
            skipBraces(parser);
        } else if (!parseScopingBlock(parser, prefix, decls)) {
            parseDeclaration(parser, std::move(prefix), decls);
        }
        if (parser.isLost()) skipToNextItem(parser, start);
    }
    cutOffCrowds(parser, decls);
    return parser.arena.copy(decls);
}

void parseMembers(Parser& parser, Decl& decl) {
    if (!parser.expect(LeftBrace)) return;
    decl.hasMembers = true;
    decl.members = parseDeclarations(parser, true);
    rejectDirectives(parser, decl);
    parser.expect(RightBrace);
}

/// Starts a declaration at its keyword, and takes that.
Decl* takeKeyword(Parser& parser, DeclKind kind, const Prefix& prefix) {
    Decl* decl = makeDecl(parser, kind, prefix);
    decl->keyword = spelling(parser.take().word);
    return decl;
}

bool parseTypeName(Parser& parser, Decl& decl) {
    if (!parser.expectName(decl.name, decl.nameRange, "a name")) return false;
    parser.typeNames.insert(decl.name);
    return true;
}

void parseBases(Parser& parser, Decl& decl) {
    if (!parser.accept(Colon)) return;
    std::vector<const Expr*> bases;
    do {
        bases.push_back(parseTrailingType(parser));
    } while (parser.accept(Comma));
    decl.bases = parser.arena.copy(bases);
}

const Decl* parseModuleReference(Parser& parser, DeclKind kind, const Prefix& prefix) {
    Decl* decl = takeKeyword(parser, kind, prefix);
    if (parser.statementDepth != 0)
        parser.diagnostics.report(decl->nameRange, diag::misplacedDirective, decl->keyword, "in a function body");
    const Mark first = parser.mark();
    std::string name;
    if (parser.at(String)) {
        decl->isQuoted = true;
        const std::string_view quoted = parser.take().text.text();
        name = quoted.substr(1, quoted.size() - 2);
    } else if (kind != DeclKind::Module || !parser.at(Semicolon)) {
        do {
            Name part;
            if (!parser.expectName(part, decl->nameRange, "a module's name")) return nullptr;
            name += (name.empty() ? "" : ".") + part.str();
        } while (kind != DeclKind::Module && parser.accept(Dot));
    }
    decl->name = Name(name);
    decl->nameRange = parser.since(first);
    parser.expect(Semicolon);
    return finishDecl(parser, decl, prefix);
}

/// From a namespace's name on. Each part of a dotted name is a namespace.
const Decl* parseNamespace(Parser& parser, const Prefix& prefix) {
    const Nesting nesting(parser);
    Decl* space = makeDecl(parser, DeclKind::Namespace, prefix);
    if (!parser.expectName(space->name, space->nameRange, "the namespace's name")) return nullptr;
    if (parser.accept(Dot) || parser.accept(Scope)) {
        space->hasMembers = true;
        if (const Decl* inner = parseNamespace(parser, prefix)) space->members = parser.arena.copy(Decls(&inner, 1));
    } else {
        parseMembers(parser, *space);
    }
    return finishDecl(parser, space, prefix);
}

void parseAttributesAfterStruct(Parser& parser, Decl& decl) {
    if (!parser.at(LeftBracket)) return;
    if (parser.version != LanguageVersion::Legacy) {
        const bool isRemoved = parser.version >= LanguageVersion::V2026;
        parser.diagnostics.report(parser.here(),
                                  isRemoved ? diag::attributeAfterStructRemoved : diag::attributeAfterStructDeprecated);
    }
    std::vector<Attribute> attributes(decl.modifiers.attributes.begin(), decl.modifiers.attributes.end());
    parseAttributes(parser, attributes);
    decl.modifiers.attributes = parser.arena.copy(attributes);
}

void parseEnumCases(Parser& parser, Decl& enumeration) {
    if (!parser.expect(LeftBrace)) return;
    enumeration.hasMembers = true;
    std::vector<const Decl*> cases;
    while (!parser.at(RightBrace)) {
        const Prefix prefix{parser.mark(), {}, {}};
        Decl* item = makeDecl(parser, DeclKind::EnumCase, prefix);
        if (!parser.expectName(item->name, item->nameRange, "a case's name or '}'")) break;
        if (parser.accept(Assign)) item->initializer = parseAssignment(parser);
        cases.push_back(finishDecl(parser, item, prefix));
        if (!parser.accept(Comma)) break;
    }
    enumeration.members = parser.arena.copy(cases);
    if (!parser.at(RightBrace)) parser.expected("',' or '}'");
    while (!parser.at(RightBrace) && !parser.at(EndOfFile) &&
           !(startsNewStatement(parser) && parser.peek().indent == 0)) {
        if (parser.at(LeftBrace)) {
            skipBraces(parser);
        } else {
            parser.take();
        }
    }
    parser.expect(RightBrace);
}

/// A struct, class, enum or interface. Null when it has no name and needs one.
Decl* parseNamedType(Parser& parser, Prefix& prefix) {
    const Word word = parser.peek().word;
    const DeclKind kind = word == Word::Struct  ? DeclKind::Struct
                          : word == Word::Class ? DeclKind::Class
                          : word == Word::Enum  ? DeclKind::Enum
                                                : DeclKind::Interface;
    Decl* decl = takeKeyword(parser, kind, prefix);
    decl->isScoped = kind == DeclKind::Enum && parser.accept(Word::Class);
    if (kind == DeclKind::Struct) parseAttributesAfterStruct(parser, *decl);
    decl->isAnonymous =
        (kind == DeclKind::Struct || kind == DeclKind::Enum) && (parser.at(LeftBrace) || parser.at(Colon));
    if (decl->isAnonymous) decl->name = parser.anonymousName();
    if (!decl->isAnonymous && !parseTypeName(parser, *decl)) return nullptr;
    if (kind != DeclKind::Class) parseGenericParameters(parser, prefix.generics);
    parseBases(parser, *decl);
    if (kind == DeclKind::Struct && parser.accept(Assign)) decl->type = parseTrailingType(parser);
    parseWhereClauses(parser, prefix.generics);
    if (decl->type != nullptr || (kind == DeclKind::Struct && parser.at(Semicolon))) {
        parser.expect(Semicolon);
    } else if (kind == DeclKind::Enum) {
        parseEnumCases(parser, *decl);
    } else {
        parseMembers(parser, *decl);
    }
    finishDecl(parser, decl, prefix);
    return decl;
}

const Expr* referenceTo(Parser& parser, const Decl& type) {
    Expr* expr = parser.makeExpr(ExprKind::Identifier, type.nameRange.first);
    expr->name = type.name;
    expr->range = expr->nameRange = type.nameRange;
    return expr;
}

/// After `struct S {...}`, whether variables of that type follow.
bool atDeclarator(const Parser& parser) {
    const TokenKind next = parser.peek(1).kind;
    if (parser.at(Star)) return true;
    if (!parser.at(Identifier)) return false;
    return next == Semicolon || next == Comma || next == Assign || next == Colon || next == LeftParen ||
           (next == LeftBracket && !isModifierAt(parser, 0));
}

/// In `static struct S {...} s;`, only the visibility is also the type's.
void keepVisibility(Parser& parser, Modifiers& modifiers) {
    std::vector<WrittenModifier> kept;
    modifiers.bits = 0;
    for (const WrittenModifier& written : modifiers.written) {
        if (written.modifier > Modifier::Internal) continue;
        kept.push_back(written);
        modifiers.bits |= uint64_t{1} << static_cast<unsigned>(written.modifier);
    }
    modifiers.written = parser.arena.copy(kept);
}

/// A type, perhaps declared here, and the variables or aliases that follow it.
void parseTypeAndDeclarators(Parser& parser, DeclKind kind, Prefix& prefix, std::vector<const Decl*>& decls) {
    const bool hasKeyword = parser.at(Word::Struct) || parser.at(Word::Class) || parser.at(Word::Enum);
    if (!hasKeyword) {
        const Expr* type = parseType(parser);
        if (type->kind == ExprKind::Error) return;
        if (kind == DeclKind::Variable && !parser.isLost() && parser.accept(Semicolon)) {
            parser.diagnostics.report(type->range, diag::declaresNothing);
        } else {
            parseDeclarators(parser, kind, type, prefix, decls);
        }
        return;
    }
    Decl* type = parseNamedType(parser, prefix);
    if (type == nullptr) return;
    decls.push_back(type);
    if (!type->hasMembers || parser.isLost()) return;
    if (kind != DeclKind::TypeAlias) {
        if (parser.peek().startsLine || parser.at(Semicolon) || parser.at(EndOfFile)) return;
        if (!atDeclarator(parser)) {
            parser.diagnostics.report(parser.here(), diag::unexpectedToken, "';' or a new line after the type's '}'",
                                      describe(parser.peek()));
            return;
        }
    }
    if (kind != DeclKind::TypeAlias && parser.peek(1).kind == LeftParen)
        parser.diagnostics.report(type->nameRange, diag::typeDeclaredInType);
    keepVisibility(parser, type->modifiers);
    prefix.generics = {};
    std::vector<Attribute> ofVariables;
    std::vector<Attribute> ofType;
    for (const Attribute& attribute : type->modifiers.attributes)
        (kind != DeclKind::TypeAlias && hasTrait(attribute.kind, AttributeInfo::placesVariable) ? ofVariables : ofType)
            .push_back(attribute);
    type->modifiers.attributes = parser.arena.copy(ofType);
    prefix.modifiers.attributes = parser.arena.copy(ofVariables);
    parseDeclarators(parser, kind, referenceTo(parser, *type), prefix, decls);
}

const Decl* parseExtension(Parser& parser, Prefix& prefix) {
    Decl* extension = takeKeyword(parser, DeclKind::Extension, prefix);
    parseGenericParameters(parser, prefix.generics);
    for (const Decl* parameter : prefix.generics.parameters) {
        if (parameter->initializer != nullptr)
            parser.diagnostics.report(parameter->nameRange, diag::defaultInExtension);
    }
    extension->type = parseTrailingType(parser);
    parseBases(parser, *extension);
    parseWhereClauses(parser, prefix.generics);
    parseMembers(parser, *extension);
    return finishDecl(parser, extension, prefix);
}

/// `typealias`, `associatedtype` or `type_param`.
const Decl* parseAbstractType(Parser& parser, DeclKind kind, Prefix& prefix) {
    Decl* decl = takeKeyword(parser, kind, prefix);
    if (!parseTypeName(parser, *decl)) return nullptr;
    if (kind == DeclKind::TypeAlias) {
        parseGenericParameters(parser, prefix.generics);
    } else {
        parseBases(parser, *decl);
    }
    parseWhereClauses(parser, prefix.generics);
    if (kind == DeclKind::TypeAlias) {
        decl->type =
            parser.expect(Assign) ? parseTrailingType(parser) : parser.makeExpr(ExprKind::Error, parser.mark());
    }
    parser.expect(Semicolon);
    return finishDecl(parser, decl, prefix);
}

const Decl* parseBuffer(Parser& parser, const Prefix& prefix) {
    Decl* buffer = takeKeyword(parser, DeclKind::Buffer, prefix);
    if (!parser.expectName(buffer->name, buffer->nameRange, "the buffer's name")) return nullptr;
    parseSemantics(parser, *buffer);
    parseMembers(parser, *buffer);
    return finishDecl(parser, buffer, prefix);
}

const Decl* parseAttributeSyntax(Parser& parser, const Prefix& prefix) {
    Decl* decl = takeKeyword(parser, DeclKind::Attribute, prefix);
    if (!parser.expect(LeftBracket) || !parser.expectName(decl->name, decl->nameRange, "the attribute's name"))
        return nullptr;
    decl->name = parseAttributeNameRest(parser, decl->name);
    if (parser.at(LeftParen)) decl->parameters = parseParameters(parser, ParameterStyle::Modern);
    parser.expect(RightBracket);
    if (parser.accept(Colon)) parseTrailingType(parser);
    parser.expect(Semicolon);
    return finishDecl(parser, decl, prefix);
}

/// Those that are a keyword, one part, and a `;`.
const Decl* parseShortDeclaration(Parser& parser, DeclKind kind, Prefix& prefix) {
    Decl* decl = takeKeyword(parser, kind, prefix);
    if (kind == DeclKind::Using) {
        parser.accept(Word::Namespace);
        decl->type = parseTrailingType(parser);
    } else if (kind == DeclKind::RequireCapability) {
        decl->initializer = parseFullExpression(parser);
    } else if (kind == DeclKind::AssociatedType) {
        parseConstraint(parser, prefix.generics);
    } else {
        if (!parser.expectName(decl->name, decl->nameRange, "a name")) return nullptr;
        if (parser.accept(Colon)) decl->type = parseTrailingType(parser);
        if (parser.accept(Assign)) decl->initializer = parseAssignment(parser);
    }
    parser.expect(Semicolon);
    return finishDecl(parser, decl, prefix);
}

bool mayMarkModule(Modifier modifier) {
    return modifier == Modifier::Public || modifier == Modifier::Extern || modifier == Modifier::Export ||
           modifier == Modifier::NoDiff;
}

/// The checker sees no declaration for a directive, and so not its modifiers.
void checkDirectiveModifiers(Parser& parser, const Modifiers& modifiers) {
    const Word word = parser.peek().word;
    const bool isScope = word == Word::Module || word == Word::Namespace;
    const bool isDirective = word == Word::Import || word == Word::Using;
    for (const auto& [modifier, range] : modifiers.written) {
        if (isScope && (modifier == Modifier::Internal || modifier == Modifier::Private)) {
            parser.diagnostics.report(range, diag::visibilityOnScope, spelling(modifier));
        } else if (word == Word::Module ? !mayMarkModule(modifier)
                                        : isDirective && (modifier != Modifier::Exported || word != Word::Import)) {
            parser.diagnostics.report(range, diag::modifierOnDirective, spelling(modifier), spelling(word));
        }
    }
}

const Decl* parseKeywordDeclaration(Parser& parser, Prefix& prefix) {
    checkDirectiveModifiers(parser, prefix.modifiers);
    switch (parser.peek().word) {
    case Word::Module: return parseModuleReference(parser, DeclKind::Module, prefix);
    case Word::Import: return parseModuleReference(parser, DeclKind::Import, prefix);
    case Word::Include: return parseModuleReference(parser, DeclKind::Include, prefix);
    case Word::Implementing: return parseModuleReference(parser, DeclKind::Implementing, prefix);
    case Word::Namespace: parser.take(); return parseNamespace(parser, prefix);
    case Word::Interface: return parseNamedType(parser, prefix);
    case Word::Extension: return parseExtension(parser, prefix);
    case Word::TypeAlias: return parseAbstractType(parser, DeclKind::TypeAlias, prefix);
    case Word::AssociatedType: return parseAbstractType(parser, DeclKind::AssociatedType, prefix);
    case Word::TypeParam: return parseAbstractType(parser, DeclKind::TypeParameter, prefix);
    case Word::CBuffer:
    case Word::TBuffer: return parseBuffer(parser, prefix);
    case Word::AttributeSyntax: return parseAttributeSyntax(parser, prefix);
    case Word::Using: return parseShortDeclaration(parser, DeclKind::Using, prefix);
    case Word::RequireCapabilityDecl: return parseShortDeclaration(parser, DeclKind::RequireCapability, prefix);
    case Word::Constraint: return parseShortDeclaration(parser, DeclKind::AssociatedType, prefix);
    case Word::GenericValueParam: return parseShortDeclaration(parser, DeclKind::ValueParameter, prefix);
    case Word::Let:
    case Word::Var: {
        const Decl* variable = parseKeywordVariable(parser, prefix);
        parser.expect(Semicolon);
        return variable;
    }
    default: return parseKeywordFunction(parser, prefix);
    }
}

}  // namespace

Decl* makeDecl(Parser& parser, DeclKind kind, const Prefix& prefix) {
    Decl* decl = parser.arena.make<Decl>();
    decl->kind = kind;
    decl->nameRange = parser.here();
    decl->modifiers = prefix.modifiers;
    return decl;
}

const Decl* finishDecl(Parser& parser, Decl* decl, const Prefix& prefix) {
    decl->range = parser.since(prefix.first);
    decl->genericParameters = parser.arena.copy(prefix.generics.parameters);
    decl->constraints = parser.arena.copy(prefix.generics.constraints);
    return decl;
}

void parseDeclaration(Parser& parser, Prefix prefix, std::vector<const Decl*>& decls) {
    const Nesting nesting(parser);
    const Word word = parser.peek().word;
    if (parser.at(Semicolon)) {
        for (const Attribute& attribute : prefix.modifiers.attributes)
            parser.diagnostics.report(attribute.range, diag::attributeOnNothing, attribute.name);
        parser.expect(Semicolon);
    } else if (parser.accept(Word::Typedef)) {
        parseTypeAndDeclarators(parser, DeclKind::TypeAlias, prefix, decls);
    } else if (isDeclarationWord(word) && word != Word::Struct && word != Word::Class && word != Word::Enum) {
        if (const Decl* decl = parseKeywordDeclaration(parser, prefix)) decls.push_back(decl);
    } else if (parser.at(Identifier) || parser.at(Scope)) {
        parseTypeAndDeclarators(parser, DeclKind::Variable, prefix, decls);
    } else if (parser.at(Unterminated)) {
        parser.loseFooting();
    } else if (parser.at(LeftParen) || parser.at(LeftBrace)) {
        parser.fail(diag::cannotStart);
    } else {
        parser.expected("a declaration");
    }
}

const Expr* parseMisplacedType(Parser& parser) {
    parser.diagnostics.report(parser.here(), diag::typeDeclaredInType);
    const Mark first = parser.mark();
    while (!parser.at(LeftBrace)) parser.take();
    skipBraces(parser);
    return parser.makeExpr(ExprKind::Error, first);
}

const Decl* parseFileDeclarations(Parser& parser) {
    const Prefix prefix;
    Decl* file = makeDecl(parser, DeclKind::File, prefix);
    file->members = parseDeclarations(parser, false);
    return finishDecl(parser, file, prefix);
}

void skipToNextItem(Parser& parser, Mark start) {
    const bool isInBody = parser.statementDepth != 0;
    if (parser.mark() == start && !parser.at(LeftBrace)) parser.take();
    const Mark failure = parser.mark();
    while (!parser.at(EndOfFile) && !parser.at(RightBrace)) {
        const Token& token = parser.peek();
        if (parser.accept(Semicolon) || startsNewStatement(parser)) return parser.regainFooting();
        if (token.kind == LeftBrace) {
            if (!isInBody || parser.mark() == start) skipBraces(parser);
            return parser.regainFooting();
        }
        const bool mayStartItem =
            token.kind == LeftBracket || (token.kind == Identifier && (!isInBody || parser.mark() == failure));
        if (token.startsLine && mayStartItem) return;
        parser.take();
    }
}

}  // namespace slanglens::syntax
