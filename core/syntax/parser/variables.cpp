// Variables, and the C declarators that follow a type.
#include "base/diagnostics/projects.h"
#include "base/diagnostics/syntax.h"
#include "syntax/parser/grammar.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

/// In `int* a, b;` the star belongs to the type, as in `int[2] a, b;`. A later name may have stars of its own.
const Expr* parseStars(Parser& parser, const Expr* type) {
    while (parser.accept(Star)) type = parser.makeExpr(ExprKind::PointerType, type->range.first, {type});
    return type;
}

}  // namespace

void rejectConstPointer(Parser& parser, const Decl& variable) {
    if (variable.type->kind != ExprKind::PointerType) return;
    for (const WrittenModifier& written : variable.modifiers.written) {
        if (written.modifier == Modifier::Const || written.modifier == Modifier::ConstExpr) {
            parser.diagnostics.report(written.range, diag::constPointer, spelling(written.modifier));
        }
    }
}

void rejectOperatorName(Parser& parser, const Decl& decl) {
    if (decl.nameRange.last != decl.nameRange.first)
        parser.diagnostics.report(decl.nameRange, diag::operatorNameOnVariable, decl.name);
}

void parseDeclarators(Parser& parser, DeclKind kind, const Expr* type, Prefix& prefix,
                      std::vector<const Decl*>& decls) {
    bool isFirst = true;
    do {
        Decl* decl = makeDecl(parser, kind, prefix);
        decl->type = parseStars(parser, type);
        const uint8_t indent = parser.peek().indent;
        if (!parseNameOrOperator(parser, decl->name, decl->nameRange, "a name")) return;
        if (isFirst && kind == DeclKind::Variable && (parser.at(LeftParen) || parser.at(Less))) {
            decl->kind = DeclKind::Function;
            parseFunctionRest(parser, *decl, prefix, indent);
            decls.push_back(finishDecl(parser, decl, prefix));
            return;
        }
        isFirst = false;
        rejectOperatorName(parser, *decl);
        if (kind == DeclKind::TypeAlias && parser.at(LeftBracket) && parser.peek(1).kind == LeftBracket) {
            parser.diagnostics.report(parser.here(), diag::attributeAfterTypedef);
        } else {
            decl->type = parseArraySuffixes(parser, decl->type);
        }
        if (kind == DeclKind::TypeAlias) {
            parser.typeNames.insert(decl->name);
        } else {
            rejectConstPointer(parser, *decl);
            parseSemantics(parser, *decl);
            if (parser.accept(Assign)) decl->initializer = parseAssignment(parser);
        }
        decls.push_back(finishDecl(parser, decl, prefix));
    } while (kind != DeclKind::TypeAlias && parser.accept(Comma));
    // Real code leaves out the `;` of a `typedef`, and slangc lets it.
    if (kind != DeclKind::TypeAlias || parser.at(Semicolon)) parser.expect(Semicolon);
}

const Decl* parseKeywordVariable(Parser& parser, const Prefix& prefix) {
    Decl* variable = makeDecl(parser, DeclKind::Variable, prefix);
    variable->keyword = parser.take().text;
    if (!parseNameOrOperator(parser, variable->name, variable->nameRange, "the variable's name")) return nullptr;
    rejectOperatorName(parser, *variable);
    if (parser.accept(Colon)) variable->type = parseTrailingType(parser);
    parseSemantics(parser, *variable);
    if (parser.accept(Assign)) variable->initializer = parseAssignment(parser);
    return finishDecl(parser, variable, prefix);
}

}  // namespace slanglens::syntax
